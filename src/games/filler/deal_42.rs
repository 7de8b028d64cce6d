//! The pieces of 42's referee. Every draw matters: one seed must deal the same game as the original.

use std::hint::select_unpredictable;

use rand_mt::Mt;

use super::{Dialect, Piece};
use crate::games::Seed;

const STEPS: [(isize, isize); 8] = [(1, 0), (0, 1), (0, -1), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// MT19937, seeded and reduced as Ruby's `srand` and `rand` do.
#[derive(Clone)]
pub struct Dealer(Box<Mt>);

impl Dealer {
    pub fn new(seed: Seed) -> Dealer {
        let (low, high) = (seed.bits() as u32, (seed.bits() >> 32) as u32);
        Dealer(Box::new(if high == 0 { Mt::new(low) } else { Mt::new_with_key([low, high]) }))
    }

    /// On a smaller board every box is 1 x 1, and such a box is always dealt again.
    pub fn can_deal(rows: usize, columns: usize) -> bool {
        rows.max(columns) >= 4
    }

    fn below(&mut self, bound: usize) -> usize {
        match bound {
            0 => {
                // Ruby draws a float, which takes two outputs and is then cut to 0.
                self.0.next_u64();
                0
            }
            1 => 0,
            _ => loop {
                let drawn = self.0.next_u32() as usize & (bound.next_power_of_two() - 1);
                if drawn < bound {
                    break drawn;
                }
            },
        }
    }

    /// The rows and columns of `count` cells, exactly as `below` would draw them in turn.
    ///
    /// Dealing is a large part of a turn's cost, and most of that was guessing wrongly at which
    /// outputs are rejected. So a rejected one is written too, and then overwritten.
    fn cells(&mut self, count: usize, bounds: [usize; 2]) -> Vec<u16> {
        if bounds.contains(&1) {
            return (0..2 * count).map(|next| self.below(bounds[next % 2]) as u16).collect();
        }
        let (mut drawn, mut next) = (vec![0; 2 * count], 0);
        let masks = bounds.map(|bound| bound.next_power_of_two() - 1);
        while next < drawn.len() {
            // It is tried as a row and as a column before it is known which is wanted.
            let output = self.0.next_u32() as usize;
            let (row, column, wants_row) = (output & masks[0], output & masks[1], next % 2 == 0);
            drawn[next] = select_unpredictable(wants_row, row, column) as u16;
            next += (usize::from(row < bounds[0]) | usize::from(column < bounds[1]) << 1) >> (next % 2) & 1;
        }
        drawn
    }

    pub fn deal(&mut self, rows: usize, columns: usize) -> Piece {
        loop {
            let giant = self.below(100) == 0;
            let [height, width] = [rows, columns].map(|side| {
                let bound = if giant { (side - 1) * self.below(100) / 100 } else { (side - 1) / 5 };
                1 + self.below(bound)
            });
            if let Some(piece) = self.grow(height, width) {
                return piece;
            }
        }
    }

    /// `None` if nothing grew from the first cell.
    fn grow(&mut self, height: usize, width: usize) -> Option<Piece> {
        let mut growth = Growth::new(height, width);
        // The original never steps back onto row 0 or column 0.
        let step = |from: usize, by: isize, size: usize| match by {
            -1 => (from >= 2).then(|| from - 1),
            1 => (from + 1 < size).then_some(from + 1),
            _ => Some(from),
        };
        let (row, column) = (self.below(height), self.below(width));
        growth.fill(row, column);
        let mut grew = false;
        for (down, right) in STEPS {
            if let Some((row, column)) = step(row, down, height).zip(step(column, right, width))
                && self.below(4) == 1
            {
                growth.fill(row, column);
                grew = true;
            }
        }
        for cell in self.cells(height * width / 2 + 1, [height, width]).chunks_exact(2) {
            let (row, column) = (cell[0].into(), cell[1].into());
            if growth.is_within_reach[growth.index(row, column)] {
                growth.fill(row, column);
                grew = true;
            }
        }
        grew.then_some(growth.piece)
    }
}

/// A piece, and the cells that it may spread to. Few of the cells drawn are among them.
struct Growth {
    piece: Piece,
    /// It has a margin of one all round.
    is_within_reach: Vec<bool>,
}

impl Growth {
    fn new(height: usize, width: usize) -> Growth {
        Growth {
            piece: Piece::blank(height, width),
            is_within_reach: vec![false; (height + 2) * (width + 2)],
        }
    }

    fn index(&self, row: usize, column: usize) -> usize {
        (row + 1) * (self.piece.columns + 2) + column + 1
    }

    /// Nothing spreads down from row 0, or right from column 0.
    fn fill(&mut self, row: usize, column: usize) {
        self.piece.fill(row, column, Dialect::FortyTwo.solid_symbol());
        let (at, stride) = (self.index(row, column), self.piece.columns + 2);
        self.is_within_reach[at - stride] = true;
        self.is_within_reach[at - 1] = true;
        self.is_within_reach[at + stride] |= row > 0;
        self.is_within_reach[at + 1] |= column > 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_match_ruby() {
        let mut dealer = Dealer::new(Seed::from(42_u64));
        assert_eq!([(); 4].map(|()| dealer.below(100)), [51, 92, 14, 71]);
    }
}
