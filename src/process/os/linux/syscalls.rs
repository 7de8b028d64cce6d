//! The system calls that a confined player may not make: those that Landlock does not govern.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{BpfProgram, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};

use super::filter_program::assemble;
use super::supervise::F_SETSIG;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network. io_uring could open a socket without the filter seeing it.
    SYS_socket, SYS_io_uring_setup,
    // Looking into other processes, or into the kernel.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_perf_event_open, SYS_bpf, SYS_syslog,
    // Channels and storage that are not files, and would outlast the game.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget, SYS_semctl,
    SYS_mq_open, SYS_add_key, SYS_keyctl, SYS_request_key,
    // A timer could send the SIGCONT that ends a wait early.
    SYS_timer_create,
    // Truncation by name is governed by Landlock only from Linux 6.2.
    SYS_truncate, SYS_unshare, SYS_setns,
];

/// Calls that report success but do nothing. A program that makes them still runs, and stays in its process group.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_setsid, SYS_setpgid,
    // Slowing other processes, or leaving the game's own core.
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr,
];

/// Calls that fail with `ENOSYS`, so that a program falls back to an older call. A filter cannot see the flags of
/// `openat2` and `clone3`. Memory from the two `memfd` calls would not be counted.
const ABSENT: &[c_long] = &[SYS_openat2, SYS_clone3, SYS_memfd_create, SYS_memfd_secret];

/// Each call that opens a file, with the index of its flags argument.
#[cfg(target_arch = "x86_64")]
const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2), (SYS_open, 1)];
#[cfg(not(target_arch = "x86_64"))]
const OPENS: &[(c_long, u8)] = &[(SYS_openat, 2)];
const FS_IOC_FSSETXATTR: c_int = 0x401c_5820;

/// Calls that change a file's metadata, which Landlock allows for any path. They do nothing for a player, but work for
/// a build, which needs them.
#[rustfmt::skip]
const IGNORED_IN_PLAY: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr have one number on every processor.
    452, 463, 466, 469,
];
#[cfg(target_arch = "x86_64")]
const IGNORED_OLD_FORMS: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD_FORMS: &[c_long] = &[];

pub fn can_filter() -> bool {
    std::fs::read_to_string("/proc/sys/kernel/seccomp/actions_avail")
        .is_ok_and(|actions| actions.contains("errno"))
}

/// Builds the seccomp filter for a player or a build. Returns `None` on a processor for which no filter can be built.
pub fn filter(is_build: bool) -> Option<BpfProgram> {
    let when = |argument, test, value: c_int| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64).ok()?;
        SeccompRule::new(vec![condition]).ok()
    };
    let has_flag = |argument, flag: c_int| when(argument, SeccompCmpOp::MaskedEq(flag as u64), flag);
    let shared_memory = MAP_SHARED | MAP_ANONYMOUS;
    let mut refused = BTreeMap::from([
        // A datagram pair can still send to any named socket.
        (SYS_socketpair, vec![when(1, SeccompCmpOp::MaskedEq(0xe), SOCK_DGRAM)?]),
        (SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]),
        // Like a timer, `F_SETSIG` and `PR_SET_PDEATHSIG` could arrange a SIGCONT.
        (SYS_fcntl, vec![when(1, SeccompCmpOp::Eq, F_SETSIG)?]),
        // `PR_SET_CHILD_SUBREAPER`, like `CLONE_PARENT` below, could hide a child when memory is added up.
        (
            SYS_prctl,
            vec![
                when(0, SeccompCmpOp::Eq, PR_SET_PDEATHSIG)?,
                when(0, SeccompCmpOp::Eq, PR_SET_CHILD_SUBREAPER)?,
            ],
        ),
        (SYS_clone, vec![has_flag(0, CLONE_PARENT)?, has_flag(0, CLONE_NEWUSER)?]),
        // These change a file's attributes through any descriptor, even one that is only for reading.
        (
            SYS_ioctl,
            vec![
                when(1, SeccompCmpOp::Eq, FS_IOC_SETFLAGS as c_int)?,
                when(1, SeccompCmpOp::Eq, FS_IOC_FSSETXATTR)?,
            ],
        ),
        // Shared pages can stay allocated after they are unmapped, and would then be missed when memory is added up.
        (SYS_mmap, vec![has_flag(3, shared_memory)?]),
    ]);
    // Before Linux 6.12, Landlock lets any signal through. These are the targets that a careless program picks:
    // every process, the referee, and the referee's group.
    let (referee, group) = (rustix::process::getpid().as_raw_pid(), rustix::process::getpgrp().as_raw_pid());
    let aims_at = |target| when(0, SeccompCmpOp::Eq, target);
    refused.insert(SYS_kill, vec![aims_at(-1)?, aims_at(referee)?, aims_at(-group)?]);
    // Before Linux 6.2, Landlock lets any file be emptied by opening it with O_TRUNC and no right to write.
    // The access mode 3 asks for no right at all, and so passes on every kernel.
    const MODE: c_int = 3;
    for &(call, flags) in OPENS {
        let empties = when(flags, SeccompCmpOp::MaskedEq((MODE | O_TRUNC) as u64), O_RDONLY | O_TRUNC)?;
        refused.insert(call, vec![empties, has_flag(flags, MODE)?]);
    }
    let ignored_in_play = if is_build { Vec::new() } else { [IGNORED_IN_PLAY, IGNORED_OLD_FORMS].concat() };
    let by_number = [(REFUSED, EPERM), (IGNORED, 0), (&ignored_in_play, 0), (ABSENT, ENOSYS)];
    assemble(&by_number, refused)
}
