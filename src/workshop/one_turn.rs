//! Gets one reply from a player, in a position of the caller's choice.

use std::io;

use anyhow::{Context, Result};

use crate::games::{GameInProgress, Seat, SeatList};
use crate::intake::PlayerSpec;
use crate::log::Event;
use crate::process::StderrMode;
use crate::referee::{Console, Match, MatchOptions, People};

/// A player's turn, and all that it wrote to stderr up to its exit.
pub struct OneTurn {
    pub event: Event,
    pub stderr: String,
}

impl OneTurn {
    /// Puts `player` in `seat`. The other seats are never asked to move, so people fill them as placeholders.
    pub fn players(player: &PlayerSpec, seat: Seat, seats: usize) -> SeatList<PlayerSpec> {
        SeatList::from_fn(seats, |each| if each == seat { player.clone() } else { PlayerSpec::person() })
    }

    pub fn match_options() -> MatchOptions {
        MatchOptions::of_one_game(
            People::AtConsole(Console::new(Box::new(io::sink()), None)),
            StderrMode::Hidden,
        )
    }

    /// See [`Match::play_one_turn`].
    pub fn play(started: Match, seat: Seat, has_missed_turns: bool) -> Result<OneTurn> {
        let (mut answer, mut stderr) = (None, String::new());
        started.play_one_turn(seat, has_missed_turns, &mut |event: &Event, _: &GameInProgress| {
            if event.turn().is_some_and(|(mover, _)| mover == seat) {
                (answer, stderr) = (Some(event.clone()), String::new());
            }
            match event {
                Event::Stderr { text, .. } => stderr += text,
                Event::Move(played) if played.seat == seat => stderr += &played.stderr,
                Event::Fault(failed) | Event::Retire(failed) if failed.seat == seat => {
                    stderr += &failed.stderr
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(OneTurn { event: answer.context("the player was not asked")?, stderr })
    }
}
