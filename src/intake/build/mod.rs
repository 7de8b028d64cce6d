//! Building a player: in its own folder if its `bot.toml` is its author's, and otherwise in a copy.

mod cache;
mod crates;
mod in_copy;
mod in_place;
mod lenient;
mod run;

pub use in_copy::{Built, build_in_copy, forgive};
pub use in_place::{build_in_place, products};
pub use run::{Build, Rebuild};
