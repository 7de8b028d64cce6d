//! Values a placement by letting both sides spread over the free cells, and counting what each would get.
//!
//! The weights were tuned by self-play.

use std::cmp::Reverse;

use super::bitboard::{Corner, Distances, Position, Row, Shape, grow};

/// One way for the two sides to spread. Several races are added up, so a cell counts for more when it is held more
/// safely.
struct Race {
    /// How many steps each side waits before it spreads: first the side that has just moved, then its opponent.
    delays: [u32; 2],
    /// The sides also spread diagonally, as pieces can, once in this many steps. 0 means never.
    diagonal_every: u32,
    weight: i32,
}

const RACES: [Race; 6] = [
    Race { delays: [0, 0], diagonal_every: 2, weight: 52 },
    Race { delays: [2, 0], diagonal_every: 2, weight: 35 },
    Race { delays: [1, 0], diagonal_every: 0, weight: 14 },
    Race { delays: [6, 0], diagonal_every: 0, weight: 11 },
    Race { delays: [3, 0], diagonal_every: 1, weight: 8 },
    Race { delays: [0, 4], diagonal_every: 0, weight: 7 },
];
const ALL_WEIGHTS: i32 = 127;
/// The value of a free cell. `PAIR` is added for each two free cells side by side, because pieces cannot use isolated
/// cells.
const CELL: i32 = 5;
const PAIR: i32 = 2;
/// The value of one cell in an open area.
pub const OPEN_CELL: i32 = ALL_WEIGHTS * (CELL + 2 * PAIR);
/// The penalty for each step from the opponent. Of two similar placements, the one nearer to the opponent is better.
const STEP_AWAY: i32 = 25;
const OUT_OF_REACH: u32 = 60;

/// Values the placements of one turn.
pub struct RaceEvaluator<'a, R> {
    position: &'a Position<R>,
    /// Whether the opponent still plays, and there is a cell that both sides can reach.
    pub is_contested: bool,
    from_opponent: Distances,
    reached: [Vec<R>; 2],
    next: [Vec<R>; 2],
    open: Vec<R>,
}

impl<'a, R: Row> RaceEvaluator<'a, R> {
    pub fn new(position: &'a Position<R>, opponent_plays: bool) -> RaceEvaluator<'a, R> {
        let [from_us, from_opponent] = [0, 1].map(|side| position.distances(side, false));
        let both_reach = |cell| from_us.to(cell).and(from_opponent.to(cell)).is_some();
        RaceEvaluator {
            position,
            is_contested: opponent_plays && position.free_cells().any(both_reach),
            from_opponent,
            reached: position.held.clone(),
            next: position.held.clone(),
            open: position.free.clone(),
        }
    }

    /// Sorts `placements` with the best first.
    pub fn sort<T>(&mut self, piece: &Shape, placements: &mut [T], corner_of: impl Fn(&T) -> Corner) {
        placements.sort_by_cached_key(|placement| {
            let corner = corner_of(placement);
            let steps = |cell| self.from_opponent.to(cell).unwrap_or(OUT_OF_REACH).min(OUT_OF_REACH) as i32;
            let steps_away: i32 = if self.is_contested { piece.cells_at(corner).map(steps).sum() } else { 0 };
            Reverse(self.value(piece, corner) - STEP_AWAY * steps_away)
        });
    }

    pub fn value(&mut self, piece: &Shape, corner: Corner) -> i32 {
        let position = self.position.after(piece, corner);
        match self.is_contested {
            true => RACES.iter().map(|race| race.weight * self.lead(&position, race)).sum(),
            false => ALL_WEIGHTS * self.lead(&position, &RACES[0]),
        }
    }

    fn lead(&mut self, position: &Position<R>, race: &Race) -> i32 {
        let delays = race.delays;
        self.reached.clone_from(&position.held);
        if !self.is_contested {
            self.reached[1].fill(R::NONE);
        }
        self.open.copy_from_slice(&position.free);
        for step in 0_u32.. {
            let diagonally = step.checked_rem(race.diagonal_every) == Some(0);
            for ((reached, next), delay) in self.reached.iter().zip(&mut self.next).zip(delays) {
                if step >= delay {
                    grow(reached, &self.open, diagonally, next)
                } else {
                    next.copy_from_slice(reached)
                }
            }
            std::mem::swap(&mut self.reached, &mut self.next);
            let mut newly_taken = R::NONE;
            for ((open, &one), &other) in self.open.iter_mut().zip(&self.reached[0]).zip(&self.reached[1]) {
                newly_taken = newly_taken | (one | other) & *open;
                *open = *open & !(one | other);
            }
            if newly_taken == R::NONE && delays.iter().all(|&delay| step >= delay) {
                break;
            }
        }
        self.room(position, 0) - self.room(position, 1)
    }

    /// The worth of the free cells that only this side has reached.
    fn room(&self, position: &Position<R>, side: usize) -> i32 {
        let (mut worth, mut above) = (0, R::NONE);
        for ((&own, &other), &free) in
            self.reached[side].iter().zip(&self.reached[1 - side]).zip(&position.free)
        {
            let row = own & !other & free;
            if row != R::NONE {
                worth += CELL * row.count() + PAIR * ((row & above).count() + (row & row >> 1).count());
            }
            above = row;
        }
        worth
    }
}
