//! The built-in Filler players, by name.

use super::{champion, heatmap, master, review};
use crate::bots::strategy::{champion_effort, from_view};
use crate::games::filler::{Filler, Point, View};
use crate::games::registry::{Builtins, Strategy};
use crate::games::{Game, Rng};

pub const BUILTINS: Builtins = Builtins {
    players: &[
        ("heatmap", "places each piece as near to the opponent as it can"),
        ("champion", "plays for the cells that it can reach first, and cuts the opponent off"),
        ("master", "looks ahead with a network that was trained by self-play, and keeps room for its pieces"),
    ],
    default: "heatmap",
    strategy: |name| match name {
        "heatmap" => Some(placer(|view, legal, _| heatmap::choose(view, legal))),
        "heatmap:draw" => Some(placer(|view, legal, _| {
            heatmap::draw(view);
            heatmap::choose(view, legal)
        })),
        "master" => Some(placer(master::choose)),
        _ => champion_effort(name)
            .map(|effort| placer(move |view, legal, _| champion::choose(view, legal, effort))),
    },
    reviewer: Some(review::REVIEWER),
};

/// Builds a strategy from `choose`, which is given the legal placements. Their order is random, so that ties are broken
/// by chance.
fn placer(choose: impl Fn(&View, Vec<Point>, &mut Rng) -> Option<Point> + 'static) -> Strategy {
    from_view(move |view: &View, rng: &mut Rng| {
        let mut placements: Vec<Point> = view.placements().collect();
        rng.shuffle(&mut placements);
        match choose(view, placements, rng) {
            Some(at) => view.dialect.reply(at),
            None => Filler::info().give_up.unwrap_or_default().to_owned(),
        }
    })
}
