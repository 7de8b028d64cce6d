//! The `heatmap` player, a common strategy among students. A cell's heat is its distance from the opponent. The player
//! picks the placement with the lowest total heat.

use super::field::{FAR, Field};
use crate::bots::strategy::draw_heat;
use crate::games::filler::{EMPTY, Point, View};

pub fn choose(view: &View, placements: Vec<Point>) -> Option<Point> {
    let (field, solid) = (Field::new(view), view.piece.solid());
    let heat = field.distances(view, view.seat.other());
    placements.into_iter().min_by_key(|&at| {
        let cells = solid.iter().map(|&offset| field.index(at + offset));
        cells.filter(|&cell| field.cells[cell] == EMPTY).map(|cell| u64::from(heat[cell])).sum::<u64>()
    })
}

pub fn draw(view: &View) {
    let field = Field::new(view);
    let heat = field.distances(view, view.seat.other());
    let cell = |row, column| {
        Some(heat[field.index(Point { row, column })]).filter(|&heat| heat != 0 && heat != FAR).map(f64::from)
    };
    let row = |row| (0..view.board.columns as i64).map(|column| cell(row, column)).collect();
    draw_heat("steps from the opponent", (0..view.board.rows as i64).map(row));
}
