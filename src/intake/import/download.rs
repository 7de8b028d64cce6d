//! Finding each student's files in what the teacher named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::intake::archive::archive_stem;
use crate::intake::blame::is_machine_fault;
use crate::intake::bot_toml;
use crate::intake::course_names::{self, CourseSite};
use crate::intake::recognize::candidates;
use crate::intake::spec::id_of_path;
use crate::intake::submission::{as_folder, children, is_no_submission};
use crate::intake::tree::{SizeLimits, Tree};
use crate::process::os::Scratch;
use crate::text::printable;

const OWN_FILES: [&str; 7] =
    [bot_toml::FILE, ".git", "Makefile", "makefile", "Cargo.toml", "go.mod", "package.json"];

#[derive(Default)]
pub struct Download {
    /// Each student's files, by the name of that student's folder.
    pub students: BTreeMap<String, StudentFiles>,
    /// The names of the files that are plainly no submission.
    pub skipped: Vec<String>,
    /// The temporary folders that hold the unpacked archives.
    scratch: Vec<Scratch>,
}

#[derive(Default)]
pub struct StudentFiles {
    /// Each file or folder, with the name that the student gave it if the site changed that.
    pub parts: Vec<(PathBuf, Option<String>)>,
    pub site: Option<CourseSite>,
}

impl Download {
    /// Finds the students' files in `sources`. Each source is one submission, or a folder or archive of many.
    pub fn open(sources: &[PathBuf]) -> Result<Download> {
        let mut download = Download::default();
        for source in sources {
            let paths = match submissions_in(source, sources.len() == 1, &mut download.scratch) {
                Err(error) if sources.len() == 1 || is_machine_fault(&error) => return Err(error),
                Ok(Some(found)) => found,
                // An error in one submission among many is reported later, in that submission's own row.
                Ok(None) | Err(_) => vec![source.clone()],
            };
            paths.into_iter().for_each(|path| download.add(path));
        }
        ensure!(!download.students.is_empty(), "no submission was found");
        Ok(download)
    }

    fn add(&mut self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(course) = course_names::parse(&name) {
            let student = self.students.entry(folder_name(&course.id)).or_default();
            student.parts.push((path, course.own_name));
            student.site = Some(course.site);
        } else if is_no_submission(&path) {
            self.skipped.push(name);
        } else {
            let id = folder_name(&id_of_path(&path));
            let numbered = (2..).map(|number| format!("{id}-{number}"));
            let free = [id.clone()].into_iter().chain(numbered).find(|id| !self.students.contains_key(id));
            self.students.insert(free.unwrap_or(id), StudentFiles { parts: vec![(path, None)], site: None });
        }
    }
}

/// Turns an id into a safe folder name. A shell's `*` matches the name, and no command mistakes it for an option.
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
            // One student's folder may also hold two programs. Such a folder comes as one of many sources, so with many
            // sources it takes three players to count as a class.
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
