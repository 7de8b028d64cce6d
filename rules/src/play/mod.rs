//! The four built-in games, for a bot that searches, learns or is tested. Moves are written as in the protocol.
//!
//! ```
//! use gridref_rules::play::Game;
//! use serde_json::json;
//!
//! let game = Game::load("reversi", &json!({"size": 4}))?;
//! let mut state = game.start(1_u64.into())?;
//! while let Some(seat) = state.to_move() {
//!     // A bot gets this view from the referee, and can search from it.
//!     let mut guess = game.from_view(&state.view(seat)?, 2_u64.into())?;
//!     let reply = &state.legal()[0];
//!     guess.play(reply)?;
//!     state.play(reply)?;
//!     assert_eq!(guess.scores(), state.scores());
//! }
//! assert!(state.ranks().is_some());
//! # Ok::<(), gridref_rules::play::Error>(())
//! ```
#![warn(missing_docs)]

mod error;
mod game;
mod state;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use game::{Game, NAMES};
pub use state::State;

pub use crate::{FaultKind, Files, Planes, Seat, Seed};
