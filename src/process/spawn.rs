//! Starting a program, confined or not.

use std::io;
use std::time::{Duration, Instant};

use super::os::{Child, Scratch};
use super::{Launch, Sandbox};
use crate::games::cause::Limit;

/// In this time, one core can fill some 20 MB.
const MEMORY_CHECK_EVERY: Duration = Duration::from_millis(10);

pub struct Process {
    pub child: Child,
    memory_limit: Option<u64>,
    memory_checked: Instant,
    /// After `child`, so that it is removed only once nothing can write to it.
    _scratch: Option<Scratch>,
}

impl Process {
    /// When its memory is next to be added up, if it has a limit. No resource limit can do this: those count
    /// each process apart, and count what is only reserved, of which a sanitizer reserves terabytes.
    pub fn next_memory_check(&self) -> Option<Instant> {
        self.memory_limit.map(|_| self.memory_checked + MEMORY_CHECK_EVERY)
    }

    /// The limit that it has broken, if a check is due and finds that.
    pub fn check_memory(&mut self) -> Option<Limit> {
        let limit = self.memory_limit?;
        if self.memory_checked.elapsed() < MEMORY_CHECK_EVERY {
            return None;
        }
        let is_over = self.child.holds_more_memory_than(limit);
        self.memory_checked = Instant::now();
        is_over.then_some(Limit::Memory(limit))
    }
}

pub fn spawn(launch: &Launch, sandbox: Option<&Sandbox>) -> io::Result<Process> {
    let mut command = launch.command();
    let scratch = sandbox.map(|sandbox| sandbox.confine(&mut command, launch)).transpose()?;
    command.envs(launch.environment.iter().map(|(name, value)| (name, value)));
    let child = Child::spawn(command, launch.words[0].as_os_str())?;
    let memory_limit = sandbox.map(|sandbox| sandbox.limits_of(launch).memory);
    Ok(Process { child, memory_limit, memory_checked: Instant::now(), _scratch: scratch })
}
