//! What the games of `referee compare` show. Everything is from NEW's side.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use super::journal::Record;
use super::matchup::Matchup;
use crate::games::{FaultKind, Seat, SeatList};
use crate::stats::{Decision, Estimate, Mean, Sprt, half_points_ahead, shows_a_difference};
use crate::tally::{CountedGame, FirstGames, Novelty, Results, Totals};

/// The fewest pairs that can give a verdict. With fewer, even winning every game is not enough.
const FEWEST_PAIRS: u64 = 6;
/// A sequential test gives up after this many pairs on each map and in each seat, if all the pairs were the same or an opponent never moved.
const MOST_REPEATS: u64 = 12;
/// A sequential test also gives up if NEW and OLD did the same in all of this many pairs.
const MOST_LEVEL_PAIRS: u64 = 100;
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
    /// OLD or another opponent never made a legal move.
    NoContest,
}

pub struct Comparison {
    pub matchup: Matchup,
    pub test: Option<Sprt>,
    pub games: u64,
    /// The totals of each player: NEW, OLD, and then any others.
    pub totals: Vec<Totals>,
    /// The results on each map. The key `None` is the game's default set-up.
    pub by_map: BTreeMap<Option<String>, OnMap>,
    /// The number of one game in which NEW did worse. A game in which NEW was at fault is preferred.
    pub loss: Option<u64>,
    was_at_fault_in_loss: bool,
    /// The first game with each kind of fault, by each player.
    pub first_faults: BTreeMap<(usize, FaultKind), u64>,
    /// NEW's score minus OLD's, in each pair of a solo game.
    score_gains: Mean,
    decision: Option<Decision>,
    first_of_pair: Option<Record>,
}

#[derive(Default)]
pub struct OnMap {
    /// NEW's results in each seat. They count games if NEW and OLD meet, and pairs if they do not.
    by_seat: [Results; Seat::MOST],
    first_games: FirstGames<SeatList<usize>>,
    /// Whether a game has differed from the first of its seating. See [`crate::tally::Encounter`].
    has_varied: bool,
    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    pairs: [u64; 5],
    /// The same counts as `pairs`, for only the first pair of each seating.
    first_pairs: [u64; 5],
    /// The same counts as `pairs`, but for whoever was player 1. They are kept only if NEW and OLD meet.
    first_seat_pairs: [u64; 5],
}

impl OnMap {
    /// The results of whoever was player 1, if NEW and OLD meet.
    pub fn first_seat(&self) -> Results {
        self.by_seat[0] + self.by_seat[1].reversed()
    }

    /// The seat that clearly wins on this map, whichever player has it, if there is such a seat.
    pub fn deciding_seat(&self) -> Option<Seat> {
        let share = self.first_seat().points() / self.first_seat().games() as f64;
        let is_lopsided = self.has_varied
            && share.max(1.0 - share) >= LOPSIDED
            && shows_a_difference(&self.first_seat_pairs);
        is_lopsided.then_some(if share > 0.5 { Seat::One } else { Seat::Two })
    }

    /// The counts in `pairs` that are evidence of strength. A pair that was only ever repeated counts once.
    fn evidence(&self) -> [u64; 5] {
        if self.has_varied { self.pairs } else { self.first_pairs }
    }
}

/// How well a seat did in a game: its score if it played alone, and otherwise its points against the other seats.
fn merit(game: &CountedGame, seat: Seat) -> f64 {
    match game.ranks.count() {
        1 => game.scores[seat].into(),
        _ => game.against_each(seat).map(|result| f64::from(result as i8)).sum(),
    }
}

fn half_points(result: Ordering) -> usize {
    (result as i8 + 1) as usize
}

impl Comparison {
    pub fn new(matchup: Matchup, test: Option<Sprt>) -> Comparison {
        Comparison {
            matchup,
            test,
            games: 0,
            totals: vec![Totals::default(); matchup.players],
            by_map: BTreeMap::new(),
            loss: None,
            was_at_fault_in_loss: false,
            first_faults: BTreeMap::new(),
            score_gains: Mean::default(),
            decision: None,
            first_of_pair: None,
        }
    }

