//! The files and the program of a game's folder, which is built and started much as a player's is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::bot_toml::{self, Command};
use super::build::{Build, Rebuild, build_in_place, products};
use super::fingerprint::{ListHash, hash_file, is_debug_output};
use super::installed::{InstalledPrograms, programs_used};
use super::preflight;
use super::recognize::is_source_file;
use super::tree::{HANDED_IN_NOTE, SizeLimits, Tree, has_extension, is_clutter, walk};
use crate::process::{Launch, os};
use crate::text::{Output, sha256};

/// Files that mark a folder as holding results that gridref wrote, or a copy of such results.
const SIGNS_OF_RESULTS: [&str; 5] =
    ["tournament.json", "ladder.sqlite", "marks/seed", "marks/table.sha256", ".gridref-public"];

/// Builds the program if its folder has changed, and checks that it can start.
pub fn prepare_rules(folder: &Path, command: &Command, build: Option<&Command>) -> Result<Launch> {
    if let Some(script) = build.map(Command::as_script) {
        let (name, directory) = (folder.display().to_string(), Path::new(""));
        let build = Build {
            name: &name,
            script: &script,
            directory,
            node_modules: None,
            sandbox: None,
            rebuild: Rebuild::IfChanged,
        };
        build_in_place(folder, build)?;
    }
    let mut launch = command.launch(folder, "game.toml")?;
    preflight::locate(&mut launch, false)?;
    Ok(launch)
}

/// The files of a game's folder. The rules can read any of them, so each counts, whatever its name.
///
/// Only build products, logs, folders of results and clutter such as `.git` are left out. Links are followed.
pub struct GameFiles {
    folder: PathBuf,
    /// The paths of the files, relative to `folder`.
    files: Vec<PathBuf>,
}

impl GameFiles {
    pub fn list(folder: &Path) -> Result<GameFiles> {
        let within = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let holds_results = |path: &Path| SIGNS_OF_RESULTS.iter().any(|sign| path.join(sign).exists());
        let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| {
            !(is_clutter(&within(entry.path())) || entry.file_type().is_dir() && holds_results(entry.path()))
        });
        let (built, mut files, mut bytes) = (products(folder), Vec::new(), 0);
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            let file = within(entry.path());
            if !built.contains(&file) && !is_log(entry.path()) {
                bytes += entry.metadata().map_or(0, |file| file.len());
                files.push(file);
                SizeLimits::CLASS.check(bytes, files.len()).with_context(|| folder.display().to_string())?;
            }
        }
        Ok(GameFiles { folder: folder.to_owned(), files })
    }

    /// Returns the files of the rules. Players that are kept in the folder, such as a starter, are left out.
    pub fn of_rules(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| !is_of_a_player(&self.folder, file))
    }

    /// One hash of the rules' files, and of any file outside the folder that their `command` names.
    pub fn digest(&self, command: &Command) -> String {
        let words = os::split_words(&command.as_script().into()).unwrap_or_default();
        let outside =
            words.iter().filter(|word| word.starts_with("..") || word.is_absolute() && is_source_file(word));
        let mut digest = ListHash::new("");
        for file in self.of_rules().map(PathBuf::as_path).chain(outside.map(|word| &**word)) {
            // The rules cannot read an unreadable file either.
            if let Ok(hash) = hash_file(&self.folder.join(file)) {
                digest.add_file(file, &hash);
            }
        }
        digest.finish()
    }

    /// The installed programs that the rules use.
    pub fn environment(&self) -> Result<InstalledPrograms> {
        let files = self.of_rules().map(|file| self.folder.join(file));
        InstalledPrograms::of_programs(programs_used("", files), None)
    }

    /// Copies the game, with its starters and opponents, into the folder `to`.
    pub fn copy_to(&self, to: &Path) -> Result<()> {
        for file in &self.files {
            let (from, to) = (self.folder.join(file), to.join(file));
            let copy = || {
                fs::create_dir_all(to.parent().unwrap_or(&to))?;
                os::write_new(&to, os::can_execute(&from), &mut File::open(&from)?)
            };
            copy().with_context(|| format!("cannot copy {}", from.display()))?;
        }
        Ok(())
    }
}

fn is_log(path: &Path) -> bool {
    has_extension(path, &["log", "trace"])
        || has_extension(path, &["jsonl", "json"]) && Output::LOG.begins(path)
}

/// Whether `file`, a path within `folder`, lies in a player's folder there.
fn is_of_a_player(folder: &Path, file: &Path) -> bool {
    let mut within = file.ancestors().skip(1).filter(|above| !above.as_os_str().is_empty());
    within.any(|above| {
        [bot_toml::FILE, HANDED_IN_NOTE].iter().any(|sign| folder.join(above).join(sign).is_file())
    })
}

/// Hashes only `manifest` and the source files. Logs and results that have no [`GameFiles::digest`] store this hash.
pub fn digest_of_rules_sources(folder: &Path, manifest: &str) -> String {
    let counts =
        |file: &PathBuf| is_source_file(file) && !is_debug_output(file) && !is_of_a_player(folder, file);
    let mut sources: Vec<PathBuf> = walk(folder).flatten().map(|(within, _)| within).filter(counts).collect();
    sources.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    let hashes = sources.iter().filter_map(|file| hash_file(&folder.join(file)).ok());
    sha256(manifest.to_owned() + &hashes.collect::<String>())
}

/// A starter's text files, each with its path within the folder.
pub fn text_files(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let files = Tree::list(folder, SizeLimits::SUBMISSION)?.files;
    let with_text = |file: PathBuf| std::fs::read_to_string(folder.join(&file)).ok().map(|text| (file, text));
    Ok(files.into_iter().filter_map(with_text).collect())
}
