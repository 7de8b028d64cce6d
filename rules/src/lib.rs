//! The rules of gridref's games, and the plain data that describes a game's play.
//!
//! A bot that searches or learns needs only the module [`play`]. The rest is what the referee is built on, and may
//! change from one release to the next. Nothing here does I/O or reads a clock.

pub mod battleship;
pub mod bytebattles;
pub mod filler;
pub mod reversi;

mod by_seat;
pub mod cause;
mod coach;
mod direction;
mod draw;
pub mod drawing;
mod encoding;
mod game;
mod guess;
mod guide;
mod in_progress;
mod info;
mod ledger;
pub mod notation;
mod options;
mod outcome;
pub mod outside;
mod patch;
pub mod play;
#[cfg(test)]
mod properties;
pub mod protocol;
pub mod registry;
mod rules;
pub mod scene;
mod score;
mod seat;
mod seat_list;
mod seed;
mod setup;
mod state;
pub mod terms;
pub mod text;
pub mod tool;
mod view;
pub mod wire;

pub use by_seat::BySeat;
pub use coach::{Checklist, Coach, DialectInfo, Mistake, OriginalChecks, Remark};
pub use direction::Direction;
pub use draw::Draw;
pub use encoding::{Encoding, Planes};
pub use game::{Conventions, FaultKind, Framing, Game, MoveError, Penalty, Status};
pub use guess::Guess;
pub use guide::Guide;
pub use in_progress::GameInProgress;
pub use info::Info;
pub use ledger::Ledger;
pub use options::{Choice, OptionInfo, OptionKind, Options, typed_form};
pub use outcome::{Outcome, Ranking};
pub use patch::Patch;
pub use rules::{CompiledRules, Rules};
pub use score::Score;
pub use seat::{Seat, SeatSet};
pub use seat_list::SeatList;
pub use seed::{Rng, Seed};
pub use setup::{Files, NoFiles, Occupant, Setup};
pub use state::{Action, PlayError, Ruling};
pub use view::{ToJson, View};
