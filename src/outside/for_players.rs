//! The part of a game's folder that its players' authors may be given, to try their bots at home.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::folder::read;
use super::manifest::{FILE, Manifest};
use crate::games::Seed;
use crate::intake::GameFiles;
use crate::process::os::{self, Scratch};
use crate::text;

/// The keys of `game.toml` that name players. An opponent may be the teacher's own solution.
const KEYS_OF_PLAYERS: [&str; 4] = ["opponents", "default_opponent", "starter_scores", "starters"];
/// Each build tool, and the files and folders that it reads without being told to.
const READ_BY_TOOLS: [(&str, &str); 4] =
    [("make", "Makefile"), ("cmake", "CMakeLists"), ("cargo", "Cargo src"), ("node", "package")];

/// Returns the files that the rules need, each by its path within `folder`.
///
/// The teacher may keep anything in the folder, such as a solution or notes. So a file is given only if `game.toml`
/// names it, or a file that is given does. Naming a folder names all that is in it.
pub fn files_for_players(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let manifest_text = text::read(folder.join(FILE))?;
    let manifest = Manifest::parse(&folder.join(FILE), &manifest_text)?;
    let is_of_opponent = |file: &Path| {
        let mut opponents = manifest.opponents().into_iter();
        opponents.any(|(_, it)| file.starts_with(it.player.strip_prefix(".").unwrap_or(&it.player)))
    };
    let listed = GameFiles::list(folder)?;
    let mut left: Vec<&PathBuf> =
        listed.of_rules().filter(|file| !is_of_opponent(file) && *file != FILE).collect();

    let mut table: toml::Table = manifest_text.parse()?;
    table.retain(|key, _| !KEYS_OF_PLAYERS.contains(&key));
    let mut given = BTreeMap::from([(PathBuf::from(FILE), table.to_string().into_bytes())]);
    table.retain(|key, _| ["command", "build", "maps", "options"].contains(&key));
    let mut naming = vec![table.to_string()];
    let implied = READ_BY_TOOLS.iter().filter(|(tool, _)| has_word(&naming[0], tool));
    naming.extend(implied.map(|(_, files)| (*files).to_owned()).collect::<Vec<_>>());
    while let Some(text) = naming.pop() {
        for file in left.extract_if(.., |file| has_word(&text, &top_name(file))) {
            let bytes = fs::read(folder.join(file))?;
            naming.push(String::from_utf8_lossy(&bytes).into_owned());
            given.insert(file.clone(), bytes);
        }
    }
    Ok(given)
}

/// Checks that these files, with nothing else beside them, can begin a game that has these `settings`.
pub fn try_files(files: &BTreeMap<PathBuf, Vec<u8>>, settings: &Value) -> Result<()> {
    let folder = Scratch::new()?;
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        os::write_new(&path, is_program(bytes), &mut &bytes[..])?;
    }
    read(folder.path())?.rules.begin(settings, Seed::from(1_u64)).map(drop).map_err(anyhow::Error::msg)
}

/// Whether a file with these bytes is meant to be run as it is.
pub fn is_program(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF")
}

/// The first part of a path, without its extension. That is how a program imports a file or a folder.
fn top_name(path: &Path) -> String {
    let top = path.iter().next().map(Path::new).and_then(Path::file_stem);
    top.map(OsStr::to_string_lossy).unwrap_or_default().into_owned()
}

fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word))
}
