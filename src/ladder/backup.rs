//! A copy of a ladder that is safe to make while it runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Ladder;
use super::league::{DATABASE, LOGS, VERSIONS};
use super::rules::{RULES, copy_rules};
use crate::intake::{GameFiles, Package};
use crate::process::os;

impl Ladder {
    /// Makes `out` a ladder in its own right, and returns a sentence on each part of it that is damaged.
    ///
    /// The database is copied first, as it stands at one moment. Every file that it names was written before that, and is
    /// never changed. The copy gets its name last, so that an unfinished backup cannot be taken for a whole one.
    pub fn back_up(&self, out: &Path) -> Result<Vec<String>> {
        ensure!(!out.exists(), "{} exists; a backup needs a new folder", out.display());
        let mut damage = Vec::from_iter(self.load_game().err().map(|error| format!("{error:#}")));
        os::create_private_folder(out).with_context(|| format!("cannot create {}", out.display()))?;
        let draft = std::path::absolute(out)?.join("unfinished");
        self.db.execute("VACUUM INTO ?", [draft.to_str().context("the backup's path must be UTF-8")?])?;
        for within in [VERSIONS, LOGS] {
            copy_files(&self.folder.join(within), &out.join(within))?;
        }
        if self.folder.join(RULES).exists() {
            copy_rules(&GameFiles::list(&self.folder.join(RULES))?, out)?;
        }
        fs::rename(draft, out.join(DATABASE))?;
        damage.extend(Ladder::open(out)?.damaged_versions(false)?);
        Ok(damage)
    }

    /// A sentence on each version whose archive is damaged or missing.
    pub(super) fn damaged_versions(&self, only_playing: bool) -> Result<Vec<String>> {
        let sql = "SELECT id, number, content FROM versions JOIN entries ON entries.key = entry
                   WHERE bytes > 0 AND (NOT ? OR versions.key = current AND NOT is_retired) ORDER BY id, number";
        let versions: Vec<(String, u32, String)> = self.rows(sql, [only_playing], |row| row.try_into())?;
        let damaged =
            versions.into_iter().filter(|(_, _, content)| !Package::is_whole(&self.archive(content)));
        let describe = |(id, number, content)| {
            format!(
                "version {number} of {id} is damaged or missing ({VERSIONS}/{content}.tar.gz). Adding the same files again repairs it"
            )
        };
        Ok(damaged.map(describe).collect())
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for file in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let file = file?;
        match fs::copy(file.path(), to.join(file.file_name())) {
            // An old log has made room for a new one meanwhile.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            copied => drop(copied.with_context(|| format!("cannot copy {}", file.path().display()))?),
        }
    }
    Ok(())
}
