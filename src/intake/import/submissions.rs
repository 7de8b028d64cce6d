//! Making each student's folder, and saying what it holds.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::download::{Download, StudentFiles};
use super::staging::{ImportStatus, Staging};
use crate::intake::blame::is_machine_fault;
use crate::intake::bot_toml::{self, BotToml};
use crate::intake::course_names;
use crate::intake::fingerprint::digest_of;
use crate::intake::handed_in::{HandedIn, WRITTEN_BY_IMPORT};
use crate::intake::recognize::choose;
use crate::intake::submission::Submission;
use crate::intake::tree::{SizeLimits, Tree};
use crate::process::os::Scratch;
use crate::text::printable;

#[derive(Serialize)]
pub struct Imported {
    pub id: String,
    pub status: ImportStatus,
    /// The file or folder name that the submission had in the download.
    pub source: String,
    /// Whether the course site marked the submission as late.
    pub late: bool,
    /// The program that was chosen.
    pub player: Option<String>,
    /// Why no program was chosen.
    pub error: Option<String>,
}

/// Imports every submission in `sources` into `out`. After an error, `out` is as it was.
pub fn import(sources: &[PathBuf], out: &Path) -> Result<Vec<Imported>> {
    for source in sources {
        ensure!(source.exists(), "there is no such file or folder as {}", source.display());
        let lies_within = std::path::absolute(out)?.starts_with(std::path::absolute(source)?);
        ensure!(
            !lies_within,
            "{} is within {}, which is never changed; choose another --out",
            out.display(),
            source.display()
        );
    }
    import_all(sources, out).context("nothing was imported")
}

fn import_all(sources: &[PathBuf], out: &Path) -> Result<Vec<Imported>> {
    let download = Download::open(sources)?;
    let skipped = |name: &String| {
        let (id, source) = (name.clone(), name.clone());
        Imported { id, status: ImportStatus::Skipped, source, late: false, player: None, error: None }
    };
    let mut imported: Vec<Imported> = download.skipped.iter().map(skipped).collect();
    let mut staging = Staging::open(out)?;
    for (id, files) in &download.students {
        imported.push(stage(id, files, &mut staging).with_context(|| id.clone())?);
    }
    staging.finish()?;
    Ok(imported)
}

/// Writes one student's draft folder. A submission that cannot play still gets a folder, so that it has a row in the
/// grades.
fn stage(id: &str, files: &StudentFiles, staging: &mut Staging) -> Result<Imported> {
    let (draft, gathered) = (staging.draft_of(id), Scratch::new()?);
    let (kept, flaw) = match gather(files, gathered.path()).and_then(|()| Submission::open(gathered.path())) {
        Ok(submission) => (submission.tree.copy_to(&draft), None),
        Err(error) if is_machine_fault(&error) || is_unreadable(&error) => return Err(error),
        // A broken submission is kept unchanged, so every command that uses it reports the same error.
        Err(error) => (Tree::list(gathered.path(), SizeLimits::CLASS)?.copy_to(&draft), Some(error)),
    };
    kept?;
    let tree = Tree::list(&draft, SizeLimits::CLASS)?;
    let note = HandedIn { download: Some(digest_of(&tree, "")?), site: files.site };
    let mut described = flaw.map_or_else(|| describe(&tree), Err);
    if described.is_ok() && !tree.has(bot_toml::FILE) {
        write_bot_toml(&tree)?;
    }
    let status = staging.add(id, &note)?;
    if status == ImportStatus::Unchanged && described.is_err() {
        // The teacher may have fixed the folder since the last import.
        let mended = Tree::list(&staging.place_of(id), SizeLimits::CLASS).and_then(|tree| describe(&tree));
        described = mended.or(described);
    }
    let source = printable(&files.parts[0].0.file_name().unwrap_or_default().to_string_lossy()).into_owned();
    let error = described.as_ref().err().map(|error| format!("{error:#}"));
    let late = course_names::is_late(&source);
    Ok(Imported { id: id.to_owned(), status, source, late, player: described.ok(), error })
}

/// Whether the error is a lack of permission to read the download. This stops the import, because a partial submission
/// must not replace a complete one.
fn is_unreadable(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    io_errors.any(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// Copies one student's files into one folder, under the names that they gave them.
fn gather(files: &StudentFiles, to: &Path) -> Result<()> {
    for (path, own_name) in &files.parts {
        if path.is_dir() {
            Tree::list(path, SizeLimits::SUBMISSION)?.copy_to(to)?;
            continue;
        }
        SizeLimits::SUBMISSION.check(path.metadata()?.len(), 1)?;
        let own_name = own_name.as_ref().and_then(|name| Path::new(name).file_name());
        fs::copy(path, to.join(own_name.or(path.file_name()).unwrap_or_default()))?;
    }
    Ok(())
}

/// Says which program plays.
fn describe(tree: &Tree) -> Result<String> {
    if tree.has(bot_toml::FILE) {
        return Ok(format!("{} (its own bot.toml)", BotToml::read(&tree.root)?.command.as_written()));
    }
    let found = choose(tree)?;
    Ok(format!("{} ({})", found.path.display(), found.language))
}

/// Writes a `bot.toml` that names the chosen program, so that the teacher can see the choice and change it.
fn write_bot_toml(tree: &Tree) -> Result<()> {
    let text =
        format!("{WRITTEN_BY_IMPORT}{}build_in_copy = true\n", BotToml::from(&choose(tree)?).to_text());
    crate::text::write(&tree.root.join(bot_toml::FILE), &text)
}
