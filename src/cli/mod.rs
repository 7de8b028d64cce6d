//! The programs' entry points: parse the command line, call the library, choose an exit code.
//!
//! They are public only so that the binaries can reach them.

mod args;
mod compare;
mod config;
mod diagnostics;
mod filler_vm;
mod game_engine;
mod logs;
mod play;
mod referee;
mod stand_in;
mod tournament;
mod visualizer;
mod web;
mod workshop;

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use crate::player::{BUILTIN_FLAG, flush_echo};

/// Runs the `referee` program.
pub fn referee() -> ExitCode {
    main_with(referee::run)
}

/// Runs the `visualizer` program.
pub fn visualizer() -> ExitCode {
    main_with(visualizer::run)
}

/// Runs the `filler_vm` program.
pub fn filler_vm() -> ExitCode {
    main_with(filler_vm::run)
}

/// Runs the `game_engine` program.
pub fn game_engine() -> ExitCode {
    main_with(game_engine::run)
}

/// An error that calls for an exit code other than 1.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Coded {
    code: u8,
    message: String,
}

fn coded(code: u8, error: impl std::fmt::Display) -> anyhow::Error {
    Coded { code, message: format!("{error:#}") }.into()
}

fn usage_error(error: impl std::fmt::Display) -> anyhow::Error {
    coded(2, error)
}

fn main_with(program: fn(Vec<String>) -> Result<ExitCode>) -> ExitCode {
    let arguments: Vec<String> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    diagnostics::init();
    let finished = match &arguments[..] {
        [_, flag, game, name] if flag == BUILTIN_FLAG => {
            crate::bots::serve(game, name).map(|()| ExitCode::SUCCESS)
        }
        _ => program(arguments),
    };
    flush_echo();
    finished.unwrap_or_else(|error| {
        // Whoever was reading has seen enough.
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        tracing::error!("{error:#}");
        ExitCode::from(error.downcast_ref::<Coded>().map_or(1, |coded| coded.code))
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
