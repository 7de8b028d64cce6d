//! Move generation on sets of cells. This module imports nothing else from gridref, so that a benchmark can include it.
//!
//! Cell (q, r) is bit `(r + radius) * STRIDE + (q + radius)`. Each row has a spare bit after it,
//! so that no run wraps into the next row.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A set of cells. The narrowest type that holds a board is the fastest.
pub trait Bits:
    Copy
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const MAX_RADIUS: usize;
    const STRIDE: usize = 2 * Self::MAX_RADIUS + 2;
    /// For each of the three axes, the distance in bits between neighbouring cells.
    const AXES: [usize; 3] = [1, Self::STRIDE - 1, Self::STRIDE];
    const NONE: Self;
    const FIRST: Self;

    fn count(self) -> u32;
    /// Returns the set as 64-bit words, lowest first.
    fn words(self) -> impl Iterator<Item = u64>;
    fn has(&self, index: usize) -> bool;
    fn insert(&mut self, index: usize);

    fn only(index: usize) -> Self {
        Self::FIRST << index
    }

    /// Returns the indices of the set's cells, in rising order.
    fn indices(self) -> impl Iterator<Item = usize> {
        let (mut words, mut word, mut base) = (self.words().enumerate(), 0_u64, 0);
        std::iter::from_fn(move || {
            while word == 0 {
                (base, word) = words.next()?;
            }
            let index = 64 * base + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index)
        })
    }
}

pub type Small = u128;
pub type Medium = ruint::Uint<512, 8>;
pub type Large = ruint::Uint<10304, 161>;

impl Bits for Small {
    const MAX_RADIUS: usize = 5;
    const NONE: Self = 0;
    const FIRST: Self = 1;

    fn count(self) -> u32 {
        self.count_ones()
    }

    fn words(self) -> impl Iterator<Item = u64> {
        [self as u64, (self >> 64) as u64].into_iter()
    }

    fn has(&self, index: usize) -> bool {
        index < 128 && self >> index & 1 == 1
    }

    fn insert(&mut self, index: usize) {
        *self |= 1 << index;
    }
}

macro_rules! wide_bits {
    ($type:ty, $radius:expr) => {
        impl Bits for $type {
            const MAX_RADIUS: usize = $radius;
            const NONE: Self = Self::ZERO;
            const FIRST: Self = Self::ONE;

            fn count(self) -> u32 {
                self.count_ones() as u32
            }

            fn words(self) -> impl Iterator<Item = u64> {
                self.into_limbs().into_iter()
            }

            fn has(&self, index: usize) -> bool {
                self.bit(index)
            }

            fn insert(&mut self, index: usize) {
                self.set_bit(index, true);
            }
        }
    };
}

wide_bits!(Medium, 10);
wide_bits!(Large, 50);

/// A position as the player to move sees it. `own` holds that player's discs.
#[derive(Clone, Copy)]
pub struct Discs<B> {
    pub own: B,
    pub other: B,
    pub empty: B,
}

pub fn index<B: Bits>(radius: i64, q: i64, r: i64) -> usize {
    (r + radius) as usize * B::STRIDE + (q + radius) as usize
}

/// The (q, r) of every cell, by rising r and then rising q. That is also the order of the bits.
pub fn cells(radius: i64) -> impl Iterator<Item = (i64, i64)> {
    (-radius..=radius)
        .flat_map(move |r| ((-radius).max(-radius - r)..=radius.min(radius - r)).map(move |q| (q, r)))
}

/// Says whether a cell holds a disc of player 1 at the start of a game. An empty cell gives `None`.
pub fn first_discs(q: i64, r: i64) -> Option<bool> {
    match (q, r) {
        (1, -1) | (-1, 0) | (0, 1) => Some(true),
        (0, -1) | (1, 0) | (-1, 1) => Some(false),
        _ => None,
    }
}

impl<B: Bits> Discs<B> {
    /// Builds a position. `holder` says whether a cell holds the mover's disc, or returns `None` for an empty cell.
    pub fn new(radius: i64, holder: impl Fn(i64, i64) -> Option<bool>) -> Self {
        let mut discs = Discs { own: B::NONE, other: B::NONE, empty: B::NONE };
        for (q, r) in cells(radius) {
            let set = match holder(q, r) {
                Some(true) => &mut discs.own,
                Some(false) => &mut discs.other,
                None => &mut discs.empty,
            };
            set.insert(index::<B>(radius, q, r));
        }
        discs
    }

    pub fn start(radius: i64) -> Self {
        Self::new(radius, first_discs)
    }

    /// Returns the opposing discs that lie in an unbroken run from any cell of `from`, in the direction of `step`.
    #[inline(always)]
    fn runs(&self, from: B, step: impl Fn(B, usize) -> B) -> B {
        let (mut reached, mut through, mut far) = (step(from, 1) & self.other, self.other, 1);
        // Each round doubles the length covered.
        while far < 2 * B::MAX_RADIUS - 1 {
            let further = step(reached, far) & through;
            // Stop early on a wide board, where a round is costly and most runs are short.
            if B::MAX_RADIUS > Small::MAX_RADIUS && further == B::NONE {
                break;
            }
            reached = reached | further;
            through = through & step(through, far);
            far *= 2;
        }
        reached
    }

    pub fn moves(&self) -> B {
        let mut ends = B::NONE;
        for axis in B::AXES {
            ends = ends | self.runs(self.own, |bits, far| bits << (axis * far)) << axis;
            ends = ends | self.runs(self.own, |bits, far| bits >> (axis * far)) >> axis;
        }
        ends & self.empty
    }

    /// The discs that a move on an empty cell would flip.
    pub fn flips(&self, index: usize) -> B {
        let mut flips = B::NONE;
        for step in B::AXES.into_iter().flat_map(|axis| [axis as isize, -(axis as isize)]) {
            // A step off either end gives an index that no set has.
            let cell = |distance: isize| index.wrapping_add_signed(distance * step);
            let length = (1..).take_while(|&distance| self.other.has(cell(distance))).count() as isize;
            if self.own.has(cell(length + 1)) {
                (1..=length).for_each(|distance| flips.insert(cell(distance)));
            }
        }
        flips
    }

    /// Returns the position after a legal move, as the other player sees it.
    pub fn after(&self, index: usize) -> Self {
        let (disc, flips) = (B::only(index), self.flips(index));
        Discs { own: self.other ^ flips, other: self.own | flips | disc, empty: self.empty ^ disc }
    }

    pub fn passed(&self) -> Self {
        Discs { own: self.other, other: self.own, empty: self.empty }
    }
}
