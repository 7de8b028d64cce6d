//! A log's first event: the game, its players, and the terms on which they played.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::outside::{Description, Position};
use crate::games::protocol::{Protocol, SeatProtocol, WireState};
use crate::games::registry::{GameEntry, Registry};
use crate::games::terms::{Clock, ClockKind, Limits, SandboxPolicy, Strictness, TimeLimit};
use crate::games::{GameInProgress, Seat, Seed};
use crate::text::printable;

/// The newest version of the format. [`Start::version_for`] says which logs have it.
pub const VERSION: u64 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub version: u64,
    pub game: String,
    pub seed: Seed,
    /// In seat order. A solo game has one.
    pub players: Vec<PlayerInfo>,
    pub time_ms: Option<u64>,
    pub startup_ms: u64,
    #[serde(default)]
    pub bank_ms: u64,
    #[serde(default)]
    pub clock: ClockKind,
    /// The protections that were in force.
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// The sandbox as it was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox_settings: Option<SandboxPolicy>,
    /// The number of moves that were copied from another log before the players took over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_move: Option<u32>,
    pub settings: Value,
    /// The description of the rules, if they are another program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Description>,
    /// The first position, as that program stated it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Arc<Position>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: String,
    /// The player as it was named on the command line.
    pub player: String,
    #[serde(default)]
    pub kind: PlayerKind,
    /// The command that ran, if it is a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The folder that the command belongs to, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub protocol: Protocol,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub legal_moves: bool,
    /// Whether the player's build succeeded only because of `--lenient-build`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lenient_build: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    Program,
    Builtin,
    Files,
    Replay,
    Person,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Start {
    /// Returns the version of the log of a game that begins like this. A game that version 1 could hold keeps that
    /// version, so that programs which read it go on working.
    pub fn version_for(first: &GameInProgress) -> u64 {
        let has_new_fields =
            first.stated_position().is_some_and(|it| !it.lists_all_moves() || it.time_ms.is_some());
        if first.rules_hear_of_faults() || first.info().wire.is_some() || has_new_fields {
            VERSION
        } else {
            1
        }
    }

    /// Whether the rules were a game folder that comes with gridref. Such a game is named, and has no path.
    pub fn is_of_shipped_game(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.folder.to_string() == self.game)
    }

    /// Finds this log's game. A log can lead only to gridref's own games, and to those that the user has named.
    pub fn game_among(&self, games: &Registry) -> Result<Arc<GameEntry>, String> {
        let shipped = || self.is_of_shipped_game().then(|| games.shipped(&self.game)).flatten();
        games.find(&self.game).or_else(|unknown| shipped().unwrap_or(Err(unknown)))
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::first(self.players.len())
    }

    /// Fills in the fields that logs from the first release do not have.
    pub(super) fn fill_in_older_fields(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.kind == PlayerKind::Unknown) {
            player.kind = match player.player.split(':').next() {
                Some("builtin") => PlayerKind::Builtin,
                _ if player.command.is_some() => PlayerKind::Program,
                Some("files") => PlayerKind::Files,
                Some("replay") => PlayerKind::Replay,
                Some("human") => PlayerKind::Person,
                _ => PlayerKind::Unknown,
            };
        }
        if self.sandbox_settings.is_none() && !self.sandbox.is_empty() {
            let was_whole =
                ["files", "network"].iter().all(|name| self.sandbox.iter().any(|had| had == name));
            let strictness = if was_whole { Strictness::Required } else { Strictness::BestEffort };
            self.sandbox_settings = Some(SandboxPolicy { strictness, limits: Limits::DEFAULT });
        }
    }

    pub fn player(&self, seat: Seat) -> Option<&PlayerInfo> {
        self.players.get(seat.index())
    }

    /// Returns a seat's label for messages, such as `player 1 (hunter)`.
    pub fn title(&self, seat: Seat) -> String {
        match self.player(seat) {
            Some(player) => format!("player {seat} ({})", printable(&player.name)),
            None => format!("player {seat}"),
        }
    }

    /// Whether the seed is known. It is not known for a game read from an original referee's output, which does not
    /// begin with the seed.
    pub fn has_seed(&self) -> bool {
        !self.settings.is_null()
    }

    pub fn has_person(&self) -> bool {
        self.players.iter().any(|player| player.kind == PlayerKind::Person)
    }

    pub fn clock(&self) -> Clock {
        Clock {
            time: TimeLimit(self.time_ms.map(Duration::from_millis)),
            startup_ms: self.startup_ms,
            bank_ms: self.bank_ms,
            kind: self.clock,
        }
    }

    pub fn protocol(&self, seat: Seat) -> SeatProtocol {
        let player = self.player(seat).cloned().unwrap_or_default();
        SeatProtocol {
            seat,
            protocol: player.protocol,
            legal_moves: player.legal_moves,
            path: player.command.unwrap_or(player.player),
            match_seed: self.seed,
            time_ms: self.time_ms,
            bank_ms: self.clock().full_bank(),
            wire: WireState::default(),
        }
    }
}
