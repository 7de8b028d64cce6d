//! One child and its process group, from spawning to reaping.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, setpriority_pgrp, waitid};

use super::ending::{Reaped, kill_tree, reap};
use super::system::{self, KillOnOurDeath};
use super::{Activity, Input, Output, Times, shutdown};
use crate::games::cause::{Exit, Limit};
use crate::games::terms::{Limits, Usage};

/// A child process in its own process group. Dropping this value kills the group. The child is reaped only after the
/// group is killed, so its id cannot be reused while we might still signal it.
pub struct Child {
    group: Group,
    leader: Pid,
    peak_memory_kib: Option<u64>,
    pub stdin: Input,
    pub stdout: Output,
    pub stderr: Output,
    /// A descriptor that becomes readable when the child exits. `None` on systems that have no such descriptor.
    pub(super) exit_descriptor: Option<OwnedFd>,
    _kill_on_our_death: KillOnOurDeath,
}

/// The group's leader, until it has been reaped.
struct Group(Option<Pid>);

impl Child {
    /// Starts `command` in a process group of its own, with `name` as its `argv[0]`.
    pub fn spawn(mut command: Command, name: &OsStr) -> io::Result<Child> {
        command.arg0(name).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let started = shutdown::track(|| command.spawn())?;
        let leader = Pid::from_child(&started);
        Ok(Child {
            group: Group(Some(leader)),
            _kill_on_our_death: KillOnOurDeath::attach(leader)?,
            exit_descriptor: system::exit_descriptor(leader)?,
            leader,
            peak_memory_kib: None,
            stdin: Input::new(started.stdin)?,
            stdout: Output::new(started.stdout)?,
            stderr: Output::new(started.stderr)?,
        })
    }

    /// Returns how the child exited, or `None` if it has not. This does not reap the child.
    pub fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.group.0?), options).ok()??;
        // A player that died because we are shutting down has not crashed.
        shutdown::wait_if_underway();
        let Some(number) = status.terminating_signal() else { return status.exit_status().map(Exit::Status) };
        let name = signal_hook::low_level::signal_name(number);
        Some(Exit::Signal(name.map_or_else(|| format!("signal {number}"), str::to_owned)))
    }

    pub fn group(&self) -> GroupId {
        GroupId(self.leader)
    }

    /// The limit on processes or on memory that the group breaks at this moment, if any.
    pub fn broken_limit(&self, limits: Limits) -> Option<Limit> {
        system::broken_limit(self.group.0?, limits)
    }

    /// Records the child's peak memory, which cannot be read exactly after the child has exited.
    pub fn note_peak_memory(&mut self) {
        self.peak_memory_kib = system::peak_memory_kib(self.leader);
    }

    /// Gives the group the lowest CPU priority, so that other processes run first.
    pub fn lower_priority(&self) {
        if let Some(leader) = self.group.0 {
            setpriority_pgrp(Some(leader), 19).ok();
        }
    }

    /// Kills whatever is left of the group. Only the first call returns the resources that the child used.
    pub fn finish(&mut self) -> Usage {
        let Reaped { mut usage, touched_kib } = self.group.end();
        // The child shared our memory until it called exec, and Linux counts that memory in the child's peak.
        if system::is_within_our_peak_memory(usage.peak_memory_kib) {
            usage.peak_memory_kib = self.peak_memory_kib.unwrap_or(touched_kib.min(usage.peak_memory_kib));
        }
        usage
    }
}

/// Identifies a child's process group. The id is valid until the child is finished or dropped.
#[derive(Clone, Copy)]
pub struct GroupId(Pid);

impl GroupId {
    pub fn activity(self) -> Option<Activity> {
        system::activity(self.0)
    }

    /// Stops or resumes the whole group.
    pub fn set_paused(self, paused: bool) {
        kill_process_group(self.0, if paused { Signal::STOP } else { Signal::CONT }).ok();
    }

    /// Returns the members of the group that are no longer descendants of its leader.
    pub fn orphans(self) -> Vec<u32> {
        system::orphans(self.0)
    }

    pub fn times(self, orphans: &[u32]) -> Option<Times> {
        system::times(self.0, orphans)
    }
}

impl Group {
    fn end(&mut self) -> Reaped {
        let Some(leader) = self.0.take() else { return Reaped::default() };
        kill_tree(leader);
        shutdown::forget(leader);
        reap(leader)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}
