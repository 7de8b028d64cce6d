//! Many games: comparing two players, and whole tournaments.

pub mod compare;
mod comparison;
mod differences;
mod draft;
mod entry;
mod field;
mod folder;
mod journal;
mod keeping;
mod merge;
mod plan;
mod play;
mod preview;
pub mod report;
mod schedule;
mod seeds;
mod stale;
mod state;
mod swiss;
mod update;
mod verify;

pub use comparison::{Comparison, Verdict};
pub use draft::Draft;
pub use entry::entries;
pub use field::{Field, distinct_names};
pub use folder::{Folder, Shard, preview};
pub use journal::Record;
pub use keeping::{Keeping, Logs};
pub use merge::merge;
pub use plan::{MAX_ENTRIES, System};
pub use schedule::seat_of_first;
pub use verify::kept_logs;
