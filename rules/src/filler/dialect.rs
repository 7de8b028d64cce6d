//! The differences between the Filler protocols of the two schools, 42 and 01-edu.

use serde::{Deserialize, Serialize};

use super::Point;
use crate::notation::integer;
use crate::{MoveError, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    #[serde(rename = "42")]
    FortyTwo,
    #[serde(rename = "01edu")]
    ZeroOne,
}

impl Dialect {
    pub fn other(self) -> Dialect {
        self.choose(Dialect::ZeroOne, Dialect::FortyTwo)
    }

    fn choose<T>(self, forty_two: T, zero_one: T) -> T {
        match self {
            Dialect::FortyTwo => forty_two,
            Dialect::ZeroOne => zero_one,
        }
    }

    pub fn name(self) -> &'static str {
        self.choose("42", "01edu")
    }

    pub fn symbol(self, seat: Seat) -> u8 {
        self.choose(b"OX", b"@$")[seat.index()]
    }

    /// The symbol of a piece that has just been placed.
    pub fn fresh_symbol(self, seat: Seat) -> u8 {
        self.choose(b"ox", b"as")[seat.index()]
    }

    pub fn solid_symbol(self) -> u8 {
        self.choose(b'*', b'O')
    }

    pub fn board_word(self) -> &'static str {
        self.choose("Plateau", "Anfield")
    }

    pub fn reply_order(self) -> &'static str {
        self.choose("ROW COLUMN", "X Y (column, then row)")
    }

    /// Puts a row and a column in the dialect's order. The same call also converts that order back to row and column.
    pub fn ordered<T>(self, row: T, column: T) -> (T, T) {
        match self {
            Dialect::FortyTwo => (row, column),
            Dialect::ZeroOne => (column, row),
        }
    }

    pub fn write_header(self, out: &mut Vec<u8>, word: &str, rows: usize, columns: usize) {
        let (first, second) = self.ordered(rows, columns);
        let (mut one, mut two) = (itoa::Buffer::new(), itoa::Buffer::new());
        for part in [word, " ", one.format(first), " ", two.format(second), ":\n"] {
            out.extend_from_slice(part.as_bytes());
        }
    }

    pub fn reply(self, at: Point) -> String {
        let (first, second) = self.ordered(at.row, at.column);
        format!("{first} {second}")
    }

    pub fn describe(self, at: Point) -> String {
        match self {
            Dialect::FortyTwo => format!("row {}, column {}", at.row, at.column),
            Dialect::ZeroOne => format!("x {}, y {}", at.column, at.row),
        }
    }

    pub fn parse(self, reply: &str) -> Result<Point, MoveError> {
        let numbers = match self {
            Dialect::FortyTwo => tokens_42(reply).map(|tokens| tokens.map(leading_integer).into()),
            Dialect::ZeroOne => numbers_01edu(reply),
        };
        let (first, second) = numbers.ok_or_else(|| MoveError::malformed(self.complaint(reply)))?;
        let (row, column) = self.ordered(first, second);
        Ok(Point { row, column })
    }

    pub(super) fn complaint(self, reply: &str) -> String {
        let reply = reply.split('\n').next().unwrap_or_default();
        let expected = format!("a reply is two numbers, {}", self.reply_order());
        let flaw = match reply {
            _ if !is_two_numbers(reply) => return expected,
            _ if reply.ends_with('\r') => "it ends in a carriage return (CRLF)",
            _ if reply.contains('+') => "it has a plus sign",
            _ => "it has extra white space",
        };
        format!("{flaw}, and the 01-edu dialect takes exactly `X Y` and a line feed")
    }
}

pub(super) fn is_two_numbers(reply: &str) -> bool {
    tokens_42(reply).is_some_and(|tokens| tokens.iter().all(|token| integer(token).is_some()))
}

fn numbers_01edu(reply: &str) -> Option<(i64, i64)> {
    let (line, surplus) = reply.split_once('\n').unwrap_or((reply, ""));
    let (x, y) = line.split_once(' ').filter(|_| !line.contains('+'))?;
    let (x, y) = (integer(x)?, integer(y)?);
    // The original referee splits everything that it has read at spaces. Extra text after the line feed therefore joins
    // Y, which is then read as 0.
    Some((x, if surplus.is_empty() || surplus.starts_with(' ') { y } else { 0 }))
}

/// The two tokens of a reply in the 42 dialect, if it has exactly two.
pub fn tokens_42(reply: &str) -> Option<[&str; 2]> {
    let is_space = |c: char| c.is_ascii_whitespace() || c == '\x0b';
    let mut tokens = reply.split(is_space).filter(|token| !token.is_empty());
    let pair = [tokens.next()?, tokens.next()?];
    tokens.next().is_none().then_some(pair)
}

/// Parses a token as Ruby's `to_i` does. The result is the signed integer at the start of the token, or 0 if there is
/// none. Single underscores may appear between digits.
fn leading_integer(token: &str) -> i64 {
    integer(token).unwrap_or_else(|| {
        let (sign, rest) = token.split_at(usize::from(token.starts_with(['+', '-'])));
        let run = rest.split(|c: char| !c.is_ascii_digit() && c != '_').next().unwrap_or_default();
        let digits: String = run.split('_').take_while(|group| !group.is_empty()).collect();
        integer(&format!("{sign}{digits}")).unwrap_or(0)
    })
}
