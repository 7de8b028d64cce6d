//! Reads how long a player has run and how long it has waited for a core. See proc_pid_stat(5) and the kernel's
//! sched-stats.rst.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, getpriority_process};

use super::proc::{Thread, field, numbered_folders, threads_below};
use crate::process::os::{ThreadTimes, Times};

// The fields of a `stat` file, by their numbers in the manual.
const PARENT: usize = 4;
const GROUP: usize = 5;
const OWN_AND_CHILDRENS_TIME: [usize; 4] = [14, 15, 16, 17];
const NICE: usize = 19;
const POLICY: usize = 41;

struct Stat(Vec<i64>);

impl Stat {
    fn read(folder: &Path) -> Stat {
        let bytes = fs::read(folder.join("stat")).unwrap_or_default();
        // The second field is a name in brackets, which may itself hold spaces and brackets.
        let text = String::from_utf8_lossy(&bytes);
        let after_name = text.rsplit(')').next().unwrap_or_default();
        Stat(after_name.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect())
    }

    fn get(&self, number: usize) -> i64 {
        self.0.get(number - 3).copied().unwrap_or(0)
    }
}

/// The times of a player's processes: `leader`, these `orphans`, and the descendants of both.
/// `None` if the kernel keeps none.
pub fn times(leader: Pid, orphans: &[u32]) -> Option<Times> {
    let our_nice = i64::from(getpriority_process(None).ok()?);
    let ours = Stat::read(Path::new("/proc/self"));
    let mut times = Times::default();
    for thread in threads_below([&[leader.as_raw_pid() as u32], orphans].concat()) {
        let stat = Stat::read(Path::new(&format!("/proc/{}/task/{}", thread.process, thread.id)));
        let is_idle_class = |stat: &Stat| stat.get(POLICY) == i64::from(libc::SCHED_IDLE);
        let gives_way = stat.get(NICE) > our_nice || is_idle_class(&stat) && !is_idle_class(&ours);
        times.threads.extend(times_of(&thread, gives_way).map(|found| (thread.id, found)));
        times.processes.entry(thread.process).or_insert_with(|| {
            let whole = Stat::read(Path::new(&format!("/proc/{}", thread.process)));
            let ticks: i64 = OWN_AND_CHILDRENS_TIME.iter().map(|&number| whole.get(number)).sum();
            Duration::from_millis(ticks as u64 * 1000 / rustix::param::clock_ticks_per_second())
        });
    }
    (!times.threads.is_empty()).then_some(times)
}

fn times_of(thread: &Thread, gives_way: bool) -> Option<ThreadTimes> {
    let (status, schedstat) = (thread.read("status"), thread.read("schedstat"));
    let mut durations = schedstat.split(' ').filter_map(|word| word.parse().ok()).map(Duration::from_nanos);
    Some(ThreadTimes {
        computed: durations.next()?,
        queued: durations.next()?,
        is_runnable: field(&status, "State")? == "R",
        sleeps: field(&status, "voluntary_ctxt_switches")?.parse().ok()?,
        gives_way,
    })
}

/// The members of a player's process group whose parents have ended. It looks at every process of the machine.
pub fn orphans(leader: Pid) -> Vec<u32> {
    let leader = leader.as_raw_pid() as u32;
    let all = numbered_folders("/proc").map(|(id, folder)| (id, Stat::read(&folder)));
    let group: Vec<(u32, Stat)> = all.filter(|(_, stat)| stat.get(GROUP) == i64::from(leader)).collect();
    let has_parent = |stat: &Stat| group.iter().any(|(id, _)| i64::from(*id) == stat.get(PARENT));
    group.iter().filter(|(id, stat)| *id != leader && !has_parent(stat)).map(|(id, _)| *id).collect()
}
