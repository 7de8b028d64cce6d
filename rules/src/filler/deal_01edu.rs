//! Deals the same pieces as 01-edu's referee. That referee seeds Go's `math/rand` again from a counter for each draw.

use super::{Dialect, Piece};
use crate::Seed;

const MODULUS: u64 = (1 << 31) - 1;
/// The steps by which a piece grows, as (down, right), in the same order as in the original referee.
const STEPS: [(isize, isize); 8] = [(1, 0), (-1, 0), (0, -1), (1, 1), (-1, -1), (0, 1), (-1, 1), (1, -1)];
/// The words that make up the first two outputs of Go's generator. Each output is the sum of two words of the seeded
/// state. No draw has been seen to need a third output.
const OUTPUTS: [[Word; 2]; 2] = [
    [Word::at(333, 0xbfb2_f4d9_68b7_59c3), Word::at(606, 0x39a0_0a3a_31c0_25c6)],
    [Word::at(332, 0x3b7f_c3ad_0d1c_d36b), Word::at(605, 0x7e57_a19b_735e_f03b)],
];

/// One word of the Go generator's state, as a function of the seed.
struct Word {
    multipliers: [u64; 3],
    mask: u64,
}

impl Word {
    const fn at(index: u32, mask: u64) -> Word {
        Word { multipliers: [power(21 + 3 * index), power(22 + 3 * index), power(23 + 3 * index)], mask }
    }

    fn value(&self, seed: u64) -> u64 {
        self.multipliers.iter().fold(0, |word, multiplier| word << 20 ^ (seed * multiplier % MODULUS))
            ^ self.mask
    }
}

/// The multiplier of the seeding generator after `steps` steps.
const fn power(mut steps: u32) -> u64 {
    let mut product = 1;
    while steps > 0 {
        product = product * 48271 % MODULUS;
        steps -= 1;
    }
    product
}

fn output(counter: i64, [first, second]: &[Word; 2]) -> u32 {
    let seed = match counter.rem_euclid(MODULUS as i64) {
        0 => 89_482_311,
        seed => seed as u64,
    };
    ((first.value(seed).wrapping_add(second.value(seed)) >> 32) & MODULUS) as u32
}

#[derive(Clone)]
pub struct Dealer {
    counter: i64,
}

impl Dealer {
    pub fn new(seed: Seed) -> Dealer {
        Dealer { counter: seed.bits() as i64 }
    }

    fn draw(&mut self, bound: usize) -> usize {
        if bound == 0 {
            return 0;
        }
        let bound = bound as u32;
        let mut value = output(self.counter, &OUTPUTS[0]);
        if value > MODULUS as u32 - (1 << 31) % bound {
            value = output(self.counter, &OUTPUTS[1]);
        }
        self.counter = self.counter.wrapping_add(1);
        (value % bound) as usize
    }

    pub fn deal(&mut self, rows: usize, columns: usize, piece: &mut Piece) {
        let (mut height, width) = (1 + self.draw(rows / 5), 1 + self.draw(columns / 5));
        if height * width == 1 {
            height = 2;
            self.draw(1);
        }
        let mut left = 2 + self.draw((height * width - 1).min(12) - 1);
        piece.reset(height, width);
        let mut path = Vec::with_capacity(left + 1);
        path.push((self.draw(height - 1), self.draw(width - 1)));
        while let (1.., Some(&(row, column))) = (left, path.last()) {
            // Every step is written, but only an open one is counted. This avoids a branch that the processor could not
            // predict.
            let (mut open, mut count) = ([(0, 0); STEPS.len()], 0);
            for (down, right) in STEPS {
                let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                let is_inside = (row < height) & (column < width);
                open[count] = (row, column);
                count += usize::from(is_inside & !piece.is_solid(row.min(height - 1), column.min(width - 1)));
            }
            if let Some(&(row, column)) = open[..count].get(self.draw(count)) {
                piece.fill(row, column, Dialect::ZeroOne.solid_symbol());
                path.push((row, column));
                left -= 1;
            } else {
                path.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_match_go() {
        let first = [0, 1, 2, 3, -1].map(|counter| output(counter, &OUTPUTS[0]));
        assert_eq!(first, [2_029_793_274, 1_298_498_081, 359_266_786, 1_546_151_008, 848_658_911]);
    }

    #[test]
    fn seed_1_deals_the_originals_pieces() {
        let mut dealer = Dealer::new(Seed::from(1_u64));
        let mut piece = Piece::default();
        let pieces = [(); 3].map(|()| {
            dealer.deal(15, 20, &mut piece);
            Vec::from(piece.clone()).join("/")
        });
        assert_eq!(pieces, ["..O/.OO/.OO", "OO", "OO"]);
    }
}
