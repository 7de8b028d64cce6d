//! What the games of `referee compare` show. Everything is from NEW's side.

use std::collections::BTreeMap;

use serde::Serialize;

use super::journal::Record;
use super::schedule::seat_of_first;
use crate::games::{FaultKind, Seat};
use crate::stats::{Decision, Estimate, Sprt, half_points_ahead, shows_a_difference};
use crate::tally::{Encounter, Results, Totals};

/// The fewest pairs that can give a verdict. With fewer, even winning every game is not enough.
const FEWEST_PAIRS: u64 = 6;
/// A sequential test gives up after this many pairs on each map, if all the pairs were the same or OLD never moved.
const MOST_REPEATS: u64 = 12;
/// The seat is said to decide the result on a map if one seat takes at least this share of the points there.
const LOPSIDED: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Stronger,
    Weaker,
    /// The sequential test found no gain of the size that it looked for.
    NotStronger,
    /// The sequential test found no loss of the size that it looked for.
    NotWeaker,
    Undecided,
    /// OLD never made a legal move.
    NoContest,
}

#[derive(Default)]
pub struct Comparison {
    pub test: Option<Sprt>,
    /// NEW's totals, then OLD's.
    pub totals: [Totals; 2],
    /// The results on each map. The key `None` is the game's default set-up.
    pub by_map: BTreeMap<Option<String>, OnMap>,
    /// One game that NEW lost. A loss in which NEW was at fault is preferred.
    pub loss: Option<Record>,
    /// The first game with each kind of fault, by NEW (0) and by OLD (1).
    pub first_faults: BTreeMap<(usize, FaultKind), u64>,
    decision: Option<Decision>,
    first_of_pair: u64,
}

#[derive(Default)]
pub struct OnMap {
    encounter: Encounter,
    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    pairs: [u64; 5],
    /// The same counts as `pairs`, but for whoever was player 1.
    first_seat_pairs: [u64; 5],
}

impl OnMap {
    fn has_varied(&self) -> bool {
        self.encounter.has_varied
    }

    /// The results of whoever was player 1.
    pub fn first_seat(&self) -> Results {
        self.encounter.by_seat[Seat::One] + self.encounter.by_seat[Seat::Two].reversed()
    }

    /// Returns the counts in `pairs` that are evidence of strength. A pair that was only ever repeated counts once.
    fn evidence(&self, pairs: [u64; 5]) -> [u64; 5] {
        pairs.map(|count| self.encounter.weight(count))
    }

    /// The seat that clearly wins on this map, whichever player has it, if there is such a seat.
    pub fn deciding_seat(&self) -> Option<Seat> {
        let share = self.first_seat().points() / self.first_seat().games() as f64;
        let is_lopsided =
            share.max(1.0 - share) >= LOPSIDED && shows_a_difference(&self.evidence(self.first_seat_pairs));
        is_lopsided.then_some(if share > 0.5 { Seat::One } else { Seat::Two })
    }
}

impl Comparison {
    pub fn new(test: Option<Sprt>) -> Comparison {
        Comparison { test, ..Comparison::default() }
    }

    pub fn results(&self) -> Results {
        self.totals[0].results()
    }

    pub fn results_in_seat(&self, seat: Seat) -> Results {
        let on_maps = self.by_map.values().map(|map| map.encounter.by_seat[seat]);
        on_maps.fold(Results::default(), |sum, more| sum + more).earned(self.never_moved(0))
    }

    pub fn results_on(&self, map: &OnMap) -> Results {
        map.encounter.results().earned(self.never_moved(0))
    }

