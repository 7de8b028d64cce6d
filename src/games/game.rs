//! What a game implements. `docs/adding-a-game.md` walks through it.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::scene::{Scene, Spot};
use super::tool::Tool;
use super::{BySeat, Seat, Seed, Setup};

/// What is known of a game before one is set up.
pub struct Info {
    pub name: &'static str,
    /// One line, for lists and `--help`.
    pub about: &'static str,
    /// The rules and the notation, for a person.
    pub how_to_play: &'static str,
    /// The words that can begin a move, so that a person can put several moves on a line.
    pub verbs: &'static [&'static str],
    /// Whether a seat's view hides anything from it.
    pub has_secrets: bool,
    /// The names that `--map` takes, each with a description.
    pub maps: &'static [(&'static str, &'static str)],
    /// Options for the smallest and the largest usual boards, for `referee check`.
    pub boards: &'static [&'static str],
}

/// The rules of a game, and one position of it.
pub trait Game: Clone + Send + 'static {
    const INFO: &'static Info;

    /// The game's own command-line options.
    type Options: clap::Args;
    /// All that a game needs besides its seed. The log holds it, so it may hold secrets.
    type Settings: Serialize + DeserializeOwned;
    /// A well-formed reply, which may yet be illegal.
    type Move;
    type View: View + 'static;

    /// Turns options, and the files that they name, into settings.
    fn configure(options: Self::Options, setup: &mut Setup) -> Result<Self::Settings, String>;

    /// The first position. Settings may come from a damaged log, so they are checked here.
    fn new(settings: Self::Settings, seed: Seed) -> Result<Self, String>;

    fn status(&self) -> Status;

    fn scores(&self) -> BySeat<u32>;

    fn parse(&self, reply: &str) -> Result<Self::Move, Malformed>;

    /// Plays for the seat to move and returns the result, which is part of the log's format.
    /// An illegal move changes nothing.
    fn play(&mut self, chosen: Self::Move) -> Result<String, Illegal>;

    fn view(&self, seat: Seat) -> Self::View;

    /// The scene with nothing hidden.
    fn overview(&self) -> Scene {
        self.view(Seat::One).scene()
    }

    /// The players named by the words after the game's name on the command line.
    fn players_from(words: &[String]) -> Result<Vec<String>, String> {
        Ok(words.to_vec())
    }

    /// False for the empty seat of a solo game.
    fn is_seated(&self, _seat: Seat) -> bool {
        true
    }

    fn framing(&self) -> Framing {
        Framing::Lines
    }

    /// Decides what a lapse costs the seat to move. Unless it forfeits, retires that seat.
    fn drop_out(&mut self, _lapse: Lapse) -> Penalty {
        Penalty::Forfeit
    }

    /// Why a person should be asked again, although a program's `reply` would be played.
    fn caution(&self, _reply: &str, _chosen: &Self::Move) -> Option<String> {
        None
    }

    /// The classic mistake that would explain a lapse, given the reply if there was one.
    fn diagnose(&self, _reply: Option<&str>) -> Option<String> {
        None
    }

    /// A likely bug that shows in a seat's legal moves.
    fn remark(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// The game's traditional text result, if it has one.
    fn report(&self, _outcome: &Outcome) -> Option<String> {
        None
    }
}

/// What one seat may know. Everything that the seat is shown comes from here.
pub trait View: ToJson {
    /// The settings that the greeting announces, as a JSON object.
    fn settings(&self) -> Value;

    /// One turn of the text protocol, up to the line that asks for a reply.
    fn write_prompt(&self, out: &mut Vec<u8>);

    /// The replies open to this seat, when it is to move.
    fn legal_moves(&self) -> Vec<String>;

    /// One legal reply, if there is any.
    fn any_legal_move(&self) -> Option<String> {
        self.legal_moves().into_iter().next()
    }

    fn scene(&self) -> Scene;

    /// What a person is asked to type.
    fn request(&self) -> String;

    /// The ways to make this turn's move by pointing. With none, a person types it.
    fn tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    /// The greeting of a text protocol that is older than ours, and has no closing message.
    fn native_greeting(&self, _path: &str) -> Option<String> {
        None
    }

    /// The game's traditional drawing, shown to a person in place of the scene.
    fn drawing(&self) -> Option<String> {
        None
    }

    /// The answer to a person's command that is not a move.
    fn answer(&self, _command: &str) -> Option<String> {
        None
    }
}

/// `Serialize` for trait objects.
pub trait ToJson {
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize> ToJson for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("plain data serializes into memory");
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    ToMove(Seat),
    Over(Outcome),
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw or a solo game.
    pub winner: Option<Seat>,
    /// The final scores.
    pub scores: BySeat<u32>,
    /// Why it ended, in words. The wording is not part of any format.
    pub reason: String,
}

/// A reply that is not in the game's notation: says what was expected.
#[derive(Debug)]
pub struct Malformed(pub String);

/// A well-formed move that breaks a rule.
#[derive(Debug)]
pub struct Illegal {
    pub rule: String,
    /// The cells to mark when showing the mistake.
    pub spots: Vec<Spot>,
}

impl Illegal {
    pub fn new(rule: impl Into<String>) -> Illegal {
        Illegal { rule: rule.into(), spots: Vec::new() }
    }

    pub fn at(mut self, spots: impl IntoIterator<Item = Spot>) -> Illegal {
        self.spots.extend(spots);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

/// A turn on which no legal move was made.
#[derive(Clone, Copy, Debug)]
pub struct Lapse<'a> {
    /// The line that the rules refused, if one arrived.
    pub reply: Option<&'a str>,
    pub kind: FaultKind,
    /// The process died of a signal, rather than exiting by choice.
    pub by_signal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Penalty {
    /// A fault that ends the game in the opponent's favour.
    Forfeit,
    /// A fault, after which the seat keeps its score and the opponent plays on.
    Retire,
    /// As `Retire`, but no fault: there was no move to make.
    Excused,
}

/// How a player's output divides into replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Each line is a reply, and lines sent early answer later turns.
    Lines,
    /// A reply should be one write that ends in a line feed. What arrives with it is part of it.
    OneWrite,
}
