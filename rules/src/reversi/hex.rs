//! Cells in cube coordinates, and the notation of moves.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::bitboard::{self, Bits};
use crate::MoveError;
use crate::notation::{integer, words};
use crate::scene::Spot;

/// Cube coordinates. They name a cell only if `q + r + s` is 0, which need not be true of a player's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hex {
    pub q: i64,
    pub r: i64,
    pub s: i64,
}

impl Hex {
    pub const fn new(q: i64, r: i64) -> Hex {
        Hex { q, r, s: -q - r }
    }

    pub fn distance(self, other: Hex) -> i64 {
        (self.q - other.q).abs().max((self.r - other.r).abs()).max((self.s - other.s).abs())
    }

    pub fn corners(radius: i64) -> [Hex; 6] {
        [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)].map(|(q, r)| Hex::new(q * radius, r * radius))
    }

    pub fn bit<B: Bits>(self, radius: i64) -> usize {
        bitboard::index::<B>(radius, self.q, self.r)
    }

    pub fn from_bit<B: Bits>(radius: i64, index: usize) -> Hex {
        Hex::new((index % B::STRIDE) as i64 - radius, (index / B::STRIDE) as i64 - radius)
    }

    pub fn spot(self, radius: i64) -> Spot {
        Spot { board: 0, row: self.r + radius, column: self.q + radius }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Move {
    Place(Hex),
    Pass,
}

impl Move {
    pub fn parse(reply: &str) -> Result<Move, MoveError> {
        let cell = |q, r, s| Some(Move::Place(Hex { q: integer(q)?, r: integer(r)?, s: integer(s)? }));
        let parsed = match words(reply)[..] {
            [word] if word.eq_ignore_ascii_case("pass") => Some(Move::Pass),
            [q, r, s] => cell(q, r, s),
            _ => None,
        };
        parsed
            .ok_or_else(|| MoveError::malformed("a move is `q r s`, such as `1 -2 1`, or `pass`".to_owned()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from(*self))
    }
}

impl From<Move> for String {
    fn from(chosen: Move) -> String {
        let Move::Place(Hex { q, r, s }) = chosen else { return "pass".to_owned() };
        // A search lists millions of moves, and `format!` would take most of its time.
        let [mut first, mut second, mut third] = [itoa::Buffer::new(); 3];
        [first.format(q), second.format(r), third.format(s)].join(" ")
    }
}

impl TryFrom<String> for Move {
    type Error = String;

    fn try_from(reply: String) -> Result<Move, String> {
        Move::parse(&reply).map_err(|error| error.to_string())
    }
}
