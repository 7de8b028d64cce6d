//! Starting a program, confined or not.

use std::io;
use std::time::{Duration, Instant};

use super::os::{self, Child, Scratch};
use super::{Launch, Sandbox};
use crate::games::cause::Limit;
use crate::games::terms::Limits;

/// How often a process is checked against its limits. In this time, one core can fill about 20 MB of memory.
const CHECK_LIMITS_EVERY: Duration = Duration::from_millis(10);

/// The variables that tell numeric libraries how many threads to start. Some would otherwise start one for each core of
/// the machine, although the game may use only one.
const THREAD_VARIABLES: [&str; 6] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
];

pub struct Process {
    pub child: Child,
    limits: Option<Limits>,
    limits_checked: Instant,
    /// The scratch folder. It is declared after `child`, so that it is removed only when nothing can write to it any
    /// more.
    _scratch: Option<Scratch>,
}

impl Process {
    /// Returns when the next check of memory and processes is due, or `None` if the process has no limits.
    ///
    /// The kernel's resource limits cannot replace this check for memory. They count each process separately. They also
    /// count memory that is only reserved, and a sanitizer reserves terabytes.
    pub fn next_check_of_limits(&self) -> Option<Instant> {
        self.limits.map(|_| self.limits_checked + CHECK_LIMITS_EVERY)
    }

    /// Checks the limits if a check is due, and returns the limit that the process has broken, if any.
    pub fn check_limits(&mut self) -> Option<Limit> {
        let limits = self.limits?;
        if self.limits_checked.elapsed() < CHECK_LIMITS_EVERY {
            return None;
        }
        let broken = self.child.broken_limit(limits);
        self.limits_checked = Instant::now();
        broken
    }
}

pub fn spawn(launch: &Launch, sandbox: Option<&Sandbox>) -> io::Result<Process> {
    let mut command = launch.command();
    let scratch = sandbox.map(|sandbox| sandbox.confine(&mut command, launch)).transpose()?;
    let limits = sandbox.map(|sandbox| sandbox.limits_of(launch));
    // A child has the cores of the thread that starts it. A program may load several libraries, each with its threads.
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let threads = limits.map_or(cores, |limits| cores.min(limits.processes / 4).max(1));
    if sandbox.is_some() || threads < os::cores() as u64 {
        command.envs(THREAD_VARIABLES.map(|name| (name, threads.to_string())));
    }
    command.envs(launch.environment.iter().map(|(name, value)| (name, value)));
    let child = Child::spawn(command, launch.words[0].as_os_str())?;
    Ok(Process { child, limits, limits_checked: Instant::now(), _scratch: scratch })
}
