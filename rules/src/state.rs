//! What the referee needs from a position of any game.

use std::any::Any;
use std::sync::Arc;

use super::outside::{Position, RulesError};
use super::{BySeat, Coach, Conventions, Draw, Game, MoveError, Seat, Status, View};

/// One position of a game, with the rules for playing on from it. [`super::GameInProgress`] holds one.
///
/// Every [`Game`] implements this trait, and so does a position that a rules program has stated. [`Game`] describes the
/// methods that both traits have.
pub trait GameState: Conventions + Coach + Draw + Any + Send {
    fn status(&self) -> Status;
    fn scores(&self) -> BySeat<u32>;
    fn view(&self, seat: Seat) -> Box<dyn View>;
    /// Parses and plays a reply of the seat to move, and returns its result. A refused reply changes nothing.
    fn play(&mut self, reply: &str) -> Result<String, PlayError>;
    fn boxed_clone(&self) -> Box<dyn GameState>;

    /// Returns this position as a rules program stated it, for the log to keep. Compiled games return `None`.
    fn stated_position(&self) -> Option<Arc<Position>> {
        None
    }
}

/// Why a reply was not played.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("{0}")]
    Refused(MoveError),
    #[error(transparent)]
    RulesFailed(RulesError),
}

impl<G: Game> GameState for G {
    fn status(&self) -> Status {
        Game::status(self)
    }

    fn scores(&self) -> BySeat<u32> {
        Game::scores(self)
    }

    fn view(&self, seat: Seat) -> Box<dyn View> {
        Box::new(Game::view(self, seat))
    }

    fn play(&mut self, reply: &str) -> Result<String, PlayError> {
        self.parse(reply).and_then(|chosen| Game::play(self, chosen)).map_err(PlayError::Refused)
    }

    fn boxed_clone(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }
}
