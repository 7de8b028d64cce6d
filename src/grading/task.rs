//! The games of one submission for one item.
//!
//! Every submission plays the same marked games. Checks and example games are shown to the student, so their seeds
//! come from the submission's own version, and no other version ever meets them.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use super::evidence::{Evidence, MatchEvidence};
use super::rubric::{Item, ItemKind};
use crate::games::Seat;
use crate::intake::PlayerSpec;
use crate::referee::{GameResult, GameSpec, Lineup};
use crate::tally::{CountedGame, Totals};
use crate::tournament::{Field, Matchup};
use crate::workshop::check::Examination;

/// The most example games that are played to find a win and a loss to show.
const MOST_EXAMPLES_OF_RESULTS: u64 = 6;
/// A match has at most one example game for this many marked games, but it may always have two.
const MARKED_GAMES_FOR_AN_EXAMPLE: u64 = 5;
/// A match ends after this many games, if the submission failed in the same way before its first move in each. There
/// are more if it takes more to try every seat and map.
const GAMES_BEFORE_GIVING_UP: u64 = 6;

/// The work of marking one submission on one item. Its games are played in rounds, and each round depends on the
/// results so far.
pub struct MarkingTask {
    work: Work,
    /// The number of games in this round that have not been played yet.
    unplayed: usize,
}

enum Work {
    Checks { examination: Box<Examination>, results: Vec<(usize, GameResult)> },
    Match(Box<MatchWork>),
}

struct MatchWork {
    marked: Field,
    examples: Field,
    /// The numbers of this round's games. The marked games come first, and then the examples.
    round: RangeInclusive<u64>,
    marked_games: u64,
    is_marking: bool,
    evidence: MatchEvidence,
    /// The totals of each player of the field.
    totals: Vec<Totals>,
}

/// A round's games, made one at a time.
pub type Round = Box<dyn Iterator<Item = GameSpec> + Send>;

impl MarkingTask {
    pub fn new(
        item: &Item,
        id: &str,
        player: &PlayerSpec,
        version: &str,
        lineup: &mut Lineup,
    ) -> Result<MarkingTask> {
        let seed = item.template.seed.derive(format_args!("shown to {version}"));
        let shown = GameSpec { seed, ..item.template.clone() };
        let work = match &item.kind {
            ItemKind::Rank(_) => bail!("{} has no games to play", item.name),
            ItemKind::Checks(_) => {
                let examination = Examination::new(lineup, &shown, player, 0)?.into();
                Work::Checks { examination, results: Vec::new() }
            }
            ItemKind::Match { opponents, maps, games, .. } => {
                let mut players = vec![(id.to_owned(), player.clone())];
                players.extend(opponents.iter().map(|opponent| (opponent.id(), opponent.clone())));
                let marked = Field { template: item.template.clone(), players, maps: maps.clone() };
                Work::Match(Box::new(MatchWork {
                    examples: Field { template: shown, ..marked.clone() },
                    marked,
                    round: 1..=GAMES_BEFORE_GIVING_UP
                        .max((item.template.seats() * maps.len()) as u64)
                        .min(*games),
                    marked_games: *games,
                    is_marking: true,
                    evidence: MatchEvidence::default(),
                    totals: vec![Totals::default(); 1 + opponents.len()],
                }))
            }
        };
        Ok(MarkingTask { work, unplayed: 0 })
    }

    pub fn needs_logs(&self) -> bool {
        matches!(&self.work, Work::Match(work) if !work.is_marking)
    }

    /// Returns the task's next round, and the number of games in it.
    pub fn begin_round(&mut self) -> (Round, usize) {
        let round: Round = match &self.work {
            Work::Checks { examination, .. } => Box::new(examination.games().into_iter()),
            Work::Match(work) => {
                let field = if work.is_marking { &work.marked } else { &work.examples }.clone();
                Box::new(work.round.clone().map(move |game| spec_of(&field, game)))
            }
        };
        self.unplayed = round.size_hint().0;
        (round, self.unplayed)
    }

    /// Records the result of the game at `index` in this round. Results may come in any order. Returns the evidence
    /// after the task's last game.
    pub fn record(&mut self, index: usize, spec: &GameSpec, result: GameResult) -> Result<Option<Evidence>> {
        self.unplayed -= 1;
        match &mut self.work {
            Work::Checks { examination, results } => {
                results.push((index, result));
                if self.unplayed > 0 {
                    return Ok(None);
                }
                results.sort_by_key(|(index, _)| *index);
                examination.record(results.drain(..).map(|(_, result)| result).collect())?;
                Ok(examination.games().is_empty().then(|| Evidence::Checks(examination.report.clone())))
            }
            Work::Match(work) => {
                work.record(work.round.start() + index as u64, spec, result);
                if self.unplayed > 0 { Ok(None) } else { work.end_round() }
            }
        }
    }
}

/// Returns one game of a match. The submission is the first player of the `field`, and takes each seat in turn.
fn spec_of(field: &Field, game: u64) -> GameSpec {
    field.spec(&Matchup::of(field).first_in_each_seat(game))
}

impl MatchWork {
    fn record(&mut self, number: u64, spec: &GameSpec, result: GameResult) {
        let scheduled = Matchup::of(&self.marked).first_in_each_seat(number);
        let seat = scheduled.seat_of(0).unwrap_or(Seat::One);
        if self.is_marking {
            self.evidence.count(&result, seat);
            let game = CountedGame::from(&result);
            scheduled.seats.iter().for_each(|(seat, &player)| self.totals[player].count(&game, seat));
        } else {
            self.evidence.add_example(number, seat, spec, result);
        }
    }

    /// Plans another round of games, or returns the evidence if no more are needed.
    fn end_round(&mut self) -> Result<Option<Evidence>> {
        if self.is_marking && *self.round.end() < self.marked_games {
            self.evidence.stopped_early = self.evidence.always_fails_at_once();
            if !self.evidence.stopped_early {
                self.round = self.round.end() + 1..=self.marked_games;
                return Ok(None);
            }
        }
        for ((name, _), totals) in self.marked.players.iter().zip(&self.totals).skip(1) {
            ensure!(
                !totals.never_moved(),
                "the rubric's opponent {name} never made a legal move, so these marks would mean nothing. To see why: {}",
                spec_of(&self.examples, 2).command_line(None)
            );
        }
        let examples_played = if self.is_marking { 0 } else { *self.round.end() };
        let allowed = (self.marked_games / MARKED_GAMES_FOR_AN_EXAMPLE).max(2).min(self.marked_games);
        let most = if self.evidence.always_fails_at_once() {
            1
        } else if self.evidence.lacks_example_of_a_fault() {
            allowed
        } else if self.evidence.lacks_example_of_a_result(self.marked.template.seats() == 1) {
            allowed.min(MOST_EXAMPLES_OF_RESULTS)
        } else {
            0
        };
        self.is_marking = false;
        self.round = examples_played + 1..=most.min(2 * examples_played + 2);
        Ok(self.round.is_empty().then(|| Evidence::Match(std::mem::take(&mut self.evidence).into())))
    }
}
