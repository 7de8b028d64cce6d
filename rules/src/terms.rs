//! The conditions under which programs play any game: their clock and their sandbox.
//!
//! These types are plain data, which logs and tournament folders store. Other layers enforce them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::{format_duration, parse_duration};

/// How long players may take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The time limit for each move.
    pub time: TimeLimit,
    /// Extra time for a player's first turn.
    pub startup_ms: u64,
    /// Each player's reserve of time for the whole game. A move that goes over its limit uses up the reserve.
    #[serde(default)]
    pub bank_ms: u64,
    #[serde(default, rename = "clock")]
    pub kind: ClockKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClockKind {
    /// Counts only the time that a player spent computing, or chose to wait.
    #[default]
    Fair,
    /// Counts all the time that passed, except while the referee was suspended.
    Wall,
}

impl Clock {
    pub const DEFAULT: Clock = Clock {
        time: TimeLimit(Some(Duration::from_secs(10))),
        startup_ms: 5000,
        bank_ms: 0,
        kind: ClockKind::Fair,
    };

    /// Returns the time allowed for a turn, when the player has `bank_ms` left in its bank.
    pub fn limit(&self, turn: u32, bank_ms: Option<u64>) -> Option<Duration> {
        let startup_ms = if turn == 1 { self.startup_ms } else { 0 };
        let extra = Duration::from_millis(startup_ms.saturating_add(bank_ms.unwrap_or(0)));
        self.time.0.map(|limit| limit.saturating_add(extra))
    }

    /// Returns a player's bank at the start of the game, or `None` if the clock has no bank.
    pub fn full_bank(&self) -> Option<u64> {
        (self.bank_ms > 0 && self.time.0.is_some()).then_some(self.bank_ms)
    }

    /// What is left of a bank after a turn that was charged `time_ms`.
    pub fn bank_after(&self, bank_ms: Option<u64>, turn: u32, time_ms: f64) -> Option<u64> {
        let left = bank_ms?;
        let free_ms = self.limit(turn, None)?.as_millis() as u64;
        Some(left.saturating_sub((time_ms.ceil() as u64).saturating_sub(free_ms)))
    }

    /// The options that give this clock, leaving out the defaults.
    fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.time != Clock::DEFAULT.time {
            flags.push(format!("--time={}", self.time));
        }
        if self.startup_ms != Clock::DEFAULT.startup_ms {
            flags.push(format!("--startup={}ms", self.startup_ms));
        }
        if self.bank_ms > 0 {
            flags.push(format!("--bank={}ms", self.bank_ms));
        }
        if self.kind == ClockKind::Wall {
            flags.push("--clock=wall".to_owned());
        }
        flags
    }
}

/// A time limit. `None` means that there is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TimeLimit(pub Option<Duration>);

impl TimeLimit {
    pub fn as_millis(self) -> Option<u64> {
        self.0.map(|limit| limit.as_millis().max(1) as u64)
    }
}

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeLimit, String> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(TimeLimit(None));
        }
        match parse_duration(text)? {
            Duration::ZERO => Err("no player can reply in no time; write `none` for no limit".to_owned()),
            limit => Ok(TimeLimit(Some(limit))),
        }
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(limit) => f.write_str(&format_duration(limit)),
            None => f.write_str("none"),
        }
    }
}

impl From<TimeLimit> for String {
    fn from(limit: TimeLimit) -> String {
        limit.to_string()
    }
}

impl TryFrom<String> for TimeLimit {
    type Error = String;

    fn try_from(text: String) -> Result<TimeLimit, String> {
        text.parse()
    }
}

/// The sandbox as the user asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxPolicy {
    pub strictness: Strictness,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strictness {
    /// Refuse to play unless files and the network can be confined.
    Required,
    /// Play with whatever protections this system has.
    BestEffort,
}

/// The sandbox's limits on one player. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub memory: u64,
    /// The most processes that a player may have. Each thread counts as a process.
    pub processes: u64,
    pub file_size: u64,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { memory: 1 << 30, processes: 128, file_size: 64 << 20 };
}

impl SandboxPolicy {
    pub const DEFAULT: SandboxPolicy =
        SandboxPolicy { strictness: Strictness::Required, limits: Limits::DEFAULT };

    /// The options that ask for this policy, leaving out the default limits.
    fn flags(&self) -> Vec<String> {
        let mut flags = match self.strictness {
            Strictness::Required => vec!["--sandbox".to_owned()],
            Strictness::BestEffort => vec!["--sandbox=best-effort".to_owned()],
        };
        for (name, value, usual) in [
            ("memory", self.limits.memory, Limits::DEFAULT.memory),
            ("processes", self.limits.processes, Limits::DEFAULT.processes),
            ("file-size", self.limits.file_size, Limits::DEFAULT.file_size),
        ] {
            if value != usual {
                flags.push(format!("--max-{name}={value}"));
            }
        }
        flags
    }
}

/// The options that say how programs are run, leaving out the defaults.
pub fn running_flags(clock: Clock, legal_moves: bool, sandbox: Option<SandboxPolicy>) -> Vec<String> {
    let mut flags = clock.flags();
    if legal_moves {
        flags.push("--legal-moves".to_owned());
    }
    flags.extend(sandbox.iter().flat_map(SandboxPolicy::flags));
    flags
}

/// What each player may use in a game, as its rules are told it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlayerLimits {
    /// The time for each move. `None` if there is no limit.
    pub time_ms: Option<u64>,
    pub bank_ms: u64,
    /// The most bytes of memory. `None` if there is no limit.
    pub memory: Option<u64>,
}

impl PlayerLimits {
    pub fn of(clock: Clock, sandbox: Option<SandboxPolicy>) -> PlayerLimits {
        let memory = sandbox.map(|policy| policy.limits.memory);
        PlayerLimits { time_ms: clock.time.as_millis(), bank_ms: clock.full_bank().unwrap_or(0), memory }
    }
}

/// The resources that a player's process used in one game, including those of the children that it waited for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: f64,
    pub peak_memory_kib: u64,
}
