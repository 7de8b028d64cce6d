//! What differs between a single game and one of a series, apart from the game itself.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Console, RemoteSeat};
use crate::games::SeatList;
use crate::process::StderrMode;

/// The settings that a match needs from its caller. None of them changes a program's result.
pub struct MatchOptions {
    pub people: People,
    pub stderr: StderrMode,
    /// How long a player has to exit once its input has ended, unless the game's spec says otherwise.
    pub grace: Duration,
    /// Whether the log gets a note when a player is killed at the end of that time.
    pub notes_slow_exits: bool,
    /// Whether the caller will play the game again after a [`super::CannotJudge`] error.
    pub can_be_repeated: bool,
    /// Whether anything will read the `usage` in the end event. If so, it is worth measuring exactly.
    pub reports_usage: bool,
    /// Setting this flag ends the game at once, with an error.
    pub stop: Arc<AtomicBool>,
}

/// Where `human` seats play.
pub enum People {
    Absent,
    AtConsole(Console),
    Remote(SeatList<Option<RemoteSeat>>),
}

impl MatchOptions {
    pub fn of_one_game(people: People, stderr: StderrMode) -> MatchOptions {
        MatchOptions {
            people,
            stderr,
            grace: Duration::from_millis(250),
            notes_slow_exits: true,
            can_be_repeated: false,
            stop: Arc::default(),
            reports_usage: true,
        }
    }

    /// Returns the options for one game of a series. The time to exit is shorter than in a single game, because a
    /// player that never exits adds that delay to every game.
    pub fn of_a_series(can_be_repeated: bool, stop: Arc<AtomicBool>) -> MatchOptions {
        MatchOptions {
            people: People::Absent,
            stderr: StderrMode::Hidden,
            grace: Duration::from_millis(100),
            notes_slow_exits: false,
            can_be_repeated,
            stop,
            reports_usage: true,
        }
    }
}
