//! Process supervision on Linux.

mod jail;
mod syscalls;

use std::os::fd::{AsRawFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::{fs, io};

pub use jail::Jailer;
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tokio::net::unix::pipe::Receiver;

use super::Activity;

pub(super) const MAXRSS_PER_KIB: u64 = 1;
const F_SETSIG: libc::c_int = 10;

/// Wakes when one child exits. Kernels before 5.3 have no pidfd, and wake for every child.
pub struct ExitWatch(Option<Receiver>);

impl ExitWatch {
    pub fn new(pid: Pid) -> io::Result<ExitWatch> {
        match pidfd_open(pid, PidfdFlags::empty()) {
            // It is never read, only waited on, so it need not be a real pipe.
            Ok(pidfd) => Ok(ExitWatch(Some(Receiver::from_owned_fd_unchecked(pidfd)?))),
            Err(Errno::NOSYS | Errno::PERM) => Ok(ExitWatch(None)),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn until<T>(&self, exit: impl Fn() -> Option<T>) -> T {
        if let Some(pidfd) = &self.0
            && std::future::poll_fn(|context| pidfd.poll_read_ready(context)).await.is_ok()
            && let Some(exit) = exit()
        {
            return exit;
        }
        // Boxed, so that the rare path does not enlarge every turn's future.
        Box::pin(super::on_each_sigchld(exit)).await
    }
}

/// Has the kernel kill a process group when we die, even of SIGKILL.
///
/// We hold both ends of a pipe, and each is set to signal the group when the other closes.
/// Unlike a parent-death signal, this reaches the player's own children too.
pub struct Lifeline {
    _ends: [OwnedFd; 2],
}

impl Lifeline {
    #[allow(unsafe_code, reason = "rustix has no F_SETOWN or F_SETSIG")]
    pub fn attach(group: Pid) -> io::Result<Lifeline> {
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
        Ok(Lifeline { _ends: ends })
    }
}

/// A core that this thread, and every player that it starts, stays on.
pub struct CoreClaim {
    _name: UnixDatagram,
}

impl CoreClaim {
    /// Takes a core that no other game has, in this process or another. The claim is a socket's
    /// name, which the kernel frees however we die.
    pub fn take() -> Option<CoreClaim> {
        let allowed = sched_getaffinity(None).ok()?;
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).find_map(|core| {
            let name = UnixDatagram::bind_addr(
                &SocketAddr::from_abstract_name(format!("gridref-core-{core}")).ok()?,
            )
            .ok()?;
            let mut only = CpuSet::new();
            only.set(core);
            sched_setaffinity(None, &only).ok().map(|()| CoreClaim { _name: name })
        })
    }
}

/// What a process and its descendants are doing at this moment, if `/proc` shows it.
pub fn activity(leader: Pid) -> Option<Activity> {
    const MOST_THREADS: usize = 256;
    let (mut processes, mut threads, mut found) = (vec![leader.as_raw_pid().to_string()], 0, None);
    while let Some(process) = processes.pop() {
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            let read = |name| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            threads += 1;
            if threads > MOST_THREADS {
                return None;
            }
            if read("stat").rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('R')) {
                return Some(Activity::Computing);
            }
            let children = read("children");
            // A shell that reads a pipe may be waiting for its own child, and not for us.
            if children.is_empty() && read("wchan").contains("pipe_read") {
                found = Some(Activity::Reading);
            }
            processes.extend(children.split_whitespace().map(str::to_owned));
        }
    }
    found
}
