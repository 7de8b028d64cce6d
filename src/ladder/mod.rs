//! A standing league in one folder: its database, its games, and its web site.

mod admission;
mod backlog;
mod backup;
mod creation;
mod database;
mod encounters;
mod entries;
mod field;
mod games;
mod league;
mod links;
mod migration;
mod playing;
mod ratings;
mod reports;
mod retries;
mod rules;
mod settings;
mod site;

pub use admission::Checker;
pub use entries::{Receipt, is_machines_error};
pub use league::{Ladder, Refusal};
pub use playing::{Extent, Games};
pub use reports::{standings_csv, standings_text};
pub use settings::{GameSetup, Settings};
pub use site::{SiteOptions, serve};
