//! The result of one game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::games::cause::{Cause, Exit};
use crate::games::{FaultKind, Outcome, Remark, SeatList};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    pub outcome: Outcome,
    pub digest: String,
    pub seats: SeatList<SeatResult>,
    /// The whole log, if it was asked for.
    pub log: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SeatResult {
    pub conduct: Conduct,
    pub fault: Option<Fault>,
    pub remarks: Vec<Remark>,
    pub first_turn_ms: f64,
    /// The first legal reply that the seat itself gave.
    pub first_reply: Option<String>,
    /// Time that passed during the seat's turns but was not charged to it.
    pub withheld: Duration,
    /// The number of turns that the referee played for this seat. See [`super::Variation::SampledTurns`].
    pub turns_played_for_it: u32,
    /// How the seat's program ended. `None` if it had to be killed.
    pub exit: Option<Exit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub turn: u32,
    pub cause: Cause,
    /// A reply that would have been legal.
    pub legal: Option<String>,
    pub stderr: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TurnTime {
    pub charged: Duration,
    pub wall: Duration,
}

impl std::ops::Add for TurnTime {
    type Output = TurnTime;

    fn add(self, other: TurnTime) -> TurnTime {
        TurnTime { charged: self.charged + other.charged, wall: self.wall + other.wall }
    }
}

/// How one player behaved in one game, as a journal stores it.
/// Times are whole numbers, so that their sums do not depend on order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Conduct {
    pub fault: Option<FaultKind>,
    pub turns: u32,
    pub thinking_us: u64,
    pub slowest_us: u64,
}

impl Conduct {
    /// Returns the number of turns on which the player was not at fault.
    pub fn sound_turns(&self) -> u32 {
        self.turns.saturating_sub(self.fault.is_some().into())
    }
}

impl GameResult {
    pub fn has_fault(&self) -> bool {
        self.seats.0.iter().any(|seat| seat.fault.is_some())
    }
}

impl SeatResult {
    pub(super) fn add_turn(&mut self, time_ms: f64) {
        let time_us = (time_ms * 1000.0).round() as u64;
        if self.conduct.turns == 0 {
            self.first_turn_ms = time_ms;
        }
        self.conduct.turns += 1;
        self.conduct.thinking_us += time_us;
        self.conduct.slowest_us = self.conduct.slowest_us.max(time_us);
    }
}
