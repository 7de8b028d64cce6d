//! The results, for people and for scripts.

mod aliases;
pub mod comparison;
mod publish;
mod ranks;
mod replays;
mod site;
mod stages;
mod standings;
mod text;

pub use publish::{PublicCopy, check_public_folder, publish};
pub use ranks::final_ranks;
pub use standings::Standings;
