//! `referee import`: from a course site's download to a folder for each student. Nothing is run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::archive::archive_stem;
use super::bot_toml::{self, BotToml};
use super::course_names;
use super::fingerprint::digest_of;
use super::handed_in::{HandedIn, WRITTEN_BY_IMPORT};
use super::recognize::{candidates, choose};
use super::spec::id_of_path;
use super::submission::{Submission, as_folder, children, is_no_submission};
use super::tree::{SizeLimits, Tree};
use crate::process::os::Scratch;
use crate::text::{printable, unused_path};

/// Where a folder goes when a newer submission takes its place. A shell's `*` passes over it.
const REPLACED: &str = ".replaced";
const OWN_FILES: [&str; 7] =
    [bot_toml::FILE, ".git", "Makefile", "makefile", "Cargo.toml", "go.mod", "package.json"];

#[derive(Serialize)]
pub struct Imported {
    pub id: String,
    pub status: ImportStatus,
    /// The name that it came under.
    pub source: String,
    /// The course site marked it as late.
    pub late: bool,
    /// The program that was chosen.
    pub player: Option<String>,
    /// Why none was.
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImportStatus {
    New,
    Unchanged,
    Replaced,
    /// It has been imported before and replaced since, so the newer one stays.
    Older,
    /// It is plainly no submission, and has no folder.
    Skipped,
}

/// One student's files, wherever they stand. Each comes with the name that the student gave it, if it had to be changed.
type Parts = Vec<(PathBuf, Option<String>)>;

/// Each source is a folder or an archive that holds many submissions, or is one itself.
pub fn import(sources: &[PathBuf], out: &Path) -> Result<Vec<Imported>> {
    let mut scratch = Vec::new();
    let mut paths = Vec::new();
    for source in sources {
        ensure!(source.exists(), "there is no such file or folder as {}", source.display());
        let lies_within = std::path::absolute(out)?.starts_with(std::path::absolute(source)?);
        ensure!(
            !lies_within,
            "{} is within {}, which is never changed; choose another --out",
            out.display(),
            source.display()
        );
        match submissions_in(source, sources.len() == 1, &mut scratch) {
            Err(error) if sources.len() == 1 => return Err(error),
            Ok(Some(found)) => paths.extend(found),
            // What is wrong with one submission among many is reported in its own line.
            Ok(None) | Err(_) => paths.push(source.clone()),
        }
    }
    let mut imported = Vec::new();
    let mut students = BTreeMap::<String, Parts>::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(course) = course_names::parse(&name) {
            students.entry(folder_name(&course.id)).or_default().push((path, course.own_name));
        } else if is_no_submission(&path) {
            imported.push(Imported {
                id: name.clone(),
                status: ImportStatus::Skipped,
                source: name,
                late: false,
                player: None,
                error: None,
            });
        } else {
            let id = folder_name(&id_of_path(&path));
            let numbered = (2..).map(|number| format!("{id}-{number}"));
            let free = [id.clone()].into_iter().chain(numbered).find(|id| !students.contains_key(id));
            students.insert(free.unwrap_or(id), vec![(path, None)]);
        }
    }
    ensure!(!students.is_empty(), "no submission was found");
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    for (id, parts) in students {
        imported.push(import_one(id, &parts, out)?);
    }
    Ok(imported)
}

/// An id that is safe as a folder's name, and that a shell's `*` finds and does not take for an option.
fn folder_name(id: &str) -> String {
    let name: String = printable(id.trim_start_matches(['.', '-', ' ']))
        .replace(['/', '\\'], "_")
        .chars()
        .take(60)
        .collect();
    if name.is_empty() { "unnamed".to_owned() } else { name }
}

/// The submissions in a class's folder or archive, or `None` if the source is itself one submission.
fn submissions_in(
    source: &Path,
    is_only_source: bool,
    scratch: &mut Vec<Scratch>,
) -> Result<Option<Vec<PathBuf>>> {
    if !source.is_dir() && archive_stem(source).is_none() {
        return Ok(None);
    }
    let mut folder = as_folder(source, SizeLimits::CLASS, scratch)?;
    loop {
        let entries = children(&folder);
        let paths: Vec<PathBuf> = entries
            .iter()
            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
            .map(fs::DirEntry::path)
            .collect();
        if entries.iter().any(|entry| course_names::parse(&entry.file_name().to_string_lossy()).is_some()) {
            return Ok(Some(paths));
        }
        if OWN_FILES.iter().any(|name| folder.join(name).exists()) {
            return Ok(None);
        }
        let handed_in: Vec<&PathBuf> = paths.iter().filter(|path| !is_no_submission(path)).collect();
        match handed_in[..] {
            [only] if only.is_dir() => folder = only.clone(),
            // One student's folder may hold two programs too, but then it comes as one of many sources.
            _ if count_players(&folder, &handed_in)? >= if is_only_source { 2 } else { 3 } => {
                return Ok(Some(paths));
            }
            _ => return Ok(None),
        }
    }
}

