//! A ladder's folder, with one connection to its database.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::store::{GameKey, Store};
use crate::intake::PlayerSpec;

pub const DATABASE: &str = "ladder.sqlite";
pub const VERSIONS: &str = "versions";
pub const LOGS: &str = "logs";
/// The folder in which a student has the ladder's maps, rules and list of packages, once they have downloaded them.
pub const GAME_FILES: &str = "game-files";

pub struct Ladder {
    pub folder: PathBuf,
    pub(super) store: Store,
}

/// An error in what the user asked for. The message is safe to show to that user.
#[derive(Debug, thiserror::Error)]
pub enum UserError {
    #[error("{0}")]
    Wrong(String),
    #[error("{0}")]
    Missing(String),
    #[error("{0}")]
    NotAllowed(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    TooOften(String),
}

pub fn is_ladder(folder: &Path) -> bool {
    folder.join(DATABASE).is_file()
}

impl Ladder {
    /// Opens the ladder in `folder`, and upgrades it if an earlier release made it.
    pub fn open(folder: &Path) -> Result<Ladder> {
        let path = folder.join(DATABASE);
        ensure!(
            is_ladder(folder),
            "{} is not a ladder; make one with `referee ladder init DIR GAME`",
            folder.display()
        );
        let open = || -> Result<Ladder> {
            let ladder = Ladder { folder: folder.canonicalize()?, store: Store::open(&path, false)? };
            ladder.store.migrate(|version| ladder.finish_upgrade(version))?;
            Ok(ladder)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// The path of the archive whose files have the hash `content`.
    pub(super) fn archive_path(&self, content: &str) -> PathBuf {
        self.folder.join(VERSIONS).join(format!("{content}.tar.gz"))
    }

    pub(super) fn log_path(&self, game: GameKey) -> PathBuf {
        self.folder.join(LOGS).join(format!("{game}.jsonl"))
    }

    /// The player for a stored version. Messages and logs call it by the `name` that it was handed in under,
    /// because its owner knows that name.
    pub(super) fn player(&self, content: &str, name: &str) -> PlayerSpec {
        match content.strip_prefix("builtin:") {
            Some(builtin) => PlayerSpec::builtin(builtin),
            None => PlayerSpec::submission(name, &self.archive_path(content)),
        }
    }
}