    /// NEW's results. They count games if NEW and OLD meet. Otherwise they count pairs, and NEW wins a pair by doing
    /// better than OLD did.
    pub fn results(&self) -> Results {
        self.by_map.values().map(|map| self.results_on(map)).sum()
    }

    pub fn results_in_seat(&self, seat: Seat) -> Results {
        self.by_map.values().map(|map| map.by_seat[seat.index()]).sum::<Results>().earned(self.never_moved(0))
    }

    pub fn results_on(&self, map: &OnMap) -> Results {
        map.by_seat.into_iter().sum::<Results>().earned(self.never_moved(0))
    }

    /// Counts a game. Games must be added in the order of the schedule.
    pub fn add(&mut self, record: Record) {
        let (scheduled, game) = (self.matchup.scheduled(record.game), record.counted());
        self.games += 1;
        for (seat, &side) in scheduled.seats.iter() {
            self.totals[side].count(&game, seat);
            if let Some(kind) = record.conduct[seat].fault {
                self.first_faults.entry((side, kind)).or_insert(record.game);
            }
        }
        let seat = scheduled.seat_of(0).or(scheduled.seat_of(1)).unwrap_or(Seat::One);
        let on_map = self.by_map.entry(record.map.clone()).or_default();
        let novelty = on_map.first_games.add(scheduled.seats, &game);
        on_map.has_varied |= novelty == Novelty::Different;
        if self.matchup.is_head_to_head() {
            self.count_result(&record, seat, game.against_best(seat));
        }
        match self.first_of_pair.take() {
            None => self.first_of_pair = Some(record),
            Some(first) => self.count_pair(&first, &record, seat, novelty),
        }
    }

    /// Counts one of NEW's results. NEW had `seat` in the game of `record`.
    fn count_result(&mut self, record: &Record, seat: Seat, result: Ordering) {
        self.by_map.entry(record.map.clone()).or_default().by_seat[seat.index()].count(result);
        let was_at_fault = record.conduct[seat].fault.is_some();
        if result == Ordering::Less && (self.loss.is_none() || was_at_fault && !self.was_at_fault_in_loss) {
            (self.loss, self.was_at_fault_in_loss) = (Some(record.game), was_at_fault);
        }
    }

    /// Counts a finished pair. If NEW and OLD do not meet, NEW played its first game and OLD its second, in `seat`.
    fn count_pair(&mut self, first: &Record, second: &Record, seat: Seat, novelty: Novelty) {
        let (score, score_of_first_seat) = if self.matchup.is_head_to_head() {
            let with = |seat| (first.half_points(Seat::One) + second.half_points(seat)) as usize;
            (with(Seat::Two), Some(with(Seat::One)))
        } else {
            let [new, old] = [first, second].map(|record| merit(&record.counted(), seat));
            let result = new.partial_cmp(&old).unwrap_or(Ordering::Equal);
            self.count_result(first, seat, result);
            if self.matchup.seats == 1 {
                self.score_gains.add(new - old);
            }
            (2 * half_points(result), None)
        };
        let on_map = self.by_map.entry(second.map.clone()).or_default();
        on_map.pairs[score] += 1;
        on_map.first_pairs[score] += u64::from(novelty == Novelty::First);
        score_of_first_seat.into_iter().for_each(|score| on_map.first_seat_pairs[score] += 1);
        self.decision = self.test.and_then(|test| test.decide(&self.tested_pairs()));
    }

    /// How many of the pairs that are evidence scored 0, ½, 1, 1½ and 2 points.
    pub fn pairs(&self) -> [u64; 5] {
        let pairs: [u64; 5] =
            std::array::from_fn(|score| self.by_map.values().map(|map| map.evidence()[score]).sum());
        match [0, 1].map(|side| self.never_moved(side)) {
            [true, false] => [pairs.iter().sum(), 0, 0, 0, 0],
            [false, true] => [0, 0, 0, 0, pairs.iter().sum()],
            _ => pairs,
        }
    }

