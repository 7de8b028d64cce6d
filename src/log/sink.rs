//! Where a game's events go.

use std::io;

use super::Event;
use crate::games::GameInProgress;

/// Receives the events of one game, each with the position after it. The game may be live or read from a log.
pub trait Sink {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()>;
}

impl Sink for Vec<Box<dyn Sink + '_>> {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        self.iter_mut().try_for_each(|sink| sink.record(event, position))
    }
}

impl<F: FnMut(&Event, &GameInProgress) -> io::Result<()>> Sink for F {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        self(event, position)
    }
}
