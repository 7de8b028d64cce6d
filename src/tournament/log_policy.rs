//! Which games' logs a tournament keeps.

use std::collections::HashMap;

use bytesize::ByteSize;
use serde::Deserialize;

use super::journal::Record;
use crate::games::{BySeat, FaultKind, Seat};

/// A tournament of up to this many games keeps every log unless told otherwise.
const FEW_GAMES: u64 = 200;
const LOSSES_EACH: u32 = 10;
const FAULTS_OF_A_KIND: u32 = 3;
/// After this many rounds, a sample considers only games with a fault. This keeps the cost of sampling low in a long
/// run.
pub const ROUNDS_SAMPLED: u64 = 10;
const USUAL_BUDGET: ByteSize = ByteSize::mib(256);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Logs {
    All,
    Sample,
    Faults,
    None,
}

#[derive(Clone, Copy)]
pub struct LogPolicy {
    pub logs: Logs,
    /// The most bytes of logs that a sample may keep.
    pub budget: ByteSize,
}

impl LogPolicy {
    pub fn new(logs: Option<Logs>, budget: Option<ByteSize>, games: u64) -> LogPolicy {
        let usual = if games <= FEW_GAMES && budget.is_none() { Logs::All } else { Logs::Sample };
        LogPolicy { logs: logs.unwrap_or(usual), budget: budget.unwrap_or(USUAL_BUDGET) }
    }

    pub fn describe(self) -> String {
        match self.logs {
            Logs::All => "Keeping a replay of every game.".to_owned(),
            Logs::Sample => format!(
                "Keeping replays of a game of each pairing, {LOSSES_EACH} losses of each player and \
                 {FAULTS_OF_A_KIND} of each kind of its faults, within {} of logs. --logs all keeps every game.",
                self.budget
            ),
            Logs::Faults => "Keeping replays only of games with a fault.".to_owned(),
            Logs::None => "Keeping no replays.".to_owned(),
        }
    }
}

/// Chooses which logs to keep, as games finish. Half of the budget is for each player's losses and faults, so that the
/// examples of each pairing cannot use all of it.
pub struct Sample {
    bytes_for_players: u64,
    bytes_for_pairings: u64,
    /// For each pairing that has a kept game, whether both players moved in one of its kept games.
    pairings: HashMap<[usize; 2], bool>,
    losses: HashMap<usize, u32>,
    faults: HashMap<(usize, FaultKind), u32>,
}

impl Sample {
    pub fn new(budget: ByteSize) -> Sample {
        Sample {
            bytes_for_players: budget.0 / 2,
            bytes_for_pairings: budget.0 / 2,
            pairings: HashMap::new(),
            losses: HashMap::new(),
            faults: HashMap::new(),
        }
    }

    /// Decides whether to keep the log of this game between the players in `seats`. A kept log is charged to the
    /// budget.
    pub fn takes(&mut self, record: &Record, seats: BySeat<usize>, bytes: u64) -> bool {
        let pairing = [seats.0[0].min(seats.0[1]), seats.0[0].max(seats.0[1])];
        let both_moved = record.conduct.0.iter().all(|conduct| conduct.sound_turns() > 0);
        let loser = record.winner.filter(|_| both_moved).map(|winner| seats[winner.other()]);
        let faults = Seat::BOTH.map(|seat| Some((seats[seat], record.conduct[seat].fault?)));
        let helps_player = loser.is_some_and(|loser| self.losses.get(&loser) < Some(&LOSSES_EACH))
            || faults.iter().flatten().any(|fault| self.faults.get(fault) < Some(&FAULTS_OF_A_KIND));
        let helps_pairing = self.pairings.get(&pairing) < Some(&both_moved);
        if helps_player && bytes <= self.bytes_for_players {
            self.bytes_for_players -= bytes;
        } else if helps_pairing && bytes <= self.bytes_for_pairings {
            self.bytes_for_pairings -= bytes;
        } else {
            return false;
        }
        *self.pairings.entry(pairing).or_default() |= both_moved;
        if let Some(loser) = loser {
            *self.losses.entry(loser).or_default() += 1;
        }
        for fault in faults.into_iter().flatten() {
            *self.faults.entry(fault).or_default() += 1;
        }
        true
    }
}
