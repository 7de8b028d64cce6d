//! A `replay:` seat, which repeats its side of a log for as long as that fits the game being played.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::games::registry::Registry;
use crate::games::{GameInProgress, Seat};
use crate::log::{Event, Reader, Replay, Response};

/// One seat's side of a log. It maps each turn number to the recorded event and to the digest of the game just before
/// that event.
pub struct Recording(BTreeMap<u32, (Event, String)>);

impl Recording {
    pub fn read(log: &Path, seat: Seat, games: &Registry) -> Result<Recording> {
        let mut replay = Replay::new(Reader::open(log, games)?)?;
        let mut turns = BTreeMap::new();
        let mut note = |event: &Event, before: &GameInProgress| {
            if let Some((_, turn)) = event.turn().filter(|(mover, _)| *mover == seat) {
                turns.insert(turn, (event.clone(), before.digest()));
            }
        };
        while replay.advance_with(&mut note)?.is_some() {}
        Ok(Recording(turns))
    }

    /// Repeats the recorded turn if it fits `game`, and otherwise returns `Response::Abandoned`.
    ///
    /// A move fits if it is still legal. A fault or a resignation fits only in exactly the same game, because the
    /// player might have acted differently in another position.
    pub fn respond(&self, game: &GameInProgress, seat: Seat) -> Response {
        let fits = |(event, digest): &&(Event, String)| match event {
            Event::Move(played) => game.refusal_of(seat, &played.reply).is_none(),
            Event::Retire(_) => game.view(seat).any_legal_move().is_none(),
            _ => *digest == game.digest(),
        };
        self.0
            .get(&game.turn(seat))
            .filter(fits)
            .map_or(Response::Abandoned, |(event, _)| Response::repeating(event))
    }
}
