//! Built-in Battleship players.

mod champion;
mod hunter;

use super::{Roster, Strategy, champion_effort, from_view};
use crate::games::Rng;
use crate::games::battleship::Position;
use crate::games::battleship::notation::Move;
use crate::games::battleship::view::View;

pub(super) const ROSTER: Roster = Roster {
    game: "battleship",
    players: &[
        ("hunter", "searches a checkerboard, then follows each hit along its line"),
        ("champion", "fires where the most consistent fleets have a ship"),
    ],
    default: "hunter",
    strategy: |name| match name {
        "hunter" => Some(gunner(hunter::aim)),
        _ => champion_effort(name).map(|effort| gunner(move |view, rng| champion::aim(view, rng, effort))),
    },
};

/// Leaves its fleet to chance, and fires where `aim` says.
fn gunner(mut aim: impl FnMut(&View, &mut Rng) -> Option<Position> + 'static) -> Strategy {
    from_view(move |view: &View, rng| match view.place {
        Some(_) => Move::PlaceAtRandom.to_string(),
        None => Move::fire(aim(view, rng).unwrap_or(Position::new(1, 1))).to_string(),
    })
}
