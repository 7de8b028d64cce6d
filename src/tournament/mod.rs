//! Many games: comparing two players, and whole tournaments.

pub mod compare;
mod entry;
mod folder;
pub mod hosts;
mod journal;
mod merge;
mod plan;
mod progress;
pub mod report;
mod schedule;
mod series;
mod state;
pub mod stats;
mod tally;

pub use folder::{Folder, Shard};
pub use merge::merge;
pub use plan::{Draft, MAX_ENTRIES, System};
pub use series::{KeepLogs, Pace, Series};
