//! Web pages. They are made from plain data by templates, which escape all of it.

mod entrant;
mod entry;
mod feedback;
mod games;
mod interval;
pub mod ladder;
mod markdown;
mod rating;
mod standings;
mod standings_table;

pub use entrant::{Entrant, HeadToHeadCell, Ranked};
pub use entry::{EntryPage, entry_page};
pub use feedback::{Feedback, ItemFeedback, NextStep, Problem, Watchable, feedback_page};
pub use games::{GameRow, games_page};
pub use rating::{Measure, RatingIfAny, ShownRating};
pub use standings::{Overview, PairingCard, Side, StageCard, cross_table_title, index_page};
