//! One player's Battleship board.

use std::collections::BTreeSet;
use std::fmt;

use super::{Position, Ship};

/// One player's ships and the attacks made on them, on a board of any size.
///
/// `Display` draws it with `B` for a ship and `A` for an attack:
///
/// ```
/// use gridref_rules::battleship::{Attack, Direction, GameBoard, Position, Ship};
///
/// let mut board = GameBoard::new(2, 3);
/// board.add_ship(Ship::new(Position::new(2, 2), Direction::Right, 2))?;
/// assert_eq!(board.attack_pos(Position::new(2, 2)), Attack::Hit);
/// assert_eq!(board.to_string().lines().last(), Some("2: -, - | B, A | B, -"));
/// # Ok::<(), gridref_rules::battleship::PlacementError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameBoard {
    max_row: u32,
    max_column: u32,
    ships: Vec<Ship>,
    attacked: BTreeSet<Position>,
    hits: usize,
}

/// The answer to an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// A ship covers the cell.
    Hit,
    /// No ship covers the cell.
    Miss,
    /// The board has no such cell.
    OffBoard,
}

/// Why a ship was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlacementError {
    /// The ship's size is 0.
    #[error("a ship needs at least one cell")]
    Empty,
    /// This end of the ship is not on the board.
    #[error("the ship leaves the board at {0}")]
    OffBoard(Position),
    /// Another ship covers this cell.
    #[error("the ship overlaps another at {0}")]
    Overlap(Position),
}

impl GameBoard {
    /// An empty board whose last cell is `(max_row,max_column)`.
    pub fn new(max_row: u32, max_column: u32) -> GameBoard {
        GameBoard { max_row, max_column, ships: Vec::new(), attacked: BTreeSet::new(), hits: 0 }
    }

    /// The number of rows.
    pub fn max_row(&self) -> u32 {
        self.max_row
    }

    /// The number of columns.
    pub fn max_column(&self) -> u32 {
        self.max_column
    }

    /// Adds a ship, which may touch others.
    ///
    /// # Errors
    ///
    /// Fails if the ship has no cells, leaves the board or overlaps another. The board is then unchanged.
    pub fn add_ship(&mut self, ship: Ship) -> Result<(), PlacementError> {
        self.check_ship(ship)?;
        self.hits += self.attacked.iter().filter(|&&cell| ship.covers(cell)).count();
        self.ships.push(ship);
        Ok(())
    }

    /// Attacks a cell. A repeat gets the same answer and changes nothing.
    pub fn attack_pos(&mut self, position: Position) -> Attack {
        if !self.contains(position) {
            return Attack::OffBoard;
        }
        let fresh = self.attacked.insert(position);
        if self.ship_at(position).is_none() {
            return Attack::Miss;
        }
        self.hits += usize::from(fresh);
        Attack::Hit
    }

    /// The number of distinct ship cells that have been hit.
    pub fn num_successful_attacks(&self) -> usize {
        self.hits
    }

    /// Whether every cell of every ship is hit. True of a board with no ships.
    pub fn all_sunk(&self) -> bool {
        self.ships.iter().map(|ship| ship.size as usize).sum::<usize>() == self.hits
    }

    pub fn check_ship(&self, ship: Ship) -> Result<(), PlacementError> {
        if ship.size == 0 {
            return Err(PlacementError::Empty);
        }
        let (first, last) = ship.ends();
        if let Some(end) = [ship.start, first, last].into_iter().find(|&end| !self.contains(end)) {
            return Err(PlacementError::OffBoard(end));
        }
        match self.ships.iter().find_map(|other| other.shared_cell(ship)) {
            Some(cell) => Err(PlacementError::Overlap(cell)),
            None => Ok(()),
        }
    }

    pub fn contains(&self, position: Position) -> bool {
        (1..=self.max_row.into()).contains(&position.row)
            && (1..=self.max_column.into()).contains(&position.column)
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let (rows, columns) = (self.max_row.into(), self.max_column.into());
        (1..=rows).flat_map(move |row| (1..=columns).map(move |column| Position::new(row, column)))
    }

    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The index in [`Self::ships`] of the ship that covers a cell.
    pub fn ship_at(&self, position: Position) -> Option<usize> {
        self.ships.iter().position(|ship| ship.covers(position))
    }

    pub fn attacked(&self) -> &BTreeSet<Position> {
        &self.attacked
    }

    pub fn is_sunk(&self, ship: Ship) -> bool {
        ship.cells().all(|cell| self.attacked.contains(&cell))
    }
}

impl fmt::Display for GameBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label_width = self.max_row.to_string().len();
        write!(f, "{:label_width$}", "")?;
        for column in 1..=self.max_column {
            write!(f, "{column:>width$}", width = if column == 1 { 4 } else { 7 })?;
        }
        for position in self.positions() {
            match position.column {
                1 => write!(f, "\n{:>label_width$}: ", position.row)?,
                _ => f.write_str(" | ")?,
            }
            let ship = if self.ship_at(position).is_some() { 'B' } else { '-' };
            let attack = if self.attacked.contains(&position) { 'A' } else { '-' };
            write!(f, "{ship}, {attack}")?;
        }
        writeln!(f)
    }
}
