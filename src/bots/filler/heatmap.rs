//! The students' classic: heat is the distance to the opponent, and the coolest placement wins.

use super::field::Field;
use crate::games::filler::{EMPTY, Point, View};

pub fn choose(view: &View, placements: Vec<Point>) -> Option<Point> {
    let (field, solid) = (Field::new(view), view.piece.solid());
    let heat = field.distances(view, view.seat.other());
    placements.into_iter().min_by_key(|&at| {
        let cells = solid.iter().map(|&offset| field.index(at + offset));
        cells.filter(|&cell| field.cells[cell] == EMPTY).map(|cell| u64::from(heat[cell])).sum::<u64>()
    })
}
