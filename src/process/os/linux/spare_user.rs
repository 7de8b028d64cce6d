//! Runs each player under an unused user id, when the referee runs as root.
//!
//! The kernel does not apply the limit on processes to root (see `RLIMIT_NPROC` in getrlimit(2)). The limit applies to
//! any other user id, so each player gets its own id. The player keeps root's right to use files, and Landlock then
//! restricts which files it can reach.

use std::io;
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Uid, geteuid, getpid};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, capabilities, configure_capability_in_ambient_set,
    set_capabilities, set_capabilities_secure_bits, set_thread_res_uid,
};

/// The user ids for players. They are above the ids of accounts and containers. They are below 2^31, because some
/// programs cannot handle larger ids.
const UNUSED_IDS: Range<u32> = 0x7000_0000..0x7f00_0000;
/// The capabilities that a player keeps: to open root's files, and to change their modes and dates as their owner
/// could.
const KEPT: [CapabilitySet; 2] = [CapabilitySet::DAC_OVERRIDE, CapabilitySet::FOWNER];

#[derive(Clone, Copy)]
pub struct SpareUsers {
    /// A random number that is added to a player's process id to choose its user id. It is random because containers
    /// share user ids and repeat process ids.
    offset: u32,
}

impl SpareUsers {
    /// `None` unless we are root, and may both change a child's user and still control that child.
    #[allow(unsafe_code, reason = "only a child can try changing its user")]
    pub fn available() -> Option<SpareUsers> {
        let needed = CapabilitySet::KILL | CapabilitySet::CHOWN;
        if !geteuid().is_root() || !capabilities(None).ok()?.effective.contains(needed) {
            return None;
        }
        let users = SpareUsers { offset: getrandom::u32().ok()? };
        let mut command = Command::new("/bin/sh");
        // SAFETY: `become_one` only makes system calls.
        unsafe { command.args(["-c", ":"]).pre_exec(move || users.become_one()) }.output().ok().map(|_| users)
    }

    /// Changes this process to its own user id. It runs between fork and exec, and so must not allocate.
    pub fn become_one(self) -> io::Result<()> {
        let place = self.offset.wrapping_add(getpid().as_raw_pid() as u32) % UNUSED_IDS.len() as u32;
        let user = Uid::from_raw(UNUSED_IDS.start + place);
        // Without this, the change of user would drop every capability, and so would each call of access(2).
        set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        set_thread_res_uid(user, user, user)?;
        let kept = CapabilitySet::from_iter(KEPT);
        set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
        for capability in KEPT {
            configure_capability_in_ambient_set(capability, true)?;
        }
        Ok(())
    }

    /// Makes root the owner of what a build wrote in `folder`, as it would be with no change of user.
    pub fn take_back_files(self, folder: &Path) {
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            if entry.path().symlink_metadata().is_ok_and(|file| UNUSED_IDS.contains(&file.uid())) {
                lchown(entry.path(), Some(0), None).ok();
            }
        }
    }
}
