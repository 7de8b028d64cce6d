//! The one tally: what games are worth. A tournament, a comparison, a rubric and a ladder all count theirs here.
//!
//! - A win is worth 1 point, and a draw ½. With more seats, a game is worth the share of the other seats that the
//!   player finished ahead of, and a tie counts as half. A solo game is worth its score.
//! - A player that has never made a legal move earns nothing, even from an opponent that failed sooner.
//! - Games that only ever repeat earn their points each time, but are evidence of strength only once.

mod encounter;
mod game;
mod totals;

pub use encounter::{Encounter, FirstGames, Novelty};
pub use game::{CountedGame, pairs_of};
pub use totals::{Results, Totals, describe_faults, never_moved};
