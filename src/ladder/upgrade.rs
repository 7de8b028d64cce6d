//! The part of upgrading an earlier release's ladder that SQL cannot do.

use anyhow::Result;

use super::Ladder;
use crate::games::terms::SandboxPolicy;

impl Ladder {
    /// Finishes the upgrade of a ladder that had this `version`, once its tables are up to date.
    pub(super) fn finish_upgrade(&self, version: usize) -> Result<()> {
        if version != 1 {
            return Ok(());
        }
        let mut settings = self.settings()?;
        settings.terms.sandbox.get_or_insert(SandboxPolicy::DEFAULT);
        self.store_settings(&settings)?;
        self.store.visit_rated_games(|game| self.store.count_in_encounters(game).map(drop))?;
        self.update_ratings(&settings)?;
        // Ignore a failure, because the standings need no rules. Commands that need them try again, and report the
        // error.
        self.adopt_rules().ok();
        Ok(())
    }
}
