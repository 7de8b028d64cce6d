//! A Reversi view as numbers. The hexagon lies in a square, with cell (q, r) in row r + radius and column q + radius.

use super::bitboard::cells;
use super::{Hex, Move, View};
use crate::{Encoding, Planes};

const OWN: usize = 0;
const OPPONENT: usize = 1;
const EMPTY: usize = 2;

impl View {
    fn place_of(&self, hex: Hex) -> [usize; 2] {
        [hex.r, hex.q].map(|coordinate| (coordinate + self.radius) as usize)
    }
}

impl Encoding for View {
    fn planes(&self) -> Planes {
        let mut planes = Planes::zeros([3, self.board.len(), self.board.len()]);
        for (q, r) in cells(self.radius) {
            let plane =
                self.holder(q, r).map_or(EMPTY, |seat| if seat == self.seat { OWN } else { OPPONENT });
            planes.set(plane, self.place_of(Hex::new(q, r)), 1.0);
        }
        planes
    }

    fn action_count(&self) -> usize {
        self.board.len().pow(2)
    }

    fn legal_actions(&self) -> Vec<(usize, String)> {
        let numbered = |hex| {
            let [row, column] = self.place_of(hex);
            (row * self.board.len() + column, Move::Place(hex).into())
        };
        self.board_for(self.seat).moves().into_iter().map(numbered).collect()
    }
}
