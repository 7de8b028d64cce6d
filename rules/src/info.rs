//! What is known about a game before it is set up.

use super::{OptionInfo, OptionKind, Options};
use crate::text::joined;

const OPENING: &str = "opening";

pub struct Info {
    /// How players are spoken to, if the rules write their text. With `None`, they get gridref's own protocol.
    pub wire: Option<crate::wire::Wire>,
    pub name: String,
    /// One line, for lists and `--help`.
    pub about: String,
    /// The rules and the notation, for a person.
    pub how_to_play: String,
    /// The words that can begin a move, so that a person can put several moves on a line.
    pub verbs: &'static [&'static str],
    /// Whether a seat's view hides anything from it.
    pub has_secrets: bool,
    /// The reply that a seat gives when it has no legal move. This is set only if the game still asks such a seat to
    /// move.
    pub give_up: Option<&'static str>,
    /// The names that `--map` takes, each with a description.
    pub maps: Vec<(String, String)>,
    /// The numbers of seats that the game can be played with. The first is the usual number.
    pub seats: Vec<usize>,
    pub options: Vec<OptionInfo>,
}

impl Info {
    /// The name of the map that is used when none is chosen, if the list of maps marks one as the default.
    pub fn default_map(&self) -> Option<&str> {
        self.maps.iter().find(|(_, about)| about.ends_with("(the default)")).map(|(name, _)| name.as_str())
    }

    /// Converts a compiled game's list of maps.
    pub(crate) fn maps_of(maps: &[(&str, &str)]) -> Vec<(String, String)> {
        maps.iter().map(|&(name, about)| (name.to_owned(), about.to_owned())).collect()
    }

    /// Adds the option `--opening`, unless the game has its own option with that name.
    #[must_use]
    pub fn with_opening(mut self) -> Info {
        if self.options.iter().all(|option| option.name != OPENING) {
            let help = "Play this many random moves before the players take over [default: 0]";
            self.options.push(OptionInfo::new(OPENING, help, OptionKind::Opening));
        }
        self
    }

    /// Splits the options into the number of random moves that the referee is to play first, and the game's own options.
    pub fn split_opening(&self, options: &Options) -> (u64, Options) {
        let mut own = options.clone();
        let is_referees = self.options.iter().any(|option| matches!(option.kind, OptionKind::Opening));
        let moves = is_referees.then(|| own.remove(OPENING)?.as_u64()).flatten();
        (moves.unwrap_or(0), own)
    }

    /// Checks that the game can be played with this number of seats. The error says which numbers it takes.
    pub fn check_seats(&self, seats: usize) -> Result<(), String> {
        let mut allowed = self.seats.clone();
        allowed.sort_unstable();
        let takes = match &allowed[..] {
            _ if allowed.contains(&seats) => return Ok(()),
            [1] => "1 player".to_owned(),
            [fewer @ .., most] if !fewer.is_empty() => format!("{} or {most} players", joined(fewer, ", ")),
            _ => format!("{} players", joined(&allowed, "")),
        };
        Err(format!("{} is for {takes}, not {seats}", self.name))
    }

    /// Whether a line looks more like debugging output than an attempt at a move.
    pub fn is_prose(&self, line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or_default();
        let has_verb = self.verbs.iter().any(|verb| verb.eq_ignore_ascii_case(first));
        !has_verb && (line.contains(char::is_alphabetic) || !line.contains(char::is_numeric))
    }
}
