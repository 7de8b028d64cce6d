//! How often each student has done something lately.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::ladder::UserError;
use crate::ladder::store::EntryKey;
use crate::text::{counted, lock};

const HOUR: Duration = Duration::from_secs(3600);

pub struct HourlyLimit {
    /// The name of what is counted, in the singular, such as `upload`.
    what: &'static str,
    most: usize,
    recent: Mutex<HashMap<EntryKey, VecDeque<Instant>>>,
}

impl HourlyLimit {
    pub fn new(what: &'static str, most: usize) -> HourlyLimit {
        HourlyLimit { what, most, recent: Mutex::default() }
    }

    pub fn count(&self, entry: EntryKey) -> Result<(), UserError> {
        let mut recent = lock(&self.recent);
        let own = recent.entry(entry).or_default();
        own.retain(|time| time.elapsed() < HOUR);
        if own.len() < self.most {
            own.push_back(Instant::now());
            return Ok(());
        }
        let wait = own.front().map_or(HOUR, |first| HOUR.saturating_sub(first.elapsed()));
        let minutes = counted(wait.as_secs().div_ceil(60), "minute");
        Err(UserError::TooOften(format!(
            "The limit is {} an hour. Try again in {minutes}.",
            counted(self.most, self.what)
        )))
    }
}
