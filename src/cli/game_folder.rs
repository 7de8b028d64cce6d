//! Loads a game's folder that is given on the command line in place of a game's name.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Arg, Command, CommandFactory};

use super::tasks::Referee;
use crate::games::registry::{GameEntry, Registry};
use crate::outside;

/// The subcommands whose options are parsed together with a game's own options. `init` is `ladder init`.
const TASKS_WITH_A_GAME: [&str; 8] =
    ["init", "play", "new", "check", "compare", "grade", "tournament", "list"];
/// Other names that a game's option may not have: the words of the greeting, and the id of the argument that follows a
/// game's name.
const ALSO_TAKEN: [&str; 7] = ["gridref", "game", "seat", "words", "help", "legal", "go"];

/// Adds the game in `folder` to the registry. Fails if one of its options has a name that the referee uses.
pub fn load(folder: &Path, games: &mut Registry) -> Result<Arc<GameEntry>> {
    let game = outside::load(folder, games)?;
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
    Ok(game)
}

fn options_of(command: &Command) -> impl Iterator<Item = &Arg> {
    let tasks = command.get_subcommands().map(|task| task.find_subcommand("init").unwrap_or(task));
    tasks.filter(|task| TASKS_WITH_A_GAME.contains(&task.get_name())).flat_map(Command::get_arguments)
}
