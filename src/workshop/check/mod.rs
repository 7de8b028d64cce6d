//! Checks that a player follows the protocol, by working through a checklist in real games.

mod blame;
mod examination;
mod list;

pub use blame::finding_of_game;
pub use examination::{Examination, examine};
pub use list::{Check, CheckStatus, Finding, Report};
