//! What a game knows about the mistakes that its players make. Nothing here changes a game's result.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Seat;

/// Explains the mistakes that a game's players make.
///
/// Every method has a default, so `impl Coach for MyGame {}` is enough.
pub trait Coach {
    /// The boards and maps that `referee check` tries.
    fn checklist() -> &'static Checklist
    where
        Self: Sized,
    {
        &Checklist::NONE
    }

    /// Returns a reason to ask a person for another reply, even though the same `reply` from a program would be played.
    fn caution(&self, _reply: &str) -> Option<String> {
        None
    }

    /// Returns the move in its usual notation, if the rules read it out of a reply that also holds other text.
    fn plain_reply(&self, _reply: &str) -> Option<String> {
        None
    }

    /// Returns the common mistake that would explain a reply that the rules refuse.
    fn diagnose(&self, _reply: &str) -> Option<Mistake> {
        None
    }

    /// Returns the common mistake that would explain why the player to move has exited, or is waiting for more input.
    fn diagnose_silence(&self) -> Option<Mistake> {
        None
    }

    /// Returns a likely bug that shows in how a seat has played, even though the seat broke no rule.
    fn remark(&self, _seat: Seat) -> Option<Remark> {
        None
    }
}

/// The boards, maps and dialects that `referee check` needs to know about to test a player of this game.
pub struct Checklist {
    /// The options for the smallest and the largest usual boards. `map` may be one of them.
    pub boards: &'static [&'static [(&'static str, &'static str)]],
    /// The maps to play on when searching for rare faults.
    pub varied_maps: &'static [&'static str],
    /// The map on which the choice of seat affects the result least.
    pub fair_map: Option<&'static str>,
    pub dialects: &'static [DialectInfo],
    /// Advice for the extra checks. This is set only for a game that uses the protocol of an older referee.
    pub original: Option<OriginalChecks>,
}

impl Checklist {
    pub const NONE: Checklist =
        Checklist { boards: &[], varied_maps: &[], fair_map: None, dialects: &[], original: None };

    /// Returns the dialect that a game with these settings does not use.
    pub fn other_dialect(&self, settings: &Value) -> Option<&'static DialectInfo> {
        self.dialects.iter().find(|dialect| settings[dialect.option] != dialect.value)
    }
}

/// One of the two forms of a game's protocol. A player may have been written for either form.
pub struct DialectInfo {
    /// The option that chooses this dialect. The settings use the same name as a key.
    pub option: &'static str,
    pub value: &'static str,
    /// Strings that are likely to appear only in the source of a player written for this dialect. The first string is
    /// the dialect's header.
    pub signs: &'static [&'static str],
}

/// The advice for a player that fails one of the three extra checks of a game that has an original referee.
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
    /// The line came from a debugger that stopped the player.
    Debugger,
    /// The reply is wrapped in JSON.
    JsonReply,
    /// The player sent more than one line on an earlier turn, so this reply was meant for another position.
    ExtraLines,
    /// The player gave up while it had a legal move.
    GaveUpEarly { advice: Option<String> },
    /// The move is right, but it is not formatted as the game's original referee requires.
    Layout,
    /// A mistake that only this game has. `name` identifies the mistake in the log.
    OfGame { name: String, advice: String },
}

impl Mistake {
    pub fn of_game(name: &str, advice: impl Into<String>) -> Mistake {
        Mistake::OfGame { name: name.to_owned(), advice: advice.into() }
    }
}

/// Something that a player did that was not penalized, but is likely to be a bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    /// The reply came in more than one write, in a game that expects a single write.
    SplitReply,
    /// More bytes came after the reply's line feed, in a game that expects a single write.
    SurplusAfterReply,
    /// The player printed a line that its protocol does not allow, and the referee skipped it.
    StrayLine { line: String },
    /// The player played badly, in a way that extra lines on an earlier turn would explain.
    AfterExtraLines { problem: String },
    /// The player played badly.
    PoorPlay { problem: String },
    /// The game's original referee would not have accepted what the player did.
    OriginalDiffers { problem: String, advice: String },
    /// A `replay:` seat has no reply left.
    RecordingRanOut,
}
