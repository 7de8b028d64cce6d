//! Keeping a game on one core.

use std::fs::{self, File};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// A core that this thread, and every player that it starts, stays on.
pub struct CoreClaim {
    _lock: File,
}

impl CoreClaim {
    /// Pins this thread to a core that no other game has claimed, in this process or another. The claim is a lock on an
    /// empty folder. Any user can take that lock, and the kernel releases it however this process ends.
    pub fn take() -> Option<CoreClaim> {
        let allowed = sched_getaffinity(None).ok()?;
        let mut cores: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
        // Try the current core first. Referees in containers cannot see each other's locks, but the scheduler has put
        // us on an idle core.
        let current = sched_getcpu();
        cores.sort_by_key(|&core| core < current);
        cores.into_iter().find_map(|core| {
            // The folder is not in `$TMPDIR`, which may differ between referees. The `/.` makes the open fail if the
            // path is not a folder.
            let folder = format!("/tmp/.gridref-core-{core}");
            fs::create_dir(&folder).ok();
            let lock = File::open(folder + "/.").ok().filter(|lock| lock.try_lock().is_ok())?;
            let mut only = CpuSet::new();
            only.set(core);
            sched_setaffinity(None, &only).ok().map(|()| CoreClaim { _lock: lock })
        })
    }
}
