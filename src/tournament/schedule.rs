//! Who meets whom. A stage's pairings follow from the plan and the stages before it, and from nothing else.

use std::sync::Arc;

use super::field::ScheduledGame;
use super::groups::Groups;
use super::journal::Record;
use super::matchup::Matchup;
use super::plan::{Plan, System};
use super::seeds::{Seeds, place_of_pairing};
use super::swiss::{self, Pair};
use crate::games::{Seat, SeatList};
use crate::text::rounded;

/// One stage of a tournament: a set of games that can be played in any order.
#[derive(Clone)]
pub struct Stage {
    /// The stage's number, from 1.
    pub number: u32,
    /// The pairings. A stage whose layout is not [`Layout::Pairings`] has none.
    pub pairings: Vec<Pairing>,
    pub games: u64,
    pub played: u64,
    /// For each player, whether it had made no legal move when this stage ended. The list is empty until then.
    pub never_moved: Vec<bool>,
    layout: Layout,
    games_in_round: u64,
    /// One bit for each game, which is set once the game has been played.
    done: Vec<u64>,
    seeds: Arc<Seeds>,
    system: System,
}

/// How a stage's games are made.
#[derive(Clone)]
enum Layout {
    /// Each pairing of a two-seat game plays pairs of games. The list has the indices of the pairings that are not byes.
    Pairings(Vec<usize>),
    Groups(Arc<Groups>),
    Comparison(Matchup),
}

#[derive(Clone, Debug)]
pub struct Pairing {
    pub first: usize,
    /// The second player, or `None` if the first player has a bye.
    pub second: Option<usize>,
    /// The first player's half points, then the second player's.
    pub half_points: [u64; 2],
    pub scores: [f64; 2],
}

impl Stage {
    /// The stage after `earlier`, which are complete, or `None` if the tournament is over.
    pub fn after(plan: &Plan, earlier: &[Stage]) -> Option<Stage> {
        let (players, number) = (plan.players().count(), earlier.len() as u32 + 1);
        let pairs: Vec<Pair> = match (plan.system, earlier.last()) {
            _ if number > stage_count(plan) => return None,
            (System::Comparison, _) => Vec::new(),
            _ if plan.seats != 2 => Vec::new(),
            (System::RoundRobin, _) => {
                (0..players).flat_map(|a| (a + 1..players).map(move |b| (a, Some(b)))).collect()
            }
            (System::Gauntlet, _) => (1..players).map(|other| (0, Some(other))).collect(),
            (System::Swiss, _) => {
                let met: Vec<Pair> = earlier
                    .iter()
                    .flat_map(|stage| &stage.pairings)
                    .map(|pairing| (pairing.first, pairing.second))
                    .collect();
                let played = plan.played_pairings.get(&number).cloned().unwrap_or_default();
                swiss::pair(&half_points(players, earlier), &met, plan.seed, &played)
            }
            (System::Knockout, None) => {
                let seeds = bracket(players.next_power_of_two());
                seeds.chunks(2).map(|pair| (pair[0], Some(pair[1]).filter(|&seed| seed < players))).collect()
            }
            (System::Knockout, Some(last)) => (0..last.pairings.len())
                .step_by(2)
                .map(|at| (last.winner(at), Some(last.winner(at + 1))))
                .collect(),
        };
        let contested: Vec<usize> = (0..pairs.len()).filter(|&at| pairs[at].1.is_some()).collect();
        let pairing = |(first, second): (usize, Option<usize>)| {
            let for_bye = if second.is_none() { 4 * plan.rounds } else { 0 };
            Pairing { first, second, half_points: [for_bye, 0], scores: [0.0, 0.0] }
        };
        let (games_in_round, layout) = match plan.system {
            System::Comparison => (
                2,
                Layout::Comparison(Matchup {
                    seats: plan.seats,
                    players,
                    maps: plan.maps.len(),
                    seed: plan.seed,
                }),
            ),
            _ if plan.seats == 2 => (2 * contested.len() as u64, Layout::Pairings(contested)),
            _ => {
                let circle = plan.circle(players);
                (circle.games_in_round(), Layout::Groups(Arc::new(Groups::new(circle, plan.rounds))))
            }
        };
        let games = games_in_round * plan.rounds;
        let (pairings, done) = (pairs.into_iter().map(pairing).collect(), vec![0; games as usize / 64 + 1]);
        Some(Stage {
            number,
            pairings,
            games,
            played: 0,
            never_moved: Vec::new(),
            layout,
            games_in_round,
            done,
            seeds: Arc::new(Seeds::new(plan)),
            system: plan.system,
        })
    }

    pub fn scheduled(&self, game: u64) -> ScheduledGame {
        match &self.layout {
            Layout::Comparison(matchup) => matchup.scheduled(game),
            Layout::Groups(groups) => {
                let (seats, round) = (groups.seats_of(game), groups.round_of(game));
                ScheduledGame {
                    seed: self.seeds.of_block(groups.block_of(game), round, &seats.0),
                    seats,
                    round,
                }
            }
            Layout::Pairings(contested) => {
                let (at, round, swapped) = place(contested, game);
                let Pairing { first, second, .. } = self.pairings[at];
                let second = second.unwrap_or(first);
                ScheduledGame {
                    seats: SeatList(if swapped { vec![second, first] } else { vec![first, second] }),
                    round: round + u64::from(self.number - 1),
                    seed: self.seeds.of_pair(self.number, at, [first, second], round),
                }
            }
        }
    }

