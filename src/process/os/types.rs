//! What the code for each system is given, and what it reports.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::games::terms::Limits;

/// What a player that has not replied is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    Computing,
    /// It is blocked on its input.
    Reading,
    /// It is blocked on something else.
    Asleep,
    Stopped,
}

/// One thing that the sandbox stops, and why it cannot here, if so.
pub struct Protection {
    pub name: &'static str,
    pub missing_because: Option<&'static str>,
}

/// What one process may reach, besides what is installed.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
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
    /// Its waits for a core. Each is added only when it ends.
    pub queued: Duration,
    /// It has a core, or is waiting for one.
    pub is_runnable: bool,
    /// How often it has gone to sleep.
    pub sleeps: u64,
    /// It has lowered its own priority, and so has chosen to wait for others.
    pub gives_way: bool,
}

/// The times of all of a player's processes at one moment, by their ids.
#[derive(Debug, Default)]
pub struct Times {
    pub threads: BTreeMap<u32, ThreadTimes>,
    /// What each process has computed, with its threads and children that have ended. It is counted in whole ticks.
    pub processes: BTreeMap<u32, Duration>,
}
