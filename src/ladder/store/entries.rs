//! The table `entries`.

use anyhow::{Context, Result};
use rusqlite::{Params, Row};

use super::{EntryKey, Store, VersionKey};
use crate::pages::ladder::{Absence, Extension, Name};

pub struct StoredEntry {
    pub key: EntryKey,
    pub name: Name,
    pub current: Option<VersionKey>,
    pub has_versions: bool,
    /// When this entry's uploads close. That is the later of the class's deadline and its own.
    pub deadline: Option<u32>,
    pub is_past_deadline: bool,
}

/// The columns that [`read_name`] reads.
pub(super) const NAME: &str = "entries.key AS entry_key, id, alias, is_retired";

pub(super) fn read_name(row: &Row) -> rusqlite::Result<Name> {
    Ok(Name {
        entry: row.get("entry_key")?,
        id: row.get("id")?,
        alias: row.get("alias")?,
        is_retired: row.get("is_retired")?,
    })
}

/// The version that plays for an entry.
#[derive(Clone, PartialEq)]
pub struct CurrentVersion {
    pub entry: EntryKey,
    pub key: VersionKey,
    /// The entry's id.
    pub id: String,
    pub number: u32,
    /// The hash of the version's files, or `builtin:NAME`.
    pub content: String,
    /// The name that the files were handed in under.
    pub name: String,
    pub was_checked_unconfined: bool,
    /// Whether this machine could not run the version when it last tried.
    pub has_trouble: bool,
}

impl Store {
    /// Finds an entry by its id. An erased entry has no id to be found by.
    pub fn entry(&self, id: &str) -> Result<Option<StoredEntry>> {
        self.entry_where("id = ? AND NOT is_erased", [id])
    }

    pub fn entry_with_alias(&self, alias: &str) -> Result<Option<StoredEntry>> {
        self.entry_where("alias = ?", [alias])
    }

    pub fn entry_with_key(&self, key: EntryKey) -> Result<StoredEntry> {
        self.entry_where("entries.key = ?", [key])?.context("an entry has just been removed")
    }

    fn entry_where(&self, condition: &'static str, values: impl Params) -> Result<Option<StoredEntry>> {
        let sql = format!(
            "SELECT current, EXISTS (SELECT 1 FROM versions WHERE entry = entries.key),
             max(ladder.deadline, coalesce(entries.deadline, 0)), unixepoch(), {NAME} FROM entries, ladder WHERE {condition}"
        );
        self.row(&sql, values, |row| {
            let (current, has_versions, deadline, now): (_, _, Option<u32>, u32) = row.try_into()?;
            let (name, is_past_deadline) =
                (read_name(row)?, deadline.is_some_and(|deadline| deadline <= now));
            Ok(StoredEntry {
                key: EntryKey(name.entry),
                name,
                current,
                has_versions,
                deadline,
                is_past_deadline,
            })
        })
    }

    /// Returns the key of the entry `id`, and first makes that entry if there is none.
    pub fn find_or_insert_entry(&self, id: &str) -> Result<EntryKey> {
        self.change("INSERT OR IGNORE INTO entries (id) VALUES (?)", [id])?;
        self.value("SELECT key FROM entries WHERE id = ?", [id])
    }

    /// Lists some ids to offer in a message, with the students' before those of built-in players.
    pub fn some_entry_ids(&self, most: u32) -> Result<Vec<String>> {
        self.column(
            "SELECT id FROM entries WHERE NOT is_erased ORDER BY id LIKE 'builtin:%', id LIMIT ?",
            [most],
        )
    }

    pub fn set_retired(&self, entry: EntryKey, is_retired: bool) -> Result<()> {
        self.change("UPDATE entries SET is_retired = ? WHERE key = ?", (is_retired, entry))
    }

    /// Whether an entry is in the standings, or was in those of a past season.
    pub fn has_been_ranked(&self, entry: EntryKey) -> Result<bool> {
        self.value(
            "SELECT current IS NOT NULL OR EXISTS (SELECT 1 FROM past_ratings JOIN versions ON versions.key = version WHERE entry = ?1)
             FROM entries WHERE key = ?1",
            [entry],
        )
    }

    pub fn set_id(&self, entry: EntryKey, id: &str) -> Result<()> {
        self.change("UPDATE entries SET id = ? WHERE key = ?", (id, entry))
    }

