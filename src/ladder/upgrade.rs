//! The part of upgrading an earlier release's ladder that SQL cannot do.

use anyhow::Result;

use super::Ladder;
use crate::games::terms::SandboxPolicy;
use crate::intake::looks_imported;

impl Ladder {
    /// Finishes the upgrade of a ladder that had this `version`, once its tables are up to date.
    pub(super) fn finish_upgrade(&self, version: usize) -> Result<()> {
        if version == 1 {
            self.change_settings(|settings| {
                settings.terms.sandbox.get_or_insert(SandboxPolicy::DEFAULT);
            })?;
            self.store.visit_rated_games(|game| self.store.count_in_encounters(game).map(drop))?;
            self.update_ratings(&self.settings()?)?;
            // Ignore a failure, because the standings need no rules. Commands that need them try again, and report the
            // error.
            self.adopt_rules().ok();
        }
        for name in self.store.names()?.iter().filter(|name| looks_imported(&name.id)) {
            self.store.mark_id_private(self.entry_key(&name.id)?)?;
        }
        self.update_aliases()
    }
}
