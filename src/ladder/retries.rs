//! When to try again the versions that this machine could not check or play.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::store::VersionKey;

const SHORTEST_WAIT: Duration = Duration::from_secs(10);
/// A wait is at least this many times as long as the failed try, so that retries take a small share of the machine's
/// time.
const WAIT_PER_TRY: u32 = 6;

/// The time of each version's next try.
#[derive(Default)]
pub struct Retries(HashMap<VersionKey, Instant>);

impl Retries {
    /// Notes that a try, which `took` this long, has just failed.
    pub fn put_off(&mut self, version: VersionKey, took: Duration) {
        self.0.insert(version, Instant::now() + SHORTEST_WAIT.max(WAIT_PER_TRY * took));
    }

    pub fn is_put_off(&self, version: VersionKey) -> bool {
        self.0.get(&version).is_some_and(|&time| time > Instant::now())
    }

    pub fn is_any_due(&self) -> bool {
        self.0.values().any(|&time| time <= Instant::now())
    }

    /// Forgets the versions whose wait is over.
    pub fn forget_due(&mut self) {
        self.0.retain(|_, time| *time > Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_failure_waits_longer_than_a_quick_one() {
        let (mut retries, before) = (Retries::default(), Instant::now());
        retries.put_off(VersionKey(1), Duration::ZERO);
        retries.put_off(VersionKey(2), Duration::from_secs(300));
        assert!(retries.0[&VersionKey(1)] >= before + Duration::from_secs(10));
        assert!(retries.0[&VersionKey(2)] >= before + Duration::from_secs(1800));
        assert!(retries.is_put_off(VersionKey(2)) && !retries.is_put_off(VersionKey(3)));
    }
}
