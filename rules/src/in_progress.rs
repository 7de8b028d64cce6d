//! A game in progress, behind one type that works for every game.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use super::ledger::Ledger;
use super::outside::Position;
use super::scene::Scene;
use super::state::{Action, GameState, PlayError, Ruling};
use super::terms::{Clock, TimeLimit};
use super::{
    Coach, Draw, FaultKind, Framing, Game, Info, MoveError, Outcome, Ranking, Score, Seat, SeatList, Status,
    View,
};

/// A position, together with the referee's own records: turn numbers, forfeits and the digest.
pub struct GameInProgress {
    info: Arc<Info>,
    state: Box<dyn GameState>,
    ledger: Ledger,
    /// The outcome after a forfeit or an abandoned game. The game's own rules do not know about these.
    early_end: Option<Outcome>,
}

impl Clone for GameInProgress {
    fn clone(&self) -> GameInProgress {
        GameInProgress {
            info: Arc::clone(&self.info),
            state: self.state.boxed_clone(),
            ledger: self.ledger.clone(),
            early_end: self.early_end.clone(),
        }
    }
}

impl GameInProgress {
    /// Begins a game in the position `first`.
    pub fn new(info: Arc<Info>, first: impl GameState) -> GameInProgress {
        GameInProgress { info, state: Box::new(first), ledger: Ledger::NEW, early_end: None }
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
        self.early_end.clone().map_or_else(|| self.state.status(), Status::Over)
    }

    pub fn scores(&self) -> SeatList<Score> {
        self.state.scores()
    }

    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.state.seats()
    }

    pub fn framing(&self) -> Framing {
        self.state.framing()
    }

    /// Returns everything that `seat` may know.
    pub fn view(&self, seat: Seat) -> Box<dyn View> {
        self.state.view(seat)
    }

    /// The legal moves of a seat that is to move.
    pub fn legal_moves(&self, mover: Seat) -> Vec<String> {
        self.state.legal_moves(mover)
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

    /// Whether the rules are told when a seat makes no move now. If not, a resignation ends the game, so it can take
    /// effect at any time.
    pub fn rules_hear_of_faults(&self) -> bool {
        self.stated_position().is_some_and(|position| position.hears_of_faults())
    }

    /// Tells the rules how many milliseconds each seat has left in its bank.
    pub fn set_banks(&mut self, bank_ms: SeatList<u64>) {
        self.state.set_banks(bank_ms);
    }

    /// Returns the clock for the replies of this position. A time limit that the rules set takes the place of the usual
    /// one, but not of one that the user chose.
    pub fn clock(&self, chosen: Clock) -> Clock {
        let stated = || self.stated_position()?.time_ms;
        match (chosen.time == Clock::DEFAULT.time).then(stated).flatten() {
            Some(ms) => Clock { time: TimeLimit(Some(Duration::from_millis(ms.get().into()))), ..chosen },
            None => chosen,
        }
    }

    /// Plays one step of the game: an action of each seat that is to move, in seat order.
    pub fn play_step(&mut self, step: &[(Seat, Action)]) -> Result<Ruling, PlayError> {
        let ruling = self.state.play(step)?;
        for &(seat, action) in step {
            match action {
                Action::Reply(reply) => self.ledger.add_move(seat, reply),
                Action::Fault { kind, .. } if ruling == Ruling::Forfeit => {
                    self.forfeit(
                        seat,
                        format!("player {seat} forfeited on its turn {} ({kind})", self.turn(seat)),
                    );
                }
                Action::Resign if ruling == Ruling::Forfeit => {
                    self.forfeit(seat, format!("player {seat} resigned"))
                }
                Action::Fault { .. } | Action::Resign => self.ledger.add_lost_turn(seat),
            }
        }
        Ok(ruling)
    }

    fn forfeit(&mut self, loser: Seat, reason: String) {
        let ranking = Ranking::by_places(&SeatList::from_fn(self.seats(), |seat| seat == loser));
        self.end_early(loser, ranking, reason);
    }

    /// Ends the game with no result, because the recorded moves of `seat` no longer fit the game.
    pub fn abandon(&mut self, seat: Seat) {
        let reason = format!("the recorded moves of player {seat} no longer fit this game");
        self.end_early(seat, Ranking::Abandoned, reason);
    }

    fn end_early(&mut self, seat: Seat, ranking: Ranking, reason: String) {
        self.ledger.add_lost_turn(seat);
        self.early_end = Some(Outcome::new(ranking, self.scores(), reason));
    }

    /// Plays a reply of `seat` alone. This is for trying a reply on a copy of the game, so any seat that moves at once
    /// with `seat` plays its first legal move.
    pub fn play_alone(&mut self, seat: Seat, reply: &str) -> Result<Ruling, PlayError> {
        let reply_of =
            |mover| if mover == seat { Some(reply.to_owned()) } else { self.view(mover).any_legal_move() };
        let replies: Vec<_> = self.status().movers().iter().map(|mover| (mover, reply_of(mover))).collect();
        let step = replies
            .iter()
            .map(|(mover, reply)| (*mover, reply.as_deref().map_or(Action::Resign, Action::Reply)));
        self.play_step(&step.collect::<Vec<_>>())
    }

    /// Says why the rules would refuse a reply of `seat`, which must be to move. The game does not change.
    pub fn refusal_of(&self, seat: Seat, reply: &str) -> Option<MoveError> {
        if self.stated_position().is_some_and(|position| position.lists(seat, reply)) {
            return None;
        }
        match self.clone().play_alone(seat, reply) {
            Err(PlayError::Refused(_, error)) => Some(error),
            // If the rules program failed here, it will fail again when the reply is played, and that stops the game.
            Ok(_) | Err(PlayError::RulesFailed(_)) => None,
        }
    }

    /// Checks a person's reply without playing it.
    pub fn check_reply(&self, seat: Seat, reply: &str) -> Result<(), String> {
        if let Some(caution) = self.state.caution(reply) {
            return Err(caution);
        }
        match self.refusal_of(seat, reply) {
            Some(error) if error.kind() == FaultKind::Illegal => Err(error.to_string()),
            Some(error) => Err(error.describe(reply)),
            None => Ok(()),
        }
    }

    /// Whether a line from `seat` looks more like debugging output than an attempt at a move.
    pub fn is_prose(&self, seat: Seat, line: &str) -> bool {
        // If a rules program lists moves that are made of words, then words do not suggest debugging output.
        let moves_are_words =
            |position: Arc<Position>| position.replies(seat).any(|legal| self.info.is_prose(legal));
        self.info.is_prose(line) && !self.stated_position().is_some_and(moves_are_words)
    }
}
