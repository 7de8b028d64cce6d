//! The ladder's database. All of the ladder's SQL is in this folder, and `migrations/` has the tables.
//!
//! The store reads and writes rows. It decides nothing, and touches no other file.

mod challenges;
mod connection;
mod encounters;
mod entries;
mod games;
mod keys;
mod ladder;
mod links;
mod ratings;
mod reports;
mod versions;

pub use connection::{Store, is_database_error, is_database_full};
pub use entries::CurrentVersion;
pub use games::NewGame;
pub use keys::{ChallengeKey, EntryKey, GameKey, VersionKey, VersionStatus};
pub use ratings::RatedVersion;
pub use versions::{NewVersion, StoredVersion};
