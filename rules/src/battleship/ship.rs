//! Positions and ships.

use std::fmt;

use super::Direction;

/// A cell, counted from `(1,1)` at the top left. It may lie off any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The row number, which grows downward.
    pub row: i64,
    /// The column number, which grows to the right.
    pub column: i64,
}

impl Position {
    /// The cell at `row` and `column`.
    pub const fn new(row: i64, column: i64) -> Position {
        Position { row, column }
    }

    pub fn moved(self, direction: Direction, distance: i64) -> Position {
        let (down, right) = direction.step();
        let along = |from: i64, step: i8| from.saturating_add(i64::from(step) * distance);
        Position::new(along(self.row, down), along(self.column, right))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.column)
    }
}

/// A straight run of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ship {
    /// The first cell.
    pub start: Position,
    /// The direction from `start` to the other cells.
    pub direction: Direction,
    /// The number of cells, counting the start.
    pub size: u32,
}

impl Ship {
    /// A ship of `size` cells, the first of which is `start`.
    pub const fn new(start: Position, direction: Direction, size: u32) -> Ship {
        Ship { start, direction, size }
    }

    /// Returns the ship's cells, beginning with `start`.
    pub fn cells(self) -> impl Iterator<Item = Position> {
        (0..self.size).map(move |distance| self.start.moved(self.direction, distance.into()))
    }

    /// Returns the ship's top left cell and its bottom right cell.
    pub fn ends(self) -> (Position, Position) {
        let end = self.start.moved(self.direction, i64::from(self.size) - 1);
        (self.start.min(end), self.start.max(end))
    }

    pub fn covers(self, position: Position) -> bool {
        self.shared_cell(Ship::new(position, Direction::Right, 1)).is_some()
    }

    pub fn shared_cell(self, other: Ship) -> Option<Position> {
        let ((first, last), (other_first, other_last)) = (self.ends(), other.ends());
        let cell = Position::new(first.row.max(other_first.row), first.column.max(other_first.column));
        let shared =
            cell.row <= last.row.min(other_last.row) && cell.column <= last.column.min(other_last.column);
        shared.then_some(cell)
    }
}
