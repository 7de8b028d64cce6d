//! Squares and links.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::Spot;
use crate::{Direction, Seat};

pub const SIDE: i8 = 8;

/// A square as its row and then its column, counted from 0 at the top left. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Square(pub i8, pub i8);

impl Square {
    pub fn all() -> impl Iterator<Item = Square> {
        (0..SIDE * SIDE).map(|index| Square(index / SIDE, index % SIDE))
    }

    pub fn is_on_board(self) -> bool {
        (0..SIDE).contains(&self.0) && (0..SIDE).contains(&self.1)
    }

    pub fn moved(self, direction: Direction, far: i8) -> Square {
        let (down, right) = direction.step();
        Square(self.0 + down * far, self.1 + right * far)
    }

    pub(super) fn index(self) -> usize {
        (self.0 * SIDE + self.1) as usize
    }

    pub fn spot(self) -> Spot {
        Spot { board: 0, row: self.0.into(), column: self.1.into() }
    }
}

/// Identifies one link. Player 1's links are `a` to `h`, and player 2's are `A` to `H`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkId {
    pub owner: Seat,
    pub index: u8,
}

impl LinkId {
    pub fn of(owner: Seat) -> impl Iterator<Item = LinkId> + Clone {
        (0..8).map(move |index| LinkId { owner, index })
    }

    pub fn all() -> impl Iterator<Item = LinkId> {
        Seat::BOTH.into_iter().flat_map(LinkId::of)
    }

    /// The direction toward the opponent's edge.
    pub fn forward(self) -> Direction {
        [Direction::Down, Direction::Up][self.owner.index()]
    }

    pub fn letter(self) -> char {
        char::from(b"aA"[self.owner.index()] + self.index)
    }

    pub(super) fn home(self) -> Square {
        let advanced = i8::from(matches!(self.index, 3 | 4));
        Square([advanced, SIDE - 1 - advanced][self.owner.index()], self.index as i8)
    }
}

/// A link's kind and strength, written `D1` to `D4` for data and `V1` to `V4` for a virus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Identity {
    pub is_virus: bool,
    pub strength: u8,
}

impl Identity {
    /// Returns all eight identities. Each side has one link of each.
    pub fn set() -> [Identity; 8] {
        std::array::from_fn(|index| Identity { is_virus: index >= 4, strength: index as u8 % 4 + 1 })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_virus { 'V' } else { 'D' }, self.strength)
    }
}

impl From<Identity> for String {
    fn from(identity: Identity) -> String {
        identity.to_string()
    }
}

impl TryFrom<String> for Identity {
    type Error = String;

    fn try_from(word: String) -> Result<Identity, String> {
        let found =
            Identity::set().into_iter().find(|identity| identity.to_string().eq_ignore_ascii_case(&word));
        found.ok_or_else(|| {
            format!("{} is not a link: links are D1 to D4 and V1 to V4", crate::text::quoted(&word))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub identity: Identity,
    /// The link's square, or `None` once the link has been downloaded.
    pub at: Option<Square>,
    /// The square that the link last moved from.
    pub previous: Option<Square>,
    pub revealed: bool,
    pub boosted: bool,
    /// Whether the link has been polarized an odd number of times.
    pub polarized: bool,
}
