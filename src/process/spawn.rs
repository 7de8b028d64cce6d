//! Starting a program, confined or not.

use std::io;
use std::time::{Duration, Instant};

use super::os::{Child, Scratch};
use super::{Launch, Sandbox};
use crate::games::cause::Limit;
use crate::games::terms::Limits;

/// In this time, one core can fill some 20 MB.
const CHECK_LIMITS_EVERY: Duration = Duration::from_millis(10);

pub struct Process {
    pub child: Child,
    limits: Option<Limits>,
    limits_checked: Instant,
    /// After `child`, so that it is removed only once nothing can write to it.
    _scratch: Option<Scratch>,
}

impl Process {
    /// When its memory and its processes are next to be added up, if it has limits. No resource limit can do this for
    /// memory: those count each process apart, and count what is only reserved, of which a sanitizer reserves terabytes.
    pub fn next_check_of_limits(&self) -> Option<Instant> {
        self.limits.map(|_| self.limits_checked + CHECK_LIMITS_EVERY)
    }

    /// The limit that it has broken, if a check is due and finds that.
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
    command.envs(launch.environment.iter().map(|(name, value)| (name, value)));
    let child = Child::spawn(command, launch.words[0].as_os_str())?;
    let limits = sandbox.map(|sandbox| sandbox.limits_of(launch));
    Ok(Process { child, limits, limits_checked: Instant::now(), _scratch: scratch })
}
