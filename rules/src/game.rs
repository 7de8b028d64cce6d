//! The trait that a game implements. `docs/adding-a-game.md` explains it step by step.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::scene::Spot;
use super::{BySeat, Coach, Draw, Info, Outcome, Seat, SeatSet, Seed, Setup, View};
use crate::text::quoted;

/// The rules of a game whose one or two seats take turns, and one position of it.
pub trait Game: Conventions + Coach + Draw + Clone + Send + 'static {
    /// The game's parsed options, with a field for each of [`Info::options`].
    type Options: DeserializeOwned;
    /// Everything that a game needs besides its seed. The settings are stored in the log, and they may include secrets.
    type Settings: Serialize + DeserializeOwned;
    /// A well-formed reply. The move may still be illegal.
    type Move;
    type View: View + 'static;

    /// Describes the game: its name, its rules in words, its maps and its options.
    fn info() -> Info;

    /// Returns the number of seats that these options ask for, if they do.
    fn seats_asked_for(_options: &Self::Options) -> Option<usize> {
        None
    }

    /// Turns options, and the files that they name, into settings.
    fn configure(options: Self::Options, setup: &mut Setup) -> Result<Self::Settings, String>;

    /// Creates the first position. The settings may come from a damaged log, so this function must check them.
    fn new(settings: Self::Settings, seed: Seed) -> Result<Self, String>;

    fn status(&self) -> Status;

    fn scores(&self) -> BySeat<u32>;

    fn parse(&self, reply: &str) -> Result<Self::Move, MoveError>;

    /// Plays for the seat to move and returns the result, which is part of the log's format.
    /// An illegal move changes nothing.
    fn play(&mut self, chosen: Self::Move) -> Result<String, MoveError>;

    fn view(&self, seat: Seat) -> Self::View;

    /// The legal moves of the seat that is to move. A game may list them more quickly than its view does.
    fn legal_moves(&self, mover: Seat) -> Vec<String> {
        self.view(mover).legal_moves()
    }
}

/// How a game departs from the usual match: two seats, a reply on each line, and a forfeit for any fault.
///
/// Every method has a default, so `impl Conventions for MyGame {}` is enough.
pub trait Conventions {
    /// The number of seats in this game.
    fn seats(&self) -> usize {
        2
    }

    fn framing(&self) -> Framing {
        Framing::Lines
    }

    /// Decides the penalty for the seat to move when its turn ends without a legal move. Unless the penalty is a
    /// forfeit, this method must also retire that seat. `reply` is the line that the rules refused, if one arrived.
    fn penalize(&mut self, _kind: FaultKind, _reply: Option<&str>, _died_of_signal: bool) -> Penalty {
        Penalty::Forfeit
    }

    /// The game's traditional text result, if it has one.
    fn report(&self, _outcome: &Outcome) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// These seats are to move. If there are several, they move at once.
    ToMove(SeatSet),
    Over(Outcome),
}

impl Status {
    /// Returns the status in which one seat is to move.
    pub fn turn_of(seat: Seat) -> Status {
        Status::ToMove(SeatSet::from_iter([seat]))
    }

    /// The seats that are to move. The set is empty once the game is over.
    pub fn movers(&self) -> SeatSet {
        match self {
            Status::ToMove(movers) => *movers,
            Status::Over(_) => SeatSet::default(),
        }
    }

    /// The first of the seats that are to move.
    pub fn first_mover(&self) -> Option<Seat> {
        self.movers().iter().next()
    }
}

/// Why the rules refuse a reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MoveError {
    /// The reply is not in the game's notation.
    Malformed { expected: String },
    /// The move breaks a rule. `cells` are marked on the board when the mistake is shown.
    Illegal { rule: String, cells: Vec<Spot> },
}

impl MoveError {
    pub fn malformed(expected: impl Into<String>) -> MoveError {
        MoveError::Malformed { expected: expected.into() }
    }

    pub fn illegal(rule: impl Into<String>) -> MoveError {
        MoveError::illegal_at(rule, [])
    }

    pub fn illegal_at(rule: impl Into<String>, cells: impl IntoIterator<Item = Spot>) -> MoveError {
        MoveError::Illegal { rule: rule.into(), cells: cells.into_iter().collect() }
    }

    pub fn kind(&self) -> FaultKind {
        match self {
            MoveError::Malformed { .. } => FaultKind::Malformed,
            MoveError::Illegal { .. } => FaultKind::Illegal,
        }
    }

    /// Returns the full error message, which quotes `reply`.
    pub fn describe(&self, reply: &str) -> String {
        match self {
            MoveError::Malformed { expected } => format!("{} is not a move: {expected}", quoted(reply)),
            MoveError::Illegal { rule, .. } => format!("{} is illegal: {rule}", quoted(reply.trim())),
        }
    }
}

/// Shows what was expected, or the rule that was broken.
impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MoveError::Malformed { expected } => f.write_str(expected),
            MoveError::Illegal { rule, .. } => f.write_str(rule),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    Timeout,
    Crash,
    Malformed,
    Illegal,
    Limit,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    /// A fault that ends the game in the opponent's favour.
    Forfeit,
    /// A fault, after which the seat keeps its score and the opponent plays on.
    Retire,
    /// The seat stops as with `Retire`, but this is not a fault, because it had no legal move.
    Excused,
}

/// How a player's output divides into replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Each line is a reply, and lines sent early answer later turns.
    Lines,
    /// A reply should be one write that ends in a line feed. Any other bytes that arrive with it count as part of the
    /// reply.
    OneWrite,
}
