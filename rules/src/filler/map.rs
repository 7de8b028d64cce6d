//! Maps: reading them, and the built-in ones.

use serde::{Deserialize, Serialize};

use super::Dialect;
use crate::Seat;

pub const MAX_SIDE: usize = 2000;
const WALL: char = '#';

/// A rectangle of printable ASCII characters, with at least one row and one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Map(Vec<String>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MapError {
    #[error("the map is empty")]
    Empty,
    #[error("line {line} has {found} cells, but the other rows have {expected}; every row must be as long")]
    Ragged { line: usize, found: usize, expected: usize },
    #[error("the map is {0} rows by {1} columns, and the limit is {MAX_SIDE} each way")]
    TooLarge(usize, usize),
}

impl Map {
    /// Parses a map. Blank lines around the map, and white space at the end of a row, are ignored.
    pub fn parse(text: &str) -> Result<Map, MapError> {
        let blank_lines = text.lines().take_while(|line| line.trim().is_empty()).count();
        let lines = text.trim_end().lines().skip(blank_lines);
        let height = lines.clone().count();
        if height > MAX_SIDE {
            return Err(MapError::TooLarge(height, lines.map(str::len).max().unwrap_or(0)));
        }
        let rows: Vec<String> = lines.map(|line| line.trim_end().to_owned()).collect();
        Map::try_from(rows).map_err(|error| match error {
            MapError::Ragged { line, found, expected } => {
                MapError::Ragged { line: line + blank_lines, found, expected }
            }
            other => other,
        })
    }

    pub fn rows(&self) -> &[String] {
        &self.0
    }

    /// Returns the number of rows, then the number of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0[0].len())
    }

    pub fn has_start(&self, dialect: Dialect, seat: Seat) -> bool {
        self.0.iter().any(|row| row.contains(char::from(dialect.symbol(seat))))
    }

    /// Guesses the map's dialect: the one in which more seats have a start cell. On a tie, the dialect is 42's.
    pub fn dialect(&self) -> Dialect {
        let starts = |dialect| Seat::BOTH.iter().filter(|&&seat| self.has_start(dialect, seat)).count();
        if starts(Dialect::ZeroOne) > starts(Dialect::FortyTwo) {
            Dialect::ZeroOne
        } else {
            Dialect::FortyTwo
        }
    }

    /// The same map in `dialect`'s symbols.
    pub fn translated(self, dialect: Dialect) -> Map {
        if self.dialect() == dialect {
            return self;
        }
        let seat_of = |dialect: Dialect, cell: char| {
            Seat::BOTH.into_iter().find(|&seat| char::from(dialect.symbol(seat)) == cell)
        };
        let translate = |cell: char| match seat_of(dialect.other(), cell) {
            Some(seat) => dialect.symbol(seat).into(),
            None if cell == '.' => cell,
            None => WALL,
        };
        Map(self.0.iter().map(|row| row.chars().map(translate).collect()).collect())
    }

    pub fn built_in(name: &str, dialect: Dialect) -> Option<String> {
        // The schools' maps are empty except for the start cells, which are given here as row and column.
        let (rows, columns, starts) = match (name, dialect) {
            ("map00", Dialect::FortyTwo) => (15, 17, [(8, 2), (12, 14)]),
            ("map01", Dialect::FortyTwo) => (24, 40, [(3, 3), (19, 32)]),
            ("map02", Dialect::FortyTwo) => (100, 99, [(69, 70), (29, 30)]),
            ("map00", Dialect::ZeroOne) => (15, 20, [(2, 9), (12, 9)]),
            ("map01", Dialect::ZeroOne) => (30, 40, [(3, 4), (26, 32)]),
            ("map02", Dialect::ZeroOne) => (100, 99, [(71, 70), (25, 25)]),
            ("duel", _) => return Some(include_str!("../../maps/filler/duel").to_owned()),
            ("meadow", _) => return Some(include_str!("../../maps/filler/meadow").to_owned()),
            ("pillars", _) => return Some(include_str!("../../maps/filler/pillars").to_owned()),
            ("rooms", _) => return Some(include_str!("../../maps/filler/rooms").to_owned()),
            _ => return None,
        };
        let mut lines = vec![vec!['.'; columns]; rows];
        for (seat, (row, column)) in Seat::BOTH.into_iter().zip(starts) {
            lines[row][column] = dialect.symbol(seat).into();
        }
        Some(lines.join(&'\n').into_iter().collect())
    }
}

impl TryFrom<Vec<String>> for Map {
    type Error = MapError;

    fn try_from(mut rows: Vec<String>) -> Result<Map, MapError> {
        // The protocol sends each cell as one byte, so any character that is not printable ASCII becomes a wall.
        let is_cell = |cell: char| (' '..='~').contains(&cell);
        for row in rows.iter_mut().filter(|row| !row.chars().all(is_cell)) {
            *row = row.chars().map(|cell| if is_cell(cell) { cell } else { WALL }).collect();
        }
        // Expect the median length. If only the first row is wrong, the error then names that row.
        let mut lengths: Vec<usize> = rows.iter().map(String::len).collect();
        lengths.sort_unstable();
        let expected = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        if let Some(index) = rows.iter().position(|row| row.len() != expected) {
            return Err(MapError::Ragged { line: index + 1, found: rows[index].len(), expected });
        }
        match (rows.len(), expected) {
            (_, 0) => Err(MapError::Empty),
            (..=MAX_SIDE, ..=MAX_SIDE) => Ok(Map(rows)),
            (rows, columns) => Err(MapError::TooLarge(rows, columns)),
        }
    }
}
