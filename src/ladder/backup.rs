//! A copy of a ladder that is safe to make while it runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Ladder;
use super::folder::{DATABASE, LOGS, VERSIONS};
use super::rules::{copy_rules, rules_folder};
use super::store::StoredVersion;
use crate::games::registry::Registry;
use crate::intake::Package;
use crate::process::os;

impl Ladder {
    /// Copies the ladder to `out`, which becomes a complete ladder. Returns a description of each damaged part.
    ///
    /// A snapshot of the database is copied first. Every file that it names was written before that, and is never
    /// changed. The copied database gets its real name last, so that an unfinished backup cannot be mistaken for a
    /// complete one.
    pub fn back_up(&self, out: &Path, built_in: &Registry) -> Result<Vec<String>> {
        ensure!(!out.exists(), "{} exists; a backup needs a new folder", out.display());
        let parent = std::path::absolute(out)?.parent().and_then(|parent| parent.canonicalize().ok());
        ensure!(
            parent.is_none_or(|parent| !parent.starts_with(&self.folder)),
            "{} is within the ladder's own folder; put a backup somewhere else",
            out.display()
        );
        let mut damage = Vec::from_iter(
            self.load_game(&self.settings()?, built_in).err().map(|error| format!("{error:#}")),
        );
        os::create_private_folder(out).with_context(|| format!("cannot create {}", out.display()))?;
        let draft = std::path::absolute(out)?.join("unfinished");
        self.store.copy_to(&draft)?;
        for within in [VERSIONS, LOGS] {
            copy_files(&self.folder.join(within), &out.join(within))?;
        }
        let later_seasons = (2..=self.store.season()?).map(Some);
        for rules in
            later_seasons.chain([None]).map(rules_folder).filter(|rules| self.folder.join(rules).exists())
        {
            copy_rules(&self.folder.join(&rules), &out.join(&rules))?;
        }
        fs::rename(draft, out.join(DATABASE))?;
        let copy = Ladder::open(out)?;
        damage.extend(copy.describe_damage(&copy.store.archived_versions()?));
        Ok(damage)
    }

    /// Describes each of these versions whose archive is damaged or missing.
    pub(super) fn describe_damage(&self, versions: &[StoredVersion]) -> Vec<String> {
        let damaged =
            versions.iter().filter(|version| !Package::is_whole(&self.archive_path(&version.content)));
        let describe = |StoredVersion { id, number, content, .. }: &StoredVersion| {
            format!(
                "version {number} of {id} is damaged or missing ({VERSIONS}/{content}.tar.gz). Adding the same files again repairs it"
            )
        };
        damaged.map(describe).collect()
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for file in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let file = file?;
        match fs::copy(file.path(), to.join(file.file_name())) {
            // An old log was deleted during the backup, to make room for a new one.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            copied => drop(copied.with_context(|| format!("cannot copy {}", file.path().display()))?),
        }
    }
    Ok(())
}
