//! A Battleship view as numbers.

use super::notation::Move;
use super::view::{HIT, MISS, SHIP, SUNK, View, WATER};
use super::{Direction, Position};
use crate::{Encoding, Planes};

/// The symbols that have a plane: first those of the enemy's board, and then those of the seat's own.
const ENEMY_SYMBOLS: [u8; 4] = [WATER, MISS, HIT, SUNK];
const OWN_SYMBOLS: [u8; 4] = [SHIP, MISS, HIT, SUNK];
const SIZE_TO_PLACE: usize = 8;

impl View {
    fn rows_and_columns(&self) -> (usize, usize) {
        (self.own.len(), self.own[0].len())
    }
}

impl Encoding for View {
    fn planes(&self) -> Planes {
        let (rows, columns) = self.rows_and_columns();
        let mut planes = Planes::zeros([SIZE_TO_PLACE + 1, rows, columns]);
        for (first_plane, chart, symbols) in [(0, &self.enemy, ENEMY_SYMBOLS), (4, &self.own, OWN_SYMBOLS)] {
            for (index, symbol) in chart.iter().flat_map(|row| row.bytes()).enumerate() {
                if let Some(plane) = symbols.iter().position(|&known| known == symbol) {
                    planes.set(first_plane + plane, [index / columns, index % columns], 1.0);
                }
            }
        }
        let size = self.place.as_ref().map_or(0, |class| class.size);
        planes.fill(SIZE_TO_PLACE, size as f32 / rows.max(columns) as f32);
        planes
    }

    /// Each cell has three actions: a shot, a ship that points right, and one that points down. The last is `random`.
    fn action_count(&self) -> usize {
        let (rows, columns) = self.rows_and_columns();
        3 * rows * columns + 1
    }

    fn legal_actions(&self) -> Vec<(usize, String)> {
        let (rows, columns) = self.rows_and_columns();
        let number = |kind: usize, at: Position| {
            (kind * rows + at.row as usize - 1) * columns + at.column as usize - 1
        };
        let action_of = |listed: Move| match listed {
            Move::Fire { at, .. } => number(0, at),
            Move::Place { start, direction: Direction::Right, .. } => number(1, start),
            Move::Place { start, .. } => number(2, start),
            Move::PlaceAtRandom => self.action_count() - 1,
        };
        self.listed_moves().into_iter().map(|listed| (action_of(listed), listed.to_string())).collect()
    }
}
