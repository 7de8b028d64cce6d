//! Sets of cells, stored as one integer for each row, so that a whole row can be grown or tested at once.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use crate::games::Seat;
use crate::games::filler::{Board, Dialect, EMPTY, Point};

pub trait Row:
    Copy
    + PartialEq
    + From<bool>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const WIDTH: usize;
    fn count(self) -> i32;
    fn lowest(self) -> u32;
}

macro_rules! rows {
    ($($word:ty),*) => {$(
        impl Row for $word {
            const NONE: Self = 0;
            const WIDTH: usize = <$word>::BITS as usize;
            fn count(self) -> i32 {
                self.count_ones() as i32
            }
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }
        }
    )*};
}
rows!(u64, u128);

/// A piece with no empty edges.
pub struct Shape {
    cells: Vec<(usize, u32)>,
    height: usize,
    /// The position of the shape's top left corner within the original piece's box.
    offset: Point,
}

/// A cell, or the place of a shape's top left corner. The row counts from 1, and the column counts from 0.
pub type Corner = (usize, u32);

impl Shape {
    pub fn new(solid: &[Point]) -> Shape {
        let least = |along: fn(&Point) -> i64| solid.iter().map(along).min().unwrap_or(0);
        let offset = Point { row: least(|cell| cell.row), column: least(|cell| cell.column) };
        let cells: Vec<_> = solid
            .iter()
            .map(|&cell| cell - offset)
            .map(|cell| (cell.row as usize, cell.column as u32))
            .collect();
        Shape { height: cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(1), cells, offset }
    }

    /// Returns the shape's corner when the original piece's box is at `at`, which must be a legal place.
    pub fn corner(&self, at: Point) -> Corner {
        ((at.row + self.offset.row + 1) as usize, (at.column + self.offset.column) as u32)
    }

    pub fn cells_at(&self, (top, left): Corner) -> impl Iterator<Item = Corner> {
        self.cells.iter().map(move |&(row, column)| (top + row, left + column))
    }
}

/// The board as sets of cells. Each set has an extra empty row above the board, and another below it.
#[derive(Clone)]
pub struct Position<R> {
    /// The cells of the seat that is choosing, then the opponent's.
    pub held: [Vec<R>; 2],
    pub free: Vec<R>,
}

impl<R: Row> Position<R> {
    pub fn new(board: &Board, dialect: Dialect, seat: Seat) -> Position<R> {
        let set_of = |symbol: u8| {
            let word = |row| {
                board.row(row).iter().rev().fold(R::NONE, |word, &cell| word << 1 | R::from(cell == symbol))
            };
            [R::NONE].into_iter().chain((0..board.rows).map(word)).chain([R::NONE]).collect()
        };
        Position { held: [seat, seat.other()].map(|seat| set_of(dialect.symbol(seat))), free: set_of(EMPTY) }
    }

    /// Every legal place, by the same rule as the referee's.
    pub fn placements(&self, side: usize, shape: &Shape) -> impl Iterator<Item = Corner> {
        (1..self.free.len().saturating_sub(shape.height)).flat_map(move |top| {
            let (mut fits, mut once) = (!R::NONE, R::NONE);
            for &(row, column) in &shape.cells {
                let (own, free) = (self.held[side][top + row] >> column, self.free[top + row] >> column);
                fits = fits & (free | own & !once);
                once = once | own;
                if fits == R::NONE {
                    break;
                }
            }
            columns(fits & once).map(move |column| (top, column))
        })
    }

    /// Returns the position after the seat that is choosing has placed `shape` at `corner`.
    pub fn after(&self, shape: &Shape, corner: Corner) -> Position<R> {
        let mut position = self.clone();
        for (row, column) in shape.cells_at(corner) {
            let cell = R::from(true) << column;
            position.held[0][row] = position.held[0][row] | cell;
            position.free[row] = position.free[row] & !cell;
        }
        position
    }

    /// How far each free cell is from a side's territory, over free cells.
    pub fn distances(&self, side: usize, diagonally: bool) -> Distances {
        let mut distances = Distances { steps: vec![0; self.free.len() * R::WIDTH], width: R::WIDTH };
        let (mut reached, mut next) = (self.held[side].clone(), self.held[side].clone());
        for step in 1.. {
            grow(&reached, &self.free, diagonally, &mut next);
            if next == reached {
                break;
            }
            for (row, (&now, &before)) in next.iter().zip(&reached).enumerate() {
                for column in columns(now & !before) {
                    distances.steps[row * R::WIDTH + column as usize] = step;
                }
            }
            std::mem::swap(&mut reached, &mut next);
        }
        distances
    }

    /// Returns the percentage of cells that either side holds. Walls are not counted.
    pub fn percent_filled(&self) -> usize {
        let count = |set: &Vec<R>| set.iter().map(|row| row.count() as usize).sum::<usize>();
        let held: usize = self.held.iter().map(count).sum();
        100 * held / (held + count(&self.free)).max(1)
    }

    pub fn free_cells(&self) -> impl Iterator<Item = Corner> {
        self.free.iter().enumerate().flat_map(|(row, &word)| columns(word).map(move |column| (row, column)))
    }
}

pub struct Distances {
    steps: Vec<u32>,
    width: usize,
}

impl Distances {
    /// Returns the number of steps to a cell, or `None` if the cell is taken or cannot be reached.
    pub fn to(&self, (row, column): Corner) -> Option<u32> {
        Some(self.steps[row * self.width + column as usize]).filter(|&steps| steps > 0)
    }
}

/// Returns the columns of the cells that are set in one row.
fn columns<R: Row>(mut word: R) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let column = (word != R::NONE).then(|| word.lowest())?;
        word = word & !(R::from(true) << column);
        Some(column)
    })
}

/// Writes into `grown` the cells of `set`, and those of their neighbours that are `open`.
pub fn grow<R: Row>(set: &[R], open: &[R], diagonally: bool, grown: &mut [R]) {
    let rows = set.len() - 2;
    let (above, here, below, open) = (&set[..rows], &set[1..=rows], &set[2..], &open[1..=rows]);
    let slant = if diagonally { !R::NONE } else { R::NONE };
    for (row, grown) in grown[1..=rows].iter_mut().enumerate() {
        let upright = above[row] | below[row];
        let level = here[row] | upright & slant;
        *grown = here[row] | (upright | level << 1 | level >> 1) & open[row];
    }
}
