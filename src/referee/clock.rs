//! How long players may take.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub per_move: TimeLimit,
    /// Added to a player's first turn.
    pub startup: Duration,
    /// How long a player has to exit once its input has ended.
    pub grace: Duration,
}

impl Clock {
    pub const DEFAULT: Clock = Clock {
        per_move: TimeLimit(Some(Duration::from_secs(10))),
        startup: Duration::from_secs(5),
        grace: Duration::from_millis(250),
    };

    pub fn limit(&self, turn: u32) -> Option<Duration> {
        self.per_move.0.map(|limit| if turn == 1 { limit + self.startup } else { limit })
    }
}

/// `None` is no limit.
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
            Some(limit) => f.write_str(&humantime::format_duration(limit).to_string().replace(' ', "")),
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

/// `500ms`, `2s`, or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let parsed = parsed.filter(|&duration| duration <= LONGEST);
    parsed.ok_or_else(|| "write a time of up to a year, such as 500ms, 2s or 1.5 (seconds)".to_owned())
}
