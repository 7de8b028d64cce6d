//! Draws an enemy fleet at random, to fit the shots that a seat has fired.

use std::ops::RangeInclusive;

use super::view::{HIT, View, WATER};
use super::{Direction, Position, Ship};
use crate::Rng;

/// A search that goes wrong early can take very long, so it starts afresh after trying this many ships in a place.
const STEPS_IN_A_TRY: u32 = 2000;
const TRIES: u32 = 400;

/// Returns a ship for each item of `sizes`, such that the ships cover every hit of `view` and no miss or sunk ship.
/// Every fleet that fits can come out, but some are likelier than others.
///
/// If `are_all_afloat`, each ship has a cell that has not been hit. Otherwise some ship has one, if that is possible.
pub fn draw(
    view: &View,
    sizes: &[RangeInclusive<u32>],
    are_all_afloat: bool,
    rng: &mut Rng,
) -> Option<Vec<Ship>> {
    let cells: Vec<Position> = view.own_board().positions().collect();
    (0..TRIES).find_map(|attempt| {
        let mut search = Search {
            view,
            cells: &cells,
            sizes,
            ships: vec![None; sizes.len()],
            is_taken: vec![false; cells.len()],
            are_all_afloat,
            is_any_afloat: attempt < TRIES / 2 && !sizes.is_empty(),
            steps_left: STEPS_IN_A_TRY,
        };
        search.place_the_rest(rng).then(|| search.ships.into_iter().flatten().collect())
    })
}

struct Search<'a> {
    view: &'a View,
    cells: &'a [Position],
    sizes: &'a [RangeInclusive<u32>],
    ships: Vec<Option<Ship>>,
    is_taken: Vec<bool>,
    are_all_afloat: bool,
    is_any_afloat: bool,
    steps_left: u32,
}

impl Search<'_> {
    /// Places the remaining ships by backtracking, and returns whether they all fit. The hits are covered first.
    fn place_the_rest(&mut self, rng: &mut Rng) -> bool {
        let waiting: Vec<usize> =
            (0..self.ships.len()).filter(|&index| self.ships[index].is_none()).collect();
        let mut open_hits = self.cells.iter().filter(|&&cell| self.free_symbol(cell) == Some(HIT));
        let room: u32 = waiting.iter().map(|&index| self.sizes[index].end()).sum();
        if open_hits.clone().count() > room as usize {
            return false;
        }
        let mut choices = match (open_hits.next(), waiting.first()) {
            (Some(&hit), _) => waiting.iter().flat_map(|&index| self.ships_over(index, hit)).collect(),
            (None, Some(&index)) => self.ships_anywhere(index),
            (None, None) => {
                return !self.is_any_afloat || self.ships.iter().flatten().any(|&ship| self.is_afloat(ship));
            }
        };
        while !choices.is_empty() && self.steps_left > 0 {
            let (index, ship) = choices.swap_remove(rng.below(choices.len()));
            let fits = ship.cells().all(|cell| matches!(self.free_symbol(cell), Some(WATER | HIT)));
            if !fits || self.are_all_afloat && !self.is_afloat(ship) {
                continue;
            }
            self.steps_left -= 1;
            self.mark(index, ship, true);
            if self.place_the_rest(rng) {
                return true;
            }
            self.mark(index, ship, false);
        }
        false
    }

    /// Each size and direction that ship `index` may have.
    fn forms(&self, index: usize) -> impl Iterator<Item = (u32, Direction)> + use<> {
        self.sizes[index].clone().flat_map(|size| [(size, Direction::Right), (size, Direction::Down)])
    }

    fn ships_over(&self, index: usize, cell: Position) -> impl Iterator<Item = (usize, Ship)> + use<> {
        self.forms(index).flat_map(move |(size, way)| {
            (0..i64::from(size)).map(move |back| (index, Ship::new(cell.moved(way, -back), way, size)))
        })
    }

    fn ships_anywhere(&self, index: usize) -> Vec<(usize, Ship)> {
        let from = |&start: &Position| {
            self.forms(index).map(move |(size, way)| (index, Ship::new(start, way, size)))
        };
        self.cells.iter().flat_map(from).collect()
    }

    /// What the seat knows of a cell, unless the cell is off the board or under a ship.
    fn free_symbol(&self, cell: Position) -> Option<u8> {
        self.view.enemy_at(cell).filter(|_| !self.is_taken[self.index_of(cell)])
    }

    fn is_afloat(&self, ship: Ship) -> bool {
        ship.cells().any(|cell| self.view.enemy_at(cell) == Some(WATER))
    }

    fn mark(&mut self, index: usize, ship: Ship, is_placed: bool) {
        self.ships[index] = is_placed.then_some(ship);
        for cell in ship.cells() {
            let at = self.index_of(cell);
            self.is_taken[at] = is_placed;
        }
    }

    fn index_of(&self, cell: Position) -> usize {
        (cell.row as usize - 1) * self.view.own[0].len() + cell.column as usize - 1
    }
}
