//! What all four programs do before and after their own work.

use std::process::ExitCode;

use anyhow::Result;

use super::exit::{self, is_closed_pipe};
use super::{catalog, diagnostics};
use crate::bots;
use crate::intake::BUILTIN_FLAG;
use crate::process::flush_echo;
use crate::process::os::shutdown;
use crate::text::OsText;

/// Runs the `referee` program.
pub fn referee() -> ExitCode {
    catalog::register_games();
    main_with(super::referee::run)
}

/// Runs the `visualizer` program.
pub fn visualizer() -> ExitCode {
    catalog::register_games();
    main_with(super::visualizer::run)
}

/// Runs the `filler_vm` program.
pub fn filler_vm() -> ExitCode {
    catalog::register_filler_alone();
    main_with(super::filler_vm::run)
}

/// Runs the `game_engine` program.
pub fn game_engine() -> ExitCode {
    catalog::register_filler_alone();
    main_with(super::game_engine::run)
}

fn main_with(program: fn(Vec<OsText>) -> Result<ExitCode>) -> ExitCode {
    let arguments: Vec<OsText> = std::env::args_os().map(OsText::from).collect();
    diagnostics::init();
    let finished = match &arguments[..] {
        [_, flag, game, name] if flag.as_os_str() == BUILTIN_FLAG => act_as_builtin(game, name),
        _ => program(arguments),
    };
    flush_echo();
    shutdown::remove_folders();
    match finished {
        Ok(code) => code,
        // Whoever was reading has seen enough.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            exit::code_of(&error)
        }
    }
}

fn act_as_builtin(game: &OsText, name: &OsText) -> Result<ExitCode> {
    bots::serve(&game.to_string(), &name.to_string())?;
    Ok(ExitCode::SUCCESS)
}