    /// Counts a game. Games must be added in the order of the schedule.
    pub fn add(&mut self, record: Record) {
        let seat = seat_of_first(record.game);
        for (side, seat) in [seat, seat.other()].into_iter().enumerate() {
            self.totals[side].count(record.counted(), seat);
            if let Some(kind) = record.conduct[seat].fault {
                self.first_faults.entry((side, kind)).or_insert(record.game);
            }
        }
        let on_map = self.by_map.entry(record.map.clone()).or_default();
        on_map.encounter.count(record.counted(), seat);
        if seat == Seat::One {
            self.first_of_pair = record.half_points(seat);
        } else {
            on_map.pairs[(self.first_of_pair + record.half_points(seat)) as usize] += 1;
            on_map.first_seat_pairs[(self.first_of_pair + record.half_points(Seat::One)) as usize] += 1;
            self.decision = self.test.and_then(|test| test.decide(&self.pairs()));
        }
        let own_fault = |record: &Record| record.conduct[seat_of_first(record.game)].fault.is_some();
        if record.half_points(seat) == 0
            && self.loss.as_ref().is_none_or(|kept| own_fault(&record) && !own_fault(kept))
        {
            self.loss = Some(record);
        }
    }

    /// How many of the pairs that are evidence scored 0, ½, 1, 1½ and 2 points.
    pub fn pairs(&self) -> [u64; 5] {
        let pairs: [u64; 5] =
            std::array::from_fn(|score| self.by_map.values().map(|map| map.evidence(map.pairs)[score]).sum());
        match [0, 1].map(|side| self.never_moved(side)) {
            [true, false] => [pairs.iter().sum(), 0, 0, 0, 0],
            [false, true] => [0, 0, 0, 0, pairs.iter().sum()],
            _ => pairs,
        }
    }

    /// The number of games that only repeated an earlier pair.
    pub fn repeats(&self) -> u64 {
        2 * (self.results().games() / 2 - self.pairs().iter().sum::<u64>())
    }

    /// Whether every pair repeated the first on its map.
    pub fn is_always_the_same(&self) -> bool {
        self.repeats() > 0 && !self.by_map.values().any(OnMap::has_varied)
    }

    /// Whether a sequential test can learn nothing from more games.
    pub fn is_settled(&self) -> bool {
        let has_repeated_enough = self.results().games() / 2 >= MOST_REPEATS * self.by_map.len() as u64;
        let is_futile = has_repeated_enough && (self.is_always_the_same() || self.never_moved(1));
        self.decision.is_some() || self.test.is_some() && is_futile
    }

    /// Whether every turn of NEW (0) or OLD (1) was a fault.
    pub fn never_moved(&self, side: usize) -> bool {
        self.totals[side].never_moved()
    }

    pub fn has_enough_pairs(&self) -> bool {
        self.pairs().iter().sum::<u64>() >= FEWEST_PAIRS
    }

    /// Estimates NEW's strength against OLD. The interval is left out if it would contradict the verdict.
    pub fn estimate(&self) -> Option<Estimate> {
        let estimate = Estimate::agreeing_with_exact_test(&self.pairs())?;
        // A sequential test with wide bounds may decide on fewer games than an interval needs.
        let is_contrary =
            matches!(self.verdict(), Verdict::Stronger | Verdict::Weaker) && !estimate.excludes_zero();
        Some(if is_contrary { Estimate { elo_low: None, elo_high: None, ..estimate } } else { estimate })
    }

    pub fn verdict(&self) -> Verdict {
        let pairs = self.pairs();
        let [ours, theirs] = half_points_ahead(&pairs);
        let is_ahead = ours > theirs;
        match self.test.zip(self.decision) {
            _ if self.never_moved(1) => Verdict::NoContest,
            _ if self.never_moved(0) && self.totals[1].sound_turns > 0 => Verdict::Weaker,
            // Accepting one bound only shows that the gain is not at the other.
            Some((test, Decision::AcceptElo1)) if test.elo0 >= 0.0 => Verdict::Stronger,
            Some((_, Decision::AcceptElo1)) => Verdict::NotWeaker,
            Some((test, Decision::AcceptElo0)) if test.elo1 <= 0.0 => Verdict::Weaker,
            Some((_, Decision::AcceptElo0)) if !is_ahead && shows_a_difference(&pairs) => Verdict::Weaker,
            Some((_, Decision::AcceptElo0)) => Verdict::NotStronger,
            None if self.test.is_some() || !shows_a_difference(&pairs) => Verdict::Undecided,
            None if is_ahead => Verdict::Stronger,
            None => Verdict::Weaker,
        }
    }
}
