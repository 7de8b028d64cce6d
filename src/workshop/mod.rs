//! Tools for a player's author: starting one, checking it, and finding out why it lost.

pub mod check;
mod explain;
mod extract;
mod one_turn;
pub mod positions;
mod review;
pub mod starters;

pub use explain::Explanation;
pub use extract::{Extent, extract};
pub use one_turn::OneTurn;
pub use review::{Review, Suite, SuitePosition, Survey, Whose};
