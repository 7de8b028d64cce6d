//! The one seam between systems. `linux` and `portable` offer the same items.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

use std::io;
use std::mem::MaybeUninit;
use std::time::Duration;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use portable::*;
use rustix::process::Pid;

use super::Usage;

/// What a player that has not replied is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    Computing,
    /// It is blocked on its input.
    Reading,
}

/// Waits for a child that has exited or been killed, and frees its id.
#[allow(unsafe_code, reason = "only wait4 reports what one child used, and rustix lacks it")]
pub fn reap(pid: Pid) -> Usage {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: `usage` is valid for writes and a null status is allowed. All zeroes is a valid
    // `rusage`, so it is initialized whether or not the call succeeds.
    let usage = unsafe {
        while libc::wait4(pid.as_raw_pid(), std::ptr::null_mut(), 0, usage.as_mut_ptr()) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        usage.assume_init()
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Usage {
        cpu_ms: crate::milliseconds(time(usage.ru_utime) + time(usage.ru_stime)),
        peak_memory_kib: usage.ru_maxrss as u64 / MAXRSS_PER_KIB,
    }
}

/// Whether we were started with this signal ignored.
#[allow(unsafe_code, reason = "no safe call reads a signal's disposition")]
pub fn is_ignored(signal: i32) -> bool {
    let mut current = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: a null action only reads the current one, into memory that is valid when zeroed.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), current.as_mut_ptr());
        current.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Tries `check` now, and again whenever any child changes state.
async fn on_each_sigchld<T>(check: impl Fn() -> Option<T>) -> T {
    use tokio::signal::unix::{SignalKind, signal};
    let mut changes = signal(SignalKind::child()).ok();
    loop {
        if let Some(found) = check() {
            return found;
        }
        match &mut changes {
            Some(changes) => drop(changes.recv().await),
            None => tokio::time::sleep(Duration::from_millis(5)).await,
        }
    }
}
