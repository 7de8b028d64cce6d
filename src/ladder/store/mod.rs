//! The ladder's database. All of the ladder's SQL is in this folder, and `migrations/` has the tables.
//!
//! The store reads and writes rows. It decides nothing, and touches no other file.

mod builds;
mod challenges;
mod connection;
mod encounters;
mod entries;
mod erasure;
mod games;
mod keys;
mod ladder;
mod logs;
mod ratings;
mod reports;
mod seasons;
mod students;
mod versions;

pub use challenges::OpenChallenge;
pub use connection::{Store, is_database_error, is_database_full};
pub use entries::{CurrentVersion, StoredEntry};
pub use games::NewGame;
pub use keys::{ChallengeKey, EntryKey, GameKey, VersionKey, VersionStatus};
pub use ratings::RatedVersion;
pub use versions::{CheckVerdict, NewVersion, StoredVersion};
