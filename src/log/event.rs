//! The events of a log. A field added later must have a default, so that old logs still open.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::protocol::{Protocol, Wire};
use crate::games::scene::Spot;
use crate::games::{Lapse, Outcome, Seat, Seed};
use crate::player::{Failure, Usage};

pub const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start(Start),
    Move(Move),
    Fault(Setback),
    /// A seat gave up because it had no legal move, which is no fault.
    Retire(Setback),
    Resign {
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
pub struct Start {
    pub version: u64,
    pub game: String,
    pub seed: Seed,
    /// In seat order. A solo game has one.
    pub players: Vec<PlayerInfo>,
    pub time_ms: Option<u64>,
    pub startup_ms: u64,
    /// The protections that were in force.
    #[serde(default)]
    pub sandbox: Vec<String>,
    pub settings: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: String,
    /// The player as it was named on the command line.
    pub player: String,
    /// The command that ran, if it is a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The folder that it ran in, if it has a `bot.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub protocol: Protocol,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub legal_moves: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    pub seat: Seat,
    pub turn: u32,
    pub reply: String,
    pub result: String,
    pub time_ms: f64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// A turn that brought no legal move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setback {
    pub seat: Seat,
    pub turn: u32,
    #[serde(flatten)]
    pub failure: Failure,
    /// The line that the rules refused, if one arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The cells of the offending move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Spot>,
    /// A reply that would have been legal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legal: Option<String>,
    pub time_ms: f64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// A warning about a player that cost it nothing here.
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
    /// In seat order, and null for a seat that is not a program.
    #[serde(default)]
    pub usage: Vec<Option<Usage>>,
}

impl Start {
    pub fn player(&self, seat: Seat) -> Option<&PlayerInfo> {
        self.players.get(seat.index())
    }

    /// `player 1 (hunter)`.
    pub fn title(&self, seat: Seat) -> String {
        match self.player(seat) {
            Some(player) => format!("player {seat} ({})", crate::text::printable(&player.name)),
            None => format!("player {seat}"),
        }
    }

    /// False for a game read from another referee's output, which does not begin with its seed.
    pub fn has_seed(&self) -> bool {
        !self.settings.is_null()
    }

    pub fn has_person(&self) -> bool {
        self.players.iter().any(|player| player.player == "human")
    }

    pub fn wire(&self, seat: Seat) -> Wire {
        let player = self.player(seat).cloned().unwrap_or_default();
        Wire {
            seat,
            protocol: player.protocol,
            legal_moves: player.legal_moves,
            path: player.command.unwrap_or(player.player),
            match_seed: self.seed,
            time_ms: self.time_ms,
        }
    }
}

impl Setback {
    pub fn lapse(&self) -> Lapse<'_> {
        Lapse {
            reply: self.reply.as_deref(),
            kind: self.failure.kind,
            by_signal: self.failure.signal.is_some(),
        }
    }
}

impl Event {
    /// The seat and the number of the turn that this event used up.
    pub fn turn(&self) -> Option<(Seat, u32)> {
        match self {
            Event::Move(Move { seat, turn, .. })
            | Event::Fault(Setback { seat, turn, .. })
            | Event::Retire(Setback { seat, turn, .. })
            | Event::Resign { seat, turn } => Some((*seat, *turn)),
            _ => None,
        }
    }

    /// The line that the player sent on this turn.
    pub fn reply(&self) -> Option<&str> {
        match self {
            Event::Move(played) => Some(&played.reply),
            Event::Fault(setback) | Event::Retire(setback) => setback.reply.as_deref(),
            _ => None,
        }
    }
}
