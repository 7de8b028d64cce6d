//! Process supervision on macOS, and on any other Unix. The feature `portable` uses it on Linux too, to test it.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Pid;

use super::{AccessGrant, Activity, Protection, Times};
use crate::games::cause::Limit;
use crate::games::terms::Limits;

/// Whether the system says how long a program has waited for a core. The fair clock needs that.
pub const MEASURES_WAITING: bool = false;

pub fn exit_descriptor(_pid: Pid) -> io::Result<Option<OwnedFd>> {
    Ok(None)
}

/// Does nothing on these systems. If the referee dies of SIGKILL, players only see their input end.
pub struct KillOnOurDeath;

impl KillOnOurDeath {
    pub fn attach(_group: Pid) -> io::Result<KillOnOurDeath> {
        Ok(KillOnOurDeath)
    }
}

pub fn activity(_leader: Pid) -> Option<Activity> {
    None
}

pub fn broken_limit(_leader: Pid, _limits: Limits) -> Option<Limit> {
    None
}

pub fn family(leader: Pid) -> Vec<Pid> {
    vec![leader]
}

pub fn peak_memory_kib(_leader: Pid) -> Option<u64> {
    None
}

pub fn is_within_our_peak_memory(_kib: u64) -> bool {
    false
}

pub fn times(_leader: Pid, _orphans: &[u32]) -> Option<Times> {
    None
}

pub fn orphans(_leader: Pid) -> Vec<u32> {
    Vec::new()
}

pub struct CoreClaim;

impl CoreClaim {
    /// Always returns `None`, because a thread cannot be pinned to a core on these systems.
    pub fn take() -> Option<CoreClaim> {
        None
    }
}

/// Confines nothing. Only the portable parts of the sandbox remain: a clean environment, and the pause between turns.
pub struct Confiner;

impl Confiner {
    pub fn new(_installed: &[PathBuf]) -> io::Result<(Confiner, Vec<Protection>)> {
        let linux_only = [
            "files",
            "network",
            "signals",
            "process-group",
            "processes",
            "memory",
            "file-size",
            "disk",
            "build-metadata",
        ];
        let missing = linux_only.map(|name| Protection { name, missing_because: Some("it needs Linux") });
        Ok((
            Confiner,
            missing.into_iter().chain([Protection { name: "idle-cpu", missing_because: None }]).collect(),
        ))
    }

    pub fn take_back_files(&self, _folder: &Path) {}

    pub fn lets_files_move(&self) -> bool {
        true
    }

    pub fn confine(&self, _command: &mut Command, _allowance: AccessGrant) -> io::Result<()> {
        Ok(())
    }
}
