//! What a Battleship seat knows: its own waters, its own shots and the opponent's last one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::notation::Move;
use super::settings::{COURSE_LIMIT, Class, RuleSet};
use super::{Battleship, Direction, GameBoard, Position, Ship, scene};
use crate::games::notation::joined;
use crate::games::protocol::{write_board, write_line};
use crate::games::scene::Scene;
use crate::games::tool::{Manner, Pick, Tool};
use crate::games::{self, Game, Seat};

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

/// Public knowledge that no player needs each turn.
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
    /// The ship that it sank.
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

/// A ship by its top left cell.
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
        ["miss", "hit", "sunk", "off"][self.result as usize]
    }

    pub fn verdict(&self) -> String {
        match &self.ship {
            Some(ship) => format!("{} {}", self.word(), ship.name),
            None => self.word().to_owned(),
        }
    }

    fn line(&self, keyword: &str) -> String {
        let ship = self.ship.as_ref().map(|ship| format!(" {} {}", ship.size, ship.name));
        format!("{keyword} {} {} {}{}", self.row, self.column, self.word(), ship.unwrap_or_default())
    }
}

impl Placed {
    fn new(class: &Class, ship: Ship) -> Placed {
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
    pub(super) fn new(game: &Battleship, seat: Seat) -> View {
        let settings = &game.settings;
        let (own, enemy) = (&game.boards[seat], &game.boards[seat.other()]);
        let placed = |board: &GameBoard| -> Vec<Placed> {
            settings.fleet.iter().zip(board.ships()).map(|(class, &ship)| Placed::new(class, ship)).collect()
        };
        let announces = settings.rules == RuleSet::Classic;
        let mut sunk = placed(enemy);
        sunk.retain(|placed| announces && enemy.is_sunk(placed.ship()));
        let fired_last = |&seat: &Seat| {
            let dropped = |shot: &Shot| shot.result == ShotResult::Off;
            game.gunners[seat].last.as_ref().is_some_and(|shot| seat != game.shooter || dropped(shot))
        };
        View {
            seat,
            rules: settings.rules,
            fleet: settings.fleet.clone(),
            place: settings.fleet.get(own.ships().len()).cloned(),
            you: game.gunners[seat].last.clone(),
            opponent: game.gunners[seat.other()].last.clone(),
            score: game.scores().seen_from(seat),
            shots_left: settings.shots.saturating_sub(game.gunners[seat].fired),
            own: chart(own, SHIP, announces),
            enemy: chart(enemy, WATER, announces),
            ships: placed(own),
            sunk,
            known: Known {
                shots: settings.shots,
                free_sizes: settings.free_sizes,
                last_shooter: [game.shooter, game.shooter.other()].into_iter().find(fired_last),
            },
        }
    }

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
        let row = self.enemy.get(usize::try_from(at.row - 1).ok()?)?;
        row.as_bytes().get(usize::try_from(at.column - 1).ok()?).copied()
    }

    pub fn unfired(&self) -> Vec<Position> {
        self.own_board().positions().filter(|&at| self.enemy_at(at) == Some(WATER)).collect()
    }

    /// The cells from which the next ship fits in `direction`.
    pub fn starts(&self, size: u32, direction: Direction) -> Vec<Position> {
        let board = self.own_board();
        let fits = |&start: &Position| board.check_ship(Ship::new(start, direction, size)).is_ok();
        board.positions().filter(fits).collect()
    }
}

/// Draws waters, with `afloat` for the ship cells that have not been hit.
fn chart(board: &GameBoard, afloat: u8, show_sunk: bool) -> Vec<String> {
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

impl games::View for View {
    fn settings(&self) -> Value {
        let board = self.own_board();
        let sizes: Vec<u32> = self.fleet.iter().map(|class| class.size).collect();
        json!({
            "rules": self.rules, "size": [board.max_row(), board.max_column()],
            "fleet": sizes, "shots": self.known.shots,
        })
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        if let Some(class) = &self.place {
            write_board(out, "own", &self.own);
            return write_line(out, &format!("go place {} {}", class.size, class.name));
        }
        for (keyword, shot) in [("you", &self.you), ("opponent", &self.opponent)] {
            if let Some(shot) = shot {
                write_line(out, &shot.line(keyword));
            }
        }
        write_line(out, &format!("score {}", joined(self.score, " ")));
        write_board(out, "own", &self.own);
        write_board(out, "enemy", &self.enemy);
        write_line(out, "go fire");
    }

    fn legal_moves(&self) -> Vec<String> {
        let moves: Vec<Move> = match &self.place {
            Some(class) => [Direction::Right, Direction::Down]
                .into_iter()
                .flat_map(|way| self.starts(class.size, way).into_iter().map(move |at| Move::place(at, way)))
                .chain([Move::PlaceAtRandom])
                .collect(),
            None => self.unfired().into_iter().map(Move::fire).collect(),
        };
        moves.iter().map(Move::to_string).collect()
    }

    fn scene(&self) -> Scene {
        scene::of_seat(self)
    }

    fn tools(&self) -> Vec<Tool> {
        let position = |[row, column]: Pick| Position::new(row + 1, column + 1);
        let picks = |cells: Vec<Position>| cells.into_iter().map(|at| vec![[at.row - 1, at.column - 1]]);
        let Some(class) = &self.place else {
            let fire = Tool::new("Fire", "Pick a cell in the enemy's waters.", 1, move |cells| {
                Ok(Move::fire(position(cells[0])).to_string())
            });
            return vec![
                fire.on_board(self.seat.other().index())
                    .with_choices(Manner::ChoicesOnly, picks(self.unfired())),
            ];
        };
        let lay = |label, way| {
            let hint =
                format!("Place your {}, of size {}, in your waters. R turns it.", class.name, class.size);
            let stamp = Ship::new(Position::new(0, 0), way, class.size).cells().map(|at| [at.row, at.column]);
            let tool =
                Tool::new(label, &hint, 1, move |cells| Ok(Move::place(position(cells[0]), way).to_string()));
            tool.with_key('r')
                .on_board(self.seat.index())
                .with_stamp(stamp.collect())
                .with_choices(Manner::Free, picks(self.starts(class.size, way)))
        };
        let random = Tool::button("Place the rest at random", Move::PlaceAtRandom.to_string()).with_key('a');
        vec![lay("Across", Direction::Right), lay("Down", Direction::Down), random]
    }

    fn request(&self) -> String {
        match &self.place {
            Some(class) if self.known.free_sizes => format!(
                "Place a ship (ROW COLUMN up|down|left|right SIZE, of size 1 to {COURSE_LIMIT} and {} if left out, or random)",
                class.size
            ),
            Some(class) => {
                format!(
                    "Place your {}, size {} (ROW COLUMN up|down|left|right, or random)",
                    class.name, class.size
                )
            }
            None => "Fire (ROW COLUMN)".to_owned(),
        }
    }
}
