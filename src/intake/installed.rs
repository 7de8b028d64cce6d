//! The installed programs that a player or a game's rules use, and the packages of those programs.
//!
//! These programs affect results just as the player's own files do. So a mark is computed again when one of them
//! changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::fingerprint::ListHash;
use super::recognize::tools_for;
use super::submission::Submission;
use super::tree::{has_extension, head, walk};
use super::{PlayerSpec, Source};
use crate::process::os::{MachineFault, Scratch};
use crate::process::{Launch, Sandbox, run_tool};
use crate::text::{OsText, lock, sha256};

/// The arguments that make each program print its version and its package folders, one on each line. Asking the program
/// also detects changes behind a wrapper that never changes itself, such as those of pyenv and rustup.
const QUESTIONS: [(&str, &[&str]); 7] = [
    ("python", &["-c", PYTHON_QUESTION]),
    ("pypy", &["-c", PYTHON_QUESTION]),
    ("node", &["-p", "[process.version, ...require('module').globalPaths].join('\\n')"]),
    ("ruby", &["-e", "puts RUBY_VERSION, $LOAD_PATH, Gem.path"]),
    ("perl", &["-le", "print for $], @INC"]),
    ("rustc", &["--version"]),
    ("cargo", &["--version"]),
];
const PYTHON_QUESTION: &str = "import sys; print('\\n'.join([sys.version] + sys.path))";
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const PACKAGE_FILES: [&str; 10] = ["py", "pth", "so", "dylib", "js", "mjs", "cjs", "node", "rb", "pm"];
const MOST_PACKAGE_FILES: usize = 500_000;
/// The names of files that hold commands.
const COMMAND_FILES: [&str; 5] = ["bot.toml", "game.toml", "Makefile", "makefile", "GNUmakefile"];
const LONGEST_COMMAND_FILE: u64 = 64 << 10;

/// A hash of each program and its packages, by the name under which it is run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InstalledPrograms(BTreeMap<String, String>);

impl InstalledPrograms {
    /// The programs that `player` uses, as a program in `sandbox` would find them.
    pub fn of_player(player: &PlayerSpec, sandbox: Option<&Sandbox>) -> Result<InstalledPrograms> {
        let own: Vec<PathBuf> = player.paths().iter().map(|path| path.to_path_buf()).collect();
        let names = match &player.source {
            Source::Folder(folder) => {
                programs_used("", walk(folder).flatten().map(|(_, entry)| entry.into_path()))
            }
            Source::Archive(path) => {
                let submission = Submission::open(path)?;
                programs_used("", submission.tree.paths_of_files())
            }
            Source::Command { line, .. } => programs_used(&line.to_string(), own.iter().cloned()),
            _ => programs_used("", own.iter().cloned()),
        };
        InstalledPrograms::of_programs(names.into_iter().filter(|name| !own.contains(&name.into())), sandbox)
    }

    pub(super) fn of_programs(
        names: impl IntoIterator<Item = String>,
        sandbox: Option<&Sandbox>,
    ) -> Result<InstalledPrograms> {
        let mut environment = InstalledPrograms::default();
        for name in names {
            if let Some(hash) = hash_with_packages(&name, sandbox)? {
                environment.0.insert(name, hash);
            }
        }
        Ok(environment)
    }

