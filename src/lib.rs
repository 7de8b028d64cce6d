//! A referee for games between programs.
//!
//! Most of gridref is its programs, `referee` and `visualizer`. The library offers the parts
//! that are useful from Rust: the boards, and the check of a log.
//!
//! ```
//! use gridref::battleship::{Attack, Direction, GameBoard, Position, Ship};
//!
//! let mut board = GameBoard::new(10, 10);
//! board.add_ship(Ship::new(Position::new(2, 2), Direction::Down, 2))?;
//! assert_eq!(board.attack_pos(Position::new(2, 2)), Attack::Hit);
//! assert_eq!(board.attack_pos(Position::new(3, 2)), Attack::Hit);
//! assert_eq!(board.attack_pos(Position::new(0, 7)), Attack::OffBoard);
//! assert!(board.all_sunk());
//! # Ok::<(), gridref::battleship::PlacementError>(())
//! ```

mod bots;
mod catalog;
#[doc(hidden)]
pub mod cli;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(test)]
mod fuzz_tests;
mod grading;
mod intake;
mod ladder;
mod log;
mod outside;
mod pages;
mod process;
mod referee;
mod series;
mod stats;
mod tally;
mod text;
mod tournament;
mod visualizer;
mod workshop;

use std::io::Read;

use gridref_rules as games;

#[cfg(any(test, feature = "training"))]
#[doc(hidden)]
pub use bots::filler::training::Training;
pub use games::{BySeat, Outcome, Ranking, Score, Seat, SeatList};

/// Battleship's board, with the operations of the course that it comes from.
pub mod battleship {
    pub use crate::games::battleship::{Attack, Direction, GameBoard, PlacementError, Position, Ship};
}

/// Why a log was rejected. It names the line and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct LogError(anyhow::Error);

/// Re-judges a log by the rules, as `referee verify` does, and returns its outcome.
///
/// ```
/// use gridref::{Seat, verify_log};
///
/// let outcome = verify_log(std::fs::File::open("tests/fixtures/v1/battleship.jsonl")?)?;
/// assert_eq!(outcome.winner, Some(Seat::One));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the log is damaged or unfinished, or a move, a result or the ranks are not what the rules give.
pub fn verify_log(log: impl Read + Send + 'static) -> Result<Outcome, LogError> {
    log::verify(log::Reader::new("the log", log, &catalog::built_in_games()))
        .map(|(_, end)| end.outcome)
        .map_err(LogError)
}
