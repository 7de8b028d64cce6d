//! The two seats, and pairs of values indexed by them.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One side of a game. Logs and protocols write it as `1` or `2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Seat {
    /// Player 1, who moves first.
    One,
    /// Player 2.
    Two,
}

impl Seat {
    /// Both seats, in playing order.
    pub const BOTH: [Seat; 2] = [Seat::One, Seat::Two];

    /// The opponent's seat.
    #[must_use]
    pub fn other(self) -> Seat {
        match self {
            Seat::One => Seat::Two,
            Seat::Two => Seat::One,
        }
    }

    pub fn index(self) -> usize {
        self as usize
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> u8 {
        seat as u8 + 1
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(number: u8) -> Result<Seat, String> {
        match number {
            1 => Ok(Seat::One),
            2 => Ok(Seat::Two),
            _ => Err(format!("a seat is 1 or 2, not {number}")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

/// One value for each seat, player 1's first.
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

    /// Returns the value of `seat`, and then its opponent's.
    pub fn split_mut(&mut self, seat: Seat) -> (&mut T, &mut T) {
        let [one, two] = &mut self.0;
        match seat {
            Seat::One => (one, two),
            Seat::Two => (two, one),
        }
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
