//! What `/proc` shows of a player's processes. See proc_pid_status(5).

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::process::Pid;

use crate::games::cause::Limit;
use crate::games::terms::Limits;
use crate::process::os::Activity;

/// No more threads than this are looked at.
const MOST_THREADS: usize = 4096;

pub(super) struct Thread {
    pub id: u32,
    pub process: u32,
    folder: PathBuf,
    has_children: bool,
}

impl Thread {
    /// Reads one of the thread's files in `/proc`. The text is empty if the thread has ended.
    pub fn read(&self, name: &str) -> String {
        // A thread's name may be any bytes.
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap_or_default()).into_owned()
    }
}

fn threads(leader: Pid) -> Vec<Thread> {
    threads_below(vec![leader.as_raw_pid() as u32])
}

/// The threads of these processes and of all their descendants.
pub(super) fn threads_below(processes: Vec<u32>) -> Vec<Thread> {
    first_threads_below(processes, MOST_THREADS)
}

/// As [`threads_below`], but the search ends once it has found `enough`.
fn first_threads_below(mut processes: Vec<u32>, enough: usize) -> Vec<Thread> {
    let mut threads = Vec::new();
    while let Some(process) = processes.pop().filter(|_| threads.len() < enough) {
        for (id, folder) in numbered_folders(&format!("/proc/{process}/task")) {
            let mut thread = Thread { id, process, folder, has_children: false };
            let children = thread.read("children");
            thread.has_children = !children.is_empty();
            processes.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            threads.push(thread);
        }
    }
    threads
}

pub(super) fn numbered_folders(within: &str) -> impl Iterator<Item = (u32, PathBuf)> + use<> {
    let entries = fs::read_dir(within).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path())))
}

/// A process and its descendants, in whatever groups they are.
pub fn family(leader: Pid) -> Vec<Pid> {
    let mut processes: Vec<Pid> =
        threads(leader).iter().filter_map(|thread| Pid::from_raw(thread.process as i32)).collect();
    processes.dedup();
    processes
}

/// Returns the highest peak memory of any one process among `leader` and its descendants, since that process called
/// exec.
pub fn peak_memory_kib(leader: Pid) -> Option<u64> {
    let first_threads = threads(leader).into_iter().filter(|thread| thread.id == thread.process);
    first_threads.filter_map(|thread| field(&thread.read("status"), "VmHWM")?.parse().ok()).max()
}

/// Whether `kib` is no more than the referee's own peak memory.
pub fn is_within_our_peak_memory(kib: u64) -> bool {
    // Our own peak only grows, so it is read again only when `kib` is above the last known value.
    static KNOWN: AtomicU64 = AtomicU64::new(0);
    if kib > KNOWN.load(Ordering::Relaxed) {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        KNOWN.fetch_max(
            field(&status, "VmHWM").and_then(|peak| peak.parse().ok()).unwrap_or(0),
            Ordering::Relaxed,
        );
    }
    kib <= KNOWN.load(Ordering::Relaxed)
}

/// The first word after `name:` in a file of such lines.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next())
}

fn sum_of_kib(text: &str, names: &[&str]) -> Option<u64> {
    let sizes = names.iter().filter_map(|name| field(text, name)?.parse::<u64>().ok());
    sizes.reduce(|sum, size| sum + size).map(|kib| kib * 1024)
}

/// How many threads the whole machine has. See proc_loadavg(5).
pub(super) fn threads_on_machine() -> Option<u64> {
    fs::read_to_string("/proc/loadavg").ok()?.split_once('/')?.1.split_whitespace().next()?.parse().ok()
}

/// The limit on processes or on memory that a process and its descendants break together, if any.
pub fn broken_limit(leader: Pid, limits: Limits) -> Option<Limit> {
    let too_many = usize::try_from(limits.processes).unwrap_or(usize::MAX).saturating_add(1);
    let threads = first_threads_below(vec![leader.as_raw_pid() as u32], too_many);
    if threads.len() >= too_many {
        return Some(Limit::Processes(limits.processes));
    }
    hold_more_memory_than(threads, limits.memory).then_some(Limit::Memory(limits.memory))
}

/// Whether the processes of these threads together hold more than `limit` bytes. Mapped files do not count, because the
/// kernel can drop those pages. Memory that is reserved but untouched does not count either.
fn hold_more_memory_than(threads: Vec<Thread>, limit: u64) -> bool {
    let mut processes: Vec<(Thread, u64)> = Vec::new();
    for thread in threads {
        // Any one thread shows its process's memory, but one that has ended shows none.
        if processes.last().is_none_or(|(known, _)| known.process != thread.process)
            && let Some(held) =
                sum_of_kib(&thread.read("status"), &["RssAnon", "RssShmem", "VmSwap", "VmPTE"])
        {
            processes.push((thread, held));
        }
    }
    // After a fork, shared pages are counted in both processes. Dividing them between the processes is slower, so it is
    // done only when the simple sum is over the limit.
    let share = |(thread, held): &(Thread, u64)| {
        sum_of_kib(&thread.read("smaps_rollup"), &["Pss_Anon", "Pss_Shmem", "SwapPss"]).unwrap_or(*held)
    };
    processes.iter().map(|(_, held)| held).sum::<u64>() > limit
        && (processes.len() == 1 || processes.iter().map(share).sum::<u64>() > limit)
}

/// What a process and its descendants are doing at this moment, if `/proc` shows it.
pub fn activity(leader: Pid) -> Option<Activity> {
    let activity_of =
        |thread: &Thread| match (field(&thread.read("status"), "State"), thread.read("wchan").as_str()) {
            (Some("R"), _) => Some(Activity::Computing),
            (Some("T" | "t"), _) => Some(Activity::Stopped),
            // A shell that reads a pipe may be waiting for its own child, and not for us.
            (_, call) if call.contains("pipe_read") && !thread.has_children => Some(Activity::Reading),
            // An event loop waits for its input and its timers in the same call.
            (_, call) if call.contains("poll") || matches!(call, "" | "0") => None,
            _ => Some(Activity::Asleep),
        };
    let seen: Vec<Option<Activity>> = threads(leader).iter().map(activity_of).collect();
    let telling = [
        Some(Activity::Stopped),
        Some(Activity::Computing),
        Some(Activity::Reading),
        None,
        Some(Activity::Asleep),
    ];
    telling.into_iter().find(|activity| seen.contains(activity))?
}
