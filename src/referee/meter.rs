//! The calculations of the fair clock: how much of a turn a player spent computing or waiting by its own choice.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::process::os::{ThreadTimes, Times};

/// The error allowed for in CPU time that is counted in ticks. A process's time is the sum of four counters of 10 ms
/// ticks, and each counter may have been just about to increase.
const TICK_ERROR: Duration = Duration::from_millis(20);

/// Measures a player's time during one turn, from repeated samples of its threads' times.
pub struct Meter {
    last: Times,
    threads: BTreeMap<u32, Runnable>,
    /// The time in which the player wanted a core, whether or not it got one.
    runnable: Duration,
    /// The time since the first sample, except time in which the player slept while the referee was suspended.
    elapsed: Duration,
    computed: Duration,
    /// A rougher measure of `computed`. It also counts threads and child processes that started and ended between two
    /// samples.
    computed_by_ticks: Duration,
}

/// How long one thread has wanted a core.
#[derive(Default)]
struct Runnable {
    /// The time by the scheduler's counters. These leave out a wait for a core that has not ended yet.
    counted: Duration,
    /// The time including such an unfinished wait, if the samples have shown one.
    known: Duration,
}

impl Meter {
    pub fn new(first: Times) -> Meter {
        let zero = Duration::ZERO;
        Meter {
            last: first,
            threads: BTreeMap::new(),
            runnable: zero,
            elapsed: zero,
            computed: zero,
            computed_by_ticks: zero,
        }
    }

    /// Adds a sample. `passed` is the time since the last sample, and `attended` is the part of that time in which the
    /// referee was not suspended.
    pub fn add(&mut self, now: Times, passed: Duration, attended: Duration) {
        let mut runnable = Duration::ZERO;
        for (id, thread) in &now.threads {
            let before = self.last.threads.get(id).copied().unwrap_or_default();
            self.computed += thread.computed.saturating_sub(before.computed);
            runnable = runnable.max(self.threads.entry(*id).or_default().add(&before, thread, passed));
        }
        // A child's time moves to its parent when the child ends, so compare only the sum over all processes.
        let ticks = |times: &Times| times.processes.values().sum::<Duration>();
        self.computed_by_ticks += ticks(&now).saturating_sub(ticks(&self.last));
        self.elapsed += passed.min(runnable + attended);
        self.runnable = self.elapsed.min(self.runnable + runnable);
        self.last = now;
    }

    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Returns the time to charge the player. Threads that compute at the same time on different cores are charged
    /// once. Threads that compete for one core are all charged.
    pub fn charged(&self) -> Duration {
        let computed = self.computed.max(self.computed_by_ticks.saturating_sub(TICK_ERROR));
        self.elapsed - self.runnable + computed.min(self.runnable)
    }
}

impl Runnable {
    /// Adds a sample of the thread, and returns how much `known` has grown.
    fn add(&mut self, before: &ThreadTimes, now: &ThreadTimes, passed: Duration) -> Duration {
        let known_before = self.known;
        self.counted += now.computed.saturating_sub(before.computed);
        if !now.gives_way {
            self.counted += now.queued.saturating_sub(before.queued);
            if before.is_runnable && now.is_runnable && before.sleeps == now.sleeps {
                self.known += passed;
            }
        }
        self.known = self.known.max(self.counted);
        self.known - known_before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the milliseconds charged for a period of 100 ms. Each pair in `threads` says how long one thread
    /// computed and how long it waited for a core.
    fn charged(threads: &[(u64, u64)], like: ThreadTimes, attended_ms: u64) -> u128 {
        let ms = Duration::from_millis;
        let times = |part: u64| {
            let thread = |&(computed, queued): &(u64, u64)| ThreadTimes {
                computed: ms(computed * part),
                queued: ms(queued * part),
                ..like
            };
            Times { threads: (0..).zip(threads.iter().map(thread)).collect(), ..Times::default() }
        };
        let mut meter = Meter::new(times(0));
        meter.add(times(1), ms(100), ms(attended_ms));
        meter.charged().as_millis()
    }

    #[test]
    fn computing_and_sleeping_are_charged_and_queuing_behind_others_is_not() {
        let (asleep, running) =
            (ThreadTimes::default(), ThreadTimes { is_runnable: true, ..ThreadTimes::default() });
        assert_eq!(charged(&[(0, 0)], asleep, 100), 100);
        assert_eq!(charged(&[(0, 0)], asleep, 10), 10, "we were suspended");
        assert_eq!(charged(&[(100, 0)], running, 10), 100, "it computed while we were");
        assert_eq!(charged(&[(10, 40)], asleep, 100), 60);
        assert_eq!(charged(&[(20, 80)], running, 100), 20);
        assert_eq!(charged(&[(0, 0)], running, 100), 0, "its wait has yet to end");
        assert_eq!(charged(&[(25, 75); 4], running, 100), 100, "it starves itself");
        assert_eq!(charged(&[(100, 0); 2], running, 100), 100, "it has two cores");
        assert_eq!(charged(&[(1, 99)], ThreadTimes { gives_way: true, ..running }, 100), 100);
    }
}
