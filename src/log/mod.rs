//! The log: its events, and the code that writes, reads and re-judges it. `docs/log.md` describes the format.

mod event;
mod judge;
mod opening;
mod play_back;
mod reader;
mod redaction;
mod replay;
pub mod schools;
mod sink;
mod source;
mod start;
mod stated;
mod writer;

pub use event::{End, Event, FailedTurn, Move, Note};
pub use judge::{JudgedTurn, Response, judge};
pub use opening::Opening;
pub use play_back::play_back;
pub use reader::Reader;
pub use redaction::Redaction;
pub use replay::{Replay, RulesNotNamed, verify};
pub use sink::Sink;
pub use source::LogSource;
pub use start::{PlayerInfo, PlayerKind, Start, VERSION};
pub use writer::JsonLines;
