//! A standing league in one folder: its database, its games, and its web site.
//!
//! An upload takes this path to a rating:
//!
//! 1. `site/student.rs` receives the file, and `entries.rs` stores it as a version that waits for its checks.
//! 2. A job in `site/background.rs` finds that version in the database. `admission.rs` builds it and plays a few
//!    games with it. If the version passes, it becomes its entry's current version.
//! 3. A second job there runs `playing.rs`. That has `preparer.rs` make the version ready, and puts it in the field.
//! 4. `field.rs` asks the matchmaker who plays next, and `jobs.rs` plays those games.
//! 5. `games.rs` stores each result, and counts it by the rules in `src/tally/`.
//! 6. Every few seconds, `ratings.rs` fits all the ratings. `reports.rs` turns them into the standings.

mod admission;
mod backlog;
mod backup;
mod builds;
mod contest;
mod creation;
mod entries;
mod erasure;
mod field;
mod folder;
mod game_timer;
mod games;
mod jobs;
mod lanes;
mod links;
mod names;
mod playing;
mod preparer;
mod ratings;
mod reports;
mod retries;
mod rules;
mod seasons;
mod settings;
mod site;
mod standings;
mod store;
mod upgrade;
mod viewer;

pub use admission::Checker;
pub use entries::{Receipt, is_machine_or_database_fault};
pub use folder::{Ladder, UserError, is_ladder};
pub use links::Invitation;
pub use playing::{GameScheduler, RunLength};
pub use seasons::Change;
pub use settings::{GameSetup, Settings};
pub use site::{SiteOptions, serve};
pub use standings::standings_text;
pub use store::VersionStatus;
