//! A ladder's folder, with one connection to its database.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::{Settings, database};
use crate::games::terms::{Limits, SandboxPolicy, Strictness};
use crate::intake::PlayerSpec;
use crate::process::{CannotConfine, os};

pub const DATABASE: &str = "ladder.sqlite";
pub const VERSIONS: &str = "versions";
pub const LOGS: &str = "logs";

pub struct Ladder {
    pub folder: PathBuf,
    pub(super) db: Connection,
}

/// Something that the user asked for and cannot have. Its words are safe to show to that user.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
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

impl Ladder {
    /// `builtins` are the ids of its first entries.
    pub fn create(folder: &Path, settings: &Settings, builtins: &[String]) -> Result<Ladder> {
        let is_empty = fs::read_dir(folder).map_or(!folder.exists(), |mut files| files.next().is_none());
        ensure!(!folder.join(DATABASE).exists(), "{} is a ladder already", folder.display());
        ensure!(is_empty, "{} is in use; a ladder needs a new or empty folder", folder.display());
        for within in [VERSIONS, LOGS] {
            os::create_private_folder(&folder.join(within))
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        os::make_private(folder)?;
        let ladder =
            Ladder { folder: folder.canonicalize()?, db: database::open(&folder.join(DATABASE), true)? };
        ladder.atomically(|| {
            ladder.change("INSERT INTO ladder (settings) VALUES (?)", [serde_json::to_string(settings)?])?;
            for id in builtins {
                ladder.change("INSERT INTO entries (id) VALUES (?)", [id])?;
                let entry = ladder.db.last_insert_rowid();
                ladder.change(
                    "INSERT INTO versions (entry, number, content, bytes, name, handed_in_at, sequence, status)
                     VALUES (?1, 1, ?2, 0, ?2, unixepoch(), 1, 'ready')",
                    (entry, id),
                )?;
                ladder.change("UPDATE entries SET current = ? WHERE key = ?", (ladder.db.last_insert_rowid(), entry))?;
            }
            Ok(())
        })?;
        Ok(ladder)
    }

    pub fn open(folder: &Path) -> Result<Ladder> {
        let path = folder.join(DATABASE);
        ensure!(
            path.is_file(),
            "{} is not a ladder; make one with `referee ladder init DIR GAME`",
            folder.display()
        );
        let db = database::open(&path, false).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Ladder { folder: folder.canonicalize()?, db })
    }

    pub fn settings(&self) -> Result<Settings> {
        let text: Option<String> = self.row("SELECT settings FROM ladder", [], |row| row.get(0))?;
        serde_json::from_str(&text.unwrap_or_default()).context("the ladder's settings are damaged")
    }

    /// From now on it holds other people's code, so every later command confines the players too.
    pub fn require_sandbox(&self) -> Result<()> {
        let mut settings = self.settings()?;
        let limits = settings.sandbox.map_or(Limits::DEFAULT, |policy| policy.limits);
        settings.sandbox = Some(SandboxPolicy { strictness: Strictness::Required, limits });
        // What uploads will do is not known, so no weaker mode will do.
        let checked = settings.referee().check_secrets(&settings.template()?, Some(&self.folder));
        checked.map_err(|error| {
            let cause = match error.downcast_ref() {
                Some(CannotConfine { lacking }) => format!("this machine cannot confine {lacking}"),
                None => error.to_string(),
            };
            anyhow::anyhow!("a ladder is served only with the whole sandbox: {cause}")
        })?;
        self.change("UPDATE ladder SET settings = ?", [serde_json::to_string(&settings)?])
    }

    pub(super) fn archive(&self, content: &str) -> PathBuf {
        self.folder.join(VERSIONS).join(format!("{content}.tar.gz"))
    }

    pub(super) fn log(&self, game: i64) -> PathBuf {
        self.folder.join(LOGS).join(format!("{game}.jsonl"))
    }

    /// Messages and logs call it by the `name` that it was handed in under, which its owner knows.
    pub(super) fn player(&self, content: &str, name: &str) -> PlayerSpec {
        match content.strip_prefix("builtin:") {
            Some(builtin) => PlayerSpec::builtin(builtin),
            None => PlayerSpec::submission(name, &self.archive(content)),
        }
    }

    /// All of `work` is stored, or none of it.
    pub(super) fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.db.unchecked_transaction()?;
        let done = work()?;
        transaction.commit()?;
        Ok(done)
    }

    pub(super) fn change(&self, sql: &str, values: impl Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    pub(super) fn row<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(values, read).optional()?)
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }

    /// The one figure that `sql` gives, with 0 for none.
    pub(super) fn number(&self, sql: &str, values: impl Params) -> Result<i64> {
        Ok(self.row(sql, values, |row| row.get::<_, Option<i64>>(0))?.flatten().unwrap_or(0))
    }
}
