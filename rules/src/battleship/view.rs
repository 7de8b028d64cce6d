//! What a Battleship seat knows: its own board, its own shots and the opponent's last shot.

use serde::{Deserialize, Serialize};

use super::notation::Move;
use super::settings::{Class, RuleSet};
use super::{Direction, GameBoard, Position, Ship};
use crate::Seat;

pub const WATER: u8 = b'.';
pub const SHIP: u8 = b'#';
pub const MISS: u8 = b'o';
pub const HIT: u8 = b'x';
pub const SUNK: u8 = b'*';

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub seat: Seat,
    pub rules: RuleSet,
    pub fleet: Vec<Class>,
    /// The ship to place now, or `None` once it is time to fire.
    pub place: Option<Class>,
    pub you: Option<Shot>,
    pub opponent: Option<Shot>,
    pub score: [u32; 2],
    pub shots_left: u32,
    pub own: Vec<String>,
    pub enemy: Vec<String>,
    pub ships: Vec<Placed>,
    pub sunk: Vec<Placed>,
    #[serde(skip)]
    pub(super) known: Known,
}

/// Facts that are not secret, but that are left out of the JSON because no player needs them on each turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Known {
    pub shots: u32,
    pub free_sizes: bool,
    pub last_shooter: Option<Seat>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub row: i64,
    pub column: i64,
    pub result: ShotResult,
    /// The ship that this shot sank.
    pub ship: Option<Class>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShotResult {
    Miss,
    Hit,
    Sunk,
    Off,
}

/// A ship that has been placed. `row` and `column` give its top left cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placed {
    pub name: String,
    pub size: u32,
    pub row: i64,
    pub column: i64,
    pub vertical: bool,
}

impl Shot {
    fn word(&self) -> &'static str {
        match self.result {
            ShotResult::Miss => "miss",
            ShotResult::Hit => "hit",
            ShotResult::Sunk => "sunk",
            ShotResult::Off => "off",
        }
    }

    pub fn verdict(&self) -> String {
        match &self.ship {
            Some(ship) => format!("{} {}", self.word(), ship.name),
            None => self.word().to_owned(),
        }
    }

    pub(super) fn line(&self, keyword: &str) -> String {
        let ship = self.ship.as_ref().map(|ship| format!(" {} {}", ship.size, ship.name));
        format!("{keyword} {} {} {}{}", self.row, self.column, self.word(), ship.unwrap_or_default())
    }
}

impl Placed {
    pub(super) fn new(class: &Class, ship: Ship) -> Placed {
        let (first, last) = ship.ends();
        let (name, Position { row, column }) = (class.name.clone(), first);
        Placed { name, size: ship.size, row, column, vertical: first.row != last.row }
    }

    pub fn ship(&self) -> Ship {
        let direction = if self.vertical { Direction::Down } else { Direction::Right };
        Ship::new(Position::new(self.row, self.column), direction, self.size)
    }
}

impl View {
    /// The seat's own ships, on a board with no attacks.
    pub fn own_board(&self) -> GameBoard {
        let columns = self.own.first().map_or(0, String::len);
        let mut board = GameBoard::new(self.own.len() as u32, columns as u32);
        for placed in &self.ships {
            board.add_ship(placed.ship()).ok();
        }
        board
    }

    /// What is known of an enemy cell, or `None` off the board.
    pub fn enemy_at(&self, at: Position) -> Option<u8> {
        symbol_at(&self.enemy, at)
    }

    pub fn unfired(&self) -> Vec<Position> {
        self.own_board().positions().filter(|&at| self.enemy_at(at) == Some(WATER)).collect()
    }

    /// The legal moves that a player is told of. Repeated shots, and ships that point up or left, are left out.
    pub(super) fn listed_moves(&self) -> Vec<Move> {
        match &self.place {
            Some(class) => [Direction::Right, Direction::Down]
                .into_iter()
                .flat_map(|way| self.starts(class.size, way).into_iter().map(move |at| Move::place(at, way)))
                .chain([Move::PlaceAtRandom])
                .collect(),
            None => self.unfired().into_iter().map(Move::fire).collect(),
        }
    }

    /// What is in a cell of the seat's own waters, or `None` off the board.
    pub fn own_at(&self, at: Position) -> Option<u8> {
        symbol_at(&self.own, at)
    }

    /// Returns every cell at which a ship of this size can start, when it points in `direction`.
    pub fn starts(&self, size: u32, direction: Direction) -> Vec<Position> {
        let is_free = |cell| self.own_at(cell) == Some(WATER);
        // The far end is tested first, because a long ship that does not fit usually leaves the board.
        let fits = |&start: &Position| {
            is_free(start.moved(direction, i64::from(size) - 1))
                && Ship::new(start, direction, size).cells().all(is_free)
        };
        self.own_board().positions().filter(fits).collect()
    }
}

fn symbol_at(chart: &[String], at: Position) -> Option<u8> {
    let row = chart.get(usize::try_from(at.row - 1).ok()?)?;
    row.as_bytes().get(usize::try_from(at.column - 1).ok()?).copied()
}

/// Draws a board as rows of text. `afloat` is the symbol for ship cells that have not been hit.
pub(super) fn chart(board: &GameBoard, afloat: u8, show_sunk: bool) -> Vec<String> {
    let columns = board.max_column() as usize;
    let mut cells = vec![WATER; board.max_row() as usize * columns];
    let index = |at: Position| (at.row as usize - 1) * columns + at.column as usize - 1;
    board.attacked().iter().for_each(|&at| cells[index(at)] = MISS);
    for &ship in board.ships() {
        let struck = if show_sunk && board.is_sunk(ship) { SUNK } else { HIT };
        for cell in ship.cells().map(index) {
            cells[cell] = if cells[cell] == MISS { struck } else { afloat };
        }
    }
    cells.chunks(columns).map(|row| String::from_utf8_lossy(row).into_owned()).collect()
}
