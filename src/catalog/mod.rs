//! The games that come with gridref. Each is put together here from its rules, built-in players and starters.

mod games;
mod shipped;
mod shorthand;

pub use games::{built_in_games, filler_alone};
pub use shipped::{shipped_copies, shipped_names};
