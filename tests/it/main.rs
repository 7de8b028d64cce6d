//! Tests of the real programs, with real child processes.

mod support;

mod api;
mod architecture;
#[cfg(target_os = "linux")]
mod blame;
mod causes;
#[cfg(target_os = "linux")]
mod cell;
#[cfg(target_os = "linux")]
mod clock;
mod coach;
#[cfg(target_os = "linux")]
mod defaults;
mod diagnoses;
mod gradebook;
mod grading;
mod hosts;
#[cfg(target_os = "linux")]
mod import;
mod inputs;
mod ladder;
#[cfg(target_os = "linux")]
mod ladder_home;
#[cfg(target_os = "linux")]
mod ladder_network;
#[cfg(target_os = "linux")]
mod ladder_sharing;
mod ladder_site;
mod ladder_term;
mod ladder_upkeep;
#[cfg(target_os = "linux")]
mod layouts;
mod logs;
#[cfg(target_os = "linux")]
mod marks;
mod misbehaviour;
mod outside;
#[cfg(target_os = "linux")]
mod packages;
mod people;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
mod portable;
mod positions;
mod protocol;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;
mod scripts;
mod seats;
mod seats_series;
mod secrets;
mod series;
mod stand_ins;
mod submissions;
mod tally;
mod terminal;
#[cfg(target_os = "linux")]
mod toolchains;
mod tournament;
mod update;
mod web;
mod wire;
mod workshop;