    /// Deletes an entry that has no versions and no students.
    pub fn delete_entry(&self, entry: EntryKey) -> Result<()> {
        self.change("DELETE FROM entries WHERE key = ?", [entry])
    }

    pub fn mark_id_private(&self, entry: EntryKey) -> Result<()> {
        self.change("UPDATE entries SET has_private_id = 1 WHERE key = ?", [entry])
    }

    pub fn private_entries_without_alias(&self) -> Result<Vec<EntryKey>> {
        self.column("SELECT key FROM entries WHERE has_private_id AND alias IS NULL", [])
    }

    pub fn set_alias(&self, entry: EntryKey, alias: &str) -> Result<()> {
        self.change("UPDATE entries SET alias = ? WHERE key = ?", (alias, entry))
    }

    pub fn delete_aliases(&self) -> Result<()> {
        self.change("UPDATE entries SET alias = NULL", [])
    }

    pub fn set_own_deadline(&self, entry: EntryKey, deadline: Option<u32>) -> Result<()> {
        self.change("UPDATE entries SET deadline = ? WHERE key = ?", (deadline, entry))
    }

    pub fn extensions(&self) -> Result<Vec<Extension>> {
        self.rows("SELECT id, deadline FROM entries WHERE deadline IS NOT NULL ORDER BY id", [], |row| {
            Ok(Extension { id: row.get(0)?, deadline: row.get(1)? })
        })
    }

    /// Makes the entry's current version the last one that was handed in, among those that passed this season's checks.
    /// If none did and none is waiting, the last one that passed in an earlier season waits for a check.
    pub fn update_current_version(&self, entry: EntryKey) -> Result<()> {
        self.change(
            "UPDATE entries SET current = (SELECT versions.key FROM versions, ladder
             WHERE entry = ?1 AND status = 'ready' AND checked_season = season ORDER BY sequence DESC LIMIT 1)
             WHERE key = ?1 AND NOT is_erased",
            [entry],
        )?;
        self.change(
            "UPDATE versions SET status = 'waiting'
             WHERE key = (SELECT key FROM versions WHERE entry = ?1 AND status = 'ready' ORDER BY sequence DESC LIMIT 1)
             AND (SELECT current IS NULL AND NOT is_erased FROM entries WHERE key = ?1)
             AND NOT EXISTS (SELECT 1 FROM versions WHERE entry = ?1 AND status IN ('waiting', 'checking'))",
            [entry],
        )
    }

    /// Lists the current versions of the entries that are not retired, oldest entry first.
    pub fn current_versions(&self) -> Result<Vec<CurrentVersion>> {
        let sql = "SELECT entries.key, current, id, number, content, name, was_checked_unconfined, trouble IS NOT NULL
                   FROM entries JOIN versions ON versions.key = current WHERE NOT is_retired ORDER BY entries.key";
        self.rows(sql, [], |row| {
            let (entry, key, id, number, content, name, was_checked_unconfined, has_trouble) =
                row.try_into()?;
            Ok(CurrentVersion { entry, key, id, number, content, name, was_checked_unconfined, has_trouble })
        })
    }

    /// Lists only the keys of [`Self::current_versions`], which is quick enough to do several times a second.
    pub fn current_version_keys(&self) -> Result<Vec<VersionKey>> {
        self.column(
            "SELECT current FROM entries WHERE current IS NOT NULL AND NOT is_retired ORDER BY key",
            [],
        )
    }

    /// Lists the entries that are not retired, by id.
    pub fn names(&self) -> Result<Vec<Name>> {
        self.rows(&format!("SELECT {NAME} FROM entries WHERE NOT is_retired ORDER BY id"), [], read_name)
    }

    /// Lists the entries that are not in the standings, because no version has passed its checks. Each comes with the
    /// reason.
    pub fn not_playing(&self) -> Result<Vec<(Name, Absence)>> {
        let sql = format!(
            "SELECT count(versions.key), coalesce(max(status IN ('waiting', 'checking')), 0), {NAME}
             FROM entries LEFT JOIN versions ON entry = entries.key WHERE current IS NULL AND NOT is_retired
             GROUP BY entries.key ORDER BY id"
        );
        self.rows(&sql, [], |row| {
            let absence = match row.try_into()? {
                (0, _) => Absence::NotSubmitted,
                (1_u32.., true) => Absence::Pending,
                (1.., false) => Absence::Failed,
            };
            Ok((read_name(row)?, absence))
        })
    }
}
