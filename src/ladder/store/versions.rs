//! The table `versions`: each set of files that an entry has handed in, and what its checks found.

use anyhow::Result;
use rusqlite::Row;

use super::{EntryKey, Store, VersionKey, VersionStatus};

pub struct NewVersion<'a> {
    pub entry: EntryKey,
    /// The hash of the version's files, or `builtin:NAME`.
    pub content: &'a str,
    /// The size of the version's archive, or 0 if it has none.
    pub bytes: u32,
    pub name: &'a str,
}

pub struct StoredVersion {
    pub entry: EntryKey,
    /// The entry's id.
    pub id: String,
    pub number: u32,
    pub content: String,
    pub name: String,
    pub status: VersionStatus,
    /// Why this machine cannot run the version, if it cannot. Otherwise, the report from the version's checks.
    pub report: String,
    /// Whether this is the current version of an entry that is not retired.
    pub is_in_play: bool,
    /// Whether this machine could not run the version when it last tried.
    pub has_trouble: bool,
}

#[derive(Clone, Copy)]
pub struct UncheckedVersion {
    pub key: VersionKey,
    pub entry: EntryKey,
    pub is_being_checked: bool,
}

/// What a version's checks found.
pub struct CheckVerdict<'a> {
    pub has_passed: bool,
    pub report: &'a str,
    pub was_unconfined: bool,
    /// About how long the version takes in one game.
    pub seconds: f64,
}

impl CheckVerdict<'_> {
    /// The verdict on a version that was never run.
    pub fn unplayed(has_passed: bool, report: &str) -> CheckVerdict<'_> {
        CheckVerdict { has_passed, report, was_unconfined: false, seconds: 0.0 }
    }
}

const SELECT_VERSIONS: &str = "SELECT entry, id, number, content, name, status, coalesce(trouble, report),
    versions.key IS current AND NOT is_retired, trouble IS NOT NULL FROM versions JOIN entries ON entries.key = entry";

fn read_version(row: &Row) -> rusqlite::Result<StoredVersion> {
    let (entry, id, number, content, name, status, report, is_in_play, has_trouble) = row.try_into()?;
    Ok(StoredVersion { entry, id, number, content, name, status, report, is_in_play, has_trouble })
}

impl Store {
    /// Inserts a version that waits for its checks. It is numbered after the entry's other versions.
    pub fn insert_version(
        &self,
        NewVersion { entry, content, bytes, name }: NewVersion,
    ) -> Result<VersionKey> {
        self.value(
            "INSERT INTO versions (entry, number, content, bytes, name, handed_in_at, sequence, status)
             SELECT ?1, count(*) + 1, ?2, ?3, ?4, unixepoch(), 0, 'waiting' FROM versions WHERE entry = ?1 RETURNING key",
            (entry, content, bytes, name),
        )
    }

    pub fn version(&self, key: VersionKey) -> Result<StoredVersion> {
        self.one_row(&format!("{SELECT_VERSIONS} WHERE versions.key = ?"), [key], read_version)
    }

    pub fn find_version(&self, entry: EntryKey, content: &str) -> Result<Option<VersionKey>> {
        self.optional_value("SELECT key FROM versions WHERE entry = ? AND content = ?", (entry, content))
    }

    /// Lists the versions that have an archive, by id and number.
    pub fn archived_versions(&self) -> Result<Vec<StoredVersion>> {
        self.rows(&format!("{SELECT_VERSIONS} WHERE bytes > 0 ORDER BY id, number"), [], read_version)
    }

    /// Finds one of an entry's versions by its number, unless it has no archive.
    pub fn archived_version(&self, entry: EntryKey, number: u32) -> Result<Option<VersionKey>> {
        self.optional_value(
            "SELECT key FROM versions WHERE entry = ? AND number = ? AND bytes > 0",
            (entry, number),
        )
    }

