//! A standing league in one folder: its database, its games, and its web site.
//!
//! An upload takes this path to a rating:
//!
//! 1. `site/student.rs` receives the file, and `entries.rs` stores it as a version that waits for its checks.
//! 2. A job in `site/background.rs` finds that version in the database. `admission.rs` builds it and plays a few
//!    games with it. If the version passes, it becomes its entry's current version.
//! 3. A second job there has `playing.rs` play games in rounds. `field.rs` holds the current versions, and asks the
//!    matchmaker who plays next.
//! 4. `games.rs` stores each result, and counts it by the rules in `src/tally/`.
//! 5. Between rounds, `ratings.rs` fits all the ratings. `reports.rs` turns them into the standings.

mod admission;
mod backlog;
mod backup;
mod creation;
mod entries;
mod field;
mod folder;
mod games;
mod links;
mod playing;
mod ratings;
mod reports;
mod retries;
mod rules;
mod settings;
mod site;
mod store;
mod upgrade;

pub use admission::Checker;
pub use entries::{Receipt, is_machine_or_database_fault};
pub use folder::{Ladder, UserError};
pub use playing::{GameScheduler, RunLength};
pub use reports::{standings_csv, standings_text};
pub use settings::{GameSetup, Settings};
pub use site::{SiteOptions, serve};
pub use store::VersionStatus;
