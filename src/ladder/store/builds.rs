//! The table `builds`: what each version has in the build cache.

use anyhow::Result;

use super::{Store, VersionKey};

impl Store {
    pub fn insert_build(&self, key: &str, version: VersionKey) -> Result<()> {
        self.change("INSERT OR IGNORE INTO builds VALUES (?, ?)", (key, version))
    }

    /// Lists the builds that no version needs, because none that used them is in play or waits for a check.
    pub fn superseded_builds(&self) -> Result<Vec<String>> {
        self.column(
            "SELECT builds.key FROM builds JOIN versions ON versions.key = version JOIN entries ON entries.key = entry
             GROUP BY builds.key HAVING NOT max(version IS current AND NOT is_retired OR status IN ('waiting', 'checking'))",
            [],
        )
    }

    pub fn delete_build(&self, key: &str) -> Result<()> {
        self.change("DELETE FROM builds WHERE key = ?", [key])
    }
}
