//! Deals the same pieces as 42's referee. Every random draw must match the original's, so that a seed gives the same
//! game in both.

use std::hint::select_unpredictable;

use rand_mt::Mt;

use super::{Dialect, Piece};
use crate::Seed;

const STEPS: [(isize, isize); 8] = [(1, 0), (0, 1), (0, -1), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];

#[derive(Clone)]
pub struct Dealer {
    twister: Box<Mt>,
    /// The buffer that [`Self::draw_cells`] fills.
    drawn: Vec<u32>,
    /// Marks the cells that the growing piece may spread to. The grid has a margin of one cell on every side. Only a
    /// few of the randomly drawn cells are marked here.
    is_within_reach: Vec<bool>,
}

impl Dealer {
    /// Creates a dealer, and seeds it as Ruby's `srand` does.
    pub fn new(seed: Seed) -> Dealer {
        let (low, high) = (seed.bits() as u32, (seed.bits() >> 32) as u32);
        let twister = Box::new(if high == 0 { Mt::new(low) } else { Mt::new_with_key([low, high]) });
        Dealer { twister, drawn: Vec::new(), is_within_reach: Vec::new() }
    }

    /// Whether a board is large enough to deal pieces for. On a smaller board every piece's box would be 1 x 1. Such a
    /// piece is always dealt again, so dealing would never end.
    pub fn can_deal(rows: usize, columns: usize) -> bool {
        rows.max(columns) >= 4
    }

    /// Draws a number below `bound`, exactly as Ruby's `rand` does.
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        match bound {
            0 => {
                // Ruby draws a float, which takes two outputs and is then cut to 0.
                self.twister.next_u32();
                self.twister.next_u32();
                0
            }
            1 => 0,
            _ => loop {
                let drawn = self.twister.next_u32() as usize & (bound.next_power_of_two() - 1);
                if drawn < bound {
                    break drawn;
                }
            },
        }
    }

    /// Fills `drawn` with the rows and columns of `count` cells, exactly as `below` would draw them in turn.
    ///
    /// Dealing is a large part of a turn's cost, and the processor cannot predict whether an output will be rejected.
    /// To avoid that branch, a rejected output is also written, and the next output overwrites it.
    fn draw_cells(&mut self, count: usize, bounds: [usize; 2]) {
        self.drawn.resize(2 * count, 0);
        if bounds.contains(&1) {
            return (0..2 * count).for_each(|next| self.drawn[next] = self.below(bounds[next % 2]) as u32);
        }
        let with_mask = |bound: usize| (bound as u32, bound.next_power_of_two() as u32 - 1);
        let (mut wanted, mut other) = (with_mask(bounds[0]), with_mask(bounds[1]));
        let (drawn, mut next) = (&mut self.drawn[..], 0);
        while let Some(place) = drawn.get_mut(next) {
            *place = self.twister.next_u32() & wanted.1;
            let is_kept = *place < wanted.0;
            (wanted, other) =
                (select_unpredictable(is_kept, other, wanted), select_unpredictable(is_kept, wanted, other));
            next += usize::from(is_kept);
        }
    }

    pub fn deal(&mut self, rows: usize, columns: usize, piece: &mut Piece) {
        loop {
            let giant = self.below(100) == 0;
            let mut length = |side: usize| {
                let bound = if giant { (side - 1) * self.below(100) / 100 } else { (side - 1) / 5 };
                1 + self.below(bound)
            };
            piece.reset(length(rows), length(columns));
            if self.grow(piece) {
                return;
            }
        }
    }

    /// Fills the piece, starting from one random cell. Returns whether anything grew from that first cell.
    fn grow(&mut self, piece: &mut Piece) -> bool {
        let (height, width) = (piece.rows, piece.columns);
        self.is_within_reach.clear();
        self.is_within_reach.resize((height + 2) * (width + 2), false);
        // The original never steps back onto row 0 or column 0.
        let step = |from: usize, by: isize, size: usize| match by {
            -1 => (from >= 2).then(|| from - 1),
            1 => (from + 1 < size).then_some(from + 1),
            _ => Some(from),
        };
        let (row, column) = (self.below(height), self.below(width));
        fill(piece, &mut self.is_within_reach, row, column);
        let mut grew = false;
        for (down, right) in STEPS {
            if let Some((row, column)) = step(row, down, height).zip(step(column, right, width))
                && self.below(4) == 1
            {
                fill(piece, &mut self.is_within_reach, row, column);
                grew = true;
            }
        }
        self.draw_cells(height * width / 2 + 1, [height, width]);
        for &[row, column] in self.drawn.as_chunks().0 {
            let (row, column) = (row as usize, column as usize);
            if self.is_within_reach[with_margin(width, row, column)] {
                fill(piece, &mut self.is_within_reach, row, column);
                grew = true;
            }
        }
        grew
    }
}

fn with_margin(width: usize, row: usize, column: usize) -> usize {
    (row + 1) * (width + 2) + column + 1
}

/// Makes a cell solid, and marks the neighbours that the piece may now spread to. A piece never spreads down from row
/// 0, or right from column 0.
fn fill(piece: &mut Piece, is_within_reach: &mut [bool], row: usize, column: usize) {
    piece.fill(row, column, Dialect::FortyTwo.solid_symbol());
    let (at, stride) = (with_margin(piece.columns, row, column), piece.columns + 2);
    is_within_reach[at - stride] = true;
    is_within_reach[at - 1] = true;
    is_within_reach[at + stride] |= row > 0;
    is_within_reach[at + 1] |= column > 0;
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
