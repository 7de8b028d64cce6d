//! Finding each student's files in what the teacher named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::gradescope;
use crate::intake::archive::archive_stem;
use crate::intake::blame::is_machine_fault;
use crate::intake::bot_toml;
use crate::intake::course_names::{self, CourseSite};
use crate::intake::handed_in::Origin;
use crate::intake::recognize::candidates;
use crate::intake::spec::id_of_path;
use crate::intake::submission::{as_folder, children, is_no_submission};
use crate::intake::tree::{SizeLimits, Tree};
use crate::process::os::Scratch;
use crate::text::printable;

/// The files that show a folder to be one project.
const OWN_FILES: &str = "bot.toml .git Makefile makefile Cargo.toml go.mod package.json CMakeLists.txt pom.xml build.gradle \
    build.gradle.kts pyproject.toml requirements.txt";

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
    pub origin: Origin,
}

impl Download {
    /// Finds the students' files in `sources`. Each source is one submission, or a folder or archive of many.
    pub fn open(sources: &[PathBuf]) -> Result<Download> {
        let mut download = Download::default();
        let mut found = Vec::new();
        for source in sources {
            found.push(match contents_of(source, &mut download.scratch) {
                Err(error) if sources.len() == 1 || is_machine_fault(&error) => return Err(error),
                // An error in one submission among many is reported later, in that submission's own row.
                contents => contents.unwrap_or(Contents::OneSubmission),
            });
        }
        // One student's folder may also hold two programs. So two players make a class only if most sources are classes.
        let classes = found.iter().filter(|contents| contents.players() >= 2).count();
        let fewest_players = match (sources.len(), classes) {
            (1, _) => 2,
            (all, classes @ 2..) if 2 * classes > all => 1,
            _ => 3,
        };
        for (source, contents) in sources.iter().zip(found) {
            match contents {
                Contents::Gradescope(folder) => download.add_gradescope(&folder)?,
                Contents::Named(paths) => paths.into_iter().for_each(|path| download.add(path)),
                Contents::Players(count, paths) if count >= fewest_players => {
                    paths.into_iter().for_each(|path| download.add(path))
                }
                Contents::Players(..) | Contents::OneSubmission => download.add(source.clone()),
            }
        }
        ensure!(!download.students.is_empty(), "no submission was found");
        Ok(download)
    }

    fn add(&mut self, path: PathBuf) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(course) = course_names::parse(&name) {
            let student = self.students.entry(folder_name(&course.id)).or_default();
            student.parts.push((path, course.own_name));
            student.origin.site = Some(course.site);
            student.origin.late = Some(student.origin.late == Some(true) || course_names::is_late(&name));
        } else if is_no_submission(&path) {
            self.skipped.push(name);
        } else {
            self.add_as(&id_of_path(&path), path, Origin::default());
        }
    }

    /// Adds a submission under `id`, with a number after it if another submission has that id.
    fn add_as(&mut self, id: &str, path: PathBuf, origin: Origin) {
        let id = folder_name(id);
        let numbered = (2..).map(|number| format!("{id}-{number}"));
        let free = [id.clone()].into_iter().chain(numbered).find(|id| !self.students.contains_key(id));
        self.students.insert(free.unwrap_or(id), StudentFiles { parts: vec![(path, None)], origin });
    }

    fn add_gradescope(&mut self, folder: &Path) -> Result<()> {
        let mut submitters = gradescope::submitters_in(folder)?;
        for path in paths_in(folder).into_iter().filter(|path| !path.ends_with(gradescope::FILE)) {
            let students = submitters
                .remove(&*path.file_name().unwrap_or_default().to_string_lossy())
                .unwrap_or_default();
            match students.iter().find_map(|names| names.first()).cloned() {
                Some(id) => self.add_as(
                    &id,
                    path,
                    Origin { site: Some(CourseSite::Gradescope), late: None, submitters: students },
                ),
                None => self.add(path),
            }
        }
        Ok(())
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

/// What one source holds.
enum Contents {
    OneSubmission,
    /// Files that a course site has named for their students.
    Named(Vec<PathBuf>),
    Gradescope(PathBuf),
    /// Entries of which this many look like whole players.
    Players(usize, Vec<PathBuf>),
}

impl Contents {
    fn players(&self) -> usize {
        if let Contents::Players(count, _) = self { *count } else { 0 }
    }
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = children(folder).into_iter();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|entry| entry.path())
        .collect()
}

fn contents_of(source: &Path, scratch: &mut Vec<Scratch>) -> Result<Contents> {
    if !source.is_dir() && archive_stem(source).is_none() {
        return Ok(Contents::OneSubmission);
    }
    let mut folder = as_folder(source, SizeLimits::CLASS, scratch)?;
    let mut only_student = None;
    loop {
        let paths = paths_in(&folder);
        if paths.iter().any(|path| path.ends_with(gradescope::FILE)) {
            return Ok(Contents::Gradescope(folder));
        }
        if paths.iter().any(|path| {
            course_names::parse(&path.file_name().unwrap_or_default().to_string_lossy()).is_some()
        }) {
            return Ok(Contents::Named(paths));
        }
        let is_project = OWN_FILES.split_whitespace().any(|name| folder.join(name).exists());
        let handed_in: Vec<&PathBuf> = paths.iter().filter(|path| !is_no_submission(path)).collect();
        if let ([only], false) = (&handed_in[..], is_project)
            && only.is_dir()
        {
            folder = (*only).clone();
            only_student.get_or_insert(folder.clone());
            continue;
        }
        return Ok(match if is_project { 0 } else { count_players(&folder, &handed_in)? } {
            count @ 2.. => Contents::Players(count, paths),
            _ => only_student.map_or(Contents::OneSubmission, |only| Contents::Players(1, vec![only])),
        });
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
