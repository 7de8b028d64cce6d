//! Reversi on a hexagon.

pub mod bitboard;
mod board;
mod coach;
mod encoding;
mod guess;
mod hex;
mod rules;
#[cfg(test)]
mod tests;
mod view;

pub use hex::{Hex, Move};
pub use rules::Reversi;
pub use view::View;
