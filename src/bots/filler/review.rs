//! Rates a placement by the territory that it leaves within reach, compared with the master's choice.

use super::master;
use crate::games::Rng;
use crate::games::filler::{Point, View};
use crate::games::registry::{Rating, Reviewer};
use crate::games::scene::Spot;
use crate::text::counted;

pub const REVIEWER: Reviewer = Reviewer { unit: "cells", small_loss: 1.0, rate };

fn rate(view: &str, reply: &str, rng: &mut Rng) -> Option<Rating> {
    let view: View = serde_json::from_str(view).ok()?;
    let placements: Vec<Point> = view.placements().collect();
    // 42's own referee lets a piece wrap around an edge. We do not count that as a placement, so it is not rated.
    let played = view.dialect.parse(reply).ok().filter(|played| placements.contains(played))?;
    let better = master::choose(&view, placements, rng)?;
    let ([own, best], is_contested) = master::leads_after(&view, [played, better])?;
    let loss = (best - own).max(0.0);
    let gain = counted(loss.round(), "more cell");
    let reason = match is_contested {
        true => format!("gains about {gain} of ground on the opponent"),
        false => format!("packs more tightly, and leaves you about {gain} that you can use"),
    };
    let held = |seat| f64::from(view.board.count(view.dialect.symbol(seat)));
    let cells = |at: Point| {
        let spot = |cell: Point| Spot { board: 0, row: cell.row, column: cell.column };
        view.piece.solid().iter().map(|&offset| spot(at + offset)).collect()
    };
    Some(Rating {
        better: view.dialect.reply(better),
        loss,
        advantage: own + held(view.seat) - held(view.seat.other()),
        reason,
        played_cells: cells(played),
        better_cells: cells(better),
    })
}
