//! The `hunter` player. It fires in a checkerboard pattern until it hits. It then tries the neighbours of the hit, and
//! follows a line of hits.

use crate::games::Rng;
use crate::games::battleship::view::{HIT, View};
use crate::games::battleship::{Direction, Position};

pub fn aim(view: &View, rng: &mut Rng) -> Option<Position> {
    let appeal = |at: Position| {
        let hits_toward =
            |way| (1..=2).take_while(|&far| view.enemy_at(at.moved(way, far)) == Some(HIT)).count();
        match Direction::ALL.into_iter().map(hits_toward).max() {
            Some(hits @ 1..) => 1 + hits,
            _ => usize::from((at.row + at.column) % 2 == 0),
        }
    };
    let mut cells = view.unfired();
    rng.shuffle(&mut cells);
    cells.into_iter().max_by_key(|&at| appeal(at))
}
