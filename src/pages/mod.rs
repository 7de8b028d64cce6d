//! Web pages. They are made from plain data by templates, which escape all of it.

mod entrant;
mod entry;
mod feedback;
mod games;
mod interval;
pub mod ladder;
mod standings;
mod standings_table;

pub use entrant::{Entrant, HeadToHeadCell, Ranked};
pub use entry::{EntryPage, entry_page};
pub use feedback::{Feedback, ItemFeedback, Problem, Watchable, feedback_page};
pub use games::{GameRow, games_page};
pub use standings::{Overview, PairingCard, Side, StageCard, index_page};
pub use standings_table::ShownRating;
