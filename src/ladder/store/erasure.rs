//! Takes out of the database all that says who an entry was.

use anyhow::Result;

use super::{EntryKey, Store, VersionKey};

impl Store {
    pub fn is_any_erased(&self, versions: &[VersionKey]) -> Result<bool> {
        let sql = "SELECT is_erased FROM versions JOIN entries ON entries.key = entry WHERE versions.key = ?";
        versions.iter().try_fold(false, |is_any, version| Ok(is_any || self.value(sql, [version])?))
    }

    /// Lists the hashes that name an entry's archives, except those that another entry has too.
    pub fn contents_of_only(&self, entry: EntryKey) -> Result<Vec<String>> {
        self.column("SELECT content FROM versions WHERE entry = ?1 EXCEPT SELECT content FROM versions WHERE entry != ?1", [entry])
    }

    /// Gives an entry the id `nameless`, and clears every text that its owner or its files gave. Its versions and games
    /// stay, as figures only, because the others' ratings rest on them.
    pub fn make_nameless(&self, entry: EntryKey, nameless: &str) -> Result<()> {
        self.change("DELETE FROM students WHERE entry = ?", [entry])?;
        self.change(
            "UPDATE versions SET content = key, bytes = 0, name = '', report = '', trouble = NULL,
             status = iif(status = 'ready', 'ready', 'failed') WHERE entry = ?",
            [entry],
        )?;
        self.change(
            "UPDATE entries SET id = ?, alias = NULL, has_private_id = 0, deadline = NULL, current = NULL, is_retired = 1,
             is_erased = 1 WHERE key = ?",
            (nameless, entry),
        )
    }
}
