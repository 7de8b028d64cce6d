//! Decides whether a failure is the fault of the entry or of this machine. Every command uses this module to decide.
//!
//! An entry's fault costs that entry its points. The machine's fault is never recorded against anyone.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::missing;
use super::packages::Provided;
use crate::games::cause::{Cause, Exit, Limit};
use crate::games::terms::Limits;
use crate::process::os::{self, MachineFault};
use crate::process::{BUILD_LIMITS, Launch};
use crate::text::joined;

/// With fewer free bytes than this, a failed build is the machine's fault, whatever its output says.
const LEAST_ROOM_TO_BUILD: u64 = 1 << 20;
/// The status with which a shell, `env` and the dynamic loader say that something was not found.
const NOT_FOUND: Exit = Exit::Status(127);

/// Why a player could not be made ready.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum AdmissionError {
    /// The entry's own files are at fault, as with a compile error. It scores 0.
    #[error("{0}")]
    Entry(String),
    /// The machine is at fault, as with a full disk. The entry waits for the next run.
    #[error("{0}")]
    Machine(String),
    /// The command line is at fault, as with a name that is no file. The command stops.
    #[error("{0}")]
    Usage(String),
}

impl AdmissionError {
    /// Blames the entry or the machine for an error in preparing a player.
    pub fn of(error: &anyhow::Error) -> AdmissionError {
        let problem = format!("{error:#}");
        if is_machine_fault(error) {
            AdmissionError::Machine(problem)
        } else {
            AdmissionError::Entry(problem)
        }
    }
}

/// The error for a build that ran and failed. A lenient build is tried only after this error.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct BuildFailed {
    pub message: String,
    pub is_machine_fault: bool,
}

pub fn is_machine_fault(error: &anyhow::Error) -> bool {
    error.is::<MachineFault>()
        || error.downcast_ref::<BuildFailed>().is_some_and(|failed| failed.is_machine_fault)
        || error.chain().any(|cause| cause.downcast_ref().is_some_and(os::is_machines_io_error))
}

/// Returns a message that says what the machine lacks, if that is why a build in `folder` failed with this `output`.
pub fn machine_fault_in_build(output: &str, folder: &Path) -> Option<String> {
    let room = os::room_in(folder).min(os::room_in(&std::env::temp_dir()));
    if room < LEAST_ROOM_TO_BUILD || ran_out_of_room(output, room, BUILD_LIMITS) {
        return Some(
            "This machine has no room for the build. Free some disk space, or raise `ulimit -f`.".to_owned(),
        );
    }
    let program = missing::program(output, folder).map(|name| format!("`{name}`"));
    program.as_deref().or(missing::newer_tool(output)).map(missing::lack)
}

/// Returns a message that says what the machine lacks, if that is why a player failed with this `stderr`.
///
/// A missing program or package counts only before the player's first move. Otherwise a losing player could get its
/// game cancelled by asking for a program or package that is not installed.
/// A package that the course's list leaves out is the entry's fault.
pub fn machine_fault_in_game(
    cause: &Cause,
    stderr: &str,
    launch: &Launch,
    packages: &Provided,
    limits: Limits,
) -> Option<String> {
    let is_short_of_room = || {
        let said = format!("{stderr} {}", cause.signal().unwrap_or_default());
        ran_out_of_room(&said, os::room_in(&std::env::temp_dir()), limits)
    };
    let folder = launch.own_paths.first().map_or(Path::new(""), |path| path);
    match cause {
        Cause::Crash { .. } | Cause::OverLimit { limit: Limit::FileSize(_), .. } if is_short_of_room() => {
            Some(
                "this machine has no room for its files; free some disk space, or raise `ulimit -f`"
                    .to_owned(),
            )
        }
        Cause::Crash { answered: 0, exit, .. } => {
            let program = missing::program(stderr, folder).filter(|_| *exit == Some(NOT_FOUND));
            let package = || missing::package(stderr, folder).filter(|_| !packages.is_from_course);
            let is_unlisted = program.is_none() && package().is_some() && packages.problem.is_none();
            let needed = program.or_else(package).map(|name| format!("`{name}`"));
            let lack = missing::lack(needed.as_deref().or(missing::newer_tool(stderr))?);
            let lack = if is_unlisted {
                format!("its list of packages is missing or incomplete, so {lack}")
            } else {
                lack
            };
            Some(joined(packages.problem.iter().chain([&lack]), "\n"))
        }
        _ => None,
    }
}

/// Whether `output` reports a failed write that is the machine's fault, because the free `room` is less than the
/// program's limit on file size. With enough room, the program has only broken its own limit.
fn ran_out_of_room(output: &str, room: u64, limits: Limits) -> bool {
    let output = output.to_lowercase();
    let tells_of_no_room =
        ["no space left on device", "file too large", "file size limit exceeded", "sigxfsz"]
            .iter()
            .any(|phrase| output.contains(phrase));
    // A disk quota does not show in the free space, so a quota error is always the machine's fault.
    tells_of_no_room && room < limits.file_size || output.contains("disk quota exceeded")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_is_the_machines_only_if_it_is_short_of_room() {
        let output = "ld: final link failed: No space left on device";
        assert!(ran_out_of_room(output, 10 << 20, BUILD_LIMITS));
        assert!(!ran_out_of_room(output, 10 << 30, BUILD_LIMITS));
        assert!(!ran_out_of_room("bot.c:3: error: expected `;`", 10 << 20, BUILD_LIMITS));
    }
}
