//! Games whose rules are another program, as plain data. `docs/your-own-game.md` is the protocol.
//!
//! The program states each position in full, and the log keeps what it stated. So the same code shows such a game
//! whether the program or a log is answering.

mod description;
mod game;
mod picture;
mod position;
mod recorded;
mod view;

pub use description::Description;
pub use game::{Judge, LIMITS_SETTING, MAP_SETTING, Replies, Verdict, begin};
pub use position::{Position, RulesError};
pub use recorded::RecordedRules;
