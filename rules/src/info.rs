//! What is known about a game before it is set up.

use super::OptionInfo;

pub struct Info {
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
    pub maps: &'static [(&'static str, &'static str)],
    pub options: Vec<OptionInfo>,
}

impl Info {
    /// Whether a line looks more like debugging output than an attempt at a move.
    pub fn is_prose(&self, line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or_default();
        let has_verb = self.verbs.iter().any(|verb| verb.eq_ignore_ascii_case(first));
        !has_verb && (line.contains(char::is_alphabetic) || !line.contains(char::is_numeric))
    }
}
