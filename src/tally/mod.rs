//! The one tally: what games are worth. A tournament, a comparison, a rubric and a ladder all count theirs here.
//!
//! - A win is worth 1 point, and a draw ½.
//! - A player that has never made a legal move earns nothing, even from an opponent that failed sooner.
//! - Games that only ever repeat earn their points each time, but are evidence of strength only once.

mod encounter;
mod totals;

pub use encounter::Encounter;
pub use totals::{CountedGame, Results, Totals, describe_faults, never_moved};
