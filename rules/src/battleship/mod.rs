//! Battleship, under the classic rules or the course's.

mod board;
mod coach;
mod encoding;
mod files;
mod fleet;
mod guess;
mod hidden_fleet;
pub mod notation;
mod options;
mod prompt;
mod rules;
mod scene;
mod settings;
mod ship;
#[cfg(test)]
mod tests;
pub mod view;

pub use board::{Attack, GameBoard, PlacementError};
pub use rules::Battleship;
pub use settings::RuleSet;
pub use ship::{Position, Ship};

pub use super::Direction;
