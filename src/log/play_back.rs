//! Reads a log as events. The log may be gridref's own, or the output of either original Filler referee.

use anyhow::Result;

use super::{Event, Reader, Replay, Sink, schools};
use crate::games::GameInProgress;

/// Sends each event of a log to `sink`, and returns the last position. The log may be unfinished, and it may be the
/// output of an original Filler referee.
pub fn play_back(mut reader: Reader, sink: &mut dyn Sink) -> Result<GameInProgress> {
    if reader.peek()?.is_some_and(schools::read::recognizes) {
        return schools::read::play_back(reader, sink);
    }
    let mut replay = Replay::new(reader)?;
    sink.record(&Event::Start(replay.start.clone().into()), &replay.game)?;
    while let Some(event) = replay.advance()? {
        sink.record(&event, &replay.game)?;
    }
    Ok(replay.game)
}
