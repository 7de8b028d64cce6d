//! The ways to name a player.

use std::ffi::OsStr;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::CommandStyle;
use super::archive::archive_stem;
use super::build::is_windows_script;
use super::handed_in::is_in_handed_in_folder;
use super::recognize::is_source_file;
use super::submission::{is_no_submission, is_other_archive};
use super::tree::{has_extension, head};
use crate::games::Occupant;
use crate::log::PlayerKind;
use crate::process::os;
use crate::text::{OsText, printable};

/// A player as the user named it, together with what that name was parsed as. The name is parsed only once, here.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerSpec {
    /// The name exactly as it was typed, for messages and printed commands.
    pub typed: OsText,
    pub source: Source,
    /// Whether the name had the prefix `json:`.
    pub json: bool,
    /// The arguments for the program of a folder, an archive, a source file or a revision.
    pub arguments: Vec<OsText>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    Command {
        line: OsText,
        style: CommandStyle,
    },
    Folder(OsText),
    Archive(OsText),
    CodeFile(OsText),
    /// The working folder as it is at this revision.
    GitRevision(String),
    Builtin(String),
    /// A ships file, and perhaps an attacks file.
    Files(Vec<OsText>),
    /// The side that this log recorded.
    Replay(OsText),
    Person,
}

impl PlayerSpec {
    /// Parses a player name in the way that `referee` does. Whether the player exists and can start is checked later.
    pub fn parse(typed: impl Into<OsText>) -> PlayerSpec {
        PlayerSpec::parse_as(typed.into(), CommandStyle::Words)
    }

    pub fn parse_as(typed: OsText, style: CommandStyle) -> PlayerSpec {
        let has_prefixes = style != CommandStyle::PathOnly && !typed.exists();
        let without_json = os::strip_prefix(&typed, "json:").filter(|_| has_prefixes);
        let (source, arguments) = match Source::parse(without_json.as_ref().unwrap_or(&typed), style) {
            Source::Command { line, style: CommandStyle::Words } => {
                with_arguments(&line).unwrap_or((Source::Command { line, style }, Vec::new()))
            }
            source => (source, Vec::new()),
        };
        PlayerSpec { typed, source, json: without_json.is_some(), arguments }
    }

    pub fn builtin(name: &str) -> PlayerSpec {
        PlayerSpec {
            typed: format!("builtin:{name}").into(),
            source: Source::Builtin(name.to_owned()),
            json: false,
            arguments: Vec::new(),
        }
    }

    pub fn replay(log: &OsText) -> PlayerSpec {
        PlayerSpec {
            typed: log.prefixed("replay:"),
            source: Source::Replay(log.clone()),
            json: false,
            arguments: Vec::new(),
        }
    }

    /// Makes a player from a file that is always opened as a submission, and never run as a command. Messages call it
    /// `name`.
    pub fn submission(name: &str, file: &Path) -> PlayerSpec {
        PlayerSpec {
            typed: name.into(),
            source: Source::Archive(file.into()),
            json: false,
            arguments: Vec::new(),
        }
    }

    pub fn person() -> PlayerSpec {
        PlayerSpec { typed: "human".into(), source: Source::Person, json: false, arguments: Vec::new() }
    }

    /// Returns the id under which results are stored. The id comes from how the player was named, and never from the
    /// contents of the player's files.
    pub fn id(&self) -> String {
        let id = match (&self.source, self.paths().last()) {
            (Source::GitRevision(revision), _) => format!("git:{revision}"),
            (_, Some(path)) => id_of_path(path),
            (_, None) => self.typed.to_string(),
        };
        printable(&id).into_owned()
    }

    /// Returns the files and folders that the player's name refers to.
    pub fn paths(&self) -> Vec<OsText> {
        match &self.source {
            Source::Folder(path) | Source::Archive(path) | Source::CodeFile(path) => vec![path.clone()],
            Source::Command { line, .. } if line.is_file() => vec![line.clone()],
            Source::Command { line, .. } => {
                os::split_words(line).into_iter().flatten().filter(|word| word.is_file()).collect()
            }
            Source::Files(paths) => paths[..1].to_vec(),
            Source::GitRevision(_) | Source::Builtin(_) | Source::Replay(_) | Source::Person => Vec::new(),
        }
    }

    /// Whether the name refers to no file at all, which is a mistake by whoever typed it. A broken link counts as a
    /// file.
    pub fn names_no_file(&self) -> bool {
        self.paths().is_empty() && !self.typed.is_symlink()
    }

    /// Whether someone else handed the player in: it is an archive, or `import` or `ladder export` wrote it.
    pub fn is_handed_in(&self) -> bool {
        match self.source {
            Source::Archive(_) => true,
            Source::Files(_) => false,
            _ => self.paths().iter().any(|path| is_in_handed_in_folder(path)),
        }
    }

