//! Making a new ladder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::folder::{DATABASE, LOGS, VERSIONS};
use super::rules::{RULES, copy_rules};
use super::store::{NewVersion, Store, VersionStatus};
use super::{Ladder, Settings};
use crate::intake::GameFiles;
use crate::outside;
use crate::process::os;

impl Ladder {
    /// Makes a ladder in `folder`, with the built-in players `builtins` as its first entries. `trial` holds the
    /// settings of one game on the ladder's terms. If the rules are copied, that game is used to test the copy.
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
            // On failure, leave the folder empty, so that it can be used for the next try.
            settings.terms.rules = copied.inspect_err(|_| drop(fs::remove_dir_all(folder.join(RULES))))?;
        }
        for within in [VERSIONS, LOGS] {
            os::create_private_folder(&folder.join(within)).with_context(cannot_create)?;
        }
        let ladder =
            Ladder { folder: folder.canonicalize()?, store: Store::open(&folder.join(DATABASE), true)? };
        ladder.store.migrate(|_| {
            ladder.store.insert_ladder(&serde_json::to_string(&settings)?)?;
            builtins.iter().try_for_each(|id| ladder.add_builtin(id))
        })?;
        Ok(ladder)
    }

    /// Adds a built-in player as an entry. It needs no checks.
    fn add_builtin(&self, id: &str) -> Result<()> {
        let entry = self.store.find_or_insert_entry(id)?;
        let version = self.store.insert_version(NewVersion { entry, content: id, bytes: 0, name: id })?;
        self.store.finish_check(version, VersionStatus::Ready, "", false)?;
        self.store.update_current_version(entry)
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
