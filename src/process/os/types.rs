//! The types that the code for each operating system takes and returns.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::games::terms::Limits;

/// What a player that has not replied is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable"), allow(dead_code))]
pub enum Activity {
    Computing,
    /// The player is blocked while reading its input.
    Reading,
    /// The player is blocked on something else.
    Asleep,
    Stopped,
}

/// One protection of the sandbox. If this machine cannot provide it, `missing_because` says why.
pub struct Protection {
    pub name: &'static str,
    pub missing_because: Option<&'static str>,
}

/// What one process may reach, besides what is installed.
#[cfg_attr(any(not(target_os = "linux"), feature = "portable"), allow(dead_code))]
pub struct AccessGrant {
    pub readable: Vec<PathBuf>,
    /// A build's folders. A player has none.
    pub writable: Vec<PathBuf>,
    pub scratch: PathBuf,
    pub limits: Limits,
    pub is_build: bool,
}

/// What the scheduler has counted for one thread since it began.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadTimes {
    pub computed: Duration,
    /// The total time spent waiting for a core. Each wait is added only when it ends.
    pub queued: Duration,
    /// Whether the thread is running, or waiting for a core.
    pub is_runnable: bool,
    /// How many times the thread has gone to sleep.
    pub sleeps: u64,
    /// Whether the thread has lowered its own priority, and so has chosen to wait for others.
    pub gives_way: bool,
}

/// The times of all of a player's processes at one moment, by their ids.
#[derive(Debug, Default)]
pub struct Times {
    pub threads: BTreeMap<u32, ThreadTimes>,
    /// The CPU time of each process, including its ended threads and children. The time is counted in whole clock
    /// ticks.
    pub processes: BTreeMap<u32, Duration>,
}
