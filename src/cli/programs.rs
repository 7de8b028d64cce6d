//! What all four programs do before and after their own work.

use std::process::ExitCode;

use anyhow::Result;

use super::diagnostics;
use super::exit::{self, is_closed_pipe};
use crate::games::registry::Registry;
use crate::intake::BUILTIN_FLAG;
use crate::process::flush_echo;
use crate::process::os::shutdown;
use crate::text::OsText;
use crate::{bots, catalog};

/// Runs the `referee` program.
pub fn referee() -> ExitCode {
    main_with(super::referee::run, catalog::built_in_games())
}

/// Runs the `visualizer` program.
pub fn visualizer() -> ExitCode {
    main_with(super::visualizer::run, catalog::built_in_games())
}

/// Runs the `filler_vm` program.
pub fn filler_vm() -> ExitCode {
    main_with(super::filler_vm::run, catalog::filler_alone())
}

/// Runs the `game_engine` program.
pub fn game_engine() -> ExitCode {
    main_with(super::game_engine::run, catalog::filler_alone())
}

fn main_with(program: fn(Vec<OsText>, Registry) -> Result<ExitCode>, games: Registry) -> ExitCode {
    let arguments: Vec<OsText> = std::env::args_os().map(OsText::from).collect();
    diagnostics::init();
    let finished = match &arguments[..] {
        [_, flag, game, name] if flag.as_os_str() == BUILTIN_FLAG => act_as_builtin(&games, game, name),
        _ => program(arguments, games),
    };
    flush_echo();
    shutdown::remove_folders();
    match finished {
        Ok(code) => code,
        // A closed pipe means that the reader wants no more output, which is not an error.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            logging::error!("{error:#}");
            exit::code_of(&error)
        }
    }
}

fn act_as_builtin(games: &Registry, game: &OsText, name: &OsText) -> Result<ExitCode> {
    bots::serve(games, &game.to_string(), &name.to_string())?;
    Ok(ExitCode::SUCCESS)
}
