//! Rates a move by searching it and the champion's choice to the same depth.

use super::champion::{Search, WIN, choose};
use crate::games::Rng;
use crate::games::registry::{Rating, Reviewer};
use crate::games::reversi::bitboard::{Bits, Large, Medium, Small};
use crate::games::reversi::{Move, View};
use crate::text::counted;

const EFFORT: usize = 40;
/// The search value that maps to an advantage of 50 out of 100. Beyond this value a game is mostly decided, so a
/// mistake matters less.
const CLEAR_LEAD: f64 = 120.0;

pub const REVIEWER: Reviewer =
    Reviewer { unit: "points, where a win is 100 and a loss is -100", small_loss: 3.0, rate };

fn rate(view: &str, reply: &str, _: &mut Rng) -> Option<Rating> {
    let (view, played): (View, _) = (serde_json::from_str(view).ok()?, Move::parse(reply).ok()?);
    match view.radius as usize {
        ..=Small::MAX_RADIUS => compare::<Small>(&view, played),
        radius if radius <= Medium::MAX_RADIUS => compare::<Medium>(&view, played),
        _ => compare::<Large>(&view, played),
    }
}

fn compare<B: Bits>(view: &View, played: Move) -> Option<Rating> {
    let (discs, better) = (view.discs::<B>(view.seat), choose(view, EFFORT).map_or(Move::Pass, Move::Place));
    let after = |chosen| match chosen {
        Move::Place(hex) => discs.after(hex.bit::<B>(view.radius)),
        Move::Pass => discs.passed(),
    };
    let (mut search, mut deepest) = (Search::new(view, &discs, EFFORT), None);
    for depth in 0..=discs.empty.count() {
        let mut value = |chosen| match chosen {
            // A second pass in a row ends the game.
            Move::Pass if view.opponent == Some(Move::Pass) => {
                let lead = view.score[0] as i32 - view.score[1] as i32;
                Some(lead.signum() * WIN + lead)
            }
            _ => Some(-search.value(&after(chosen), depth, -2 * WIN, 2 * WIN)?),
        };
        let Some(values) = value(played).zip(value(better)) else { break };
        deepest = Some((values, depth + 1));
    }
    let ((own, best), depth) = deepest?;
    let (own_replies, best_replies) = (after(played).moves(), after(better).moves());
    let reason = match better {
        _ if best >= WIN && own < WIN => "wins by force, and yours does not".to_owned(),
        _ if own <= -WIN && best > -WIN => "holds on, and yours loses by force".to_owned(),
        Move::Place(hex) if search.corners.has(hex.bit::<B>(view.radius)) => "takes a corner".to_owned(),
        _ if own_replies & search.corners & !best_replies != B::NONE => {
            "does not give the opponent a corner".to_owned()
        }
        _ if best_replies.count() < own_replies.count() => {
            format!(
                "leaves the opponent {}, not {}",
                counted(best_replies.count(), "move"),
                own_replies.count()
            )
        }
        _ => format!("leaves you more choice and safer discs, looking {} ahead", counted(depth, "move")),
    };
    let cells = |chosen| if let Move::Place(hex) = chosen { vec![hex.spot(view.radius)] } else { Vec::new() };
    Some(Rating {
        better: better.to_string(),
        loss: (on_scale(best) - on_scale(own)).max(0.0),
        advantage: on_scale(own),
        reason,
        played_cells: cells(played),
        better_cells: cells(better),
    })
}

fn on_scale(value: i32) -> f64 {
    100.0 * f64::from(value) / (f64::from(value).abs() + CLEAR_LEAD)
}
