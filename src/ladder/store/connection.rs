//! One connection to the database: opening it, migrating it, and the few kinds of query that the store needs.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::config::DbConfig;
use rusqlite::types::FromSql;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Params, Row, TransactionBehavior};

/// The schema's migrations, in order. Never edit one that has been released. SQLite's `user_version` counts those that
/// have been applied.
const MIGRATIONS: [&str; 4] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
];
/// How long to wait for another writer. Our own writes are short, so only another program can hold the database this
/// long.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct Store {
    pub(super) db: Connection,
}

impl Store {
    /// Opens the database at `path`. Call [`Self::migrate`] next.
    pub fn open(path: &Path, may_create: bool) -> Result<Store> {
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        let mut db = Connection::open_with_flags(path, flags)?;
        db.busy_timeout(LONGEST_WAIT)?;
        db.set_prepared_statement_cache_capacity(64);
        // Without this, SQLite plans a cached query again each time that its `LIMIT ?` is given a value.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // Without this, a transaction that reads first could fail at once when it writes, instead of waiting.
        db.set_transaction_behavior(TransactionBehavior::Immediate);
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
        Ok(Store { db })
    }

    /// Applies the migrations that the database lacks, wholly or not at all.
    /// `finish` is given the version that the database had, and does whatever SQL alone cannot.
    pub fn migrate(&self, finish: impl FnOnce(usize) -> Result<()>) -> Result<()> {
        let newest = MIGRATIONS.len();
        if self.applied_migrations()? == newest {
            return Ok(());
        }
        self.atomically(|| {
            // Another referee may have migrated the database while this one waited for the transaction.
            let version = self.applied_migrations()?;
            ensure!(
                version <= newest,
                "it has version {version}, and this gridref reads up to version {newest}; upgrade gridref"
            );
            for migration in &MIGRATIONS[version..] {
                self.db.execute_batch(migration)?;
            }
            finish(version)?;
            Ok(self.db.pragma_update(None, "user_version", newest as u32)?)
        })
    }

    fn applied_migrations(&self) -> Result<usize> {
        Ok(self.db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
    }

    /// Stops waiting for the disk at each commit. A power cut may then lose the last few commits, but a crash loses
    /// none.
    pub fn commit_without_waiting(&self) -> Result<()> {
        Ok(self.db.pragma_update(None, "synchronous", "NORMAL")?)
    }

    /// Writes a copy of the database, as it stands at one moment, to the new file `to`.
    pub fn copy_to(&self, to: &Path) -> Result<()> {
        self.change("VACUUM INTO ?", [to.to_str().context("the backup's path must be UTF-8")?])
    }

    /// Writes the database anew, so that no deleted text is left in its free space or in its write-ahead log.
    pub fn wipe_deleted_rows(&self) -> Result<()> {
        self.db.execute_batch("VACUUM")?;
        let is_busy: bool = self.value("PRAGMA wal_checkpoint(TRUNCATE)", [])?;
        ensure!(!is_busy, "another program is reading the database");
        Ok(())
    }

    /// Runs `work` in a transaction, so that all of it is stored or none. A nested call joins the outer transaction.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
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

    /// Reads the first row that `sql` gives, if it gives any.
    pub(super) fn row<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(values, read).optional()?)
    }

    /// Reads a row that must exist.
    pub(super) fn one_row<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        Ok(self.db.prepare_cached(sql)?.query_row(values, read)?)
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }

    /// Reads the one value that `sql` must give.
    pub(super) fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<T> {
        self.one_row(sql, values, |row| row.get(0))
    }

    /// Reads one value. `None` if there is no row, or the value is null.
    pub(super) fn optional_value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.row(sql, values, |row| row.get(0))?.flatten())
    }

    /// Reads the first value of each row.
    pub(super) fn column<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        self.rows(sql, values, |row| row.get(0))
    }
}

pub fn is_database_error(error: &anyhow::Error) -> bool {
    error.is::<rusqlite::Error>()
}

pub fn is_database_full(error: &anyhow::Error) -> bool {
    error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) == Some(ErrorCode::DiskFull)
}
