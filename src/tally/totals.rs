//! One player's running totals, whose size does not grow with the number of games.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::game::CountedGame;
use crate::games::{FaultKind, Seat};
use crate::stats::Mean;
use crate::text::joined;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    /// Counts one result. `Greater` is a win.
    pub fn count(&mut self, result: Ordering) {
        match result {
            Ordering::Greater => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Less => self.losses += 1,
        }
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The points of `games` games, if these are the results against each other seat in them. A game is worth at most 1.
    pub fn points_over(&self, games: u64) -> f64 {
        self.points() * games as f64 / self.games().max(1) as f64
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

impl Sum for Results {
    fn sum<Parts: Iterator<Item = Results>>(parts: Parts) -> Results {
        parts.fold(Results::default(), Add::add)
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
    /// One result for each other seat of each game.
    against_each: Results,
    pub scores: Mean,
    pub faults: BTreeMap<FaultKind, u64>,
    /// The number of turns on which the player was not at fault.
    pub sound_turns: u64,
    turns: u64,
    thinking_us: u64,
    slowest_us: u64,
}

impl Totals {
    pub fn count(&mut self, game: &CountedGame, seat: Seat) {
        let conduct = game.conduct[seat];
        self.results.count(game.against_best(seat));
        game.against_each(seat).for_each(|result| self.against_each.count(result));
        self.scores.add(game.scores[seat].into());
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

    pub fn points(&self) -> f64 {
        self.against_each.earned(self.never_moved()).points_over(self.results.games())
    }

    pub fn mean_rank(&self) -> f64 {
        1.0 + self.against_each.losses as f64 / self.results.games().max(1) as f64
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
