//! The table `entries`.

use anyhow::Result;

use super::{EntryKey, Store, VersionKey};

pub struct StoredEntry {
    pub key: EntryKey,
    pub current: Option<VersionKey>,
    pub is_retired: bool,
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
    pub fn entry(&self, id: &str) -> Result<Option<StoredEntry>> {
        self.row("SELECT key, current, is_retired FROM entries WHERE id = ?", [id], |row| {
            let (key, current, is_retired) = row.try_into()?;
            Ok(StoredEntry { key, current, is_retired })
        })
    }

    /// Returns the key of the entry `id`, and first makes that entry if there is none.
    pub fn find_or_insert_entry(&self, id: &str) -> Result<EntryKey> {
        self.change("INSERT OR IGNORE INTO entries (id) VALUES (?)", [id])?;
        self.value("SELECT key FROM entries WHERE id = ?", [id])
    }

    /// Lists some ids to offer in a message, with the students' before those of built-in players.
    pub fn some_entry_ids(&self, most: u32) -> Result<Vec<String>> {
        self.column("SELECT id FROM entries ORDER BY id LIKE 'builtin:%', id LIMIT ?", [most])
    }

    pub fn set_retired(&self, entry: EntryKey, is_retired: bool) -> Result<()> {
        self.change("UPDATE entries SET is_retired = ? WHERE key = ?", (is_retired, entry))
    }

    /// Makes the entry's current version the ready one that was handed in last.
    pub fn update_current_version(&self, entry: EntryKey) -> Result<()> {
        self.change(
            "UPDATE entries SET current =
             (SELECT key FROM versions WHERE entry = ?1 AND status = 'ready' ORDER BY sequence DESC LIMIT 1) WHERE key = ?1",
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

    /// Lists the entries that have no version that passed its checks, and so are not in the standings.
    pub fn ids_not_playing(&self) -> Result<Vec<String>> {
        self.column("SELECT id FROM entries WHERE current IS NULL AND NOT is_retired ORDER BY id", [])
    }

    pub fn ids_not_submitted(&self) -> Result<Vec<String>> {
        self.column(
            "SELECT id FROM entries
             WHERE NOT is_retired AND NOT EXISTS (SELECT 1 FROM versions WHERE entry = entries.key) ORDER BY id",
            [],
        )
    }
}
