//! Gives a player its own user and mount namespaces. See user_namespaces(7) and mount_setattr(2).
//!
//! [`Namespaces::enter`] and all that it calls run between fork and exec, and so must not allocate.

use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{Mode, OFlags, open};
use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_bind_recursive, mount_change};
use rustix::process::{getegid, geteuid};
use rustix::thread::UnshareFlags;

/// The most files in a scratch folder. Empty files take no space, but each uses some kernel memory.
const MOST_FILES: u64 = 100_000;

/// Where the C library keeps semaphores and shared memory. See sem_overview(7).
const SHARED_MEMORY: &str = "/dev/shm";

/// Which namespaces this account may make.
#[derive(Clone, Default)]
pub struct Namespaces {
    /// Whether a user namespace is used. In one, a player's processes are counted separately from the user's other
    /// processes.
    pub has_user: bool,
    pub has_mounts: bool,
    /// The lines that map the user id and the group id to themselves. Without a map, a process has no valid id, and
    /// `make` cannot start a command.
    id_maps: Option<[String; 2]>,
}

/// The mounts to set up for one process.
pub struct Mounts {
    /// This folder becomes a small file system of its own.
    pub scratch: CString,
    options: CString,
    /// The folders that stay writable. If there are any, everything else becomes read-only, so that not even a mode or
    /// a date can be changed.
    writable: Vec<CString>,
    working_folder: Option<CString>,
    /// A second place at which the scratch folder appears, so that the process has shared memory of its own.
    shared_memory: Option<CString>,
}

impl Mounts {
    pub fn new(
        scratch: &Path,
        size: u64,
        writable: &[PathBuf],
        working_folder: Option<&Path>,
    ) -> io::Result<Mounts> {
        let text =
            |path: &Path| Ok::<_, io::Error>(CString::new(path.canonicalize()?.as_os_str().as_bytes())?);
        Ok(Mounts {
            scratch: text(scratch)?,
            // A size of 0 would be no limit.
            options: CString::new(format!("size={},nr_inodes={MOST_FILES},mode=700", size.max(1)))?,
            writable: writable.iter().map(|path| text(path)).collect::<io::Result<_>>()?,
            working_folder: working_folder.map(text).transpose()?,
            shared_memory: None,
        })
    }

    /// Also mounts the scratch folder on `/dev/shm`, unless that would hide one of the `needed` paths.
    pub fn with_shared_memory<'a>(self, mut needed: impl Iterator<Item = &'a PathBuf>) -> Mounts {
        let hides_a_path =
            needed.any(|path| path.canonicalize().is_ok_and(|real| real.starts_with(SHARED_MEMORY)));
        Mounts { shared_memory: CString::new(SHARED_MEMORY).ok().filter(|_| !hides_a_path), ..self }
    }

    fn apply(&self) -> io::Result<()> {
        mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
        if !self.writable.is_empty() {
            for folder in &self.writable {
                mount_bind_recursive(&**folder, &**folder)?;
            }
            set_read_only(c"/", true)?;
            for folder in &self.writable {
                set_read_only(folder, false)?;
            }
            // The current folder still refers to the read-only mount, so enter it again.
            if let Some(folder) = &self.working_folder {
                rustix::process::chdir(&**folder)?;
            }
        }
        mount(c"scratch", &*self.scratch, c"tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*self.options)?;
        if let Some(folder) = &self.shared_memory {
            // A system with no such folder has no shared memory outside the sandbox either.
            mount_bind_recursive(&*self.scratch, &**folder).ok();
        }
        Ok(())
    }
}

impl Namespaces {
    /// Finds out which namespaces work by trying them in a child. Distributions and containers forbid them in many
    /// different ways.
    #[allow(unsafe_code, reason = "only a child can try, since a process with threads may not unshare")]
    pub fn available() -> Namespaces {
        let works = |namespaces: &Namespaces| {
            let namespaces = namespaces.clone();
            let temporary = std::env::temp_dir();
            let Ok(mounts) = Mounts::new(&temporary, 4096, std::slice::from_ref(&temporary), None) else {
                return false;
            };
            let mut command = Command::new("/bin/sh");
            // SAFETY: `enter` only makes system calls, on values prepared before the fork.
            unsafe { command.args(["-c", ":"]).pre_exec(move || namespaces.enter(&mounts)) }.output().is_ok()
        };
        // Root needs no user namespace to mount, and ignores the limit on processes even in one.
        let has_user = !geteuid().is_root();
        let id_maps =
            has_user.then(|| [geteuid().as_raw(), getegid().as_raw()].map(|id| format!("{id} {id} 1")));
        let choices = [
            Namespaces { has_user, has_mounts: true, id_maps: id_maps.clone() },
            Namespaces { has_user, has_mounts: false, id_maps },
        ];
        choices.into_iter().find(works).unwrap_or_default()
    }

    #[allow(unsafe_code, reason = "unsharing is unsafe for flags other than these")]
    pub fn enter(&self, mounts: &Mounts) -> io::Result<()> {
        let mut flags = UnshareFlags::empty();
        flags.set(UnshareFlags::NEWUSER, self.has_user);
        flags.set(UnshareFlags::NEWNS, self.has_mounts);
        if flags.is_empty() {
            return Ok(());
        }
        // SAFETY: new user and mount namespaces leave memory and descriptors as they are.
        unsafe { rustix::thread::unshare_unsafe(flags) }?;
        if let Some([user, group]) = &self.id_maps {
            write_file(c"/proc/self/setgroups", "deny")?;
            write_file(c"/proc/self/uid_map", user)?;
            write_file(c"/proc/self/gid_map", group)?;
        }
        if self.has_mounts { mounts.apply() } else { Ok(()) }
    }
}

pub fn write_file(path: &CStr, text: &str) -> io::Result<()> {
    rustix::io::write(open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?, text.as_bytes())?;
    Ok(())
}

/// Sets or clears the read-only flag. Setting it affects every mount below `path`. Clearing it affects only the mount
/// at `path`.
#[allow(unsafe_code, reason = "rustix has no mount_setattr")]
fn set_read_only(path: &CStr, read_only: bool) -> io::Result<()> {
    const MOUNT_ATTR_RDONLY: u64 = 1;
    // The kernel's `mount_attr`: the flags to set, those to clear, and two fields that we leave alone.
    let (attributes, flags): ([u64; 4], _) = match read_only {
        true => ([MOUNT_ATTR_RDONLY, 0, 0, 0], libc::AT_RECURSIVE),
        false => ([0, MOUNT_ATTR_RDONLY, 0, 0], 0),
    };
    // SAFETY: the path and the attributes outlive the call, and the size is that of the attributes.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            attributes.as_ptr(),
            size_of_val(&attributes),
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
