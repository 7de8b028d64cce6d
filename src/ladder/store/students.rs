//! The tables `students`, `former_ids` and `links`. A student of `None` stands for the teacher.

use anyhow::Result;

use super::{EntryKey, Store};

impl Store {
    /// Adds a student, or moves them to another entry.
    pub fn set_entry_of_student(&self, id: &str, entry: EntryKey) -> Result<()> {
        self.change("INSERT INTO students VALUES (?1, ?2) ON CONFLICT DO UPDATE SET entry = ?2", (id, entry))
    }

    pub fn entry_of_student(&self, id: &str) -> Result<Option<EntryKey>> {
        self.optional_value("SELECT entry FROM students WHERE id = ?", [id])
    }

    pub fn students_of(&self, entry: EntryKey) -> Result<Vec<String>> {
        self.column("SELECT id FROM students WHERE entry = ? ORDER BY id", [entry])
    }

    pub fn has_students(&self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM students)", [])
    }

    pub fn has_private_students(&self) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM students JOIN entries ON key = entry WHERE has_private_id)",
            [],
        )
    }

    /// Changes a student's id. Their links go on working.
    pub fn rename_student(&self, old: &str, new: &str) -> Result<()> {
        self.change("UPDATE students SET id = ? WHERE id = ?", [new, old])?;
        self.change("DELETE FROM former_ids WHERE id = ?", [new])?;
        self.change("INSERT OR REPLACE INTO former_ids SELECT ?, id FROM students WHERE id = ?", [old, new])
    }

    /// Finds the student who had this id before they were renamed.
    pub fn student_formerly(&self, id: &str) -> Result<Option<String>> {
        self.optional_value("SELECT student FROM former_ids WHERE id = ?", [id])
    }

    /// Deletes a student, with their links.
    pub fn delete_student(&self, id: &str) -> Result<()> {
        self.change("DELETE FROM students WHERE id = ?", [id])
    }

    pub fn insert_link(&self, hash: &str, student: Option<&str>) -> Result<()> {
        self.change("INSERT INTO links VALUES (?, ?)", (hash, student))
    }

    /// Deletes all the links of one owner, and returns how many there were.
    pub fn delete_links(&self, student: Option<&str>) -> Result<usize> {
        Ok(self.db.execute("DELETE FROM links WHERE student IS ?", [student])?)
    }

    /// The entry of a link's owner, which is `None` for the teacher. The outer `None` means that there is no such link.
    pub fn entry_of_link(&self, hash: &str) -> Result<Option<Option<EntryKey>>> {
        self.row("SELECT entry FROM links LEFT JOIN students ON id = student WHERE hash = ?", [hash], |row| {
            row.get(0)
        })
    }
}
