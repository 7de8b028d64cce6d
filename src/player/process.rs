//! One child and its process group, from spawning to reaping.

use std::fmt;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, setpriority_pgrp, waitid,
};
use serde::{Deserialize, Serialize};
use tokio::net::unix::pipe::{Receiver, Sender};

use super::os::{self, Activity, ExitWatch, Lifeline};
use super::shutdown::{self, Scratch};
use super::stderr::StderrPipe;
use super::{Launch, Sandbox};

/// Dropping it kills the group. The child is reaped only then, so its id cannot be reused
/// while we might still signal it.
pub struct Process {
    group: Group,
    watch: ExitWatch,
    _lifeline: Lifeline,
    /// After `group`, so that it is removed only once nothing can write to it.
    _scratch: Option<Scratch>,
}

/// The group's leader, until it has been reaped.
struct Group(Option<Pid>);

pub struct Pipes {
    pub stdin: Sender,
    pub stdout: Receiver,
    pub stderr: StderrPipe,
}

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

/// What a player's process, and the children that it waited for, used in one game.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: f64,
    pub peak_memory_kib: u64,
}

impl Process {
    pub fn spawn(launch: &Launch, sandbox: Option<&Sandbox>) -> io::Result<(Process, Pipes)> {
        let mut command = Command::new(&launch.program);
        command.arg0(&launch.words[0]).args(&launch.words[1..]).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &launch.folder {
            command.current_dir(folder);
        }
        let scratch = sandbox.map(|sandbox| sandbox.confine(&mut command, launch)).transpose()?;
        let mut child = shutdown::track(|| command.spawn())?;
        let pid = Pid::from_child(&child);
        let group = Group(Some(pid));
        let process = Process {
            _lifeline: Lifeline::attach(pid)?,
            watch: ExitWatch::new(pid)?,
            group,
            _scratch: scratch,
        };
        let unpiped = || io::Error::other("the child has no pipe");
        let pipes = Pipes {
            stdin: Sender::from_owned_fd(child.stdin.take().ok_or_else(unpiped)?.into())?,
            stdout: Receiver::from_owned_fd(child.stdout.take().ok_or_else(unpiped)?.into())?,
            stderr: StderrPipe::new(Receiver::from_owned_fd(
                child.stderr.take().ok_or_else(unpiped)?.into(),
            )?),
        };
        Ok((process, pipes))
    }

    /// Waits for the child to exit, without reaping it.
    pub async fn exited(&self) -> Exit {
        self.watch.until(|| self.exit()).await
    }

    fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(self.group.0?), options).ok()??;
        // A player that died because we are shutting down has not crashed.
        shutdown::wait_if_underway();
        status.terminating_signal().map(Exit::Signal).or(status.exit_status().map(Exit::Status))
    }

    pub fn activity(&self) -> Option<Activity> {
        os::activity(self.group.0?)
    }

    /// Stops or resumes the whole group.
    pub fn set_paused(&self, paused: bool) {
        self.group.0.map(|pid| kill_process_group(pid, if paused { Signal::STOP } else { Signal::CONT }));
    }

    /// Lets every other process have the CPU first.
    pub fn yield_cpu(&self) {
        self.group.0.map(|pid| setpriority_pgrp(Some(pid), 19));
    }

    /// Kills whatever is left of the group. Only the first call learns what it used.
    pub fn finish(&mut self) -> Usage {
        self.group.end()
    }
}

impl Group {
    fn end(&mut self) -> Usage {
        let Some(pid) = self.0.take() else { return Usage::default() };
        kill_tree(pid);
        shutdown::forget(pid);
        os::reap(pid)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// Kills a group, and its leader even if that has moved to another. Either may be dead already.
pub(super) fn kill_tree(leader: Pid) {
    kill_process_group(leader, Signal::KILL).ok();
    kill_process(leader, Signal::KILL).ok();
}

impl Exit {
    pub fn succeeded(self) -> bool {
        matches!(self, Exit::Status(0))
    }

    pub fn signal_name(self) -> Option<String> {
        let Exit::Signal(number) = self else { return None };
        Some(signal_hook::low_level::signal_name(number).map_or(format!("signal {number}"), str::to_owned))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let meaning = match *self {
            Exit::Status(status) => return write!(f, "exited with status {status}"),
            Exit::Signal(libc::SIGSEGV) => " (segmentation fault)",
            Exit::Signal(libc::SIGBUS) => " (bus error)",
            Exit::Signal(libc::SIGABRT) => " (abort)",
            Exit::Signal(libc::SIGFPE) => " (arithmetic error, such as a division by zero)",
            Exit::Signal(_) => "",
        };
        write!(f, "was killed by {}{meaning}", self.signal_name().unwrap_or_default())
    }
}
