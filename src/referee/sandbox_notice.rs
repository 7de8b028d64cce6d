//! Tells the user when the sandbox stopped a player. The user may not know that a sandbox is in use.

use std::env;

use super::{Authors, Fault, GameResult, GameSpec, Lineup};
use crate::games::cause::{Cause, Symptom};
use crate::intake::{Program, head};
use crate::text::{lock, printable, warn_once};

/// How many bytes to search at the start of an executable for the names of the library functions that it calls.
const SYMBOLS_WITHIN: u64 = 64 << 10;

impl Lineup {
    /// Warns if the sandbox caused, or may have caused, a fault in this game. Each player is warned about once.
    pub fn warn_if_sandbox_stopped_a_player(&self, spec: &GameSpec, result: &GameResult) {
        let why = match self.authors {
            Authors::UserAndOthers => "A player was handed in, so all are confined. ",
            Authors::User | Authors::Class => "",
        };
        for seat in spec.players.seats().filter(|_| self.sandbox.is_some()) {
            let (Some(fault), player) = (&result.seats[seat].fault, &spec.players[seat]) else { continue };
            let Some(Ok(ready)) = lock(&self.players).get(player).cloned() else { continue };
            if let Some(reason) =
                ready.player.program.as_ref().and_then(|program| sandboxs_part(fault, program))
            {
                warn_once(format!(
                    "{} {reason}. {why}If you trust every player, --sandbox=off runs them with all your rights",
                    spec.names
                        .get(seat)
                        .cloned()
                        .unwrap_or_else(|| printable(&player.typed.to_string()).into_owned())
                ));
            }
        }
    }
}

pub(super) fn was_stopped_by_sandbox(fault: &Fault, program: &Program) -> bool {
    sandboxs_part(fault, program).is_some()
}

/// Describes how the sandbox may have caused a confined program's fault. Returns `None` if nothing suggests that.
fn sandboxs_part(fault: &Fault, program: &Program) -> Option<&'static str> {
    match &fault.cause {
        Cause::Crash { symptom: Some(Symptom::DeniedBySandbox), .. } => Some(
            "was stopped by the sandbox, where a player reads only its own files and writes only in $TMPDIR",
        ),
        Cause::OverLimit { .. } => Some(
            "was stopped by a limit of the sandbox, which --max-memory, --max-processes or --max-file-size raises",
        ),
        Cause::Crash { symptom: Some(Symptom::MissingModule { .. }), .. }
            if may_have_hidden_modules(program) =>
        {
            Some(
                "could not load a module, and the sandbox shows it only its own files and the installed packages",
            )
        }
        // When a C program may not open a file, it gets a null pointer and prints no error.
        Cause::Crash { error_summary: None, answered: 0, exit: Some(exit), .. }
            if !exit.is_success() && opens_files(program) =>
        {
            Some(
                "opens a file and ended before its first move. In the sandbox, a player reads only its own files and writes only in $TMPDIR",
            )
        }
        _ => None,
    }
}

/// Whether the sandbox may have hidden modules from the program. A command with no folder cannot read the modules next
/// to it, and no confined player gets a search path such as `PYTHONPATH`.
fn may_have_hidden_modules(program: &Program) -> bool {
    program.launch.folder.is_none()
        || ["PYTHONPATH", "NODE_PATH", "RUBYLIB"].iter().any(|name| env::var_os(name).is_some())
}

fn opens_files(program: &Program) -> bool {
    let is_own = program.launch.own_paths.iter().any(|own| {
        own.canonicalize()
            .is_ok_and(|own| program.launch.program.canonicalize().is_ok_and(|it| it.starts_with(own)))
    });
    is_own && memchr::memmem::find(&head(&program.launch.program, SYMBOLS_WITHIN), b"\0fopen").is_some()
}
