//! The built-in Reversi players, by name.

use super::{champion, filters, review};
use crate::bots::strategy::{champion_effort, from_view};
use crate::games::registry::Builtins;
use crate::games::reversi::{Move, View};

pub const BUILTINS: Builtins = Builtins {
    players: &[
        ("capture-most", "the most flips (CaptureMostPieces); chain these five with commas"),
        ("highest-score", "the best resulting score (Strategy1)"),
        ("avoid-corners", "keeps off the cells next to a corner (Strategy2)"),
        ("corners", "takes a corner (Strategy3)"),
        ("minmax", "leaves the opponent the smallest best capture (Strategy4)"),
        ("champion", "alpha-beta search on mobility and stability, with an exact endgame"),
    ],
    default: "capture-most",
    strategy: |name| {
        let reply = |cell: Option<_>| cell.map_or(Move::Pass, Move::Place).to_string();
        if let Some(effort) = champion_effort(name) {
            return Some(from_view(move |view: &View, _| reply(champion::choose(view, effort))));
        }
        let chain: Vec<_> = name.split(',').map(filters::named).collect::<Option<_>>()?;
        Some(from_view(move |view: &View, _| reply(filters::choose(view, &chain))))
    },
    reviewer: Some(review::REVIEWER),
};
