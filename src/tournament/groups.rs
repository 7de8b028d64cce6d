//! Who plays with whom, in a round robin or a gauntlet whose games do not have two seats.
//!
//! The players stand in a circle. A *block* is a list of offsets, one for each seat. It gives one game for each place
//! in the circle: seat `s` goes to the player `offsets[s]` places on. So in each block, every player takes every seat
//! exactly once. Two players meet as often as their distance occurs between two offsets of a block, and the blocks are
//! chosen to use all distances evenly.
//!
//! A stored tournament is checked against its schedule, so the choice of blocks must not change.

use crate::games::{Rng, SeatList, Seed};

/// After this many rounds the blocks repeat, so a long tournament needs no more memory than a short one.
const ROUNDS_IN_CYCLE: u64 = 60;
/// How many blocks are made for each one that is used. The most even of them is chosen.
const CANDIDATES: usize = 12;

/// The shape of a schedule.
#[derive(Clone, Copy)]
pub struct Circle {
    pub players: usize,
    pub seats: usize,
    /// Whether the first player is in every game. It then stands outside the circle, and each of a block's tables is
    /// played once for each seat.
    pub is_gauntlet: bool,
}

impl Circle {
    fn size(self) -> usize {
        self.players - usize::from(self.is_gauntlet)
    }

    fn offsets_in_block(self) -> usize {
        self.seats - usize::from(self.is_gauntlet)
    }

    fn rotations(self) -> u64 {
        if self.is_gauntlet { self.seats as u64 } else { 1 }
    }

    fn games_in_block(self) -> u64 {
        self.size() as u64 * self.rotations()
    }

    /// A round robin has enough blocks in a round for two players to meet about twice, as in a two-seat round.
    fn blocks_in_round(self) -> u64 {
        if self.is_gauntlet || self.seats == 1 {
            return 1;
        }
        (2 * (self.players - 1)).div_ceil(self.seats * (self.seats - 1)) as u64
    }

    pub fn games_in_round(self) -> u64 {
        self.blocks_in_round() * self.games_in_block()
    }
}

pub struct Groups {
    circle: Circle,
    blocks: Vec<Vec<usize>>,
}

impl Groups {
    pub fn new(circle: Circle, rounds: u64) -> Groups {
        let (mut meetings, mut rng) = (vec![0; circle.size()], Seed::from(0_u64).rng());
        let next_block = |_| {
            let candidates =
                (0..CANDIDATES).map(|_| candidate(circle.offsets_in_block(), &meetings, &mut rng));
            let unevenness =
                |(_, meetings): &(_, Vec<u64>)| meetings.iter().map(|count| count * count).sum::<u64>();
            let mut block;
            (block, meetings) = candidates.min_by_key(unevenness).unwrap_or_default();
            rng.shuffle(&mut block);
            block
        };
        Groups {
            circle,
            blocks: (0..rounds.min(ROUNDS_IN_CYCLE) * circle.blocks_in_round()).map(next_block).collect(),
        }
    }

    /// The number of a game's block, from 0. Games are numbered from 1.
    pub fn block_of(&self, game: u64) -> u64 {
        (game - 1) / self.circle.games_in_block()
    }

    pub fn round_of(&self, game: u64) -> u64 {
        (game - 1) / self.circle.games_in_round()
    }

    /// The player in each seat of a game.
    pub fn seats_of(&self, game: u64) -> SeatList<usize> {
        let (circle, within) = (self.circle, (game - 1) % self.circle.games_in_block());
        let (place, rotation) = (within / circle.rotations(), within % circle.rotations());
        let block = &self.blocks[self.block_of(game) as usize % self.blocks.len()];
        let player = |offset| usize::from(circle.is_gauntlet) + (place as usize + offset) % circle.size();
        let mut seats: SeatList<usize> =
            circle.is_gauntlet.then_some(0).into_iter().chain(block.iter().map(player)).collect();
        seats.0.rotate_right(rotation as usize);
        seats
    }

    /// Finds the game of a block that has these players in these seats.
    pub fn game_in(&self, block: u64, seats: &SeatList<usize>) -> Option<u64> {
        let size = self.circle.games_in_block();
        (block * size + 1..=(block + 1) * size).find(|&game| self.seats_of(game) == *seats)
    }
}

/// Makes a block whose distances have been used least. `meetings` counts the uses of each distance so far. Returns the
/// block, and those counts with its own distances added.
fn candidate(length: usize, meetings: &[u64], rng: &mut Rng) -> (Vec<usize>, Vec<u64>) {
    let (size, mut meetings, mut block) = (meetings.len(), meetings.to_vec(), vec![0]);
    let distance = |from: usize, to: usize| (to + size - from) % size;
    while block.len() < length {
        let first = rng.below(size);
        let free = (first..size).chain(0..first).filter(|offset| !block.contains(offset));
        let uses =
            |&offset: &usize| block.iter().map(|&other| meetings[distance(other, offset)]).sum::<u64>();
        let Some(offset) = free.min_by_key(uses) else { break };
        for &other in &block {
            meetings[distance(other, offset)] += 1;
            meetings[distance(offset, other)] += 1;
        }
        block.push(offset);
    }
    (block, meetings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::pairs_of;

    #[test]
    fn everyone_has_each_seat_equally_and_opponents_are_spread_evenly() {
        for seats in [1, 3, 4, 5, 8] {
            for (players, rounds, is_gauntlet) in (seats..=24)
                .chain([60, 101])
                .flat_map(|players| [(players, 1, false), (players, 5, false), (players, 5, seats > 1)])
            {
                let circle = Circle { players, seats, is_gauntlet };
                let groups = Groups::new(circle, rounds);
                let (mut in_seat, mut met) = (vec![vec![0; seats]; players], vec![vec![0; players]; players]);
                for game in 1..=rounds * circle.games_in_round() {
                    let table = groups.seats_of(game);
                    assert_eq!(
                        pairs_of(&table).count(),
                        seats * (seats - 1) / 2,
                        "{table:?} has a player twice"
                    );
                    table.iter().for_each(|(seat, &player)| in_seat[player][seat.index()] += 1);
                    pairs_of(&table).for_each(|[one, other]| met[table[one]][table[other]] += 1);
                }
                let case =
                    format!("{players} players, {seats} seats, {rounds} rounds, gauntlet: {is_gauntlet}");
                let in_circle = usize::from(is_gauntlet)..players;
                assert!(in_seat[0].iter().all(|&games| games == in_seat[0][0]), "{case}");
                assert!(
                    in_seat[in_circle.clone()].concat().iter().all(|&it| it == in_seat[players - 1][0]),
                    "{case}"
                );
                let counts = || in_circle.clone().flat_map(|player| &met[player][player + 1..]);
                let spread = counts().max().unwrap_or(&0) - counts().min().unwrap_or(&0);
                assert!(spread <= 2 * circle.rotations(), "{case}: meetings differ by {spread}");
                assert!(
                    is_gauntlet || seats == 1 || counts().all(|&count| count > 0),
                    "{case}: two never meet"
                );
            }
        }
    }

    #[test]
    fn a_large_class_plays_far_fewer_games_than_it_has_combinations() {
        assert_eq!(Circle { players: 100, seats: 4, is_gauntlet: false }.games_in_round(), 1700);
    }
}
