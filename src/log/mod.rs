//! The log: its events, and writing, reading and re-judging it. `docs/log.md` is the format.

mod event;
mod judge;
pub mod legacy;
mod reader;
mod replay;
mod writer;

use std::io;

pub use event::{End, Event, Move, Note, PlayerInfo, Setback, Start, VERSION};
pub use judge::judge;
pub use reader::Reader;
pub use replay::{Replay, play_back, verify};
pub use writer::JsonLines;

use crate::games::Showing;

/// Takes the events of one game, live or read back, each with the position after it.
pub trait Sink {
    fn record(&mut self, event: &Event, position: &dyn Showing) -> io::Result<()>;
}

impl Sink for Vec<Box<dyn Sink + '_>> {
    fn record(&mut self, event: &Event, position: &dyn Showing) -> io::Result<()> {
        self.iter_mut().try_for_each(|sink| sink.record(event, position))
    }
}

impl<F: FnMut(&Event, &dyn Showing) -> io::Result<()>> Sink for F {
    fn record(&mut self, event: &Event, position: &dyn Showing) -> io::Result<()> {
        self(event, position)
    }
}
