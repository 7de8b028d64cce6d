//! The built-in Battleship players, by name.

use super::{champion, hunter, placing, review};
use crate::bots::strategy::{champion_effort, draw_heat, drawing, from_view};
use crate::games::Rng;
use crate::games::battleship::Position;
use crate::games::battleship::notation::Move;
use crate::games::battleship::view::View;
use crate::games::registry::{Builtins, Strategy};

pub const BUILTINS: Builtins = Builtins {
    players: &[
        ("hunter", "searches a checkerboard, then follows each hit along its line"),
        ("champion", "fires where the most consistent fleets have a ship"),
    ],
    default: "hunter",
    strategy: |name| match name {
        "hunter" => Some(gunner(|_, _| None, hunter::aim)),
        _ => {
            let (name, draws) = drawing(name);
            let effort = champion_effort(name)?;
            Some(gunner(placing::apart, move |view, rng| {
                let odds = champion::odds(view, rng, effort)?;
                if draws {
                    let in_percent =
                        |row: Vec<Option<f64>>| row.into_iter().map(|odds| Some(100.0 * odds?)).collect();
                    draw_heat("hits in 100 shots", odds.rows().into_iter().map(in_percent));
                }
                odds.best(rng)
            }))
        }
    },
    reviewer: Some(review::REVIEWER),
};

/// Builds a strategy that places ships with `place` and fires with `aim`. If `place` returns `None`, the referee places
/// the rest of the fleet at random.
fn gunner(
    place: fn(&View, &mut Rng) -> Option<Move>,
    mut aim: impl FnMut(&View, &mut Rng) -> Option<Position> + 'static,
) -> Strategy {
    from_view(move |view: &View, rng| match view.place {
        Some(_) => place(view, rng).unwrap_or(Move::PlaceAtRandom).to_string(),
        None => Move::fire(aim(view, rng).unwrap_or(Position::new(1, 1))).to_string(),
    })
}
