//! Kills and reaps a child.

use std::io;
use std::mem::MaybeUninit;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::games::terms::Usage;
use crate::text::milliseconds;

const MAXRSS_PER_KIB: u64 = if cfg!(target_os = "macos") { 1024 } else { 1 };

#[derive(Default)]
pub struct Reaped {
    pub usage: Usage,
    /// The total size of the memory pages that the child ever touched.
    pub touched_kib: u64,
}

/// Kills a process group. Also kills its leader, even if the leader has moved to another group. Either may be dead
/// already.
pub fn kill_tree(leader: Pid) {
    kill_process_group(leader, Signal::KILL).ok();
    kill_process(leader, Signal::KILL).ok();
}

/// Waits for a child that has exited or been killed, and frees its id.
#[allow(unsafe_code, reason = "only wait4 reports what one child used, and rustix lacks it")]
pub fn reap(pid: Pid) -> Reaped {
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
    let touched_kib = usage.ru_minflt as u64 * rustix::param::page_size() as u64 / 1024;
    let usage = Usage {
        cpu_ms: milliseconds(time(usage.ru_utime) + time(usage.ru_stime)),
        peak_memory_kib: usage.ru_maxrss as u64 / MAXRSS_PER_KIB,
    };
    Reaped { usage, touched_kib }
}