    /// Finds the game of this stage that has the place of `old_game` in the `old` stage, after an update. `seats` has
    /// that game's players, as this stage numbers its `players`.
    pub fn game_like(
        &self,
        old: &Stage,
        old_game: u64,
        seats: &SeatList<usize>,
        players: usize,
    ) -> Option<u64> {
        let round = old.scheduled(old_game).round;
        let game = match (&self.layout, &old.layout, &seats.0[..]) {
            (Layout::Groups(new), Layout::Groups(old), _) => new.game_in(old.block_of(old_game), seats)?,
            (_, _, &[one, two]) => {
                let at = place_of_pairing(self.system, players, [one, two])? as u64;
                self.games_in_rounds(round) + 2 * at + if one < two { 1 } else { 2 }
            }
            _ => return None,
        };
        (game <= self.games && self.scheduled(game).round == round).then_some(game)
    }

    /// The number of games in the first `rounds` rounds.
    pub fn games_in_rounds(&self, rounds: u64) -> u64 {
        rounds * self.games_in_round
    }

    pub fn is_done(&self, game: u64) -> bool {
        self.done[game as usize / 64] >> (game % 64) & 1 == 1
    }

    pub fn is_complete(&self) -> bool {
        self.played == self.games
    }

    pub fn missing(&self) -> impl Iterator<Item = u64> + Send {
        (1..=self.games).filter(|&game| !self.is_done(game))
    }

    pub fn add(&mut self, record: &Record) {
        if let Layout::Pairings(contested) = &self.layout {
            let (at, _, swapped) = place(contested, record.game);
            for seat in Seat::BOTH {
                let side = seat.index() ^ usize::from(swapped);
                self.pairings[at].half_points[side] += record.half_points(seat);
                self.pairings[at].scores[side] += f64::from(record.scores[seat]);
            }
        }
        self.done[record.game as usize / 64] |= 1 << (record.game % 64);
        self.played += 1;
    }

    /// Returns the player that advances from pairing `at`. A player that has moved beats one that has not. After that,
    /// points decide, then the sum of the scores, then a lot.
    pub fn winner(&self, at: usize) -> usize {
        let Pairing { first, second, half_points, scores } = self.pairings[at];
        let lot = self.seeds.lot(self.number, at);
        let has_moved = |player: usize| self.never_moved.get(player) != Some(&true);
        // Rounding keeps the order in which fractional scores were added from deciding a tie.
        let merit = |side: usize, player| {
            (has_moved(player), half_points[side], rounded(scores[side], 6), lot == side)
        };
        second.filter(|&second| merit(1, second) > merit(0, first)).unwrap_or(first)
    }
}

/// Returns a game's pairing (as an index), its round, and whether the seats are swapped.
///
/// Every pairing plays its first pair of games before any plays its second, so an unfinished stage is a fair sample.
fn place(contested: &[usize], game: u64) -> (usize, u64, bool) {
    let (pair, count) = ((game - 1) / 2, contested.len() as u64);
    (contested[(pair % count) as usize], pair / count, game.is_multiple_of(2))
}

pub fn stage_count(plan: &Plan) -> u32 {
    let players = plan.players().count();
    match plan.system {
        System::RoundRobin | System::Gauntlet | System::Comparison => 1,
        System::Swiss | System::Knockout => plan.stages.unwrap_or(players.next_power_of_two().ilog2()),
    }
}

pub fn game_count(plan: &Plan) -> u64 {
    let players = plan.players().count() as u64;
    let pairings = match plan.system {
        System::Comparison => 1,
        _ if plan.seats != 2 => return plan.circle(players as usize).games_in_round() * plan.rounds,
        System::RoundRobin => players * (players - 1) / 2,
        System::Gauntlet | System::Knockout => players - 1,
        System::Swiss => players / 2 * u64::from(stage_count(plan)),
    };
    pairings * plan.rounds * 2
}

/// Each player's half points over these stages. A bye counts as winning every game of a pairing.
fn half_points(players: usize, stages: &[Stage]) -> Vec<u64> {
    let mut totals = vec![0; players];
    for pairing in stages.iter().flat_map(|stage| &stage.pairings) {
        totals[pairing.first] += pairing.half_points[0];
        if let Some(second) = pairing.second {
            totals[second] += pairing.half_points[1];
        }
    }
    totals
}

/// Lists the players' seeding ranks in bracket order, so that the best players meet last.
fn bracket(size: usize) -> Vec<usize> {
    if size == 1 {
        return vec![0];
    }
    bracket(size / 2).into_iter().flat_map(|seed| [seed, size - 1 - seed]).collect()
}
