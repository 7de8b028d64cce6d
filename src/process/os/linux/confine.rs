//! Confinement: Landlock for files and signals, seccomp for the rest, and resource limits.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};
use rustix::process::{Resource, Rlimit, geteuid, getpid, getrlimit, set_child_subreaper, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

use super::namespaces::{Mounts, Namespaces, write_file};
use super::spare_user::SpareUsers;
use super::{proc, syscalls};
use crate::process::os::{AccessGrant, Protection, cores};

/// The newest Landlock that this was written for. An older kernel enforces what it can.
const LANDLOCK: ABI = ABI::V6;

/// Threads get a stack as large as the limit, so with none they could not start.
const USUAL_STACK: u64 = 8 << 20;

pub struct Confiner {
    /// Grants for the installed paths and `/dev/null`. They are opened once, because every player's ruleset uses them.
    installed: Vec<Grant>,
    has_landlock: bool,
    /// The newest Landlock version that the kernel supports. Only versions that add file rights are considered.
    abi: ABI,
    /// The seccomp filters: first the one for players, then the one for builds.
    filters: Option<[Arc<BpfProgram>; 2]>,
    namespaces: Namespaces,
    spare_users: Option<SpareUsers>,
    lets_files_move: bool,
}

struct Grant {
    place: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl Grant {
    fn new(path: &Path, mut access: BitFlags<AccessFs>) -> io::Result<Grant> {
        let place = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        if FileType::from_raw_mode(fstat(&place)?.st_mode) != FileType::Directory {
            access &= AccessFs::from_file(LANDLOCK);
        }
        Ok(Grant { place, access })
    }
}

impl Confiner {
    pub fn new(installed: &[PathBuf]) -> io::Result<(Confiner, Vec<Protection>)> {
        let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let has_landlock =
            strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok();
        let is_known =
            |abi: &ABI| strict().handle_access(AccessFs::from_all(*abi)).and_then(Ruleset::create).is_ok();
        let abi = [ABI::V5, ABI::V3, ABI::V2].into_iter().find(is_known).unwrap_or(ABI::V1);
        let has_scopes = strict().scope(Scope::Signal).and_then(Ruleset::create).is_ok();
        let filters = syscalls::filter(false).zip(syscalls::filter(true)).filter(|_| syscalls::can_filter());
        let namespaces = Namespaces::available();
        let lets_files_move = !has_landlock || abi != ABI::V1;
        let no_mounts = "this account may not make a mount namespace";
        let protection =
            |name, works: bool, why| Protection { name, missing_because: (!works).then_some(why) };
        let no_seccomp = "this kernel or processor has no seccomp filter";
        let spare_users = SpareUsers::available();
        let lists_children = Path::new("/proc/thread-self/children").exists();
        let no_children = "/proc does not list children";
        let limits_processes = namespaces.has_user || spare_users.is_some() || lists_children;
        let protections = vec![
            protection("files", has_landlock, "it needs Landlock, from Linux 5.13"),
            protection("network", filters.is_some(), no_seccomp),
            protection(
                "signals",
                has_scopes || spare_users.is_some(),
                "it needs Landlock's scopes, from Linux 6.12",
            ),
            protection("process-group", filters.is_some(), no_seccomp),
            protection("processes", limits_processes, no_children),
            protection("memory", lists_children, no_children),
            protection("file-size", true, ""),
            protection("disk", namespaces.has_mounts, no_mounts),
            protection("build-metadata", namespaces.has_mounts, no_mounts),
            protection("idle-cpu", true, ""),
        ];
        let readable = installed.iter().map(|path| Grant::new(path, AccessFs::from_read(LANDLOCK)));
        let null = Grant::new(Path::new("/dev/null"), AccessFs::from_all(LANDLOCK));
        let installed = readable.chain([null]).collect::<io::Result<_>>()?;
        let filters = filters.map(|(player, build)| [player.into(), build.into()]);
        Ok((
            Confiner { installed, has_landlock, abi, filters, namespaces, spare_users, lets_files_move },
            protections,
        ))
    }

    /// Gives the files that a build wrote in `folder` the owner that they would have without the sandbox.
    pub fn take_back_files(&self, folder: &Path) {
        if let Some(users) = self.spare_users {
            users.take_back_files(folder);
        }
    }

    /// The kernel's limit on processes, for a player that may have `own` of them.
    ///
    /// If a player has no user id or user namespace of its own, the kernel counts all of the user's processes. The
    /// limit must then leave room for every game. It only keeps the machine usable until the referee's own check ends
    /// the player.
    fn kernel_limit_on_processes(&self, own: u64) -> u64 {
        if self.namespaces.has_user || self.spare_users.is_some() {
            return own;
        }
        own.saturating_mul(4 * cores() as u64).saturating_add(proc::threads_on_machine().unwrap_or(u64::MAX))
    }

    /// Whether a confined program can move a file between folders. The first version of Landlock forbids that.
    pub fn lets_files_move(&self) -> bool {
        self.lets_files_move
    }

    #[allow(unsafe_code, reason = "confinement must happen between fork and exec")]
    pub fn confine(&self, command: &mut Command, allowance: AccessGrant) -> io::Result<()> {
        let ruleset = if self.has_landlock { self.ruleset(&allowance)? } else { None };
        let filter =
            self.filters.as_ref().map(|filters| Arc::clone(&filters[usize::from(allowance.is_build)]));
        let limits = allowance.limits;
        let namespaces = self.namespaces.clone();
        let mounts = Mounts::new(
            &allowance.scratch,
            limits.file_size,
            &allowance.writable,
            command.get_current_dir(),
        )?
        .with_shared_memory(allowance.readable.iter().chain(&allowance.writable).chain([&allowance.scratch]));
        let scratch_access = writing(self.abi);
        let (is_root, spare_users) = (geteuid().is_root(), self.spare_users);
        let most_processes = self.kernel_limit_on_processes(limits.processes);
        let enter = move || {
            // If the machine runs out of memory before our next check, the kernel kills the player first.
            write_file(c"/proc/self/oom_score_adj", "1000").ok();
            namespaces.enter(&mounts)?;
            limit(Resource::Nproc, most_processes)?;
            // The player adopts its orphaned descendants, so that we still find them when we add up its memory.
            set_child_subreaper(Some(getpid()))?;
            if getrlimit(Resource::Stack).current.is_none() {
                setrlimit(Resource::Stack, Rlimit { current: Some(USUAL_STACK), maximum: None })?;
            }
            limit(Resource::Fsize, limits.file_size)?;
            limit(Resource::Core, 0)?;
            set_no_new_privs(true)?;
            if let Some(users) = spare_users {
                users.become_one()?;
            } else if is_root {
                // The process keeps only the right to override file permissions, so that it can read a folder that
                // another user owns. Landlock's rules still apply.
                let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
                set_capabilities(
                    None,
                    CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
                )?;
            }
            if let Some(ruleset) = &ruleset {
                // These two paths exist only after the fork: the process's own part of `/proc`, and the file system on
                // its scratch folder.
                add_rule(ruleset.as_raw_fd(), c"/proc/self", AccessFs::ReadFile | AccessFs::ReadDir);
                add_rule(ruleset.as_raw_fd(), &mounts.scratch, scratch_access);
                restrict_self(ruleset.as_raw_fd())?;
            }
            filter.iter().try_for_each(|filter| {
                seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
            })
        };
        // SAFETY: the closure only makes system calls, on values prepared before the fork. It
        // allocates nothing and takes no lock.
        unsafe { command.pre_exec(enter) };
        Ok(())
    }

    fn ruleset(&self, allowance: &AccessGrant) -> io::Result<Option<OwnedFd>> {
        // A player runs from a copy, so it can do without an original that has been moved since.
        let readable = allowance.readable.iter().filter(|path| path.exists());
        let readable = readable.map(|path| Grant::new(path, AccessFs::from_read(LANDLOCK)));
        let writable = allowance.writable.iter().map(|path| Grant::new(path, writing(LANDLOCK)));
        let own: Vec<Grant> = readable.chain(writable).collect::<io::Result<_>>()?;
        let rules =
            self.installed.iter().chain(&own).map(|grant| Ok(PathBeneath::new(&grant.place, grant.access)));
        let build = || -> Result<_, landlock::RulesetError> {
            Ruleset::default()
                .handle_access(AccessFs::from_all(LANDLOCK))?
                .scope(Scope::from_all(LANDLOCK))?
                .create()?
                .add_rules(rules)
        };
        build().map(Into::into).map_err(io::Error::other)
    }
}

fn writing(abi: ABI) -> BitFlags<AccessFs> {
    AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock)
}

/// Lowers both the soft and the hard limit to `most`. A limit that is already lower stays as it is.
fn limit(resource: Resource, most: u64) -> io::Result<()> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let lowered = |old: Option<u64>| Some(old.map_or(most, |old| old.min(most)));
    Ok(setrlimit(resource, Rlimit { current: lowered(current), maximum: lowered(maximum) })?)
}

/// Adds a Landlock rule for `folder`. Errors are ignored, because a missing rule only grants less access.
#[allow(unsafe_code, reason = "the landlock crate may allocate, which a forked child must not")]
fn add_rule(ruleset: RawFd, folder: &CStr, access: BitFlags<AccessFs>) {
    #[repr(C, packed)]
    struct PathBeneathAttr(u64, RawFd);
    const RULE_PATH_BENEATH: libc::c_int = 1;
    if let Ok(folder) = open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        let rule = PathBeneathAttr(access.bits(), folder.as_raw_fd());
        // SAFETY: `rule` has the kernel's layout and outlives the call.
        unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, &raw const rule, 0) };
    }
}

#[allow(unsafe_code, reason = "the landlock crate may allocate, which a forked child must not")]
fn restrict_self(ruleset: RawFd) -> io::Result<()> {
    // SAFETY: both calls take plain integers. The first keeps descriptors that we inherited from
    // reaching the player; every kernel with Landlock has it.
    let entered = unsafe {
        libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC);
        libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0)
    };
    if entered == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
