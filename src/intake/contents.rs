//! What a submission holds, whatever it is called and however it is packed.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::fingerprint::hash_file;
use super::submission::Submission;
use super::version::is_part_of;
use super::{PlayerSpec, Source, bot_toml, is_source_file};
use crate::text::sha256;

/// Two hashes, in which the names of files play no part.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    /// Of its source files.
    pub sources: String,
    /// Of all that can affect its play.
    pub whole: String,
}

impl Contents {
    /// `None` for a player that has no files, or whose files cannot be read.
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
