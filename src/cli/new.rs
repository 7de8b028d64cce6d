//! `referee new`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::exit::{print, usage_error};
use super::game_args::GAME;
use crate::games::registry::{Registry, Starter};
use crate::text::shell_command;
use crate::workshop::starters;

pub const NEW_GAME: &str = "game";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee new reversi --lang python mybot\n  referee new game --lang python connect4"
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
}

impl New {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        // Add `./` so that a folder called `human` is not read as a person in the suggested command.
        let folder = PathBuf::from(".").join(self.folder.strip_prefix(".").unwrap_or(&self.folder));
        let folder = shell_command([folder]);
        let write = |known: &[Starter], what: &str| {
            starters::write(starters::find(known, what, &self.lang).map_err(usage_error)?, &self.folder)
        };
        let new_games = starters::new_games();
        let text = match games.find(&self.game) {
            Ok(game) => format!(
                "Wrote {}.{} To watch it play:\n  referee play {} --p1 {folder} | visualizer\n",
                write(&game.starters, &self.game)?.display(),
                if game.folder().is_none() { " Look for IMPROVE ME in it." } else { "" },
                game.folder().map_or(self.game.clone(), |rules| shell_command([rules]))
            ),
            Err(_) => format!(
                "Wrote Connect Four, whose rules are {}. To test them, and to play:\n  referee check {folder}\n  referee play {folder} --p1 human --web\n",
                write(&new_games, NEW_GAME)?.display()
            ),
        };
        print(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}
