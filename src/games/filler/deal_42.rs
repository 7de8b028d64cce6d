//! The pieces of 42's referee. Every draw matters: one seed must deal the same game as the original.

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

    pub fn deal(&mut self, rows: usize, columns: usize) -> Piece {
        loop {
            let giant = self.below(100) == 0;
            let [height, width] = [rows, columns].map(|side| {
                let bound = if giant { (side - 1) * self.below(100) / 100 } else { (side - 1) / 5 };
                1 + self.below(bound)
            });
            if let Some(piece) = self.grow(Piece::blank(height, width)) {
                return piece;
            }
        }
    }

    /// `None` if nothing grew from the first cell.
    fn grow(&mut self, mut piece: Piece) -> Option<Piece> {
        let (height, width, solid) = (piece.rows, piece.columns, Dialect::FortyTwo.solid_symbol());
        // The original never steps back onto row 0 or column 0.
        let step = |from: usize, by: isize, size: usize| match by {
            -1 => (from >= 2).then(|| from - 1),
            1 => (from + 1 < size).then_some(from + 1),
            _ => Some(from),
        };
        let (row, column) = (self.below(height), self.below(width));
        piece.fill(row, column, solid);
        let mut grew = false;
        for (down, right) in STEPS {
            if let Some((row, column)) = step(row, down, height).zip(step(column, right, width))
                && self.below(4) == 1
            {
                piece.fill(row, column, solid);
                grew = true;
            }
        }
        for _ in 0..=height * width / 2 {
            let (row, column) = (self.below(height), self.below(width));
            // A closed step looks at the cell itself and is then discounted, which needs no branch.
            let reaches =
                |open: bool, to_row: usize, to_column: usize| open & piece.is_solid(to_row, to_column);
            let (down, right) = (row + 1 < height, column + 1 < width);
            let (up, left) = (row >= 2, column >= 2);
            if reaches(down, row + usize::from(down), column)
                | reaches(right, row, column + usize::from(right))
                | reaches(up, row - usize::from(up), column)
                | reaches(left, row, column - usize::from(left))
            {
                piece.fill(row, column, solid);
                grew = true;
            }
        }
        grew.then_some(piece)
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
