//! Which games' logs a tournament keeps.

use std::collections::HashMap;

use bytesize::ByteSize;
use serde::Deserialize;

use super::journal::Record;
use crate::games::{FaultKind, SeatList};
use crate::tally::pairs_of;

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
    /// For each pairing that has a kept game, whether every player moved in one of its kept games. The player of a
    /// solo game is paired with itself.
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
    pub fn takes(&mut self, record: &Record, seats: &SeatList<usize>, bytes: u64) -> bool {
        let mut pairings: Vec<[usize; 2]> =
            pairs_of(seats).map(|pair| pair.map(|seat| seats[seat])).collect();
        if let [alone] = seats.0[..] {
            pairings.push([alone, alone]);
        }
        let all_moved = record.conduct.0.iter().all(|conduct| conduct.sound_turns() > 0);
        let losers =
            || seats.seats().filter(|&seat| all_moved && record.ranks[seat] > 1).map(|seat| seats[seat]);
        let faults =
            || seats.iter().filter_map(|(seat, &player)| Some((player, record.conduct[seat].fault?)));
        let helps_player = losers().any(|loser| self.losses.get(&loser) < Some(&LOSSES_EACH))
            || faults().any(|fault| self.faults.get(&fault) < Some(&FAULTS_OF_A_KIND));
        let helps_pairing = pairings.iter().any(|pairing| self.pairings.get(pairing) < Some(&all_moved));
        if helps_player && bytes <= self.bytes_for_players {
            self.bytes_for_players -= bytes;
        } else if helps_pairing && bytes <= self.bytes_for_pairings {
            self.bytes_for_pairings -= bytes;
        } else {
            return false;
        }
        for pairing in pairings {
            *self.pairings.entry(pairing).or_default() |= all_moved;
        }
        for loser in losers() {
            *self.losses.entry(loser).or_default() += 1;
        }
        for fault in faults() {
            *self.faults.entry(fault).or_default() += 1;
        }
        true
    }
}
