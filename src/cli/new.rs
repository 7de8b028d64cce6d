//! `referee new`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::exit::{print, usage_error};
use super::game_args::GAME;
use crate::catalog::{shipped_copies, shipped_names};
use crate::games::registry::{Registry, Starter};
use crate::text::{shell_command, unknown_name};
use crate::workshop::starters;

pub const NEW_GAME: &str = "game";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee new reversi --lang python mybot\n  referee new game --lang python connect4\n  referee new game --from lightcycles mygame"
)]
pub struct New {
    /// The game to write a player for, or its folder; or `game`, for rules of your own
    #[arg(id = GAME)]
    game: String,
    /// The folder to put it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// python, c, rust, javascript, java or go; for Battleship also sh; for a new game, python or javascript
    #[arg(long, short, default_value = "python")]
    lang: String,
    /// For a new game: the game to copy, such as connect4, lightcycles or 2048 [default: connect4]
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

impl New {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        // Add `./` so that a folder called `human` is not read as a person in the suggested command.
        let folder = PathBuf::from(".").join(self.folder.strip_prefix(".").unwrap_or(&self.folder));
        let folder = shell_command([folder]);
        let write = |known: &[Starter], what: &str| {
            starters::write(starters::find(known, what, &self.lang).map_err(usage_error)?, &self.folder)
        };
        let original = self.from.as_deref().unwrap_or("connect4");
        let text = match games.find(&self.game) {
            Ok(_) if self.from.is_some() => return Err(usage_error("--from goes with `referee new game`")),
            Err(_) if !shipped_names().contains(&original) => {
                return Err(usage_error(format!(
                    "--from: {}",
                    unknown_name("game folder", original, shipped_names())
                )));
            }
            Ok(game) => format!(
                "Wrote {}.{} To watch it play:\n  referee play {} --p1 {folder} | visualizer\n",
                write(&game.starters, &self.game)?.display(),
                if game.folder().is_none() { " Look for IMPROVE ME in it." } else { "" },
                shell_command([game.typed()])
            ),
            Err(_) => format!(
                "Wrote a copy of {original}, whose rules are {}. To test them, and to play:\n  referee check {folder}\n  referee play {folder} --p1 human --web\n",
                write(&shipped_copies(original), &format!("{original} rules"))?.display()
            ),
        };
        print(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}
