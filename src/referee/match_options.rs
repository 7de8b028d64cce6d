//! What differs between a single game and one of a series, apart from the game itself.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Console, RemoteSeat};
use crate::games::BySeat;
use crate::process::StderrMode;

/// What a game needs from its caller. None of it changes a program's result.
pub struct MatchOptions {
    pub people: People,
    pub stderr: StderrMode,
    /// How long a player has to exit once its input has ended.
    pub grace: Duration,
    /// The caller will play the game again if we [`super::CannotJudge`] it.
    pub can_be_repeated: bool,
    /// Something will read the end event's `usage`, so it is worth measuring well.
    pub reports_usage: bool,
    /// Setting this ends the game at once, with an error.
    pub stop: Arc<AtomicBool>,
}

/// Where `human` seats play.
pub enum People {
    Absent,
    AtConsole(Console),
    Remote(BySeat<Option<RemoteSeat>>),
}

impl MatchOptions {
    pub fn of_one_game(people: People, stderr: StderrMode) -> MatchOptions {
        MatchOptions {
            people,
            stderr,
            grace: Duration::from_millis(250),
            can_be_repeated: false,
            stop: Arc::default(),
            reports_usage: true,
        }
    }

    /// The grace is shorter, since a player that never exits costs it in every game.
    pub fn of_a_series(can_be_repeated: bool, stop: Arc<AtomicBool>) -> MatchOptions {
        MatchOptions {
            people: People::Absent,
            stderr: StderrMode::Hidden,
            grace: Duration::from_millis(100),
            can_be_repeated,
            stop,
            reports_usage: true,
        }
    }
}
