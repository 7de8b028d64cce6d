//! A ladder's folder, with one connection to its database.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::database;
use crate::intake::PlayerSpec;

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
    pub fn open(folder: &Path) -> Result<Ladder> {
        let path = folder.join(DATABASE);
        ensure!(
            path.is_file(),
            "{} is not a ladder; make one with `referee ladder init DIR GAME`",
            folder.display()
        );
        let open = || -> Result<Ladder> {
            let ladder = Ladder { folder: folder.canonicalize()?, db: database::open(&path, false)? };
            ladder.migrate()?;
            Ok(ladder)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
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

    /// Stores all of `work`, or none of it. Within another such call, it is part of that one's work.
    pub(super) fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return work();
        }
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
