//! Move generation on sets of cells. It imports nothing of ours, so that a benchmark can include it.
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
    /// The three axes, as distances between bits.
    const AXES: [usize; 3] = [1, Self::STRIDE - 1, Self::STRIDE];
    const NONE: Self;
    const FIRST: Self;

    fn count(self) -> u32;
    fn lowest(self) -> usize;

    fn only(index: usize) -> Self {
        Self::FIRST << index
    }

    fn has(self, index: usize) -> bool {
        self & Self::only(index) != Self::NONE
    }

    fn indices(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = (self != Self::NONE).then(|| self.lowest())?;
            self = self ^ Self::only(index);
            Some(index)
        })
    }
}

pub type Small = u128;
pub type Medium = ruint::Uint<512, 8>;
pub type Large = ruint::Uint<10304, 161>;

macro_rules! bits {
    ($type:ty, $radius:expr, $none:expr, $first:expr) => {
        impl Bits for $type {
            const MAX_RADIUS: usize = $radius;
            const NONE: Self = $none;
            const FIRST: Self = $first;

            fn count(self) -> u32 {
                self.count_ones() as _
            }

            fn lowest(self) -> usize {
                self.trailing_zeros() as _
            }
        }
    };
}

bits!(Small, 5, 0, 1);
bits!(Medium, 10, Medium::ZERO, Medium::ONE);
bits!(Large, 50, Large::ZERO, Large::ONE);

/// A position, from the side of the player to move.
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

impl<B: Bits> Discs<B> {
    /// `holder` says whether a cell is the mover's, or gives `None` if it is empty.
    pub fn new(radius: i64, holder: impl Fn(i64, i64) -> Option<bool>) -> Self {
        let mut discs = Discs { own: B::NONE, other: B::NONE, empty: B::NONE };
        for (q, r) in cells(radius) {
            let set = match holder(q, r) {
                Some(true) => &mut discs.own,
                Some(false) => &mut discs.other,
                None => &mut discs.empty,
            };
            *set = *set | B::only(index::<B>(radius, q, r));
        }
        discs
    }

    pub fn start(radius: i64) -> Self {
        Self::new(radius, |q, r| match (q, r) {
            (1, -1) | (-1, 0) | (0, 1) => Some(true),
            (0, -1) | (1, 0) | (-1, 1) => Some(false),
            _ => None,
        })
    }

    /// The opposing discs in an unbroken run from any cell of `from`, by `step`.
    #[inline(always)]
    fn runs(&self, from: B, step: impl Fn(B, usize) -> B) -> B {
        let (mut reached, mut through, mut far) = (step(from, 1) & self.other, self.other, 1);
        // Each round doubles the length covered.
        while far < 2 * B::MAX_RADIUS - 1 {
            reached = reached | (step(reached, far) & through);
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
        let start = B::only(index);
        let bracketed = |step: &dyn Fn(B) -> B| {
            let (mut run, mut next) = (B::NONE, step(start));
            while next & self.other != B::NONE {
                (run, next) = (run | next, step(next));
            }
            if next & self.own == B::NONE { B::NONE } else { run }
        };
        let along =
            |flips: B, axis: usize| flips | bracketed(&|bits| bits << axis) | bracketed(&|bits| bits >> axis);
        B::AXES.into_iter().fold(B::NONE, along)
    }

    /// The position after a legal move, from the other side.
    pub fn after(&self, index: usize) -> Self {
        let (disc, flips) = (B::only(index), self.flips(index));
        Discs { own: self.other ^ flips, other: self.own | flips | disc, empty: self.empty ^ disc }
    }

    pub fn passed(&self) -> Self {
        Discs { own: self.other, other: self.own, empty: self.empty }
    }
}
