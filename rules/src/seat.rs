//! The seats of a game, and sets of them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A player's place in a game. Logs and protocols write it as a number from 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Seat {
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
}

impl Seat {
    /// The most seats that a game can have.
    pub const MOST: usize = 8;
    pub const ALL: [Seat; Seat::MOST] =
        [Seat::One, Seat::Two, Seat::Three, Seat::Four, Seat::Five, Seat::Six, Seat::Seven, Seat::Eight];
    /// The seats of a two-seat game.
    pub const BOTH: [Seat; 2] = [Seat::One, Seat::Two];

    /// Lists the seats of a game that has `count` of them.
    pub fn first(count: usize) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().take(count)
    }

    /// The opponent's seat, in a two-seat game.
    #[must_use]
    pub fn other(self) -> Seat {
        if self == Seat::One { Seat::Two } else { Seat::One }
    }

    pub fn index(self) -> usize {
        self as usize
    }

    /// Checks that a game of `seats` seats has this seat. The error says which seats the game has.
    pub fn check_among(self, seats: usize) -> Result<(), String> {
        match seats {
            _ if self.index() < seats => Ok(()),
            1 => Err(format!("this is a solo game, with no seat {self}")),
            2 => Err(format!("in this game a seat is 1 or 2, not {self}")),
            _ => Err(format!("in this game a seat is from 1 to {seats}, not {self}")),
        }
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
        let seat = Seat::ALL.get(usize::from(number).wrapping_sub(1));
        seat.copied().ok_or_else(|| format!("a seat is from 1 to {}, not {number}", Seat::MOST))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

/// Some of a game's seats, such as those that are to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSet(u8);

impl SeatSet {
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.index() & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Lists the seats in order.
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<Seats: IntoIterator<Item = Seat>>(seats: Seats) -> SeatSet {
        SeatSet(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat.index()))
    }
}
