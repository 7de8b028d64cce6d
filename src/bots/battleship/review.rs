//! Rates a shot by its chance of hitting, whether or not it did hit.

use super::champion::odds;
use crate::games::Rng;
use crate::games::battleship::Position;
use crate::games::battleship::notation::Move;
use crate::games::battleship::view::View;
use crate::games::registry::{Rating, Reviewer};
use crate::games::scene::Spot;

const EFFORT: usize = 20;

pub const REVIEWER: Reviewer = Reviewer { unit: "expected hits", small_loss: 0.03, rate };

fn rate(view: &str, reply: &str, rng: &mut Rng) -> Option<Rating> {
    let view = serde_json::from_str::<View>(view).ok().filter(|view| view.place.is_none())?;
    let Ok(Move::Fire { at: played, .. }) = Move::parse_shot(reply, true) else { return None };
    let odds = odds(&view, rng, EFFORT)?;
    let (better, rows) = (odds.best(rng)?, odds.rows());
    let odds_at = |at: Position| {
        *rows.get(usize::try_from(at.row - 1).ok()?)?.get(usize::try_from(at.column - 1).ok()?)?
    };
    let best = odds_at(better)?;
    let reason = match odds_at(played) {
        None => "was still open, and your shot was not at an open cell".to_owned(),
        Some(own) if own < best / 100.0 => "could hold a ship, and your cell hardly could".to_owned(),
        Some(own) => format!("was {:.1} times as likely to hit, from what you knew", best / own),
    };
    let spot = |at: Position| {
        vec![Spot { board: view.seat.other().index(), row: at.row - 1, column: at.column - 1 }]
    };
    let own = odds_at(played).unwrap_or(0.0);
    Some(Rating {
        better: Move::fire(better).to_string(),
        loss: best - own,
        advantage: f64::from(view.score[0]) - f64::from(view.score[1]) + own,
        reason,
        played_cells: spot(played),
        better_cells: spot(better),
    })
}
