//! Says who wrote the players that a command runs. This decides whether the sandbox is on by default.

use crate::intake::PlayerSpec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Authors {
    /// Every player is the user's own.
    User,
    /// Some players were handed in, and the others are the user's own.
    UserAndOthers,
    /// Every player is taken to be someone else's, as in `grade`, `tournament` and `ladder`.
    Class,
}

impl Authors {
    /// Returns the authors for a command that mostly runs the user's own players, such as `play`.
    pub fn of<'a>(players: impl IntoIterator<Item = &'a PlayerSpec>) -> Authors {
        match players.into_iter().any(PlayerSpec::is_handed_in) {
            true => Authors::UserAndOthers,
            false => Authors::User,
        }
    }
}
