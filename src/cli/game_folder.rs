//! Loads a game folder that a command names: by its path, or by its name if it comes with gridref.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Arg, Command, CommandFactory};

use super::tasks::Referee;
use crate::catalog::shipped_names;
use crate::games::registry::{GameEntry, Registry};
use crate::outside;

/// The subcommands whose options are parsed together with a game's own options. `init` is `ladder init`.
const TASKS_WITH_A_GAME: [&str; 9] =
    ["positions", "init", "play", "new", "check", "compare", "grade", "tournament", "list"];
/// Other names that a game's option may not have: the words of the greeting, an option of `ladder set`, and the id of the argument that follows a
/// game's name.
const ALSO_TAKEN: [&str; 8] = ["unset", "gridref", "game", "seat", "words", "help", "legal", "go"];

/// Adds every game folder that comes with gridref, for a command that lists the games. Returns whether any was new.
pub fn load_all_shipped(games: &mut Registry) -> bool {
    let loaded: Vec<_> = shipped_names().into_iter().filter_map(|name| games.shipped(name)?.ok()).collect();
    loaded.into_iter().filter_map(|game| games.add(game).ok()).count() > 0
}

/// Works like [`outside::load`], but fails if one of the game's options has a name that the referee uses.
pub fn load(folder: &Path, games: &mut Registry) -> Result<Option<Arc<GameEntry>>> {
    let Some(game) = outside::load(folder, games)? else { return Ok(None) };
    let command = Referee::command();
    for name in game.info().options.iter().map(|option| &*option.name) {
        let is_same = |arg: &Arg| {
            arg.get_id() == name
                || arg.get_long() == Some(name)
                || arg.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
        };
        if ALSO_TAKEN.contains(&name) || options_of(&command).any(is_same) {
            bail!(
                "{}: the referee itself uses `{name}`; give that option another name",
                folder.join("game.toml").display()
            );
        }
    }
    Ok(Some(game))
}

fn options_of(command: &Command) -> impl Iterator<Item = &Arg> {
    let tasks = command.get_subcommands().map(|task| task.find_subcommand("init").unwrap_or(task));
    tasks.filter(|task| TASKS_WITH_A_GAME.contains(&task.get_name())).flat_map(Command::get_arguments)
}
