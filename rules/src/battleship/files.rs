//! Reads the course's ships and attacks files, and turns them into the replies that a program would give.

use super::notation::Move;
use super::settings::{COURSE_LIMIT, Settings};
use super::{Direction, GameBoard, Position, Ship};
use crate::notation::integer;
use crate::text::{OsText, joined, quoted};
use crate::{Files, Rng};

const RANDOM_ATTACKS: usize = 35;
const MAX_WARNINGS: usize = 100;

/// The replies of the player `files:SHIPS[,ATTACKS]`.
pub fn script(
    paths: &[OsText],
    settings: &Settings,
    files: &dyn Files,
    rng: &mut Rng,
) -> Result<Vec<String>, String> {
    let ships_path = paths.first().ok_or("name the ships file, as in files:SHIPS")?;
    let board = GameBoard::new(settings.rows, settings.columns);
    let ships = read_ships(ships_path, settings, board.clone(), files)?;
    let attacks = match paths.get(1) {
        Some(path) => read_attacks(path, &board, files)?,
        None => {
            let cells: Vec<Position> = board.positions().collect();
            (0..RANDOM_ATTACKS).filter_map(|_| rng.pick(&cells).copied()).collect()
        }
    };
    let places = ships.into_iter().map(|ship| Move::Place {
        start: ship.start,
        direction: ship.direction,
        size: Some(ship.size),
    });
    let shots = (1..).zip(&attacks).map(|(n, &at)| Move::Fire { at, last: n == attacks.len() });
    Ok(places.chain(shots).map(|reply| reply.to_string()).collect())
}

/// Calls `take` on each line that is not blank, and warns about the lines that `take` refuses.
fn each_line(
    path: &OsText,
    files: &dyn Files,
    mut take: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), String> {
    let mut skipped = 0;
    for (number, line) in (1..).zip(files.read(path)?.lines().map(str::trim_end)) {
        if let (false, Err(cause)) = (line.is_empty(), take(line)) {
            skipped += 1;
            if skipped <= MAX_WARNINGS {
                files.warn(format!("{path}, line {number}: skipped {}: {cause}", quoted(line)));
            }
        }
    }
    if skipped > MAX_WARNINGS {
        files.warn(format!("{path}: skipped {} more lines", skipped - MAX_WARNINGS));
    }
    Ok(())
}

/// Reads the first ships that fit. Returns them in the order in which the referee asks for them.
fn read_ships(
    path: &OsText,
    settings: &Settings,
    mut board: GameBoard,
    files: &dyn Files,
) -> Result<Vec<Ship>, String> {
    let sizes = settings.sizes();
    let largest = sizes.iter().copied().fold(COURSE_LIMIT, u32::max);
    let mut slots: Vec<Option<Ship>> = vec![None; sizes.len()];
    each_line(path, files, |line| {
        let ship = parse_ship(line).ok_or("a ship is written exactly like `(2,2), Right, 2`")?;
        if !(1..=largest).contains(&ship.size) {
            return Err(format!("a ship's size is 1 to {largest}"));
        }
        let suits = |size: u32| settings.free_sizes || size == ship.size;
        let slot = slots.iter_mut().zip(&sizes).find(|(slot, size)| slot.is_none() && suits(**size));
        let (slot, _) = slot.ok_or("the fleet has no place left for it")?;
        board.add_ship(ship).map_err(|error| error.to_string())?;
        *slot = Some(ship);
        Ok(())
    })?;
    slots.into_iter().collect::<Option<_>>().ok_or_else(|| {
        let wanted = match settings.free_sizes {
            true => format!("of size 1 to {largest}"),
            false => format!("of sizes {}", joined(&sizes, ", ")),
        };
        let (found, needed) = (board.ships().len(), sizes.len());
        format!("{path}: only {found} of its ships can be used, and a fleet needs {needed}, {wanted}")
    })
}

/// Reads the attacks, up to the last one that is on the board.
fn read_attacks(path: &OsText, board: &GameBoard, files: &dyn Files) -> Result<Vec<Position>, String> {
    let mut attacks = Vec::new();
    each_line(path, files, |line| {
        attacks.push(parse_position(line).ok_or("an attack is written exactly like `(10,9)`")?);
        Ok(())
    })?;
    let last = attacks.iter().rposition(|&attack| board.contains(attack));
    let last = last.ok_or_else(|| format!("{path}: no attack is on the board; add a line like `(1,1)`"))?;
    attacks.truncate(last + 1);
    Ok(attacks)
}

fn digits(text: &str) -> Option<i64> {
    integer(text).filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn parse_position(text: &str) -> Option<Position> {
    let (row, column) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    Some(Position::new(digits(row)?, digits(column)?))
}

fn parse_ship(line: &str) -> Option<Ship> {
    let [start, direction, size] = line.split(", ").collect::<Vec<_>>()[..] else { return None };
    let direction = match direction {
        "Up" => Direction::Up,
        "Down" => Direction::Down,
        "Left" => Direction::Left,
        "Right" => Direction::Right,
        _ => return None,
    };
    Some(Ship::new(parse_position(start)?, direction, digits(size)?.try_into().ok()?))
}
