//! Finds the moves that cost a player most, in one game or in many, and keeps them as tests.

mod game;
mod rated_move;
mod suite;
mod survey;

pub use game::Review;
pub use suite::{Suite, SuitePosition};
pub use survey::{Survey, Whose};
