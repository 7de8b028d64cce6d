//! What the referee needs from a position of any game.

use std::any::Any;
use std::sync::Arc;

use super::outside::{Position, RulesError};
use super::{
    Coach, Conventions, Draw, FaultKind, Game, MoveError, Penalty, Score, Seat, SeatList, Status, View,
};

/// One position of a game, with the rules for playing on from it. [`super::GameInProgress`] holds one.
///
/// Every [`Game`] implements this trait, and so does a position that a rules program has stated. [`Game`] describes the
/// methods that both traits have.
pub trait GameState: Conventions + Coach + Draw + Any + Send {
    fn status(&self) -> Status;
    fn scores(&self) -> SeatList<Score>;
    fn view(&self, seat: Seat) -> Box<dyn View>;

    fn legal_moves(&self, mover: Seat) -> Vec<String> {
        self.view(mover).legal_moves()
    }
    /// Plays one step of the game: an action of each seat that is to move, in seat order. If a reply is refused,
    /// nothing changes.
    fn play(&mut self, step: &[(Seat, Action)]) -> Result<Ruling, PlayError>;
    fn boxed_clone(&self) -> Box<dyn GameState>;

    /// Notes what each seat will have left in its time bank after the next step. Only rules with a wire are told.
    fn set_banks(&mut self, _bank_ms: SeatList<u64>) {}

    /// Returns this position as a rules program stated it, for the log to keep. Compiled games return `None`.
    fn stated_position(&self) -> Option<Arc<Position>> {
        None
    }
}

/// What one seat did on its turn.
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Reply(&'a str),
    /// The turn ended without a legal move. `reply` is the line that the rules refused, if one arrived.
    Fault {
        kind: FaultKind,
        reply: Option<&'a str>,
        died_of_signal: bool,
    },
    Resign,
}

/// What the rules made of a step.
#[derive(Debug, PartialEq)]
pub enum Ruling {
    /// The rules played the step, and gave this result, if any. Each seat that made no move is now out.
    Played(Option<String>),
    /// The seat made no move and is out. That is not a fault, because it had no legal move.
    Excused,
    /// The seat made no move, and the rules do not play on from that. The referee ends the game.
    Forfeit,
}

/// Why a step was not played.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The rules refused the reply of this seat.
    #[error("{1}")]
    Refused(Seat, MoveError),
    #[error(transparent)]
    RulesFailed(RulesError),
}

impl<G: Game> GameState for G {
    fn status(&self) -> Status {
        Game::status(self)
    }

    fn scores(&self) -> SeatList<Score> {
        Score::of_counts(Game::scores(self), self.seats())
    }

    fn view(&self, seat: Seat) -> Box<dyn View> {
        Box::new(Game::view(self, seat))
    }

    fn legal_moves(&self, mover: Seat) -> Vec<String> {
        Game::legal_moves(self, mover)
    }

    /// The seats of a compiled game take turns, so each step has one action.
    fn play(&mut self, step: &[(Seat, Action)]) -> Result<Ruling, PlayError> {
        match step[0] {
            (seat, Action::Reply(reply)) => match self.parse(reply).and_then(|it| Game::play(self, it)) {
                Ok(result) => Ok(Ruling::Played(Some(result))),
                Err(error) => Err(PlayError::Refused(seat, error)),
            },
            (_, Action::Fault { kind, reply, died_of_signal }) => {
                Ok(match self.penalize(kind, reply, died_of_signal) {
                    Penalty::Forfeit => Ruling::Forfeit,
                    Penalty::Retire => Ruling::Played(None),
                    Penalty::Excused => Ruling::Excused,
                })
            }
            (_, Action::Resign) => Ok(Ruling::Forfeit),
        }
    }

    fn boxed_clone(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }
}
