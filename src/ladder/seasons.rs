//! Changes a ladder's settings. New terms start a new season, whose games are never pooled with earlier ones.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::rules::{copy_working_rules, rules_folder};
use super::{Ladder, Settings, UserError};
use crate::process::os;

/// Settings that a ladder is to have.
pub struct Change {
    pub settings: Settings,
    /// The built-in players that are to be entries.
    pub builtins: Vec<String>,
    /// The settings of one game on these terms. If the rules are copied, that game is used to test the copy.
    pub trial: Value,
    /// The teacher's own page, in Markdown.
    pub page: Option<String>,
}

impl Ladder {
    /// Gives the ladder new settings. If their terms differ, this starts a new season and returns the first difference.
    /// `is_offered` says whether the game, as it now is, has a built-in player.
    pub fn change(&self, change: Change, is_offered: impl Fn(&str) -> bool) -> Result<Option<String>> {
        let Change { mut settings, builtins, trial, page } = change;
        let before = self.settings()?;
        let has_other_build = before.terms.lenient_build != settings.terms.lenient_build;
        let difference = before.terms.difference(&settings.terms);
        let difference =
            difference.or_else(|| has_other_build.then(|| "--lenient-build has changed".to_owned()));
        if let Some(original) = settings.game_folder.as_ref().filter(|_| difference.is_some()) {
            // Each season has a copy of its own, because games of the last one may still be running.
            settings.rules_season = Some(before.season + 1);
            let copy = self.folder.join(rules_folder(settings.rules_season));
            os::remove_folder(&copy);
            settings.terms.rules = copy_working_rules(original, &copy, &trial, settings.seed)?;
        }
        self.update_ratings(&before)?;
        self.store.atomically(|| {
            ensure!(
                self.store.revision()? == settings.revision,
                "another `ladder set` has just changed it; try again"
            );
            if difference.is_some() {
                self.store.end_season()?;
                for version in self.store.current_versions()? {
                    if version.content.strip_prefix("builtin:").is_some_and(|name| !is_offered(name)) {
                        self.store.set_retired(version.entry, true)?;
                    }
                }
            }
            self.change_settings(|stored| stored.clone_from(&settings))?;
            self.store.raise_revision()?;
            self.store.set_page(page.as_deref())?;
            builtins.iter().try_for_each(|id| self.add_builtin(id))?;
            self.update_aliases()?;
            self.trim_logs(settings.max_log_bytes)
        })?;
        self.update_ratings(&self.settings()?)?;
        Ok(difference)
    }

    /// Lists the entries that were in the last season's standings, and have no version in play now.
    pub fn lost_with_the_season(&self) -> Result<Vec<String>> {
        let before = self.store.past_ratings(self.store.season()? - 1)?;
        let absent = self.not_playing()?.into_iter().map(|(name, _)| name);
        Ok(absent
            .filter(|name| before.iter().any(|it| it.name.entry == name.entry))
            .map(|name| name.id)
            .collect())
    }

    pub fn page(&self) -> Result<Option<String>> {
        self.store.page()
    }

    /// The settings that a past season ended with.
    pub(super) fn past_settings(&self, season: u32) -> Result<Settings> {
        let Some(json) = self.store.past_settings_json(season)? else { bail!(self.no_such_season(season)?) };
        Ok(Settings {
            season,
            ..serde_json::from_str(&json).context("a past season's settings are damaged")?
        })
    }

    /// The number of seats in the games of a season, past or present.
    pub(super) fn seats_in(&self, season: u32) -> Result<u8> {
        self.store.seats_in(season)?.map_or_else(|| bail!(self.no_such_season(season)?), Ok)
    }

    fn no_such_season(&self, season: u32) -> Result<UserError> {
        Ok(UserError::Missing(format!(
            "There is no season {season}. The present one is {}.",
            self.store.season()?
        )))
    }
}
