//! A position that can be copied, played on and looked at.

use serde_json::Value;

use super::Error;
use crate::{Action, Encoding, FaultKind, GameInProgress, Planes, PlayError, Seat, Status};

/// A position of a game. Clone it to try moves.
#[derive(Clone)]
pub struct State {
    game: GameInProgress,
    /// The moves of seats that move at once with others. They are played when the last of those seats has moved.
    waiting: Vec<(Seat, String)>,
}

impl From<GameInProgress> for State {
    fn from(game: GameInProgress) -> State {
        State { game, waiting: Vec::new() }
    }
}

impl From<State> for GameInProgress {
    fn from(state: State) -> GameInProgress {
        state.game
    }
}

impl State {
    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.game.seats()
    }

    /// The seat whose turn it is, or `None` once the game is over. Seats that move at once come one after another.
    pub fn to_move(&self) -> Option<Seat> {
        self.game.status().movers().iter().nth(self.waiting.len())
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.to_move().is_none()
    }

    /// Each seat's rank, from 1, once the game is over. Seats that tie have the same rank.
    pub fn ranks(&self) -> Option<Vec<u8>> {
        let Status::Over(outcome) = self.game.status() else { return None };
        outcome.ranks().map(|ranks| ranks.0)
    }

    /// Each seat's score so far.
    pub fn scores(&self) -> Vec<f64> {
        self.game.scores().0.into_iter().map(f64::from).collect()
    }

    /// What `seat` may know, as the JSON protocol would send it.
    pub fn view(&self, seat: Seat) -> Result<Value, Error> {
        serde_json::from_str(&self.view_text(seat)?).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// Works like [`Self::view`], but returns JSON text.
    pub fn view_text(&self, seat: Seat) -> Result<String, Error> {
        seat.check_among(self.seats()).map_err(Error::Invalid)?;
        let mut text = Vec::with_capacity(512);
        self.game.view(seat).write_json(&mut text);
        String::from_utf8(text).map_err(|error| Error::Invalid(error.to_string()))
    }

    /// The moves of the seat whose turn it is, as the protocol lists them. The list is empty only when the game is over.
    /// A Filler seat whose piece fits nowhere has the one move `0 0`.
    pub fn legal(&self) -> Vec<String> {
        let Some(seat) = self.to_move() else { return Vec::new() };
        let mut legal = self.game.legal_moves(seat);
        if legal.is_empty() {
            legal.extend(self.game.info().give_up.map(str::to_owned));
        }
        legal
    }

    /// Plays a move for the seat whose turn it is.
    pub fn play(&mut self, reply: &str) -> Result<(), Error> {
        let seat = self.to_move().ok_or_else(game_is_over)?;
        if self.waiting.len() + 1 < self.game.status().movers().count() {
            if let Some(error) = self.game.refusal_of(seat, reply) {
                return Err(Error::IllegalMove(error.describe(reply)));
            }
            self.waiting.push((seat, reply.to_owned()));
            return Ok(());
        }
        let earlier = self.waiting.iter().map(|(seat, reply)| (*seat, Action::Reply(reply)));
        let step: Vec<_> = earlier.chain([(seat, Action::Reply(reply))]).collect();
        let mut played = self.game.play_step(&step);
        if let Err(PlayError::Refused(_, error)) = &played
            && error.kind() == FaultKind::Illegal
            && self.game.view(seat).any_legal_move().is_none()
        {
            // A seat with no legal move gives up by making an illegal one.
            let giving_up =
                Action::Fault { kind: FaultKind::Illegal, reply: Some(reply), died_of_signal: false };
            played = self.game.play_step(&[(seat, giving_up)]);
        }
        played.map_err(|error| match error {
            PlayError::Refused(_, error) => Error::IllegalMove(error.describe(reply)),
            PlayError::RulesFailed(error) => Error::RulesFailed(error.0),
        })?;
        self.waiting.clear();
        Ok(())
    }

    /// Has the seat whose turn it is make a fault. That loses the game, except in Filler, where the seat may only stop.
    pub fn make_fault(&mut self, kind: FaultKind) -> Result<(), Error> {
        let seat = self.to_move().ok_or_else(game_is_over)?;
        let played =
            self.game.play_step(&[(seat, Action::Fault { kind, reply: None, died_of_signal: false })]);
        played.map(drop).map_err(|error| Error::RulesFailed(error.to_string()))
    }

    /// What `seat` may know, as a prompt of the text protocol.
    pub fn prompt(&self, seat: Seat) -> Result<String, Error> {
        seat.check_among(self.seats()).map_err(Error::Invalid)?;
        let mut text = Vec::new();
        self.game.view(seat).write_prompt(&mut text);
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// What `seat` may know, as numbers.
    pub fn planes(&self, seat: Seat) -> Result<Planes, Error> {
        self.encode(seat, |view| view.planes())
    }

    /// The number of actions that the game has. An action is a number from 0 that stands for a move.
    pub fn action_count(&self) -> Result<usize, Error> {
        self.encode(Seat::One, |view| view.action_count())
    }

    /// The moves of [`Self::legal`], in the same order, each with its action.
    pub fn legal_actions(&self) -> Result<Vec<(usize, String)>, Error> {
        let Some(seat) = self.to_move() else { return Ok(Vec::new()) };
        self.encode(seat, |view| {
            let mut legal = view.legal_actions();
            if legal.is_empty() {
                legal.extend(
                    self.game.info().give_up.map(|reply| (view.action_count() - 1, reply.to_owned())),
                );
            }
            legal
        })
    }

    fn encode<T>(&self, seat: Seat, read: impl FnOnce(&dyn Encoding) -> T) -> Result<T, Error> {
        seat.check_among(self.seats()).map_err(Error::Invalid)?;
        let none = || Error::Invalid(format!("{} has no arrays or actions", self.game.info().name));
        self.game.view(seat).encoding().map(read).ok_or_else(none)
    }
}

fn game_is_over() -> Error {
    Error::IllegalMove("the game is over".to_owned())
}
