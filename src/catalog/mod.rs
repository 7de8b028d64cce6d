//! The games that come with gridref, each put together from the layers that hold its parts.

mod games;
mod shorthand;

pub use games::{built_in_games, filler_alone};