    /// Whether the path is clearly not a player, such as a README that a shell's `*` matched along with the players.
    pub fn is_no_submission(&self) -> bool {
        let is_program = self.typed.is_file() && runs_as_it_is(&self.typed) && head(&self.typed, 2) == b"#!";
        self.typed.exists() && is_no_submission(&self.typed) && !is_program
    }

    pub fn kind(&self) -> PlayerKind {
        match self.source {
            Source::Command { .. }
            | Source::Folder(_)
            | Source::Archive(_)
            | Source::CodeFile(_)
            | Source::GitRevision(_) => PlayerKind::Program,
            Source::Builtin(_) => PlayerKind::Builtin,
            Source::Files(_) => PlayerKind::Files,
            Source::Replay(_) => PlayerKind::Replay,
            Source::Person => PlayerKind::Person,
        }
    }

    pub fn occupant(&self) -> Occupant {
        match &self.source {
            Source::Files(paths) => Occupant::Files(paths.clone()),
            Source::Person => Occupant::Person,
            _ => Occupant::Program,
        }
    }
}

impl Source {
    /// Recognizes a folder, an archive, a source file or a git revision, which may need unpacking or building. Returns
    /// `None` for anything else, including a script that can run directly.
    fn of_submission(text: &OsText) -> Option<Source> {
        if text.is_dir() {
            return Some(Source::Folder(text.clone()));
        }
        if !text.is_file() {
            let revision = os::strip_prefix(text, "git:")?.to_string();
            return (!revision.contains(' ')).then_some(Source::GitRevision(revision));
        }
        if archive_stem(text).is_some() || is_other_archive(text) {
            return Some(Source::Archive(text.clone()));
        }
        let is_code = is_source_file(text) || has_extension(text, &["jar"]) || is_windows_script(text);
        (is_code && !runs_as_it_is(text)).then(|| Source::CodeFile(text.clone()))
    }

    fn parse(text: &OsText, style: CommandStyle) -> Source {
        // The replacements for the 42 and 01-edu referees accept only what the originals accept, and built-in players.
        let is_ours = style == CommandStyle::Words;
        let command = Source::Command { line: text.clone(), style };
        if is_ours && text.bytes() == b"human" {
            Source::Person
        } else if is_ours && let Some(submission) = Source::of_submission(text) {
            submission
        } else if text.is_file() {
            command
        } else if style != CommandStyle::PathOnly && text.join("bot.toml").is_file() {
            Source::Folder(text.clone())
        } else if let Some(name) = os::strip_prefix(text, "builtin:") {
            Source::Builtin(name.to_string())
        } else if is_ours && let Some(paths) = os::strip_prefix(text, "files:") {
            Source::Files(split_at_comma(&paths))
        } else if is_ours && let Some(log) = os::strip_prefix(text, "replay:") {
            Source::Replay(log)
        } else {
            command
        }
    }
}

/// Whether a file can be run directly. The execute bit alone is not enough, because on a Windows drive every file has
/// it.
fn runs_as_it_is(path: &Path) -> bool {
    let start = head(path, 256);
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    os::can_execute(path)
        && !has_extension(path, &["jar"])
        && (start.contains(&0) || first_line.starts_with(b"#!") && !first_line.ends_with(b"\r"))
}

/// Splits a line into a submission and its arguments. If the first word is an installed command, the line stays a
/// command, even when a folder has the same name.
fn with_arguments(line: &OsText) -> Option<(Source, Vec<OsText>)> {
    let mut words = os::split_words(line).filter(|words| words.len() > 1 && !line.is_file())?;
    let first = words.remove(0);
    let is_installed = !first.bytes().contains(&b'/') && which::which(&first).is_ok();
    Some((Source::of_submission(&first).filter(|_| !is_installed)?, words))
}

/// Returns a file's name without its extension, or a folder's name.
pub(super) fn id_of_path(path: &Path) -> String {
    let name = match path.is_dir() {
        true => path
            .file_name()
            .map(OsStr::to_owned)
            .or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned())),
        false => path.file_stem().map(OsStr::to_owned),
    };
    let name = name.unwrap_or(path.into()).to_string_lossy().into_owned();
    archive_stem(path).filter(|_| !path.is_dir()).unwrap_or(name)
}

/// Splits the text into one path or two. A path may itself contain a comma, so the split is at the first comma that
/// follows the name of an existing file, if there is such a comma.
fn split_at_comma(paths: &OsText) -> Vec<OsText> {
    let bytes = paths.bytes();
    let commas: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] == b',').collect();
    let after_a_file = commas.iter().find(|&&at| os::text_from_bytes(&bytes[..at]).is_file());
    match after_a_file.or(commas.last().filter(|_| !paths.is_file())) {
        Some(&at) => vec![os::text_from_bytes(&bytes[..at]), os::text_from_bytes(&bytes[at + 1..])],
        None => vec![paths.clone()],
    }
}
