//! How the champion hides its fleet.

use crate::games::Rng;
use crate::games::battleship::notation::Move;
use crate::games::battleship::view::{SHIP, View};
use crate::games::battleship::{Direction, Position, Ship};

/// Picks a random place for the next ship that touches no other ship. The enemy's shots around one ship then do not hit
/// another by luck.
pub fn apart(view: &View, rng: &mut Rng) -> Option<Move> {
    let size = view.place.as_ref()?.size;
    let is_clear =
        |cell: Position| Direction::ALL.iter().all(|&way| view.own_at(cell.moved(way, 1)) != Some(SHIP));
    let starts = |way| view.starts(size, way).into_iter().map(move |start| Ship::new(start, way, size));
    let mut ships: Vec<Ship> = starts(Direction::Right).chain(starts(Direction::Down)).collect();
    rng.shuffle(&mut ships);
    ships
        .into_iter()
        .find(|ship| ship.cells().all(is_clear))
        .map(|ship| Move::place(ship.start, ship.direction))
}
