//! The strategies of the original Reversi program. Each one filters the legal moves, so several can be chained.

use crate::games::reversi::bitboard::{Bits, Discs, Large};
use crate::games::reversi::{Hex, View};

/// Rates a move. The best-rated moves are kept, so a filter always leaves at least one move.
pub type Filter = fn(&Candidate) -> i64;

pub struct Candidate<'a> {
    discs: &'a Discs<Large>,
    bit: usize,
    radius: i64,
}

impl Candidate<'_> {
    fn steps_to_corner(&self) -> i64 {
        let hex = Hex::from_bit::<Large>(self.radius, self.bit);
        Hex::corners(self.radius).map(|corner| corner.distance(hex)).into_iter().min().unwrap_or(0)
    }
}

pub fn named(name: &str) -> Option<Filter> {
    Some(match &*name.trim().to_lowercase() {
        "capture-most" | "capturemostpieces" => |it| it.discs.flips(it.bit).count().into(),
        "highest-score" | "strategy1" => |it| it.discs.after(it.bit).other.count().into(),
        "avoid-corners" | "strategy2" => |it| (it.steps_to_corner() != 1).into(),
        "corners" | "strategy3" => |it| (it.steps_to_corner() == 0).into(),
        "minmax" | "strategy4" => |it| {
            let next = it.discs.after(it.bit);
            -i64::from(next.moves().indices().map(|bit| next.flips(bit).count()).max().unwrap_or(0))
        },
        _ => return None,
    })
}

pub fn choose(view: &View, chain: &[Filter]) -> Option<Hex> {
    let (discs, radius) = (&view.discs::<Large>(view.seat), view.radius);
    // Ratings are compared filter by filter. A tie goes to the move with the lowest r, and then the lowest q.
    let ratings = |&bit: &usize| -> Vec<i64> {
        chain.iter().map(|filter| -filter(&Candidate { discs, bit, radius })).collect()
    };
    discs.moves().indices().min_by_key(ratings).map(|bit| Hex::from_bit::<Large>(radius, bit))
}
