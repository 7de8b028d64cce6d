//! The logs that a tournament's folder should hold.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::journal::{self, Record};
use super::plan::Plan;

/// Lists the path of each log that the journal says was kept, with the journal's record of that game.
///
/// The list is sorted by path, because the journal's order depends on which game happened to end first.
pub fn kept_logs(folder: &Path) -> Result<Vec<(PathBuf, Record)>> {
    Plan::load_existing(folder)?;
    let mut logs = Vec::new();
    journal::read(folder, |record| {
        if record.logged {
            logs.push((folder.join(record.log_path()), record));
        }
        Ok(())
    })?;
    logs.sort_by(|(first, _), (second, _)| first.cmp(second));
    Ok(logs)
}

/// Whether `folder` holds a tournament's results.
pub fn is_tournament(folder: &Path) -> bool {
    folder.join(journal::FILE).is_file() && Plan::load_existing(folder).is_ok()
}
