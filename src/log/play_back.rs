//! Reading a log of any of the three kinds as events.

use anyhow::Result;

use super::{Event, Reader, Replay, Sink, schools};
use crate::games::GameInProgress;

/// Feeds a log to `sink`, as far as the log goes, and returns the last position. It may be an original Filler referee's.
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