/// How many of a folder's entries look like whole players of their own.
fn count_players(folder: &Path, entries: &[&PathBuf]) -> Result<usize> {
    let mut found = candidates(&Tree::list(folder, SizeLimits::CLASS)?);
    found.retain(|candidate| {
        candidate.evidence.reads_input
            && candidate.evidence.stands_alone
            && candidate.evidence.is_plainly_named
    });
    let holders: BTreeSet<_> = found.iter().filter_map(|candidate| candidate.path.iter().next()).collect();
    let is_player = |path: &Path| {
        archive_stem(path).is_some()
            || path.join(bot_toml::FILE).is_file()
            || path.file_name().is_some_and(|name| holders.contains(name))
    };
    Ok(entries.iter().filter(|path| is_player(path)).count())
}

/// A submission that cannot play still gets its folder, so that it has a row in the grades.
fn import_one(id: String, parts: &Parts, out: &Path) -> Result<Imported> {
    let draft = tempfile::Builder::new().prefix(".import-").tempdir_in(out)?;
    let folder = draft.path().join("submission");
    let gathered = Scratch::new()?;
    let described = match gather(parts, gathered.path()).and_then(|()| Submission::open(gathered.path())) {
        Ok(submission) => {
            submission.tree.copy_to(&folder)?;
            describe(&submission.tree, &folder)
        }
        // It is kept as it came, and fails in the same way wherever it is named.
        Err(error) => {
            Tree::list(gathered.path(), SizeLimits::CLASS)?.copy_to(&folder)?;
            Err(error)
        }
    };
    let status = put_in_place(&folder, out, &id)?;
    HandedIn::default().write(&out.join(&id))?;
    let source = printable(&parts[0].0.file_name().unwrap_or_default().to_string_lossy()).into_owned();
    let error = described.as_ref().err().map(|error| format!("{error:#}"));
    let late = course_names::is_late(&source);
    Ok(Imported { id, status, source, late, player: described.ok(), error })
}

/// Copies one student's files into one folder, under the names that they gave them.
fn gather(parts: &Parts, to: &Path) -> Result<()> {
    for (path, own_name) in parts {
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

/// Says which program plays, and writes that into the `bot.toml` of `folder` unless it has its own.
fn describe(tree: &Tree, folder: &Path) -> Result<String> {
    if tree.has(bot_toml::FILE) {
        return Ok(format!("{} (its own bot.toml)", BotToml::read(folder)?.command.as_written()));
    }
    let found = choose(tree)?;
    let text = format!("{WRITTEN_BY_IMPORT}{}build_in_copy = true\n", BotToml::from(&found).to_text());
    // A link of that name must not lead the write elsewhere.
    fs::remove_file(folder.join(bot_toml::FILE)).ok();
    fs::write(folder.join(bot_toml::FILE), text)?;
    Ok(format!("{} ({})", found.path.display(), found.language))
}

fn put_in_place(draft: &Path, out: &Path, id: &str) -> Result<ImportStatus> {
    let place = out.join(id);
    let mut status = ImportStatus::New;
    if place.symlink_metadata().is_ok() {
        if is_same_submission(draft, &place) {
            return Ok(ImportStatus::Unchanged);
        }
        let mut earlier = (1..)
            .map(|number| out.join(REPLACED).join(format!("{id}-{number}")))
            .take_while(|path| path.exists());
        if earlier.any(|earlier| is_same_submission(draft, &earlier)) {
            return Ok(ImportStatus::Older);
        }
        fs::create_dir_all(out.join(REPLACED))?;
        fs::rename(&place, unused_path(&out.join(REPLACED), &format!("{id}-"), ""))?;
        status = ImportStatus::Replaced;
    }
    fs::rename(draft, &place).with_context(|| format!("cannot write {}", place.display()))?;
    Ok(status)
}

/// What a build has written since does not count, nor does a `bot.toml` that the teacher has added or edited.
fn is_same_submission(draft: &Path, place: &Path) -> bool {
    let has_own_bot_toml = BotToml::read(draft).is_ok_and(|file| !file.build_in_copy);
    let products = super::build::products(place);
    let digest = |folder: &Path| {
        let mut tree = Tree::list(folder, SizeLimits::CLASS).ok()?;
        tree.files.retain(|file| {
            !products.contains(file) && (has_own_bot_toml || file != Path::new(bot_toml::FILE))
        });
        digest_of(&tree, "").ok()
    };
    digest(draft).is_some_and(|new| digest(place) == Some(new))
}
