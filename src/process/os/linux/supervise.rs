//! Detects a child's exit, and makes sure that the child does not outlive the referee.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::Mutex;

use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use crate::text::lock;

pub const F_SETSIG: libc::c_int = 10;

/// Opens a descriptor that becomes readable when the process exits. Returns `None` on kernels before 5.3, and in
/// containers that forbid the call.
pub fn exit_descriptor(pid: Pid) -> io::Result<Option<OwnedFd>> {
    match pidfd_open(pid, PidfdFlags::empty()) {
        Ok(pidfd) => Ok(Some(pidfd)),
        Err(Errno::NOSYS | Errno::PERM) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Makes the kernel kill a process group when the referee dies, even if it dies of SIGKILL.
///
/// We hold both ends of a pipe, and each is set to signal the group when the other closes.
/// Unlike a parent-death signal, this reaches the player's own children too.
pub struct KillOnOurDeath(Option<[OwnedFd; 2]>);

/// Pipes whose groups have ended, kept for reuse. Creating and closing a pipe takes about 1% of the time of a small
/// game. The kernel refers to the group itself and not to its number, so a spare pipe cannot kill a later group with
/// the same number.
static SPARE_PIPES: Mutex<Vec<[OwnedFd; 2]>> = Mutex::new(Vec::new());

impl KillOnOurDeath {
    pub fn attach(group: Pid) -> io::Result<KillOnOurDeath> {
        let spare = lock(&SPARE_PIPES).pop();
        let ends = spare.map_or_else(killing_pipe, Ok)?;
        set_on_both(&ends, libc::F_SETOWN, -group.as_raw_pid());
        Ok(KillOnOurDeath(Some(ends)))
    }
}

impl Drop for KillOnOurDeath {
    fn drop(&mut self) {
        lock(&SPARE_PIPES).extend(self.0.take());
    }
}

fn killing_pipe() -> io::Result<[OwnedFd; 2]> {
    let ends = pipe_with(PipeFlags::CLOEXEC)?.into();
    set_on_both(&ends, F_SETSIG, libc::SIGKILL);
    set_on_both(&ends, libc::F_SETFL, libc::O_ASYNC);
    Ok(ends)
}

/// Calls `fcntl` on both ends of the pipe. Errors, as on WSL 1, are ignored: the only loss is that a player may outlive
/// a referee that is killed.
#[allow(unsafe_code, reason = "rustix has no F_SETOWN or F_SETSIG")]
fn set_on_both(ends: &[OwnedFd; 2], order: libc::c_int, value: libc::c_int) {
    for end in ends {
        // SAFETY: the descriptor is open, and each `fcntl` command that this file uses takes a plain integer.
        unsafe { libc::fcntl(end.as_raw_fd(), order, value) };
    }
}
