//! Battleship replies.

use std::fmt;

use super::{Direction, Position};
use crate::MoveError;
use crate::notation::{integer, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Place {
        start: Position,
        direction: Direction,
        size: Option<u32>,
    },
    /// The referee places the rest of the fleet.
    PlaceAtRandom,
    /// A shot. `last` marks the final attack of a `files:` player.
    Fire {
        at: Position,
        last: bool,
    },
}

impl Move {
    pub fn place(start: Position, direction: Direction) -> Move {
        Move::Place { start, direction, size: None }
    }

    pub fn fire(at: Position) -> Move {
        Move::Fire { at, last: false }
    }

    pub fn parse_placement(reply: &str) -> Result<Move, MoveError> {
        let place = |row, column, direction: &str, size| {
            let direction = Direction::ALL.into_iter().find(|d| d.word() == direction)?;
            Some(Move::Place { start: position(row, column)?, direction, size })
        };
        let reply = reply.to_lowercase();
        let parsed = match words(&reply)[..] {
            ["random"] => Some(Move::PlaceAtRandom),
            [row, column, direction] => place(row, column, direction, None),
            [row, column, direction, size] => {
                size.parse().ok().and_then(|size| place(row, column, direction, Some(size)))
            }
            _ => None,
        };
        let expected = "place a ship with `ROW COLUMN up|down|left|right`, such as `2 3 right`, or `random`";
        parsed.ok_or_else(|| MoveError::malformed(expected.to_owned()))
    }

    pub fn parse_shot(reply: &str, from_file: bool) -> Result<Move, MoveError> {
        let parsed = match words(reply)[..] {
            [row, column] => position(row, column).map(Move::fire),
            [row, column, "last"] if from_file => {
                position(row, column).map(|at| Move::Fire { at, last: true })
            }
            _ => None,
        };
        parsed.ok_or_else(|| MoveError::malformed("fire with `ROW COLUMN`, such as `4 7`".to_owned()))
    }
}

fn position(row: &str, column: &str) -> Option<Position> {
    Some(Position::new(integer(row)?, integer(column)?))
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Move::Place { start, direction, size } => {
                write!(f, "{} {} {}", start.row, start.column, direction.word())?;
                size.map_or(Ok(()), |size| write!(f, " {size}"))
            }
            Move::PlaceAtRandom => f.write_str("random"),
            Move::Fire { at, last } => {
                write!(f, "{} {}{}", at.row, at.column, if last { " last" } else { "" })
            }
        }
    }
}