    /// The counts that the tests and the estimate are given.
    ///
    /// If NEW and OLD do not meet, a pair in which they did the same is left out. Such ties come from how few places a
    /// game has, and they would make any gain look smaller than the Elo that a tournament would show.
    pub fn tested_pairs(&self) -> [u64; 5] {
        let mut pairs = self.pairs();
        if !self.matchup.is_head_to_head() {
            pairs[2] = 0;
        }
        pairs
    }

    /// Whether NEW and OLD, which do not meet, did the same in every pair.
    pub fn is_always_level(&self) -> bool {
        self.games >= 2 && self.tested_pairs() == [0; 5]
    }

    /// The number of games that only repeated an earlier pair.
    pub fn repeats(&self) -> u64 {
        2 * (self.games / 2 - self.pairs().iter().sum::<u64>())
    }

    /// Whether every pair repeated the first on its map.
    pub fn is_always_the_same(&self) -> bool {
        self.repeats() > 0 && !self.by_map.values().any(|map| map.has_varied)
    }

    /// Whether a sequential test can learn nothing from more games.
    pub fn is_settled(&self) -> bool {
        let seatings = if self.matchup.is_head_to_head() { 1 } else { self.matchup.seats };
        let has_repeated_enough = self.games / 2 >= MOST_REPEATS * (seatings * self.by_map.len()) as u64;
        let is_futile =
            has_repeated_enough && (self.is_always_the_same() || self.broken_opponent().is_some());
        self.decision.is_some()
            || self.test.is_some()
                && (is_futile || self.is_always_level() && self.games / 2 >= MOST_LEVEL_PAIRS)
    }

    /// Whether every turn of NEW (0) or OLD (1) was a fault.
    pub fn never_moved(&self, side: usize) -> bool {
        self.totals[side].never_moved()
    }

    /// The first player after NEW that never made a legal move, if there is one.
    pub fn broken_opponent(&self) -> Option<usize> {
        (1..self.totals.len()).find(|&side| self.never_moved(side))
    }

    pub fn has_enough_pairs(&self) -> bool {
        self.tested_pairs().iter().sum::<u64>() >= FEWEST_PAIRS
    }

    /// Estimates NEW's strength against OLD. The interval is left out if it would contradict the verdict.
    pub fn estimate(&self) -> Option<Estimate> {
        let estimate =
            Estimate::agreeing_with_exact_test(&self.tested_pairs()).filter(|_| !self.is_mixed())?;
        // A sequential test with wide bounds may decide on fewer games than an interval needs.
        let is_contrary =
            matches!(self.verdict(), Verdict::Stronger | Verdict::Weaker) && !estimate.excludes_zero();
        Some(if is_contrary { Estimate { elo_low: None, elo_high: None, ..estimate } } else { estimate })
    }

    /// Whether NEW's mean score in a solo game is clearly below OLD's.
    pub fn has_lower_mean_score(&self) -> bool {
        self.score_gains.value() < -self.score_gains.error()
    }

    /// Whether a solo game's mean scores speak against what its pairs show. That happens if one player is a little
    /// better on most seeds, and much worse on a few.
    pub fn is_mixed(&self) -> bool {
        let gain = self.score_gains.value();
        let have_moved = !self.never_moved(0) && !self.never_moved(1);
        have_moved
            && match self.verdict_of_pairs() {
                Verdict::Stronger => gain < 0.0,
                Verdict::Weaker => gain > 0.0,
                Verdict::NotWeaker => self.has_lower_mean_score(),
                Verdict::NotStronger | Verdict::Undecided | Verdict::NoContest => false,
            }
    }

    pub fn verdict(&self) -> Verdict {
        if self.is_mixed() { Verdict::Undecided } else { self.verdict_of_pairs() }
    }

    fn verdict_of_pairs(&self) -> Verdict {
        let pairs = self.tested_pairs();
        let [ours, theirs] = half_points_ahead(&pairs);
        let is_ahead = ours > theirs;
        match self.test.zip(self.decision) {
            _ if self.broken_opponent().is_some() => Verdict::NoContest,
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
