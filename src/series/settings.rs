//! Choices about a series that change no result.

use std::num::NonZero;

use serde::{Deserialize, Serialize};

use crate::process::os;
use crate::referee::GameResult;

/// Where games are played.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machines {
    /// The number of games to play at once on each machine. `None` means one for each core.
    pub jobs: Option<NonZero<usize>>,
    /// If true, games are not pinned to one core each.
    pub no_pin: bool,
    /// The hosts, as GNU parallel logins. If the list is empty, games are played on this machine.
    pub hosts: Vec<String>,
}

impl Machines {
    /// Whether each game is kept on one core, when `jobs` games are played at once.
    pub fn pins(&self, jobs: usize) -> bool {
        !self.no_pin && jobs <= os::cores()
    }

    /// The number of cores that the players of one game can use, on this machine.
    pub fn cores_for_a_game(&self) -> usize {
        if self.pins(self.jobs.map_or(1, NonZero::get)) { 1 } else { os::cores() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeepLogs {
    All,
    /// Keep only the logs of games in which a player was at fault.
    Faults,
    None,
}

impl KeepLogs {
    pub fn keeps(self, result: &GameResult) -> bool {
        match self {
            KeepLogs::All => true,
            KeepLogs::Faults => result.has_fault(),
            KeepLogs::None => false,
        }
    }
}
