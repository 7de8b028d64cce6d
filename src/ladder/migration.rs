//! Bringing a ladder's database up to date.

use anyhow::{Result, ensure};

use super::Ladder;
use crate::games::terms::SandboxPolicy;
use crate::games::{BySeat, Seat};
use crate::tally::CountedGame;

/// A released migration is never edited. SQLite's `user_version` counts those that have been applied.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

impl Ladder {
    /// Applies the migrations that the database lacks, wholly or not at all.
    pub(super) fn migrate(&self) -> Result<()> {
        let newest = MIGRATIONS.len();
        if self.applied_migrations()? == newest {
            return Ok(());
        }
        self.atomically(|| {
            // Another referee may have migrated it while this one waited for the transaction.
            let version = self.applied_migrations()?;
            ensure!(
                version <= newest,
                "it has version {version}, and this gridref reads up to version {newest}; upgrade gridref"
            );
            for migration in &MIGRATIONS[version..] {
                self.db.execute_batch(migration)?;
            }
            if version == 1 {
                self.upgrade_version_1()?;
            }
            Ok(self.db.pragma_update(None, "user_version", newest as u32)?)
        })
    }

    fn applied_migrations(&self) -> Result<usize> {
        Ok(self.db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
    }

    fn upgrade_version_1(&self) -> Result<()> {
        let mut settings = self.settings()?;
        settings.terms.sandbox.get_or_insert(SandboxPolicy::DEFAULT);
        self.store_settings(&settings)?;
        self.count_stored_games()?;
        self.fit_ratings(&settings.anchors)?;
        // The standings need no rules. Commands that do need them try again, and say what is wrong.
        self.adopt_rules().ok();
        Ok(())
    }

    fn count_stored_games(&self) -> Result<()> {
        let mut query = self.db.prepare(
            "SELECT first, second, map, digest, winner, first_score, second_score FROM games WHERE kind = 'rated' ORDER BY key",
        )?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let (first, second, map, digest, winner, first_score, second_score): (
                _,
                _,
                Option<String>,
                String,
                Option<u8>,
                _,
                _,
            ) = row.try_into()?;
            let game = CountedGame {
                winner: Seat::BOTH.into_iter().find(|&seat| winner == Some(seat.into())),
                scores: BySeat([first_score, second_score]),
                digest: &digest,
                conduct: BySeat::default(),
            };
            self.count_in_encounter(BySeat([first, second]), map.as_deref(), game)?;
        }
        Ok(())
    }
}
