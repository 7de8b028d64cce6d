//! The ladder's own copy of a game's folder. The copy lets the ladder be moved, and gives all its games the same rules.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Ladder, Settings};
use crate::games::registry::{GameEntry, Registry};
use crate::intake::GameFiles;
use crate::log::{self, Reader};
use crate::outside;

pub const RULES: &str = "rules";
/// Rules that have been edited must agree with this many of the latest logs.
const LOGS_JUDGED_AGAIN: u32 = 50;

/// Copies a game's files into the folder of a ladder, wholly or not at all, and returns the copy's path.
pub fn copy_rules(files: &GameFiles, ladder_folder: &Path) -> Result<PathBuf> {
    let (draft, copy) = (tempfile::tempdir_in(ladder_folder)?, ladder_folder.join(RULES));
    files.copy_to(draft.path())?;
    fs::rename(draft.path(), &copy).with_context(|| format!("cannot create {}", copy.display()))?;
    Ok(copy)
}

impl Ladder {
    /// The ladder's game. Rules that are another program are loaded from the ladder's own copy.
    pub(super) fn load_game(&self, built_in: &Registry) -> Result<Arc<GameEntry>> {
        let mut settings = self.settings()?;
        if settings.game_folder.is_none() {
            return built_in.find(&settings.terms.game).map_err(anyhow::Error::msg);
        }
        self.adopt_rules()?;
        let copy = self.folder.join(RULES);
        let game = Arc::new(outside::read(&copy)?);
        let digest = game.rules.description().map(|rules| rules.digest.clone());
        if digest != settings.terms.rules {
            self.check_same_game(&game, &settings).with_context(|| {
                format!(
                    "the rules in {} are not those of this ladder's games. Put them back as they were, or make a new ladder",
                    copy.display()
                )
            })?;
            if settings.terms.rules.is_some() {
                logging::info!(
                    "The rules have been edited. They agree with the latest logs, so play goes on."
                );
            }
            settings.terms.rules = digest;
            self.store_settings(&settings)?;
        }
        Ok(game)
    }

    /// Copies the rules from the game's folder, if the ladder has no copy. A ladder of version 1 kept none.
    pub fn adopt_rules(&self) -> Result<()> {
        let (settings, copy) = (self.settings()?, self.folder.join(RULES));
        let Some(original) = settings.game_folder.as_ref().filter(|_| !copy.exists()) else { return Ok(()) };
        ensure!(
            outside::is_game_folder(original),
            "this ladder has no copy of its rules, and {original} is gone. Copy the game's folder to {}",
            copy.display()
        );
        copy_rules(&GameFiles::list(original)?, &self.folder).map(drop)
    }

    /// Returns an error if these rules judge the ladder's latest logs differently. Rules that only fix a crash are
    /// accepted.
    fn check_same_game(&self, game: &Arc<GameEntry>, settings: &Settings) -> Result<()> {
        ensure!(game.info().name == settings.terms.game, "their name was {}", settings.terms.game);
        let registry = Registry::of([Arc::clone(game)]);
        let games = self.store.latest_logged_games(LOGS_JUDGED_AGAIN)?;
        let readers: Vec<Reader> =
            games.iter().filter_map(|&game| Reader::open(&self.log_path(game), &registry).ok()).collect();
        let has_changed = settings.terms.rules.is_some();
        let has_games = self.store.count_games()? > 0;
        ensure!(
            !(has_changed && has_games && readers.is_empty()),
            "they have changed, and no log is left to try them on"
        );
        readers.into_iter().try_for_each(|reader| log::verify(reader).map(drop))
    }
}
