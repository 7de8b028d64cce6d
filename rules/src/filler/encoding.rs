//! A Filler view as numbers.

use super::{EMPTY, Point, View};
use crate::{Encoding, Planes};

const OWN: usize = 0;
const OPPONENT: usize = 1;
const FREE: usize = 2;
const OPPONENTS_LAST_PIECE: usize = 3;
const PIECE: usize = 4;

fn place_of(cell: Point) -> [usize; 2] {
    [cell.row as usize, cell.column as usize]
}

impl Encoding for View {
    fn planes(&self) -> Planes {
        let mut planes = Planes::zeros([5, self.board.rows, self.board.columns]);
        let [own, opponent] = [self.seat, self.seat.other()].map(|seat| self.dialect.symbol(seat));
        for (index, symbol) in self.board.cells().enumerate() {
            let plane = match symbol {
                EMPTY => FREE,
                _ if symbol == own => OWN,
                _ if symbol == opponent => OPPONENT,
                _ => continue,
            };
            planes.set(plane, [index / self.board.columns, index % self.board.columns], 1.0);
        }
        for &cell in self.fresh[self.seat.other()].iter() {
            planes.set(OPPONENTS_LAST_PIECE, place_of(cell), 1.0);
        }
        for &cell in self.piece.trimmed(self.dialect.solid_symbol()).solid() {
            planes.set(PIECE, place_of(cell), 1.0);
        }
        planes
    }

    /// There is an action for each cell, and a last one for giving up.
    fn action_count(&self) -> usize {
        self.board.rows * self.board.columns + 1
    }

    /// A placement is numbered by the cell that the piece's first solid cell covers, because its corner may be off the
    /// board.
    fn legal_actions(&self) -> Vec<(usize, String)> {
        let numbered = |corner: Point| {
            let [row, column] = place_of(corner + self.piece.solid()[0]);
            (row * self.board.columns + column, self.dialect.reply(corner))
        };
        self.placements().map(numbered).collect()
    }
}
