//! Many games: comparing two players, and whole tournaments.

pub mod compare;
mod comparison;
mod difference;
mod entry;
mod field;
mod folder;
mod groups;
mod journal;
mod log_policy;
mod matchup;
mod merge;
mod named_player;
mod plan;
mod play;
mod preview;
pub mod report;
mod request;
mod schedule;
mod seeds;
#[cfg(test)]
mod simulations;
mod stale;
mod state;
mod swiss;
mod update;
mod verify;

pub use comparison::{Comparison, Verdict};
pub use entry::entries;
pub use field::{Field, distinct_names};
pub use folder::{Shard, TournamentFolder, preview};
pub use journal::Record;
pub use log_policy::{LogPolicy, Logs};
pub use matchup::Matchup;
pub use merge::merge;
pub use plan::{MAX_ENTRIES, System};
pub use request::Request;
pub use verify::{is_tournament, kept_logs};
