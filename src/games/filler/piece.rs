//! A piece: a box of cells, some of them solid.

use serde::{Deserialize, Serialize};

use super::{Dialect, Point};

/// An empty cell, of a piece or of the board.
pub const EMPTY: u8 = b'.';

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", from = "Vec<String>")]
pub struct Piece {
    pub rows: usize,
    pub columns: usize,
    /// The rows as players are sent them, each with its line feed.
    text: Vec<u8>,
}

impl Piece {
    pub fn blank(rows: usize, columns: usize) -> Piece {
        let mut text = vec![EMPTY; rows * (columns + 1)];
        text.iter_mut().skip(columns).step_by(columns + 1).for_each(|end| *end = b'\n');
        Piece { rows, columns, text }
    }

    pub fn is_solid(&self, row: usize, column: usize) -> bool {
        self.text[row * (self.columns + 1) + column] != EMPTY
    }

    pub fn fill(&mut self, row: usize, column: usize, symbol: u8) {
        self.text[row * (self.columns + 1) + column] = symbol;
    }

    /// The solid cells, row by row.
    pub fn solid(&self) -> Vec<Point> {
        let mut cells = Vec::with_capacity(16);
        let stride = self.columns as u32 + 1;
        for at in memchr::memchr2_iter(b'*', b'O', &self.text) {
            cells.push(Point { row: (at as u32 / stride).into(), column: (at as u32 % stride).into() });
        }
        cells
    }

    /// The same shape with no empty edges.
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
                piece.fill(row, column, if matches!(symbol, b'*' | b'O') { symbol } else { EMPTY });
            }
        }
        piece
    }
}
