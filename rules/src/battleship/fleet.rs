//! Finding room for a fleet.

use std::collections::BTreeMap;

use super::{Direction, GameBoard, Position, Ship};
use crate::Rng;

const DRAWS: usize = 20_000;
const SEARCH_STEPS: u32 = 2_000_000;

/// Returns `board` with ships of these sizes added in order, at random. Every arrangement is equally likely. Returns
/// `None` if the board is so crowded that `DRAWS` random tries all fail.
pub fn scatter(board: &GameBoard, sizes: &[u32], rng: &mut Rng) -> Option<GameBoard> {
    let (rows, columns) = (board.max_row() as usize, board.max_column() as usize);
    (0..DRAWS).find_map(|_| {
        let mut filled = board.clone();
        for &size in sizes {
            let start = Position::new(1 + rng.below(rows) as i64, 1 + rng.below(columns) as i64);
            let direction = [Direction::Right, Direction::Down][rng.below(2)];
            filled.add_ship(Ship::new(start, direction, size)).ok()?;
        }
        Some(filled)
    })
}

/// Searches for any arrangement of the whole fleet, with the ships in the order of `sizes`. Returns `None` if the
/// search finds none within `SEARCH_STEPS` steps.
pub fn pack(rows: u32, columns: u32, sizes: &[u32]) -> Option<GameBoard> {
    let mut packer = Packer {
        board: GameBoard::new(rows, columns),
        taken: vec![false; (rows * columns) as usize],
        left: BTreeMap::new(),
        placed: Vec::new(),
        steps: SEARCH_STEPS,
    };
    sizes.iter().for_each(|&size| *packer.left.entry(size).or_default() += 1);
    let spare = (rows * columns).checked_sub(sizes.iter().sum())?;
    if sizes.iter().any(|&size| size > rows.max(columns)) || !packer.fill(0, spare) {
        return None;
    }
    let Packer { mut board, mut placed, .. } = packer;
    for &size in sizes {
        let ship = placed.swap_remove(placed.iter().position(|ship| ship.size == size)?);
        board.add_ship(ship).ok()?;
    }
    Some(board)
}

struct Packer {
    board: GameBoard,
    taken: Vec<bool>,
    /// How many ships of each size are still to place.
    left: BTreeMap<u32, u32>,
    placed: Vec<Ship>,
    steps: u32,
}

impl Packer {
    /// Places the remaining ships by backtracking, and returns whether they all fit. Each free cell from `from` on
    /// either starts a ship, or stays empty and uses up one of the `spare` cells.
    fn fill(&mut self, from: usize, mut spare: u32) -> bool {
        let sizes: Vec<u32> = self.left.iter().rev().filter(|(_, n)| **n > 0).map(|(s, _)| *s).collect();
        if sizes.is_empty() {
            return true;
        }
        let columns = self.board.max_column() as usize;
        for index in from..self.taken.len() {
            if self.taken[index] {
                continue;
            }
            let start = Position::new((index / columns) as i64 + 1, (index % columns) as i64 + 1);
            for &size in &sizes {
                for (direction, stride) in [(Direction::Right, 1), (Direction::Down, columns)] {
                    if self.steps == 0 {
                        return false;
                    }
                    self.steps -= 1;
                    let ship = Ship::new(start, direction, size);
                    let cells = (0..size as usize).map(|step| index + step * stride);
                    if self.board.check_ship(ship).is_err() || cells.clone().any(|c| self.taken[c]) {
                        continue;
                    }
                    cells.clone().for_each(|cell| self.taken[cell] = true);
                    self.left.entry(size).and_modify(|count| *count -= 1);
                    self.placed.push(ship);
                    if self.fill(index + 1, spare) {
                        return true;
                    }
                    self.placed.pop();
                    self.left.entry(size).and_modify(|count| *count += 1);
                    cells.for_each(|cell| self.taken[cell] = false);
                }
            }
            let Some(fewer) = spare.checked_sub(1) else { break };
            spare = fewer;
        }
        false
    }
}
