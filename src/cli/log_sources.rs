//! Finds the logs that a command line names: as files, or as the folders that hold them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::logs::refuse_terminal;
use crate::log::LogSource;
use crate::text::Output;
use crate::tournament::{is_tournament, kept_logs};

/// Lists the logs of each path, in order. A folder must have at least one.
pub fn find_logs(paths: &[PathBuf]) -> Result<Vec<LogSource>> {
    let mut logs = Vec::new();
    for path in paths {
        refuse_terminal(path)?;
        let found = if path.is_dir() { logs_in(path)? } else { vec![LogSource::named(path)?] };
        let advice = if is_tournament(path) { "; run the tournament again with --logs all" } else { "" };
        ensure!(!found.is_empty(), "{} holds no log{advice}", path.display());
        logs.extend(found);
    }
    Ok(logs)
}

/// Searches a folder and those within it. Of a tournament's logs, only those that its journal counts are taken.
fn logs_in(folder: &Path) -> Result<Vec<LogSource>> {
    let is_hidden =
        |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|it| !is_hidden(it));
    let mut logs = Vec::new();
    while let Some(entry) = entries.next() {
        let path = entry.with_context(|| format!("cannot read all of {}", folder.display()))?.into_path();
        if is_tournament(&path) {
            logs.extend(
                kept_logs(&path)?.into_iter().map(|(log, record)| LogSource::of_file(log, record.map)),
            );
            entries.skip_current_dir();
        } else if path.is_file() && Output::LOG.begins(&path) {
            logs.push(LogSource::of_file(path, None));
        }
    }
    Ok(logs)
}
