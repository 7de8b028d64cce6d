//! A list of games, each with its rules, its built-in players and its starters.

use std::borrow::Cow;
use std::sync::Arc;

use super::scene::Spot;
use super::{Info, Options, Rng, Rules, Seat};
use crate::text::{OsText, unknown_name};

pub struct GameEntry {
    pub rules: Box<dyn Rules>,
    pub builtins: Builtins,
    /// The players that a game's folder offers as `builtin:NAME`, weakest first.
    pub opponents: Vec<Opponent>,
    pub starters: Vec<Starter>,
    /// The opponent that takes a seat for which no player is named, if the game's folder chooses one.
    pub default_opponent: Option<String>,
    /// The mean scores for which the usual rubric of a solo game gives no points and all of them.
    pub usual_mean_score: Option<[f64; 2]>,
    /// The percentage that the starter scores against each built-in player, where that is known. The usual rubric gives
    /// no points for doing as well as that.
    pub starter_scores: Vec<(String, u8)>,
    /// A pattern for the name of the program that a submission builds, such as `pbrain-*`.
    pub program: Option<String>,
    /// Whether builds are lenient with no option.
    pub lenient_build: bool,
    /// The checks that the game's folder adds to the usual ones.
    pub checks: Vec<OwnCheck>,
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
    /// A move that loses no more than this is about as good as the best one.
    pub small_loss: f64,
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

/// A check that a game's folder brings: one more game, which a player must get through with no fault.
#[derive(Clone)]
pub struct OwnCheck {
    pub name: String,
    pub title: String,
    pub fix: String,
    pub seat: Seat,
    pub options: Options,
    pub map: Option<String>,
    /// If there are any, the player's first reply must be one of these.
    pub first_replies: Vec<String>,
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
            default_opponent: None,
            usual_mean_score: None,
            starter_scores: Vec::new(),
            program: None,
            lenient_build: false,
            checks: Vec::new(),
            players_from_words,
        }
    }

    pub fn info(&self) -> &Info {
        self.rules.info()
    }

    pub fn name(&self) -> &str {
        &self.info().name
    }

    /// The name of the built-in player that takes a seat for which no player is named.
    pub fn default_player(&self) -> &str {
        self.default_opponent.as_deref().unwrap_or(self.builtins.default)
    }

    /// The player that the game's folder offers as `builtin:NAME`.
    pub fn opponent(&self, name: &str) -> Option<OsText> {
        self.opponents.iter().find(|opponent| opponent.name == name).map(|opponent| opponent.player.clone())
    }

    /// Returns the game's folder, if its rules are another program.
    pub fn folder(&self) -> Option<&OsText> {
        self.rules.description().map(|description| &description.location)
    }

    /// Returns the word that names this game in a command: its name, or the path of its folder.
    pub fn typed(&self) -> OsText {
        self.rules.description().map_or_else(|| self.name().into(), |description| description.folder.clone())
    }
}

/// Loads the game folder that comes with gridref under this name, or returns `None` if there is no such game.
pub type LoadShipped = fn(&str) -> Option<Result<Arc<GameEntry>, String>>;

/// The games that a command knows by name. A registry is cheap to clone.
#[derive(Clone, Default)]
pub struct Registry {
    games: Vec<Arc<GameEntry>>,
    load_shipped: Option<LoadShipped>,
}

impl Registry {
    pub fn of(games: impl IntoIterator<Item = Arc<GameEntry>>) -> Registry {
        Registry { games: games.into_iter().collect(), load_shipped: None }
    }

    #[must_use]
    pub fn with_shipped(self, load_shipped: LoadShipped) -> Registry {
        Registry { load_shipped: Some(load_shipped), ..self }
    }

    /// Loads a game folder that comes with gridref. Such a game is not in the list until it is added, so that a folder
    /// of the user's may have the same name.
    pub fn shipped(&self, name: &str) -> Option<Result<Arc<GameEntry>, String>> {
        self.load_shipped?(name)
    }

    /// Adds a game, unless its name is taken.
    pub fn add(&mut self, game: Arc<GameEntry>) -> Result<Arc<GameEntry>, String> {
        if self.find(game.name()).is_ok() {
            return Err(format!("there is already a game named {}", game.name()));
        }
        self.games.push(Arc::clone(&game));
        Ok(game)
    }

    pub fn all(&self) -> &[Arc<GameEntry>] {
        &self.games
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.games.iter().map(|game| game.name())
    }

    pub fn find(&self, name: &str) -> Result<Arc<GameEntry>, String> {
        let found = self.games.iter().find(|game| game.name() == name);
        found.cloned().ok_or_else(|| unknown_name("game", name, self.names()))
    }
}
