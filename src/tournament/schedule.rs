//! Who meets whom. A stage's pairings follow from the plan and the stages before it, and from nothing else.

use std::sync::Arc;

use super::field::ScheduledGame;
use super::journal::Record;
use super::plan::{Plan, System};
use super::seeds::{Seeds, place_of_pairing};
use super::swiss::{self, Pair};
use crate::games::{BySeat, Seat, Seed};

/// One stage of a tournament: a set of games that can be played in any order.
#[derive(Clone)]
pub struct Stage {
    /// The stage's number, from 1.
    pub number: u32,
    pub pairings: Vec<Pairing>,
    pub games: u64,
    pub played: u64,
    /// For each player, whether it had made no legal move when this stage ended. The list is empty until then.
    pub never_moved: Vec<bool>,
    /// The indices in `pairings` of the pairings that are not byes.
    contested: Vec<usize>,
    /// One bit for each game, which is set once the game has been played.
    done: Vec<u64>,
    seed: Seed,
    seeds: Arc<Seeds>,
    system: System,
}

#[derive(Clone, Debug)]
pub struct Pairing {
    pub first: usize,
    /// The second player, or `None` if the first player has a bye.
    pub second: Option<usize>,
    /// The first player's half points, then the second player's.
    pub half_points: [u64; 2],
    pub scores: [u64; 2],
}

impl Stage {
    /// The stage after `earlier`, which are complete, or `None` if the tournament is over.
    pub fn after(plan: &Plan, earlier: &[Stage]) -> Option<Stage> {
        let (players, number) = (plan.players().count(), earlier.len() as u32 + 1);
        let pairs: Vec<Pair> = match (plan.system, earlier.last()) {
            _ if number > stage_count(plan) => return None,
            (System::RoundRobin, _) => {
                (0..players).flat_map(|a| (a + 1..players).map(move |b| (a, Some(b)))).collect()
            }
            (System::Gauntlet | System::Comparison, _) => {
                (1..players).map(|other| (0, Some(other))).collect()
            }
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
            Pairing { first, second, half_points: [for_bye, 0], scores: [0, 0] }
        };
        let games = contested.len() as u64 * plan.rounds * 2;
        let (pairings, done) = (pairs.into_iter().map(pairing).collect(), vec![0; games as usize / 64 + 1]);
        Some(Stage {
            number,
            pairings,
            games,
            played: 0,
            never_moved: Vec::new(),
            contested,
            done,
            seed: plan.seed,
            seeds: Arc::new(Seeds::new(plan)),
            system: plan.system,
        })
    }

    /// Returns a game's pairing (as an index), its round, and whether the seats are swapped.
    ///
    /// Every pairing plays its first pair of games before any plays its second, so an unfinished stage is a fair
    /// sample.
    fn place(&self, game: u64) -> (usize, u64, bool) {
        let (pair, count) = ((game - 1) / 2, self.contested.len() as u64);
        (self.contested[(pair % count) as usize], pair / count, game.is_multiple_of(2))
    }

    pub fn scheduled(&self, game: u64) -> ScheduledGame {
        if self.system == System::Comparison {
            return game_of_comparison(self.seed, game);
        }
        let (at, round, swapped) = self.place(game);
        let Pairing { first, second, .. } = self.pairings[at];
        let second = second.unwrap_or(first);
        ScheduledGame {
            seats: BySeat(if swapped { [second, first] } else { [first, second] }),
            round: round + u64::from(self.number - 1),
            seed: self.seeds.of_pair(self.number, at, [first, second], round),
        }
    }

    /// The number of the game in which these seats are taken in this round of a round robin or a gauntlet.
    pub fn game_of(&self, players: usize, seats: [usize; 2], round: u64) -> Option<u64> {
        let at = place_of_pairing(self.system, players, seats)? as u64;
        let game = self.games_in_rounds(round) + 2 * at + if seats[0] < seats[1] { 1 } else { 2 };
        (game <= self.games).then_some(game)
    }

    /// The number of games in the first `rounds` rounds.
    pub fn games_in_rounds(&self, rounds: u64) -> u64 {
        2 * rounds * self.contested.len() as u64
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
        let (at, _, swapped) = self.place(record.game);
        for seat in Seat::BOTH {
            let side = seat.index() ^ usize::from(swapped);
            self.pairings[at].half_points[side] += record.half_points(seat);
            self.pairings[at].scores[side] += u64::from(record.scores[seat]);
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
        let merit = |side: usize, player| (has_moved(player), half_points[side], scores[side], lot == side);
        second.filter(|&second| merit(1, second) > merit(0, first)).unwrap_or(first)
    }
}

/// Returns the seat of a pairing's first player, who is NEW in a comparison. That player is player 1 in the odd games.
/// Games are numbered from 1.
pub fn seat_of_first(game: u64) -> Seat {
    if game % 2 == 1 { Seat::One } else { Seat::Two }
}

pub fn game_of_comparison(seed: Seed, game: u64) -> ScheduledGame {
    let round = (game - 1) / 2;
    let seats = BySeat::from_fn(|seat| usize::from(seat != seat_of_first(game)));
    ScheduledGame { seats, round, seed: seed.derive(format_args!("pair {round}")) }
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
        System::RoundRobin => players * (players - 1) / 2,
        System::Gauntlet | System::Knockout | System::Comparison => players - 1,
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
