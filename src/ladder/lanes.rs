//! Lets long pieces of work, such as slow builds, go on beside the queue, so that they hold nobody up.
//!
//! Work is done one piece at a time, as long as each piece is short. Once a piece has taken a while, the next one starts
//! beside it. An entry has at most one piece under way.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::store::EntryKey;
use crate::text::lock;

const LONG: Duration = Duration::from_secs(1);
const MOST_AT_ONCE: usize = 8;

/// The entries that have work under way, and when each piece began.
#[derive(Clone, Default)]
pub struct Lanes(Arc<Mutex<HashMap<EntryKey, Instant>>>);

/// One piece of work that is under way, until this value is dropped.
pub struct Lane {
    lanes: Lanes,
    entry: EntryKey,
}

impl Lanes {
    /// Takes a lane for an entry's work, if that work may start now.
    pub fn enter(&self, entry: EntryKey) -> Option<Lane> {
        let mut running = lock(&self.0);
        let has_room =
            running.len() < MOST_AT_ONCE && are_all_long(&running) && !running.contains_key(&entry);
        has_room.then(|| {
            running.insert(entry, Instant::now());
            Lane { lanes: self.clone(), entry }
        })
    }

    /// Whether all the work that is under way has turned out to be long. That is also so if there is none.
    pub fn are_all_long(&self) -> bool {
        are_all_long(&lock(&self.0))
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }
}

fn are_all_long(running: &HashMap<EntryKey, Instant>) -> bool {
    running.values().all(|began| began.elapsed() > LONG)
}

impl Drop for Lane {
    fn drop(&mut self) {
        lock(&self.lanes.0).remove(&self.entry);
    }
}
