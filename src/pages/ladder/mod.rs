//! A ladder's pages, and the plain data that they and its API show.

mod chart;
mod contest;
mod data;
mod entry;
mod frame;
mod games;
mod name;
mod protocol;
mod standings;
mod teacher;
mod terms;
mod versions;

pub use contest::{GameIntroduction, NeededAtHome, game_page, notes_page};
pub use data::{
    Absence, ChallengeLine, EntryReport, Extension, GameFilter, GameLine, GamesQuery, GamesReport,
    HeadToHead, LadderReport, LadderState, PastSeason, PrivateReport, QueueReport, RatingPoint, SeasonReport,
    ShownStatus, Standing, VersionLine,
};
pub use entry::{UploadTerms, entry_page};
pub use frame::{Frame, error_page};
pub use games::games_page;
pub use name::Name;
pub use protocol::protocol_page;
pub use standings::{projector_page, season_page, standings_page, standings_table};
pub use teacher::teacher_page;
pub use terms::{Machine, PresentTerms, ShownTerms};