    /// Counts an entry's versions, and the bytes of their archives.
    pub fn room_used(&self, entry: EntryKey) -> Result<(u32, u64)> {
        self.one_row(
            "SELECT count(*), coalesce(sum(bytes), 0) FROM versions WHERE entry = ?",
            [entry],
            |row| Ok((row.get(0)?, i64::cast_unsigned(row.get(1)?))),
        )
    }

    /// Makes a version its entry's latest. A version waits for another check if it had failed, or was last checked in
    /// an earlier season.
    pub fn mark_handed_in(&self, entry: EntryKey, version: VersionKey) -> Result<()> {
        self.change(
            "UPDATE versions SET sequence = (SELECT max(sequence) + 1 FROM versions WHERE entry = ?1),
             status = iif(status = 'failed' OR status = 'ready' AND checked_season != (SELECT season FROM ladder), 'waiting', status)
             WHERE key = ?2",
            (entry, version),
        )
    }

    /// Lists the versions that wait for a check, in the order in which to check them. Every entry has one checked before
    /// any entry has a second. The entry that was checked longest ago comes first, with its latest version. Versions that
    /// the machine could not check come last.
    pub fn unchecked_versions(&self) -> Result<Vec<UncheckedVersion>> {
        let sql = "SELECT versions.key, entry, status = 'checking' FROM versions JOIN entries ON entries.key = entry
                   WHERE status IN ('waiting', 'checking') ORDER BY trouble IS NOT NULL,
                   row_number() OVER (PARTITION BY entry ORDER BY status = 'checking' DESC, sequence DESC), last_checked, versions.key";
        self.rows(sql, [], |row| {
            let (key, entry, is_being_checked) = row.try_into()?;
            Ok(UncheckedVersion { key, entry, is_being_checked })
        })
    }

    /// Marks a waiting version as being checked, and sends its entry to the back of the queue.
    pub fn begin_check(&self, entry: EntryKey, version: VersionKey) -> Result<()> {
        self.change(
            "UPDATE versions SET status = 'checking' WHERE key = ? AND status = 'waiting'",
            [version],
        )?;
        self.change(
            "UPDATE entries SET last_checked = (SELECT max(last_checked) + 1 FROM entries) WHERE key = ?",
            [entry],
        )
    }

    /// Puts a version back in the queue, with the `trouble` that kept this machine from checking it.
    pub fn put_off_check(&self, version: VersionKey, trouble: &str) -> Result<()> {
        self.change(
            "UPDATE versions SET status = 'waiting', trouble = ? WHERE key = ? AND status = 'checking'",
            (trouble, version),
        )
    }

    /// Stores a verdict, unless the version already has one. `add` and `serve` may both have checked it, and the first
    /// verdict is kept.
    pub fn finish_check(&self, version: VersionKey, verdict: &CheckVerdict) -> Result<()> {
        let status = if verdict.has_passed { VersionStatus::Ready } else { VersionStatus::Failed };
        self.change(
            "UPDATE versions SET status = ?, report = ?, trouble = NULL, was_checked_unconfined = ?, seconds = ?,
             checked_season = (SELECT season FROM ladder), predecessor = (SELECT current FROM entries WHERE entries.key = entry)
             WHERE key = ? AND status IN ('waiting', 'checking')",
            (status, verdict.report, verdict.was_unconfined, verdict.seconds, version),
        )
    }

    /// Stores why this machine cannot run a version. `None` means that the version can run again. An erased
    /// version has no name, and keeps no such text.
    pub fn set_trouble(&self, version: VersionKey, trouble: Option<&str>) -> Result<()> {
        self.change("UPDATE versions SET trouble = ? WHERE key = ? AND name != ''", (trouble, version))
    }

    /// Lists the current versions and the unchecked versions that this machine cannot run.
    pub fn troubled_versions(&self, most: u32) -> Result<Vec<StoredVersion>> {
        let sql = format!(
            "{SELECT_VERSIONS} WHERE trouble IS NOT NULL AND NOT is_retired
             AND (versions.key = current OR status IN ('waiting', 'checking')) ORDER BY id, number LIMIT ?"
        );
        self.rows(&sql, [most], read_version)
    }
}
