//! The ladder's own copy of a game's folder. The copy lets the ladder be moved, and gives all its games the same rules.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::folder::GAME_FILES;
use super::{Ladder, Settings};
use crate::games::Seed;
use crate::games::registry::{GameEntry, Registry};
use crate::intake::GameFiles;
use crate::log::{self, Reader};
use crate::outside;

/// Rules that have been edited must agree with this many of the latest logs.
const LOGS_JUDGED_AGAIN: u32 = 50;

/// The name, within the ladder's folder, of the copy of the rules that was made for `season`.
pub fn rules_folder(season: Option<u32>) -> String {
    season.map_or("rules".to_owned(), |season| format!("rules-{season}"))
}

/// Copies a game's folder to `copy`, wholly or not at all.
pub fn copy_rules(original: &Path, copy: &Path) -> Result<()> {
    let draft = tempfile::tempdir_in(copy.parent().unwrap_or(copy))?;
    GameFiles::list(original)?.copy_to(draft.path())?;
    fs::rename(draft.path(), copy).with_context(|| format!("cannot create {}", copy.display()))
}

/// Copies a game's folder to `copy`, checks that the copy can begin a game with the settings `trial`, and returns the
/// copy's hash. A copy that does not work is removed.
pub fn copy_working_rules(original: &Path, copy: &Path, trial: &Value, seed: Seed) -> Result<Option<String>> {
    copy_rules(original, copy)?;
    let begin = || -> Result<_> {
        let game = outside::read(copy)?;
        game.rules.begin(trial, seed).map_err(anyhow::Error::msg)?;
        Ok(digest_of(&game))
    };
    begin().inspect_err(|_| drop(fs::remove_dir_all(copy))).with_context(|| {
        format!(
            "a ladder plays its own copy of {}, and the copy does not work. Put every file that the rules need in that folder",
            original.display()
        )
    })
}

fn digest_of(game: &GameEntry) -> Option<String> {
    game.rules.description().map(|rules| rules.digest.clone())
}

impl Ladder {
    /// The ladder's copy of its rules, if they are another program.
    pub fn rules_copy(&self, settings: &Settings) -> Option<PathBuf> {
        settings.game_folder.as_ref().map(|_| self.folder.join(rules_folder(settings.rules_season)))
    }

    /// The ladder's game. Rules that are another program are loaded from the ladder's own copy, under the name that a
    /// student has for them.
    pub(super) fn load_game(&self, settings: &Settings, built_in: &Registry) -> Result<Arc<GameEntry>> {
        let name = &settings.terms.game;
        let Some(copy) = self.rules_copy(settings) else {
            return built_in.find(name).map_err(anyhow::Error::msg);
        };
        self.adopt_rules()?;
        let mut game = outside::read_named(&copy, format!("./{GAME_FILES}/{name}").into())?;
        let digest = digest_of(&game);
        if built_in.shipped(name).and_then(Result::ok).is_some_and(|shipped| digest_of(&shipped) == digest) {
            game = outside::read_named(&copy, name.into())?;
        }
        let game = Arc::new(game);
        if digest != settings.terms.rules {
            self.check_same_game(&game, settings).with_context(|| {
                format!(
                    "the rules in {} are not those of this ladder's games. Put them back as they were, or start a new season with `referee ladder set`",
                    copy.display()
                )
            })?;
            if settings.terms.rules.is_some() {
                logging::info!(
                    "The rules have been edited. They agree with the latest logs, so play goes on."
                );
            }
            self.change_settings(|stored| {
                if stored.season == settings.season {
                    stored.terms.rules = digest;
                }
            })?;
        }
        Ok(game)
    }

    /// Copies the rules from the game's folder, if the ladder has no copy. A ladder of version 1 kept none.
    pub fn adopt_rules(&self) -> Result<()> {
        let settings = self.settings()?;
        let missing = self.rules_copy(&settings).filter(|copy| !copy.exists());
        let Some((original, copy)) = settings.game_folder.as_ref().zip(missing) else { return Ok(()) };
        ensure!(
            outside::is_game_folder(original),
            "this ladder has no copy of its rules, and {original} is gone. Copy the game's folder to {}",
            copy.display()
        );
        copy_rules(original, &copy)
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
        let has_games = self.store.state()?.games > 0;
        ensure!(
            !(has_changed && has_games && readers.is_empty()),
            "they have changed, and no log is left to try them on"
        );
        readers.into_iter().try_for_each(|reader| log::verify(reader).map(drop))
    }
}
