//! Built-in Filler players, for both dialects.

mod champion;
mod field;
mod heatmap;

use super::{Roster, Strategy, champion_effort, from_view};
use crate::games::filler::{Point, View};
use crate::games::{GIVE_UP, Rng};

pub(super) const ROSTER: Roster = Roster {
    game: "filler",
    players: &[
        ("heatmap", "places each piece as near to the opponent as it can"),
        ("champion", "plays for the cells that it can reach first, and cuts the opponent off"),
    ],
    default: "heatmap",
    strategy: |name| match name {
        "heatmap" => Some(placer(heatmap::choose)),
        _ => champion_effort(name)
            .map(|effort| placer(move |view, legal| champion::choose(view, legal, effort))),
    },
};

/// `choose` is given the legal placements in a random order, so that ties fall by chance.
fn placer(choose: impl Fn(&View, Vec<Point>) -> Option<Point> + 'static) -> Strategy {
    from_view(move |view: &View, rng: &mut Rng| {
        let mut placements: Vec<Point> = view.placements().collect();
        rng.shuffle(&mut placements);
        choose(view, placements).map_or(GIVE_UP.to_owned(), |at| view.dialect.reply(at))
    })
}
