//! Hashes the contents of a submission, regardless of its name and of how it is packed.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::fingerprint::hash_file;
use super::submission::Submission;
use super::version::is_part_of;
use super::{PlayerSpec, Source, bot_toml, is_source_file};
use crate::text::sha256;

/// Two hashes of a submission's contents. File names do not affect them.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    /// The hash of the source files, or of all files if none is a source file.
    pub sources: String,
    /// The hash of everything that can affect how the player plays.
    pub whole: String,
}

impl Contents {
    /// Hashes a player's files. Returns `None` if the player has no files, or if they cannot be read.
    pub fn of(player: &PlayerSpec) -> Option<Contents> {
        let hashes = match &player.source {
            Source::Folder(path) | Source::Archive(path) | Source::CodeFile(path) => {
                hashes_in(path, player).ok()?
            }
            _ => player
                .paths()
                .iter()
                .map(|path| Some((path.to_path_buf(), hash_file(path).ok()?)))
                .collect::<Option<_>>()?,
        };
        let sum = |counts: &dyn Fn(&Path) -> bool| {
            let mut counted: Vec<&str> =
                hashes.iter().filter(|(path, _)| counts(path)).map(|(_, hash)| &**hash).collect();
            counted.sort_unstable();
            (!counted.is_empty()).then(|| sha256(counted.concat()))
        };
        let all = sum(&|_| true)?;
        let how_it_is_run = match &player.source {
            Source::Command { line, .. } if !line.is_file() => line.to_string(),
            _ => format!("{} {:?}", player.json, player.arguments),
        };
        Some(Contents {
            whole: sha256(format!("{all} {how_it_is_run}")),
            sources: sum(&is_source_file).unwrap_or(all),
        })
    }
}

fn hashes_in(path: &Path, player: &PlayerSpec) -> Result<Vec<(PathBuf, String)>> {
    let submission = Submission::open(path)?;
    let tree = &submission.tree;
    let is_part = is_part_of(player, &tree.root);
    let hash = |file: &PathBuf| {
        if file == Path::new(bot_toml::FILE) {
            let mut settings: toml::Table = tree.text(file).parse().unwrap_or_default();
            settings.remove("name");
            return Ok((file.clone(), sha256(settings.to_string())));
        }
        Ok((file.clone(), hash_file(&tree.root.join(file))?))
    };
    tree.files.iter().filter(|file| is_part(file)).map(hash).collect()
}
