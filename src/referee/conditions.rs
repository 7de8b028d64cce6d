//! How programs are run, whatever the game.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Arena, Clock, TimeLimit};
use crate::player::{Entrant, Kind, Policy, Sandbox, StderrMode};

/// The conditions as the user states them, and as a tournament stores them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub time: TimeLimit,
    pub startup_ms: u64,
    pub legal_moves: bool,
    pub sandbox: Option<Policy>,
}

#[derive(Clone)]
pub struct Conditions {
    pub clock: Clock,
    pub stderr: StderrMode,
    /// Lists the legal moves to every JSON player.
    pub legal_moves: bool,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl Terms {
    pub fn conditions(&self) -> Result<Conditions> {
        Ok(Conditions {
            clock: Clock {
                per_move: self.time,
                startup: Duration::from_millis(self.startup_ms),
                ..Clock::DEFAULT
            },
            stderr: StderrMode::Hidden,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox.map(Sandbox::new).transpose()?.map(Arc::new),
        })
    }

    /// The options that give these terms, leaving out the defaults.
    pub fn options(&self) -> Vec<String> {
        let startup_ms = Clock::DEFAULT.startup.as_millis() as u64;
        let options = [
            (self.time != Clock::DEFAULT.per_move).then(|| format!("--time={}", self.time)),
            (self.startup_ms != startup_ms).then(|| format!("--startup={}ms", self.startup_ms)),
            self.legal_moves.then(|| "--legal-moves".to_owned()),
        ];
        options.into_iter().flatten().chain(self.sandbox.iter().flat_map(Policy::options)).collect()
    }
}

impl Conditions {
    /// In a sandbox, refuses a layout in which one player could read another, or the game's secrets.
    pub fn check_secrets(&self, entrants: &[Entrant], arena: &Arena, output: Option<&Path>) -> Result<()> {
        let Some(sandbox) = &self.sandbox else { return Ok(()) };
        let launches = || entrants.iter().filter_map(Entrant::launch);
        let game_files = arena.files.texts();
        let game_files = game_files.keys().map(Path::new).filter(|_| arena.rules.info.has_secrets);
        let recordings = entrants.iter().filter_map(|entrant| match &entrant.kind {
            Kind::Replay(log) => Some(log.as_path()),
            _ => None,
        });
        sandbox.check_hidden(game_files.chain(recordings).chain(output), launches())
    }
}
