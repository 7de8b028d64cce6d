//! One value for each seat, in a game with any number of seats.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{BySeat, Seat};

/// One value for each of a game's seats, player 1's first.
///
/// ```
/// use gridref_rules::{Seat, SeatList};
///
/// let ranks = SeatList(vec![2, 3, 1]);
/// assert_eq!(ranks[Seat::Three], 1);
/// assert_eq!(ranks.seen_from(Seat::Two), [3, 2, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeatList<T>(pub Vec<T>);

impl<T> SeatList<T> {
    pub fn from_fn(seats: usize, make: impl FnMut(Seat) -> T) -> SeatList<T> {
        Seat::first(seats).map(make).collect()
    }

    /// Creates a list in which each of `seats` seats has the same value.
    pub fn filled(seats: usize, value: T) -> SeatList<T>
    where
        T: Clone,
    {
        SeatList(vec![value; seats])
    }

    /// The number of seats.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<T> {
        Seat::first(self.count())
    }

    pub fn get(&self, seat: Seat) -> Option<&T> {
        self.0.get(seat.index())
    }

    /// Lists each seat with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> + Clone {
        self.seats().zip(&self.0)
    }

    pub fn map<'a, U>(&'a self, change: impl FnMut(&'a T) -> U) -> SeatList<U> {
        self.0.iter().map(change).collect()
    }

    /// Lists the values in the order that a player is told them: its own, and then the others in seat order.
    pub fn seen_from(&self, seat: Seat) -> Vec<T>
    where
        T: Clone,
    {
        let mut values = self.0.clone();
        values[..=seat.index()].rotate_right(1);
        values
    }
}

impl<T> Default for SeatList<T> {
    fn default() -> SeatList<T> {
        SeatList(Vec::new())
    }
}

impl<T> From<BySeat<T>> for SeatList<T> {
    fn from(pair: BySeat<T>) -> SeatList<T> {
        SeatList(pair.0.into())
    }
}

impl<T> FromIterator<T> for SeatList<T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> SeatList<T> {
        SeatList(values.into_iter().collect())
    }
}

impl<T> Index<Seat> for SeatList<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for SeatList<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
