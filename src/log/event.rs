//! The events of a log. A field added later must have a default, so that old logs still open.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Start;
use crate::games::cause::Cause;
use crate::games::drawing::Drawing;
use crate::games::outside::Position;
use crate::games::scene::Spot;
use crate::games::terms::Usage;
use crate::games::{Action, FaultKind, MoveError, Outcome, Seat};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start(Box<Start>),
    Move(Move),
    Fault(FailedTurn),
    /// A seat gave up because it had no legal move, which is no fault.
    Retire(FailedTurn),
    Resign {
        seat: Seat,
        turn: u32,
        /// See [`Move::position`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        position: Option<Arc<Position>>,
    },
    /// A `replay:` seat's recording no longer fits the game, which ends with no result.
    Abandon {
        seat: Seat,
        turn: u32,
    },
    /// What a seat wrote to stderr after its last turn.
    Stderr {
        seat: Seat,
        text: String,
    },
    Note(Note),
    End(End),
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub seat: Seat,
    pub turn: u32,
    pub reply: String,
    pub result: String,
    /// The time that the player was charged.
    pub time_ms: f64,
    /// The wall time of the turn, if it was longer than `time_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawings: Vec<Drawing>,
    /// The next position, if the rules are another program. Of turns that are played at once, only the last has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Arc<Position>>,
}

/// A turn in which the player made no legal move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedTurn {
    pub seat: Seat,
    pub turn: u32,
    pub kind: FaultKind,
    /// See [`Cause::name`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    pub message: String,
    /// The likely fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Output from the player that was not a whole reply.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub received: String,
    /// The signal that ended the process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// The line that the rules refused, if one arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The cells of the offending move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Spot>,
    /// A reply that would have been legal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legal: Option<String>,
    /// The time that the player was charged.
    pub time_ms: f64,
    /// The wall time of the turn, if it was longer than `time_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawings: Vec<Drawing>,
    /// See [`Move::position`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Arc<Position>>,
}

/// A warning about a player. It carries no penalty in this game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub seat: Seat,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct End {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub digest: String,
    /// The resources that each player used, in seat order. The item is null for a seat that is not a program.
    #[serde(default)]
    pub usage: Vec<Option<Usage>>,
}

impl Move {
    pub fn new(seat: Seat, turn: u32, reply: String, result: String) -> Move {
        Move {
            seat,
            turn,
            reply,
            result,
            time_ms: 0.0,
            wall_ms: None,
            stderr: String::new(),
            drawings: Vec::new(),
            position: None,
        }
    }
}

impl FailedTurn {
    pub fn new(seat: Seat, turn: u32, cause: &Cause, legal: Option<String>) -> FailedTurn {
        let marks = match cause {
            Cause::Refused { error: MoveError::Illegal { cells, .. }, .. } => cells.clone(),
            _ => Vec::new(),
        };
        FailedTurn {
            seat,
            turn,
            kind: cause.kind(),
            cause: Some(cause.name().to_owned()),
            message: cause.message(),
            hint: cause.hint(),
            received: cause.received().to_owned(),
            signal: cause.signal().map(str::to_owned),
            reply: cause.reply().map(str::to_owned),
            marks,
            legal,
            time_ms: 0.0,
            wall_ms: None,
            stderr: String::new(),
            drawings: Vec::new(),
            position: None,
        }
    }

    /// Returns this failure as a `Cause`, so that a `replay:` seat can repeat it.
    pub fn as_cause(&self) -> Cause {
        let FailedTurn { kind, message, hint, received, signal, .. } = self.clone();
        Cause::Recorded { kind, message, hint, received, signal }
    }

    /// Returns this turn as the rules are told it.
    pub fn as_action(&self) -> Action<'_> {
        Action::Fault { kind: self.kind, reply: self.reply.as_deref(), died_of_signal: self.signal.is_some() }
    }
}

impl Event {
    /// Returns the seat and the turn number, if this event is a turn.
    pub fn turn(&self) -> Option<(Seat, u32)> {
        match self {
            Event::Move(Move { seat, turn, .. })
            | Event::Fault(FailedTurn { seat, turn, .. })
            | Event::Retire(FailedTurn { seat, turn, .. })
            | Event::Abandon { seat, turn }
            | Event::Resign { seat, turn, .. } => Some((*seat, *turn)),
            _ => None,
        }
    }

    /// The position that a rules program stated after this turn.
    pub fn position(&self) -> Option<&Arc<Position>> {
        match self {
            Event::Move(Move { position, .. })
            | Event::Fault(FailedTurn { position, .. })
            | Event::Resign { position, .. } => position.as_ref(),
            _ => None,
        }
    }

    pub fn set_position(&mut self, next: Option<Arc<Position>>) {
        if let Event::Move(Move { position, .. })
        | Event::Fault(FailedTurn { position, .. })
        | Event::Resign { position, .. } = self
        {
            *position = next;
        }
    }

    /// The line that the player sent on this turn.
    pub fn reply(&self) -> Option<&str> {
        match self {
            Event::Move(played) => Some(&played.reply),
            Event::Fault(failed) | Event::Retire(failed) => failed.reply.as_deref(),
            _ => None,
        }
    }
}
