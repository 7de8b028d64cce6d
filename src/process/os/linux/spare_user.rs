//! Running root's players under user ids that nobody else has.
//!
//! The kernel does not hold root to the limit on processes (see `RLIMIT_NPROC` in getrlimit(2)). Any other user id is
//! held to it, so each player gets one. It keeps root's right to use files, which Landlock then narrows to its own.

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

/// These lie above the ids of accounts and containers, and below 2^31, which some programs cannot pass.
const UNUSED_IDS: Range<u32> = 0x7000_0000..0x7f00_0000;
/// A player's rights: to open root's files, and to change their modes and dates as their owner could.
const KEPT: [CapabilitySet; 2] = [CapabilitySet::DAC_OVERRIDE, CapabilitySet::FOWNER];

#[derive(Clone, Copy)]
pub struct SpareUsers {
    /// Added to a player's process id. Containers share user ids and repeat process ids, so this is random.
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
