//! Making a new ladder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder::{DATABASE, LOGS, VERSIONS};
use super::rules::{copy_working_rules, rules_folder};
use super::store::Store;
use super::{Change, Ladder};
use crate::process::os;

impl Ladder {
    /// Makes a ladder in `folder`.
    pub fn create(folder: &Path, Change { mut settings, builtins, trial, page }: Change) -> Result<Ladder> {
        let is_empty = fs::read_dir(folder).map_or(!folder.exists(), |mut files| files.next().is_none());
        ensure!(!folder.join(DATABASE).exists(), "{} is a ladder already", folder.display());
        ensure!(is_empty, "{} is in use; a ladder needs a new or empty folder", folder.display());
        let cannot_create = || format!("cannot create {}", folder.display());
        os::create_private_folder(folder).with_context(cannot_create)?;
        os::make_private(folder)?;
        if let Some(original) = &settings.game_folder {
            let copy = folder.join(rules_folder(None));
            settings.terms.rules = copy_working_rules(original, &copy, &trial, settings.seed)?;
        }
        for within in [VERSIONS, LOGS] {
            os::create_private_folder(&folder.join(within)).with_context(cannot_create)?;
        }
        let ladder =
            Ladder { folder: folder.canonicalize()?, store: Store::open(&folder.join(DATABASE), true)? };
        ladder.store.migrate(|_| {
            ladder.store.insert_ladder(&serde_json::to_string(&settings)?)?;
            ladder.store.set_page(page.as_deref())?;
            builtins.iter().try_for_each(|id| ladder.add_builtin(id))
        })?;
        Ok(ladder)
    }
}
