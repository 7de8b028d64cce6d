//! The first moves of a log, up to a given number, and the position after them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Event, Reader, Start, play_back};
use crate::games::registry::Registry;
use crate::games::{GameInProgress, Seat};
use crate::text::counted;

pub struct Opening {
    pub start: Start,
    /// The opening's turns. Every turn counts as a move, even a failed one, as in the visualizer.
    pub turns: Vec<Event>,
    pub position: GameInProgress,
    /// The seat whose turn comes next.
    pub to_move: Seat,
    /// The next turn in the log, if there is one.
    pub next: Option<Event>,
}

impl Opening {
    pub fn read(log: &Path, moves: u32, games: &Registry) -> Result<Opening> {
        let (mut start, mut position, mut turns) = (None, None, Vec::new());
        play_back(Reader::open(log, games)?, &mut |event: &Event, after: &GameInProgress| {
            match event {
                Event::Start(first) => start = Some(Start::clone(first)),
                _ if event.turn().is_some() => turns.push(event.clone()),
                _ => return Ok(()),
            }
            if turns.len() == moves as usize {
                position = Some(after.clone());
            }
            Ok(())
        })?;
        let start = start.context("the log holds no game")?;
        let (name, count) = (log.display(), turns.len());
        ensure!(
            moves as usize <= count,
            "{name} has only {}, so there is no move {moves}",
            counted(count, "move")
        );
        let position = position.context("the log holds no such position")?;
        let next = turns.drain(moves as usize..).next();
        // The opening may end among moves that are made at once. The position is then still the one before them.
        let is_waiting = |&(seat, turn): &(Seat, u32)| turn == position.turn(seat);
        let waiting = turns.iter().filter_map(Event::turn).filter(is_waiting).count();
        let Some(to_move) = position.status().movers().iter().nth(waiting) else {
            bail!(
                "the game is over after move {moves}; its last position with a move to make is --move {}",
                moves.saturating_sub(1)
            );
        };
        Ok(Opening { start, turns, position, to_move, next })
    }
}
