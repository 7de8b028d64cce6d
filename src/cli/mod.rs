//! The programs' entry points: parse the command line, call the library, choose an exit code.
//!
//! The entry points are public only so that the binaries can call them.

mod args;
mod ask;
mod ask_suite;
mod compare;
mod config;
mod diagnostics;
mod exit;
mod filler_vm;
mod game_args;
mod game_engine;
mod game_folder;
mod grade;
mod import;
mod ladder;
mod ladder_args;
mod ladder_settings;
mod log_sources;
mod logs;
mod new;
mod pass_mark;
mod play;
mod player_args;
mod positions;
mod programs;
mod referee;
mod rematch;
mod review;
mod setup_args;
mod spelling;
mod stand_in;
mod states;
mod tasks;
mod tournament;
mod tournament_args;
mod verify;
mod visualizer;
mod web;
mod workshop;

pub use programs::{filler_vm, game_engine, referee, visualizer};
