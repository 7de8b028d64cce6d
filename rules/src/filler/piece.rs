//! A piece: a box of cells, some of them solid.

use serde::{Deserialize, Serialize};

use super::{Dialect, Point};

/// An empty cell, of a piece or of the board.
pub const EMPTY: u8 = b'.';

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", from = "Vec<String>")]
pub struct Piece {
    pub rows: usize,
    pub columns: usize,
    /// The rows as players are sent them, each with its line feed.
    text: Vec<u8>,
    solid: Vec<Point>,
}

impl Piece {
    pub fn blank(rows: usize, columns: usize) -> Piece {
        let mut piece = Piece::default();
        piece.reset(rows, columns);
        piece
    }

    /// Clears the piece, and gives it this size.
    pub fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.solid.clear();
        self.text.clear();
        self.text.resize(rows * (columns + 1), EMPTY);
        self.text.chunks_exact_mut(columns + 1).for_each(|line| line[columns] = b'\n');
    }

    pub fn is_solid(&self, row: usize, column: usize) -> bool {
        self.text[row * (self.columns + 1) + column] != EMPTY
    }

    pub fn fill(&mut self, row: usize, column: usize, symbol: u8) {
        if std::mem::replace(&mut self.text[row * (self.columns + 1) + column], symbol) == EMPTY {
            let cell = Point { row: row as i64, column: column as i64 };
            let place = self.solid.partition_point(|other| *other < cell);
            self.solid.insert(place, cell);
        }
    }

    /// The solid cells, row by row.
    pub fn solid(&self) -> &[Point] {
        &self.solid
    }

    /// Returns the same shape without the empty rows and columns at its edges.
    pub fn trimmed(&self, symbol: u8) -> Piece {
        let solid = self.solid();
        let span = |along: fn(&Point) -> i64| {
            let (low, high) =
                (solid.iter().map(along).min().unwrap_or(0), solid.iter().map(along).max().unwrap_or(0));
            (low, (high - low + 1) as usize)
        };
        let ((top, rows), (left, columns)) = (span(|cell| cell.row), span(|cell| cell.column));
        let mut piece = Piece::blank(rows, columns);
        solid
            .iter()
            .for_each(|cell| piece.fill((cell.row - top) as usize, (cell.column - left) as usize, symbol));
        piece
    }

    pub fn write(&self, dialect: Dialect, out: &mut Vec<u8>) {
        dialect.write_header(out, "Piece", self.rows, self.columns);
        out.extend_from_slice(&self.text);
    }
}

impl From<Piece> for Vec<String> {
    fn from(piece: Piece) -> Vec<String> {
        String::from_utf8_lossy(&piece.text).lines().map(str::to_owned).collect()
    }
}

impl From<Vec<String>> for Piece {
    fn from(rows: Vec<String>) -> Piece {
        let mut piece = Piece::blank(rows.len(), rows.first().map_or(0, String::len));
        for (row, line) in rows.iter().enumerate() {
            for (column, symbol) in line.bytes().take(piece.columns).enumerate() {
                if matches!(symbol, b'*' | b'O') {
                    piece.fill(row, column, symbol);
                }
            }
        }
        piece
    }
}
