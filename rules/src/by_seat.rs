//! The pair of values that the rules of a two-seat game keep.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Seat;

/// One value for each seat of a two-seat game, player 1's first.
///
/// Code that serves every game uses [`SeatList`](super::SeatList), which has any number of seats.
///
/// ```
/// use gridref_rules::{BySeat, Seat};
///
/// let scores = BySeat([17, 9]);
/// assert_eq!(scores[Seat::Two], 9);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BySeat<T>(pub [T; 2]);

impl<T> BySeat<T> {
    pub fn from_fn(make: impl FnMut(Seat) -> T) -> Self {
        BySeat(Seat::BOTH.map(make))
    }

    pub fn try_from_fn<E>(mut make: impl FnMut(Seat) -> Result<T, E>) -> Result<Self, E> {
        Ok(BySeat([make(Seat::One)?, make(Seat::Two)?]))
    }

    /// Returns the pair in the order that a player is told it, with the player's own value first.
    pub fn seen_from(&self, seat: Seat) -> [T; 2]
    where
        T: Clone,
    {
        [self[seat].clone(), self[seat.other()].clone()]
    }

    /// Returns the seat with the greater value, or `None` if the values are equal.
    pub fn leader(&self) -> Option<Seat>
    where
        T: Ord,
    {
        Seat::BOTH.into_iter().find(|&seat| self[seat] > self[seat.other()])
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
