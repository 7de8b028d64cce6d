//! The board as a flat array with a wall around it, for fast searches.

use crate::games::Seat;
use crate::games::filler::{EMPTY, Point, View};

pub const FAR: u16 = u16::MAX;

#[derive(Clone)]
pub struct Field {
    pub cells: Vec<u8>,
    stride: isize,
}

impl Field {
    pub fn new(view: &View) -> Field {
        let stride = view.board.columns + 2;
        let mut cells = vec![b'#'; stride * (view.board.rows + 2)];
        for (row, padded) in cells.chunks_mut(stride).skip(1).take(view.board.rows).enumerate() {
            padded[1..stride - 1].copy_from_slice(view.board.row(row));
        }
        Field { cells, stride: stride as isize }
    }

    /// Returns the index in `cells` of `at`, which must be on the board.
    pub fn index(&self, at: Point) -> usize {
        ((at.row + 1) * self.stride as i64 + at.column + 1) as usize
    }

    pub fn neighbours(&self, index: usize) -> [usize; 4] {
        [-self.stride, -1, 1, self.stride].map(|step| index.wrapping_add_signed(step))
    }

    /// For each cell, the fewest straight steps to it from the seat's territory, over empty cells.
    pub fn distances(&self, view: &View, seat: Seat) -> Vec<u16> {
        let symbol = view.dialect.symbol(seat);
        let mut distances: Vec<u16> =
            self.cells.iter().map(|&cell| if cell == symbol { 0 } else { FAR }).collect();
        let mut queue: Vec<usize> = (0..distances.len()).filter(|&index| distances[index] == 0).collect();
        let mut next = 0;
        while let Some(&from) = queue.get(next) {
            next += 1;
            for to in self.neighbours(from) {
                if distances[to] == FAR && self.cells[to] == EMPTY {
                    distances[to] = (distances[from] + 1).min(FAR - 1);
                    queue.push(to);
                }
            }
        }
        distances
    }
}
