//! Reads and adjusts this machine's resources: cores, disk space, open files and memory.

use std::num::NonZero;
use std::path::Path;
use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    // The count is read once, before any thread is pinned to a core. A pinned thread would see only its own core.
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// The size of the largest file that we could write in `folder` now, going by the disk and by `ulimit -f`.
pub fn room_in(folder: &Path) -> u64 {
    let on_disk = rustix::fs::statvfs(folder).map_or(0, |disk| {
        // A file system with no fixed number of files reports 0 for both.
        let is_out_of_files = disk.f_files > 0 && disk.f_favail == 0;
        if is_out_of_files { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) }
    });
    on_disk.min(getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX))
}

/// How many files we have open, and how many we may have.
pub fn open_files() -> (u64, u64) {
    let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count);
    (open as u64, getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX))
}

/// Raises our limit on open files toward `wanted`, as far as we are allowed. On macOS the limit starts at only 256.
pub fn allow_open_files(wanted: u64) {
    // macOS refuses more than its OPEN_MAX, whatever the hard limit says.
    let most = if cfg!(target_os = "macos") { 10_240 } else { u64::MAX };
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let raised = wanted.min(most).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < raised) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).ok();
    }
}

/// Makes glibc return large freed blocks to the system, which it would otherwise keep. Each page that we hold makes a
/// sandboxed player slower to start.
pub fn give_back_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "only mallopt sets the allocator's thresholds")]
    // SAFETY: `mallopt` takes plain numbers, and any values are allowed.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
