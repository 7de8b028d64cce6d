//! Filler, in the dialects of 42 and of 01-edu.

mod board;
mod coach;
mod deal_01edu;
mod deal_42;
mod dealer;
mod dialect;
mod encoding;
mod guess;
mod map;
mod piece;
mod point;
mod prompt;
mod rules;
mod scene;
mod settings;
#[cfg(test)]
mod tests;
mod view;

pub use board::Board;
pub use dealer::Dealer;
pub use dialect::{Dialect, tokens_42};
pub use map::{MAX_SIDE, Map, MapError};
pub use piece::{EMPTY, Piece};
pub use point::Point;
pub use rules::Filler;
pub use settings::{RuleChanges, Settings};
pub use view::View;
