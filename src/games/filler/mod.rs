//! Filler, in the dialects of 42 and of 01-edu.

mod board;
mod deal_01edu;
mod deal_42;
mod dialect;
mod map;
mod piece;
mod rules;
mod scene;
mod settings;
#[cfg(test)]
mod tests;
mod view;

pub use board::{Board, EMPTY, Point};
pub use dialect::{Dialect, tokens_42};
pub use map::{MAX_SIDE, Map, MapError};
pub use piece::Piece;
pub use rules::Filler;
pub use settings::{Patches, Settings};
pub use view::View;
