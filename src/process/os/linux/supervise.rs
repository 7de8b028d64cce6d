//! Learning of a child's exit, and making sure that it does not outlive us.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

pub const F_SETSIG: libc::c_int = 10;

/// `None` on kernels before 5.3, and in containers that forbid the call.
pub fn exit_descriptor(pid: Pid) -> io::Result<Option<OwnedFd>> {
    match pidfd_open(pid, PidfdFlags::empty()) {
        Ok(pidfd) => Ok(Some(pidfd)),
        Err(Errno::NOSYS | Errno::PERM) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Has the kernel kill a process group when we die, even of SIGKILL.
///
/// We hold both ends of a pipe, and each is set to signal the group when the other closes.
/// Unlike a parent-death signal, this reaches the player's own children too.
pub struct KillOnOurDeath {
    _ends: [OwnedFd; 2],
}

impl KillOnOurDeath {
    #[allow(unsafe_code, reason = "rustix has no F_SETOWN or F_SETSIG")]
    pub fn attach(group: Pid) -> io::Result<KillOnOurDeath> {
        let ends: [OwnedFd; 2] = pipe_with(PipeFlags::CLOEXEC)?.into();
        let orders = [
            (libc::F_SETOWN, -group.as_raw_pid()),
            (F_SETSIG, libc::SIGKILL),
            (libc::F_SETFL, libc::O_ASYNC),
        ];
        for end in &ends {
            for (order, value) in orders {
                // SAFETY: the descriptor is open, and these orders take a plain integer.
                // One that fails, as on WSL 1, costs only this last line of defence.
                unsafe { libc::fcntl(end.as_raw_fd(), order, value) };
            }
        }
        Ok(KillOnOurDeath { _ends: ends })
    }
}
