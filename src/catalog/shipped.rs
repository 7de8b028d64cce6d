//! The game folders that come with gridref. Each is embedded, and is written into the cache when a command needs it.

use std::sync::{Arc, OnceLock};

use crate::games::registry::{GameEntry, Starter};
use crate::intake::cached_folder;
use crate::outside;

/// An ordinary game folder under `games/`.
struct ShippedGame {
    name: &'static str,
    language: &'static str,
    /// The path and text of each file. The rules come first.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! folder {
    ($name:literal in $language:literal at $path:literal: $($file:literal)+) => {
        ShippedGame {
            name: $name,
            language: $language,
            files: &[$(($file, include_str!(concat!("../../games/", $path, "/", $file)))),+],
        }
    };
}

/// The folders. If a game is here in several languages, its name stands for the first.
const SHIPPED_GAMES: [ShippedGame; 7] = [
    folder!("connect4" in "python" at "connect4/python":
        "rules.py" "game.toml" "greedy.py" "searcher.py" "starter/bot.py" "starter/bot.toml"),
    folder!("connect4" in "javascript" at "connect4/javascript":
        "rules.mjs" "game.toml" "starter/bot.mjs" "starter/bot.toml"),
    folder!("lightcycles" in "python" at "lightcycles":
        "rules.py" "game.toml" "roomy.py" "claimer.py" "maps/pillars.txt" "maps/rooms.txt" "starter/bot.py" "starter/bot.toml"),
    folder!("2048" in "python" at "2048": "rules.py" "game.toml" "starter/bot.py" "starter/bot.toml"),
    folder!("gomoku" in "python" at "gomoku":
        "rules.py" "game.toml" "maps/centre.txt"
        "attacker/bot.py" "attacker/bot.toml" "balanced/bot.py" "balanced/bot.toml"
        "starter/bot.py" "starter/bot.toml" "starter-c/bot.c" "starter-c/bot.toml"),
    folder!("planets" in "python" at "planets":
        "rules.py" "game.toml" "idle.py" "raider.py" "maps/duel.txt" "starter/bot.py" "starter/bot.toml"),
    folder!("codingame" in "python" at "codingame": "rules.py" "game.toml" "Host.java" "no-test-case.txt"),
];

pub fn shipped_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = SHIPPED_GAMES.iter().map(|game| game.name).collect();
    names.dedup();
    names
}

/// Returns a game's files in each language that it has, for `referee new game` to write.
pub fn shipped_copies(name: &str) -> Vec<Starter> {
    let copy = |game: &ShippedGame| Starter {
        language: game.language.to_owned(),
        files: game.files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect(),
    };
    SHIPPED_GAMES.iter().filter(|game| game.name == name).map(copy).collect()
}

/// Loads a game, or returns `None` if none has this name. Each game is loaded once, so all its uses share the processes
/// of its rules.
pub fn load_shipped(name: &str) -> Option<Result<Arc<GameEntry>, String>> {
    static LOADED: [OnceLock<Result<Arc<GameEntry>, String>>; SHIPPED_GAMES.len()] =
        [const { OnceLock::new() }; SHIPPED_GAMES.len()];
    let (game, loaded) = SHIPPED_GAMES.iter().zip(&LOADED).find(|(game, _)| game.name == name)?;
    let load = || {
        let entry = cached_folder(game.files).and_then(|folder| outside::read_named(&folder, name.into()));
        entry.map(Arc::new).map_err(|error| format!("cannot unpack the game {name}: {error:#}"))
    };
    Some(loaded.get_or_init(load).clone())
}
