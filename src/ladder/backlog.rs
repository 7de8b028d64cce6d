//! Counts the requests that the site has not answered yet. People are waiting for those, so they come before games.

use std::sync::Arc;
use std::time::{Duration, Instant};

const LONG: usize = 10;
/// The longest that a new game waits for the backlog to shrink, however busy the site is.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// The count of unanswered requests. Each request holds a clone, so the count also falls when a request is abandoned.
#[derive(Clone, Default)]
pub struct OpenRequests(Arc<()>);

impl OpenRequests {
    pub fn wait_while_long(&self) {
        let began = Instant::now();
        while Arc::strong_count(&self.0) > LONG && began.elapsed() < LONGEST_WAIT {
            std::thread::sleep(LOOK_EVERY);
        }
    }
}
