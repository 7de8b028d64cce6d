//! The table `links`. An entry of `None` stands for the teacher.

use anyhow::Result;

use super::{EntryKey, Store};

impl Store {
    pub fn insert_link(&self, hash: &str, entry: Option<EntryKey>) -> Result<()> {
        self.change("INSERT INTO links VALUES (?, ?)", (hash, entry))
    }

    /// Deletes all the links of one owner, and returns how many there were.
    pub fn delete_links(&self, entry: Option<EntryKey>) -> Result<usize> {
        Ok(self.db.execute("DELETE FROM links WHERE entry IS ?", [entry])?)
    }

    /// The id of a link's owner, which is `None` for the teacher. The outer `None` means that there is no such link.
    pub fn owner_of_link(&self, hash: &str) -> Result<Option<Option<String>>> {
        self.row(
            "SELECT id FROM links LEFT JOIN entries ON entries.key = entry WHERE hash = ?",
            [hash],
            |row| row.get(0),
        )
    }
}
