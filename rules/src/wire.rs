//! How players are spoken to, in a game whose rules write the players' text themselves.

use serde::{Deserialize, Serialize};

/// The part of such a game's protocol that is the same in every game. It is the table `[wire]` of `game.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wire {
    pub reply: ReplyEnd,
    /// A line that begins with one of these words is no part of a reply. It is kept beside the turn, as stderr is.
    pub chatter: Vec<String>,
    /// The text that tells a player to exit.
    pub farewell: String,
    /// Whether a player can take over in the middle of a game.
    pub resumes: bool,
}

/// How the referee knows that a reply is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReplyEnd {
    /// The reply is this many lines.
    Lines(u16),
    /// The reply runs up to a line with just this text, which is its last line.
    Until(String),
    /// The reply is the first line that begins with this word. All other lines are chatter.
    Starts(String),
    /// The reply is the first line that looks like this example, with any numbers in place of the example's, and any
    /// spaces. All other lines are chatter.
    Like(String),
}

/// One step of the handshake that comes before a player's first turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    pub send: String,
    /// The words that the player's answer must begin with. Without one, the player is not waited for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
    /// A word that begins a refusal. Such a line fails the handshake, even if it would be chatter elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// All that is needed to cut one reply out of a player's output.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplyForm {
    pub end: ReplyEnd,
    pub chatter: Vec<String>,
    /// A word that begins a line which is taken as the reply, whatever else holds.
    pub refusal: Option<String>,
}

impl Default for ReplyEnd {
    fn default() -> ReplyEnd {
        ReplyEnd::Lines(1)
    }
}

impl Wire {
    /// Checks what the types cannot.
    pub fn check(&self) -> Result<(), String> {
        let is_word = |word: &String| !word.contains(char::is_whitespace);
        match &self.reply {
            ReplyEnd::Lines(0) => Err("`reply` needs at least one line".to_owned()),
            ReplyEnd::Until(line) if line.trim() != line || line.contains('\n') => {
                Err("`until` is one line, with no space or newline at its ends".to_owned())
            }
            ReplyEnd::Starts(word) if word.is_empty() || !is_word(word) => {
                Err("`starts` is one word".to_owned())
            }
            _ if !self.chatter.iter().all(is_word) => Err("each item of `chatter` is one word".to_owned()),
            _ => Ok(()),
        }
    }

    /// The form of a reply. `lines` is the number of lines that the position asks for, if it states one.
    pub fn form(&self, lines: Option<u16>) -> ReplyForm {
        ReplyForm {
            end: lines.map_or_else(|| self.reply.clone(), ReplyEnd::Lines),
            chatter: self.chatter.clone(),
            refusal: None,
        }
    }

    /// The form of the answer to one step of the handshake.
    pub fn form_of_answer(&self, exchange: &Exchange) -> ReplyForm {
        let end = match (&self.reply, &exchange.expect) {
            (ReplyEnd::Starts(_) | ReplyEnd::Like(_), Some(expected)) => {
                ReplyEnd::Starts(first_word(expected).to_owned())
            }
            _ => ReplyEnd::Lines(1),
        };
        ReplyForm { end, chatter: self.chatter.clone(), refusal: exchange.refusal.clone() }
    }
}

impl Exchange {
    pub fn is_answered_by(&self, line: &str) -> bool {
        let mut words = line.split_whitespace();
        self.expect.iter().flat_map(|it| it.split_whitespace()).all(|expected| words.next() == Some(expected))
    }
}

impl ReplyForm {
    pub fn is_chatter(&self, line: &str) -> bool {
        match &self.end {
            _ if self.refusal.as_deref() == Some(first_word(line)) => false,
            ReplyEnd::Starts(word) => first_word(line) != word,
            ReplyEnd::Like(example) => shape_of(line) != shape_of(example),
            _ => self.is_listed_chatter(line),
        }
    }

    /// Whether a line of chatter is one that the protocol does not provide for. Such a line is only tolerated.
    pub fn is_stray(&self, line: &str) -> bool {
        !self.chatter.is_empty() && !self.is_listed_chatter(line)
    }

    fn is_listed_chatter(&self, line: &str) -> bool {
        let first = first_word(line);
        self.chatter.iter().any(|word| match word.ends_with(|last: char| last.is_ascii_punctuation()) {
            true => first.starts_with(word),
            // Programs often put a colon after the word.
            false => word.eq_ignore_ascii_case(first.trim_end_matches(':')),
        })
    }

    /// Whether a reply ends with `line`, which is its line `number`, counted from 1.
    pub fn ends_with(&self, line: &str, number: usize) -> bool {
        match &self.end {
            ReplyEnd::Lines(count) => number >= usize::from(*count),
            ReplyEnd::Until(last) => line.trim().eq_ignore_ascii_case(last),
            ReplyEnd::Starts(_) | ReplyEnd::Like(_) => true,
        }
    }

    /// Says what a whole reply has, in words that can follow "a reply".
    pub fn describe(&self) -> String {
        match &self.end {
            ReplyEnd::Lines(1) => "is one line".to_owned(),
            ReplyEnd::Lines(count) => format!("has {count} lines"),
            ReplyEnd::Until(last) => format!("ends with the line `{last}`"),
            ReplyEnd::Starts(word) => format!("begins with `{word}`"),
            ReplyEnd::Like(example) => format!("looks like `{example}`"),
        }
    }
}

/// The message for a command that needs a player to take over in a game whose wire does not allow that.
pub fn cannot_resume(game: &str) -> String {
    format!(
        "the protocol of {game} cannot resume in mid-game, because a player must be told of every turn. Play a whole game, with the same --seed"
    )
}

/// Returns a line without its spaces and minus signs, and with one 0 in place of each number.
fn shape_of(line: &str) -> Vec<char> {
    let mut shape: Vec<char> = line.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    shape.dedup_by(|later, earlier| *later == '0' && *earlier == '0');
    shape.retain(|c| !c.is_whitespace() && *c != '-');
    shape
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}
