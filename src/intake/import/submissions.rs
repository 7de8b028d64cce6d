//! Making each student's folder, and saying what it holds.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::download::{Download, StudentFiles};
use super::gather::gather;
use super::staging::{ImportStatus, Staging};
use crate::intake::blame::is_machine_fault;
use crate::intake::bot_toml::{self, BotToml};
use crate::intake::copy_names::without_copy_mark;
use crate::intake::fingerprint::digest_of;
use crate::intake::handed_in::{HandedIn, WRITTEN_BY_IMPORT};
use crate::intake::recognize::{Candidate, contenders};
use crate::intake::submission::Submission;
use crate::intake::tree::{SizeLimits, Tree};
use crate::process::os::Scratch;
use crate::text::{joined, printable};

const PROGRAMS_NAMED: usize = 3;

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
    let note = HandedIn { download: Some(digest_of(&tree, "")?), alias: None, origin: files.origin.clone() };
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
    let late = files.origin.late == Some(true);
    Ok(Imported { id: id.to_owned(), status, source, late, player: described.ok(), error })
}

/// Whether the error is a lack of permission to read the download. This stops the import, because a partial submission
/// must not replace a complete one.
fn is_unreadable(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    io_errors.any(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// Returns the player, or else the programs that could be. Only running them can decide between those, which `import`
/// never does.
fn possible_players(tree: &Tree) -> Result<Vec<Candidate>> {
    let mut all = contenders(tree, None)?;
    let own_name = |candidate: &Candidate| without_copy_mark(&candidate.path);
    // `bot-1.py` and `bot-2.py` are two uploads of one file, and the later one counts.
    if all.iter().all(|candidate| matches!(own_name(candidate), (name, 1..) if name == own_name(&all[0]).0)) {
        all = Vec::from_iter(all.into_iter().max_by_key(own_name));
    }
    Ok(all)
}

/// Says which program plays.
fn describe(tree: &Tree) -> Result<String> {
    if tree.has(bot_toml::FILE) {
        return Ok(format!("{} (its own bot.toml)", BotToml::read(&tree.root)?.command.as_written()));
    }
    Ok(match &possible_players(tree)?[..] {
        [found] => format!("{} ({})", found.path.display(), found.language),
        several => {
            let names = joined(several.iter().take(PROGRAMS_NAMED).map(|it| it.path.display()), " or ");
            let more = if several.len() > PROGRAMS_NAMED { " or another" } else { "" };
            format!("{names}{more}, whichever makes a legal move")
        }
    })
}

/// Writes a `bot.toml` that names the program, if only one could be the player. The teacher can then see the choice and
/// change it.
fn write_bot_toml(tree: &Tree) -> Result<()> {
    let [found] = &possible_players(tree)?[..] else { return Ok(()) };
    let text = format!("{WRITTEN_BY_IMPORT}{}build_in_copy = true\n", BotToml::from(found).to_text());
    crate::text::write(&tree.root.join(bot_toml::FILE), &text)
}
