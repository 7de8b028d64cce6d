//! One player's running totals, whose size does not grow with the number of games.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::games::{BySeat, FaultKind, Seat};
use crate::referee::{Conduct, GameResult};
use crate::text::joined;

/// What the tally needs to know of a game.
#[derive(Clone, Copy)]
pub struct CountedGame<'a> {
    pub winner: Option<Seat>,
    pub scores: BySeat<u32>,
    /// The hash of the game's moves.
    pub digest: &'a str,
    pub conduct: BySeat<Conduct>,
}

impl<'a> From<&'a GameResult> for CountedGame<'a> {
    fn from(result: &'a GameResult) -> CountedGame<'a> {
        CountedGame {
            winner: result.outcome.winner,
            scores: result.outcome.scores,
            digest: &result.digest,
            conduct: BySeat::from_fn(|seat| result.seats[seat].conduct),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    /// Counts a game for the player in `seat`.
    pub fn count(&mut self, game: CountedGame, seat: Seat) {
        match game.winner {
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
            None => self.draws += 1,
        }
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// What these results earn a player. For one that never moved, every game is a loss.
    pub fn earned(self, never_moved: bool) -> Results {
        if never_moved { Results { losses: self.games(), ..Results::default() } } else { self }
    }

    /// The opponent's results in the same games.
    pub fn reversed(self) -> Results {
        Results { wins: self.losses, losses: self.wins, ..self }
    }
}

impl Add for Results {
    type Output = Results;

    fn add(self, other: Results) -> Results {
        Results {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.wins, self.draws, self.losses)
    }
}

/// Whether a player has had turns, and was at fault on every one.
pub fn never_moved(sound_turns: u64, faults: u64) -> bool {
    sound_turns == 0 && faults > 0
}

/// The totals of one player's games.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    results: Results,
    pub faults: BTreeMap<FaultKind, u64>,
    /// The number of turns on which the player was not at fault.
    pub sound_turns: u64,
    turns: u64,
    thinking_us: u64,
    slowest_us: u64,
}

impl Totals {
    pub fn count(&mut self, game: CountedGame, seat: Seat) {
        let conduct = game.conduct[seat];
        self.results.count(game, seat);
        if let Some(kind) = conduct.fault {
            *self.faults.entry(kind).or_default() += 1;
        }
        self.turns += u64::from(conduct.turns);
        self.sound_turns += u64::from(conduct.sound_turns());
        self.thinking_us = self.thinking_us.saturating_add(conduct.thinking_us);
        self.slowest_us = self.slowest_us.max(conduct.slowest_us);
    }

    pub fn never_moved(&self) -> bool {
        never_moved(self.sound_turns, self.faults.values().sum())
    }

    /// The results that the player has earned.
    pub fn results(&self) -> Results {
        self.results.earned(self.never_moved())
    }

    pub fn mean_ms(&self) -> f64 {
        (self.thinking_us / self.turns.max(1)) as f64 / 1000.0
    }

    pub fn slowest_ms(&self) -> f64 {
        self.slowest_us as f64 / 1000.0
    }
}

/// Describes counts of faults, such as `2 timeout, 1 crash`, or `none`.
pub fn describe_faults(faults: &BTreeMap<FaultKind, u64>) -> String {
    match faults.is_empty() {
        true => "none".to_owned(),
        false => joined(faults.iter().map(|(kind, count)| format!("{count} {kind}")), ", "),
    }
}
