//! A `replay:` seat, which repeats its side of a log for as long as that fits the game being played.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use crate::games::registry::Registry;
use crate::games::{GameInProgress, PlayError, Seat};
use crate::log::{Event, Reader, Replay, Response};

/// By the seat's turn: what it did, and the digest of the game in which it did that.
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

    /// Its author might have done anything in another position, so a failure is repeated only in the very same game.
    pub fn respond(&self, game: &GameInProgress, seat: Seat) -> Response {
        let fits = |(event, digest): &&(Event, String)| match event {
            Event::Move(played) => {
                !matches!(game.clone().play(seat, &played.reply), Err(PlayError::Refused(_)))
            }
            Event::Retire(_) => game.view(seat).any_legal_move().is_none(),
            _ => *digest == game.digest(),
        };
        self.0
            .get(&game.turn(seat))
            .filter(fits)
            .map_or(Response::Abandoned, |(event, _)| Response::repeating(event))
    }
}
