//! The board, and the rule of placement.

use serde::{Deserialize, Serialize, Serializer};

use super::{Dialect, EMPTY, Map, Piece, Point};
use crate::protocol::write_line;

/// The offsets of a cell's neighbours, as (down, right). A set of neighbours is stored as a byte, with one bit for each
/// in this order.
const AROUND: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Why a piece cannot go somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    OffBoard(Point),
    /// The piece covers a wall or a cell of the opponent.
    Blocked(Point),
    NoOverlap,
    SecondOverlap(Point, Point),
}

/// A Filler board. It is stored as the text that players are sent, so writing it into a prompt takes a single copy.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Board {
    pub rows: usize,
    pub columns: usize,
    text: Vec<u8>,
    /// The index in `text` of each row's first cell. These are stored because row labels can grow wider at row 1000.
    row_starts: Vec<usize>,
}

impl Board {
    pub fn new(map: &Map, dialect: Dialect) -> Board {
        let (rows, columns) = map.size();
        let mut text = Vec::with_capacity((rows + 1) * (columns + "1000 \n".len()));
        text.extend(b"    ");
        text.extend((0..columns).map(|column| b'0' + (column % 10) as u8).chain([b'\n']));
        let mut row_starts = Vec::with_capacity(rows);
        for (row, cells) in map.rows().iter().enumerate() {
            let label = if dialect == Dialect::ZeroOne { row % 1000 } else { row };
            text.extend(format!("{label:03} ").bytes());
            row_starts.push(text.len());
            write_line(&mut text, cells);
        }
        Board { rows, columns, text, row_starts }
    }

    pub fn row(&self, row: usize) -> &[u8] {
        &self.text[self.row_starts[row]..][..self.columns]
    }

    pub fn cells(&self) -> impl Iterator<Item = u8> {
        (0..self.rows).flat_map(|row| self.row(row).iter().copied())
    }

    fn offset(&self, at: Point) -> Option<usize> {
        let start = self.row_starts.get(usize::try_from(at.row).ok()?)?;
        usize::try_from(at.column).ok().filter(|&column| column < self.columns).map(|column| start + column)
    }

    pub fn get(&self, at: Point) -> Option<u8> {
        self.offset(at).map(|offset| self.text[offset])
    }

    pub fn set(&mut self, at: Point, symbol: u8) {
        if let Some(offset) = self.offset(at) {
            self.text[offset] = symbol;
        }
    }

    pub fn count(&self, symbol: u8) -> u32 {
        (0..self.rows).map(|row| memchr::memchr_iter(symbol, self.row(row)).count() as u32).sum()
    }

    /// Writes the board with its header, showing the `fresh` cells with another symbol.
    pub fn write<'a>(
        &self,
        dialect: Dialect,
        fresh: impl Iterator<Item = (&'a [Point], u8)>,
        out: &mut Vec<u8>,
    ) {
        dialect.write_header(out, dialect.board_word(), self.rows, self.columns);
        let start = out.len();
        out.extend_from_slice(&self.text);
        for (cells, symbol) in fresh {
            cells
                .iter()
                .filter_map(|&cell| self.offset(cell))
                .for_each(|offset| out[start + offset] = symbol);
        }
    }

    /// Checks that a piece can go at `at`. Exactly one solid cell must cover an `own` cell, and all the others must
    /// cover empty cells.
    pub fn check(&self, solid: &[Point], at: Point, own: u8) -> Result<(), Misfit> {
        let mut overlap = None;
        for cell in solid.iter().map(|&offset| at + offset) {
            match self.get(cell) {
                None => return Err(Misfit::OffBoard(cell)),
                Some(EMPTY) => {}
                Some(symbol) if symbol != own => return Err(Misfit::Blocked(cell)),
                Some(_) => {
                    if let Some(first) = overlap.replace(cell) {
                        return Err(Misfit::SecondOverlap(first, cell));
                    }
                }
            }
        }
        overlap.map(drop).ok_or(Misfit::NoOverlap)
    }

    /// Every legal place for the piece's top left corner, each once.
    pub fn placements(&self, piece: &Piece, own: u8) -> impl Iterator<Item = Point> {
        let solid = piece.solid();
        let solid_around: Vec<u8> = solid.iter().map(|&cell| neighbours_among(solid, cell)).collect();
        // Pieces are connected, so the one cell that a piece overlaps has an empty neighbour.
        (0..self.rows).flat_map(move |row| self.frontier(row, own)).flat_map(move |(cell, empty_around)| {
            let may_overlap =
                solid.iter().zip(&solid_around).filter(|(_, around)| **around & !empty_around == 0);
            let corners = may_overlap.map(|(&offset, _)| cell - offset);
            corners.filter(|&at| self.check(solid, at, own).is_ok()).collect::<Vec<_>>()
        })
    }

    /// Returns the `own` cells in a row that have empty neighbours. Each cell comes with the set of those neighbours.
    fn frontier(&self, row: usize, own: u8) -> Vec<(Point, u8)> {
        let cells = self.row(row);
        if memchr::memchr(own, cells).is_none() {
            return Vec::new();
        }
        // These loops have no branches, so the compiler can make each one test many cells at once.
        let mut empty_around = vec![0; self.columns];
        for (bit, (down, right)) in AROUND.into_iter().enumerate() {
            let Some(near) = row.checked_add_signed(down as isize).filter(|&near| near < self.rows) else {
                continue;
            };
            let neighbours = &self.row(near)[usize::from(right > 0)..];
            for (set, &neighbour) in empty_around[usize::from(right < 0)..].iter_mut().zip(neighbours) {
                *set |= if neighbour == EMPTY { 1 << bit } else { 0 };
            }
        }
        let is_frontier: Vec<u8> = cells
            .iter()
            .zip(&empty_around)
            .map(|(&cell, &set)| u8::from((cell == own) & (set != 0)))
            .collect();
        let with_set = |column| (Point { row: row as i64, column: column as i64 }, empty_around[column]);
        memchr::memchr_iter(1, &is_frontier).map(with_set).collect()
    }
}

/// Returns the set of the neighbours of `cell` that are in `sorted`, with a bit for each entry of `AROUND`.
fn neighbours_among(sorted: &[Point], cell: Point) -> u8 {
    let is_among =
        |&(row, column): &(i64, i64)| sorted.binary_search(&(cell + Point { row, column })).is_ok();
    AROUND.iter().rev().fold(0, |set, step| set << 1 | u8::from(is_among(step)))
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.rows).map(|row| String::from_utf8_lossy(self.row(row))))
    }
}

impl TryFrom<Vec<String>> for Board {
    type Error = super::MapError;

    fn try_from(rows: Vec<String>) -> Result<Board, Self::Error> {
        Ok(Board::new(&Map::try_from(rows)?, Dialect::FortyTwo))
    }
}
