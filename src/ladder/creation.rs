//! Making a new ladder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::league::{DATABASE, LOGS, VERSIONS};
use super::rules::{RULES, copy_rules};
use super::{Ladder, Settings, database};
use crate::intake::GameFiles;
use crate::outside;
use crate::process::os;

impl Ladder {
    /// `builtins` are the ids of its first entries. `trial` holds the settings of a game on its terms.
    pub fn create(
        folder: &Path,
        mut settings: Settings,
        builtins: &[String],
        trial: &Value,
    ) -> Result<Ladder> {
        let is_empty = fs::read_dir(folder).map_or(!folder.exists(), |mut files| files.next().is_none());
        ensure!(!folder.join(DATABASE).exists(), "{} is a ladder already", folder.display());
        ensure!(is_empty, "{} is in use; a ladder needs a new or empty folder", folder.display());
        let cannot_create = || format!("cannot create {}", folder.display());
        os::create_private_folder(folder).with_context(cannot_create)?;
        os::make_private(folder)?;
        if let Some(original) = &settings.game_folder {
            let copied = copy_working_rules(original, folder, &settings, trial);
            // An empty folder can be used for the next try.
            settings.terms.rules = copied.inspect_err(|_| drop(fs::remove_dir_all(folder.join(RULES))))?;
        }
        for within in [VERSIONS, LOGS] {
            os::create_private_folder(&folder.join(within)).with_context(cannot_create)?;
        }
        let ladder =
            Ladder { folder: folder.canonicalize()?, db: database::open(&folder.join(DATABASE), true)? };
        ladder.atomically(|| {
            ladder.migrate()?;
            ladder.change("INSERT INTO ladder (settings) VALUES (?)", [serde_json::to_string(&settings)?])?;
            builtins.iter().try_for_each(|id| ladder.add_builtin(id))
        })?;
        Ok(ladder)
    }

    fn add_builtin(&self, id: &str) -> Result<()> {
        self.change("INSERT INTO entries (id) VALUES (?)", [id])?;
        let entry = self.db.last_insert_rowid();
        self.change(
            "INSERT INTO versions (entry, number, content, bytes, name, handed_in_at, sequence, status)
             VALUES (?1, 1, ?2, 0, ?2, unixepoch(), 1, 'ready')",
            (entry, id),
        )?;
        self.choose_current(entry)
    }
}

/// Copies the game's folder into the ladder's, checks that the copy can begin a game, and returns the copy's hash.
fn copy_working_rules(
    original: &Path,
    folder: &Path,
    settings: &Settings,
    trial: &Value,
) -> Result<Option<String>> {
    let copy = copy_rules(&GameFiles::list(original)?, folder)?;
    let begin = || -> Result<_> {
        let game = outside::read(&copy)?;
        game.rules.begin(trial, settings.seed).map_err(|problem| anyhow!(problem))?;
        Ok(game.rules.description().map(|rules| rules.digest.clone()))
    };
    begin().with_context(|| {
        format!(
            "a ladder plays its own copy of {}, and the copy does not work. Put every file that the rules need in that folder",
            original.display()
        )
    })
}