    /// Returns the first program that has changed. A program that was removed does not count, because it cannot give a
    /// different result.
    pub fn changed_program(&self, sandbox: Option<&Sandbox>) -> Result<Option<&str>> {
        for (name, was) in &self.0 {
            if hash_with_packages(name, sandbox)?.is_some_and(|now| now != *was) {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}

/// The installed programs that `command` and these files name, or that their languages need.
pub(super) fn programs_used(command: &str, files: impl Iterator<Item = PathBuf>) -> BTreeSet<String> {
    let mut texts = vec![command.to_owned()];
    let mut names = BTreeSet::new();
    for file in files.filter(|file| file.is_file()) {
        names.extend(tools_for(&file).map(str::to_owned));
        texts.push(commands_in(&file));
    }
    let is_part_of_word = |c: char| c.is_ascii_alphanumeric() || "+-._/".contains(c);
    let words = texts.iter().flat_map(|text| text.split(|c| !is_part_of_word(c)));
    // Relative paths are left out, because they name the player's own files and no installed program.
    names.extend(words.filter(|word| word.starts_with('/') || !word.contains('/')).map(str::to_owned));
    names.retain(|name| which::which(name).is_ok());
    names
}

/// Returns the lines of a file that may name programs. For a shell script or a build file, these are all lines except
/// comments. For any other file, this is the `#!` line if there is one.
fn commands_in(file: &Path) -> String {
    let holds_commands =
        has_extension(file, &["sh", "bash"]) || COMMAND_FILES.iter().any(|name| file.ends_with(name));
    if !holds_commands && head(file, 2) != b"#!" {
        return String::new();
    }
    let text = String::from_utf8_lossy(&head(file, LONGEST_COMMAND_FILE)).into_owned();
    let first_line = text.lines().next().unwrap_or_default();
    if !holds_commands && !first_line.ends_with("sh") {
        return first_line.to_owned();
    }
    let is_comment = |line: &&str| line.trim_start().starts_with('#') && !line.starts_with("#!");
    text.lines().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n")
}

/// The real path, length and date of the installed program `name`. `None` if there is none.
pub(super) fn stamp_of_program(name: &str) -> Option<String> {
    let real = which::which(name).ok()?.canonicalize().ok()?;
    Some(format!("{} {}", real.display(), length_and_date(&real)?))
}

fn length_and_date(path: &Path) -> Option<String> {
    let file = path.metadata().ok()?;
    let date = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some(format!("{} {}", file.len(), date.as_nanos()))
}

/// Hashes an installed program together with its packages. `None` if it is not installed. Each program is asked only
/// once in a run, however many players use it.
fn hash_with_packages(name: &str, sandbox: Option<&Sandbox>) -> Result<Option<String>> {
    static KNOWN: Mutex<BTreeMap<(String, bool), String>> = Mutex::new(BTreeMap::new());
    let Some(stamp) = stamp_of_program(name) else { return Ok(None) };
    let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').rsplit('/').next();
    let Some((_, arguments)) = QUESTIONS.iter().find(|(known, _)| Some(*known) == family) else {
        return Ok(Some(sha256(stamp)));
    };
    let key = (name.to_owned(), sandbox.is_some());
    if let Some(hash) = lock(&KNOWN).get(&key) {
        return Ok(Some(hash.clone()));
    }
    let mut hash = ListHash::new(&stamp);
    for line in ask(name, arguments, sandbox)? {
        add_answer(&mut hash, Path::new(&line));
    }
    Ok(Some(lock(&KNOWN).entry(key).or_insert(hash.finish()).clone()))
}

/// Runs a program and returns the lines that it prints. The list is empty if the program cannot answer, for example
/// because the sandbox hides it.
pub(super) fn ask(name: &str, arguments: &[&str], sandbox: Option<&Sandbox>) -> Result<Vec<String>> {
    // Only a program on the PATH is run. The entry chose the name, so a path could lead to the entry's own code.
    if name.contains('/') {
        return Ok(Vec::new());
    }
    let folder = Scratch::new()?;
    let words = [name].iter().chain(arguments).map(OsText::from).collect();
    let launch = Launch { program: which::which(name)?.into(), ..Launch::new(words, Some(folder.path())) };
    let mut lines = Vec::new();
    let ran = run_tool(&launch, sandbox, LONGEST_WAIT, |line| {
        lines.push(line.to_owned());
        Ok(())
    });
    if let Err(error) = ran {
        bail!(MachineFault(format!("{error:#}")));
    }
    Ok(lines)
}

/// Adds one line of a program's answer: a version, or a folder of packages.
fn add_answer(hash: &mut ListHash, answer: &Path) {
    if !answer.is_absolute() {
        return hash.add_file(answer, "");
    }
    let entries = WalkDir::new(answer).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "__pycache__").flatten();
    for entry in entries.take(MOST_PACKAGE_FILES).filter(|entry| has_extension(entry.path(), &PACKAGE_FILES))
    {
        hash.add_file(entry.path(), &length_and_date(entry.path()).unwrap_or_default());
    }
}
