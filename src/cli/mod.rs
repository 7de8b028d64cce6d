//! The programs' entry points: parse the command line, call the library, choose an exit code.
//!
//! They are public only so that the binaries can reach them.

mod args;
mod diagnostics;
mod logs;
mod play;
mod referee;
mod visualizer;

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

/// An error that calls for an exit code other than 1.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Coded {
    code: u8,
    message: String,
}

fn usage_error(message: impl Into<String>) -> anyhow::Error {
    Coded { code: 2, message: message.into() }.into()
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
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        tracing::error!("{error:#}");
        ExitCode::from(error.downcast_ref::<Coded>().map_or(1, |coded| coded.code))
    })
}
