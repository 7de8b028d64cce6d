//! A list of games, each with its rules, its built-in players and its starters.

use std::borrow::Cow;
use std::sync::Arc;

use super::scene::Spot;
use super::{Info, Rng, Rules};
use crate::text::{OsText, unknown_name};

pub struct GameEntry {
    pub rules: Box<dyn Rules>,
    pub builtins: Builtins,
    /// The players that a game's folder offers as `builtin:NAME`, weakest first.
    pub opponents: Vec<Opponent>,
    pub starters: Vec<Starter>,
    /// Converts the command-line words after the game's name into players. The words are in the form that the game's
    /// original program takes.
    pub players_from_words: fn(&[OsText]) -> Result<Vec<OsText>, String>,
}

/// A built-in player's logic: a function that answers one `turn` message of the JSON protocol.
pub type Strategy = Box<dyn FnMut(&str, &mut Rng) -> serde_json::Result<String>>;

/// A game's own built-in players. Every game also has `random`.
pub struct Builtins {
    /// The players' names and descriptions, weakest first.
    pub players: &'static [(&'static str, &'static str)],
    /// The player for any seat that the user does not name.
    pub default: &'static str,
    pub strategy: fn(&str) -> Option<Strategy>,
    pub reviewer: Option<Reviewer>,
}

impl Builtins {
    /// The value for a game whose only built-in player is `random`.
    pub const NONE: Builtins =
        Builtins { players: &[], default: "random", strategy: |_| None, reviewer: None };
}

/// Rates a move against the strongest built-in player's choice.
#[derive(Clone, Copy)]
pub struct Reviewer {
    /// The unit in which losses and advantages are measured.
    pub unit: &'static str,
    /// Rates one move, given the seat's view as JSON and the seat's reply. The function therefore knows only what the
    /// seat knew. It returns `None` for a move that it cannot rate.
    pub rate: fn(&str, &str, &mut Rng) -> Option<Rating>,
}

pub struct Rating {
    pub better: String,
    pub loss: f64,
    /// How far ahead the seat is after the move that it played.
    pub advantage: f64,
    /// What the better move does. The text is worded to follow that move's reply in a sentence.
    pub reason: String,
    pub played_cells: Vec<Spot>,
    pub better_cells: Vec<Spot>,
}

pub struct Opponent {
    pub name: String,
    pub about: String,
    /// The path of the player's file or folder.
    pub player: OsText,
}

/// A working player for `referee new` to write.
pub struct Starter {
    pub language: String,
    /// The name and text of each file. The source file comes first.
    pub files: Vec<(String, Cow<'static, str>)>,
}

impl GameEntry {
    /// Creates an entry that has no starters, and no built-in player except `random`.
    pub fn bare(rules: Box<dyn Rules>) -> GameEntry {
        let players_from_words = |words: &[OsText]| Ok(words.to_vec());
        GameEntry {
            rules,
            builtins: Builtins::NONE,
            opponents: Vec::new(),
            starters: Vec::new(),
            players_from_words,
        }
    }

    pub fn info(&self) -> &Info {
        self.rules.info()
    }

    pub fn name(&self) -> &str {
        &self.info().name
    }

    /// The player that the game's folder offers as `builtin:NAME`.
    pub fn opponent(&self, name: &str) -> Option<OsText> {
        self.opponents.iter().find(|opponent| opponent.name == name).map(|opponent| opponent.player.clone())
    }

    /// Returns the game's folder, if its rules are another program.
    pub fn folder(&self) -> Option<&OsText> {
        self.rules.description().map(|description| &description.folder)
    }
}

/// The games that a command knows by name. A registry is cheap to clone.
#[derive(Clone, Default)]
pub struct Registry(Vec<Arc<GameEntry>>);

impl Registry {
    pub fn of(games: impl IntoIterator<Item = Arc<GameEntry>>) -> Registry {
        Registry(games.into_iter().collect())
    }

    /// Adds a game, unless its name is taken.
    pub fn add(&mut self, game: GameEntry) -> Result<Arc<GameEntry>, String> {
        if self.find(game.name()).is_ok() {
            return Err(format!("there is already a game named {}", game.name()));
        }
        let game = Arc::new(game);
        self.0.push(Arc::clone(&game));
        Ok(game)
    }

    pub fn all(&self) -> &[Arc<GameEntry>] {
        &self.0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|game| game.name())
    }

    pub fn find(&self, name: &str) -> Result<Arc<GameEntry>, String> {
        let found = self.0.iter().find(|game| game.name() == name);
        found.cloned().ok_or_else(|| unknown_name("game", name, self.names()))
    }
}
