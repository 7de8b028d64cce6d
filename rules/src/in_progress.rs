//! A game in progress, behind one type that works for every game.

use std::any::Any;
use std::sync::Arc;

use super::ledger::Ledger;
use super::outside::Position;
use super::scene::Scene;
use super::state::{GameState, PlayError};
use super::{BySeat, Coach, Draw, FaultKind, Framing, Game, Info, Outcome, Penalty, Seat, Status, View};

/// A position, together with the referee's own records: turn numbers, forfeits and the digest.
pub struct GameInProgress {
    info: Arc<Info>,
    state: Box<dyn GameState>,
    ledger: Ledger,
}

impl Clone for GameInProgress {
    fn clone(&self) -> GameInProgress {
        GameInProgress {
            info: Arc::clone(&self.info),
            state: self.state.boxed_clone(),
            ledger: self.ledger.clone(),
        }
    }
}

impl GameInProgress {
    /// Begins a game in the position `first`.
    pub fn new(info: Arc<Info>, first: impl GameState) -> GameInProgress {
        GameInProgress { info, state: Box::new(first), ledger: Ledger::NEW }
    }

    pub fn info(&self) -> &Arc<Info> {
        &self.info
    }

    /// What the game knows of its players' mistakes.
    pub fn coach(&self) -> &dyn Coach {
        &*self.state
    }

    /// How the game is shown.
    pub fn draw(&self) -> &dyn Draw {
        &*self.state
    }

    /// Returns the position as the concrete game type `G`, or `None` if this is another game.
    pub fn state_mut<G: Game>(&mut self) -> Option<&mut G> {
        (&mut *self.state as &mut dyn Any).downcast_mut()
    }

    pub fn status(&self) -> Status {
        self.ledger.status(|| self.state.status())
    }

    pub fn scores(&self) -> BySeat<u32> {
        self.state.scores()
    }

    /// Whether anybody plays in this seat. Nobody does in the second seat of a solo game.
    pub fn is_seated(&self, seat: Seat) -> bool {
        self.state.is_seated(seat)
    }

    pub fn framing(&self) -> Framing {
        self.state.framing()
    }

    /// Returns everything that `seat` may know.
    pub fn view(&self, seat: Seat) -> Box<dyn View> {
        self.state.view(seat)
    }

    /// Returns the scene as `viewer` knows it. With `None`, nothing is hidden.
    pub fn scene(&self, viewer: Option<Seat>) -> Scene {
        let overview = viewer.is_none().then(|| self.state.overview()).flatten();
        overview.unwrap_or_else(|| self.view(viewer.unwrap_or(Seat::One)).scene())
    }

    /// The number of the seat's next turn. Each seat counts its own turns, from 1.
    pub fn turn(&self, seat: Seat) -> u32 {
        self.ledger.turn(seat)
    }

    /// A checksum of the replies played, which tells two games apart.
    pub fn digest(&self) -> String {
        self.ledger.digest()
    }

    /// The game's traditional text result, if it has one.
    pub fn report(&self, outcome: &Outcome) -> Option<String> {
        self.state.report(outcome)
    }

    /// Returns this position as a rules program stated it, for the log to keep. Compiled games return `None`.
    pub fn stated_position(&self) -> Option<Arc<Position>> {
        self.state.stated_position()
    }

    /// Plays a reply of `seat`, which must be the one to move, and returns its result.
    pub fn play(&mut self, seat: Seat, reply: &str) -> Result<String, PlayError> {
        let result = self.state.play(reply)?;
        self.ledger.add_move(seat, reply);
        Ok(result)
    }

    /// Penalizes `seat` for a turn that ended without a legal move, and returns the penalty. `reply` is the line that
    /// the rules refused, if one arrived.
    pub fn penalize(
        &mut self,
        seat: Seat,
        kind: FaultKind,
        reply: Option<&str>,
        died_of_signal: bool,
    ) -> Penalty {
        let penalty = self.state.penalize(kind, reply, died_of_signal);
        match penalty {
            Penalty::Forfeit => self.ledger.forfeit(seat, kind, self.opponent_of(seat), self.scores()),
            Penalty::Retire | Penalty::Excused => self.ledger.add_lost_turn(seat),
        }
        penalty
    }

    pub fn resign(&mut self, seat: Seat) {
        self.ledger.resign(seat, self.opponent_of(seat), self.scores());
    }

    /// Ends the game with no result, because the recorded moves of `seat` no longer fit the game.
    pub fn abandon(&mut self, seat: Seat) {
        self.ledger.abandon(seat, self.scores());
    }

    fn opponent_of(&self, seat: Seat) -> Option<Seat> {
        self.is_seated(seat.other()).then_some(seat.other())
    }

    /// Checks a person's reply without playing it.
    pub fn check_reply(&self, reply: &str) -> Result<(), String> {
        if let Some(caution) = self.state.caution(reply) {
            return Err(caution);
        }
        match self.state.boxed_clone().play(reply) {
            Err(PlayError::Refused(error)) if error.kind() == FaultKind::Illegal => Err(error.to_string()),
            Err(PlayError::Refused(error)) => Err(error.describe(reply)),
            // If the rules program failed here, it will fail again when the reply is played, and that stops the game.
            Ok(_) | Err(PlayError::RulesFailed(_)) => Ok(()),
        }
    }

    /// Whether a line looks more like debugging output than an attempt at a move.
    pub fn is_prose(&self, line: &str) -> bool {
        // If a rules program lists moves that are made of words, then words do not suggest debugging output.
        let moves_are_words =
            |position: Arc<Position>| position.replies().any(|legal| self.info.is_prose(legal));
        self.info.is_prose(line) && !self.stated_position().is_some_and(moves_are_words)
    }
}
