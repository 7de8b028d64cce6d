//! A ladder's pages, and the plain data that they and its API show.

mod chart;
mod data;
mod entry;
mod frame;
mod standings;
mod teacher;

pub use data::{
    EntryReport, GameLine, HeadToHead, LadderState, PrivateReport, QueueReport, RatingPoint, ShownStatus,
    Standing, VersionLine,
};
pub use entry::{UploadTerms, entry_page};
pub use frame::{Frame, error_page};
pub use standings::{standings_page, standings_table};
pub use teacher::teacher_page;
