//! What a game knows of the mistakes that its players make. None of it changes a result.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Seat;

/// Every method has a default, so `impl Coach for MyGame {}` is enough.
pub trait Coach {
    /// The boards and maps that `referee check` tries.
    fn checklist() -> &'static Checklist
    where
        Self: Sized,
    {
        &Checklist::NONE
    }

    /// Why a person should be asked again, although a program's `reply` would be played.
    fn caution(&self, _reply: &str) -> Option<String> {
        None
    }

    /// The move as it is usually written, if the rules read it out of a reply that holds other text too.
    fn plain_reply(&self, _reply: &str) -> Option<String> {
        None
    }

    /// The classic mistake that would explain a reply that the rules refuse.
    fn diagnose(&self, _reply: &str) -> Option<Mistake> {
        None
    }

    /// The classic mistake that would explain why the seat to move has exited, or waits for more input.
    fn diagnose_silence(&self) -> Option<Mistake> {
        None
    }

    /// A likely bug that shows in how a seat has played, though it broke no rule.
    fn remark(&self, _seat: Seat) -> Option<Remark> {
        None
    }
}

/// What the games of `referee check` need to know of a game.
pub struct Checklist {
    /// The options for the smallest and the largest usual boards. `map` may be one of them.
    pub boards: &'static [&'static [(&'static str, &'static str)]],
    /// The maps that a hunt for rare faults goes through.
    pub varied_maps: &'static [&'static str],
    /// The map on which the seat matters least.
    pub fair_map: Option<&'static str>,
    pub dialects: &'static [DialectInfo],
    /// For a game whose protocol is an older referee's.
    pub original: Option<OriginalChecks>,
}

impl Checklist {
    pub const NONE: Checklist =
        Checklist { boards: &[], varied_maps: &[], fair_map: None, dialects: &[], original: None };

    /// The dialect that a game with these settings does not speak.
    pub fn other_dialect(&self, settings: &Value) -> Option<&'static DialectInfo> {
        self.dialects.iter().find(|dialect| settings[dialect.option] != dialect.value)
    }
}

/// One of two forms of a game's protocol, which a player may have been written for.
pub struct DialectInfo {
    /// The option that chooses it, which is also its key in the settings.
    pub option: &'static str,
    pub value: &'static str,
    /// Text that only the source of a player of this dialect is likely to hold. The first is its header.
    pub signs: &'static [&'static str],
}

/// The advice for a player that fails each of three further checks.
pub struct OriginalChecks {
    pub plays_on: &'static str,
    pub any_name: &'static str,
    pub original_accepts: &'static str,
}

/// A likely reason for a failed turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mistake {
    /// The line is not an attempt at a move.
    DebugOutput,
    /// The reply is wrapped in JSON.
    JsonReply,
    /// It sent more than one line on an earlier turn, so this reply was meant for another position.
    ExtraLines,
    /// It gave up while it had a legal move.
    GaveUpEarly { advice: Option<String> },
    /// The move is right, but is not laid out as the game's original referee demands.
    Layout,
    /// One that only this game has. `name` is its name in the log.
    OfGame { name: String, advice: String },
}

impl Mistake {
    pub fn of_game(name: &str, advice: impl Into<String>) -> Mistake {
        Mistake::OfGame { name: name.to_owned(), advice: advice.into() }
    }
}

/// Something that a player did which cost it nothing here, but is likely to be a bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    /// Its reply came in more than one write, where the game wants one.
    SplitReply,
    /// More came after its reply's line feed, where the game wants one write.
    SurplusAfterReply,
    /// It played badly in a way that extra lines on an earlier turn would explain.
    AfterExtraLines { problem: String },
    /// It played badly.
    PoorPlay { problem: String },
    /// The game's original referee would not have taken it.
    OriginalDiffers { problem: String, advice: String },
    /// A `replay:` seat has no reply left.
    RecordingRanOut,
}
