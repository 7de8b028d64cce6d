//! Seats: who plays, and the only code that starts, signals or confines a process.

mod build;
mod entrant;
mod folder;
mod launch;
pub mod os;
mod person;
mod preflight;
mod process;
mod program;
mod remote;
mod replies;
mod sandbox;
pub mod shutdown;
mod stderr;
mod tool;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use build::sources;
pub use entrant::{Entrant, Kind};
pub use launch::{BUILTIN_FLAG, CommandStyle, Launch};
pub use person::Console;
pub use preflight::on_path;
pub use process::Usage;
pub use program::{Departure, Program};
pub use remote::{Gesture, Handset, Remote};
pub use sandbox::{Limits, Policy, Sandbox, Strictness};
pub use stderr::{StderrMode, flush_echo};
pub use tool::run_tool;

use crate::games::FaultKind;

/// One thread runs one game at a time: handing a turn to another would cost more than the turn.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

/// A seat's occupant during one game.
pub enum Player {
    Program(Box<Program>),
    /// Replies known in advance, from the course's files or from a log.
    Script(VecDeque<Response>),
    Person(Console),
    Remote(Remote),
}

/// What came of asking for a move.
pub enum Response {
    Reply(Reply),
    Failed(Failure),
    Resigned,
}

/// What a player sent, not yet judged.
#[derive(Debug)]
pub struct Reply {
    pub line: String,
    /// A flaw in how it was sent, which is tolerated.
    pub warning: Option<&'static str>,
}

impl From<String> for Response {
    fn from(line: String) -> Response {
        Response::Reply(Reply { line, warning: None })
    }
}

/// Why a turn brought no legal move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FaultKind,
    pub message: String,
    /// The likely fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Output that did not amount to a reply.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub received: String,
    /// The signal that ended the process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// What it was doing when its time ran out, where that is known.
    #[serde(skip)]
    pub activity: Option<os::Activity>,
}

impl Failure {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Failure {
        Failure {
            kind,
            message: message.into(),
            hint: None,
            received: String::new(),
            signal: None,
            activity: None,
        }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Failure {
        Failure { hint: Some(hint.into()), ..self }
    }
}
