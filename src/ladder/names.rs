//! What entries and students are called: ids, the aliases that stand for them in public, and changes of id.

use anyhow::{Result, bail, ensure};

use super::store::EntryKey;
use super::{Ladder, UserError};
use crate::text::{new_alias, printable, quoted, unknown_name};

const MAX_ENTRIES: i64 = 10_000;
const IDS_OFFERED: u32 = 20;
const LONGEST_ID: usize = 80;
/// How the id of an erased entry begins.
pub const ERASED: &str = "(erased ";

impl Ladder {
    /// Finds the entry that has this id. A student's id stands for their team's entry, if they have a team.
    pub(super) fn find_entry(&self, id: &str) -> Result<Option<EntryKey>> {
        match self.store.entry_of_student(id)? {
            None => Ok(self.store.entry(id)?.map(|entry| entry.key)),
            found => Ok(found),
        }
    }

    /// Works like [`Self::find_entry`]. If there is no such entry, the error offers some ids that exist.
    pub(super) fn entry_key(&self, id: &str) -> Result<EntryKey> {
        if let Some(entry) = self.find_entry(id)? {
            return Ok(entry);
        }
        if let Some(entry) = self.store.entry_with_alias(id)? {
            bail!(UserError::Missing(format!("{id} is the alias of {}; give that id", entry.name.id)));
        }
        let ids = self.store.some_entry_ids(IDS_OFFERED)?;
        bail!(UserError::Missing(unknown_name("entry", id, ids.iter().map(String::as_str))))
    }

    /// Whether students have been invited, and the entry `id` is not one of theirs.
    pub fn is_off_the_roster(&self, id: &str) -> Result<bool> {
        let students = self.find_entry(id)?.map(|entry| self.store.students_of(entry)).transpose()?;
        Ok(self.store.has_students()?
            && !id.starts_with("builtin:")
            && students.unwrap_or_default().is_empty())
    }

    pub(super) fn check_id(&self, id: &str) -> Result<()> {
        let is_plain =
            printable(id) == id && id.trim() == id && !id.contains(['/', '\\']) && !id.starts_with('.');
        ensure!(
            is_plain && (1..=LONGEST_ID).contains(&id.chars().count()) && !id.starts_with(ERASED),
            "{} cannot be an id: use up to {LONGEST_ID} characters, with no slash, and no dot at the start",
            quoted(id)
        );
        match self.store.entry_with_alias(id)? {
            Some(entry) => bail!("{id} cannot be an id, because it is the alias of {}", entry.name.id),
            None => Ok(()),
        }
    }

    /// Finds the entry that itself has this id, and first makes it if there is none.
    pub(super) fn enrol(&self, id: &str) -> Result<EntryKey> {
        self.check_id(id)?;
        let key = self.store.find_or_insert_entry(id)?;
        ensure!(key.0 <= MAX_ENTRIES, "a ladder has at most {MAX_ENTRIES} entries");
        Ok(key)
    }

    /// Gives an alias to each entry whose id is private, or takes all aliases away if the settings show ids.
    pub(super) fn update_aliases(&self) -> Result<()> {
        if self.settings()?.shows_ids {
            return self.store.delete_aliases();
        }
        for entry in self.store.private_entries_without_alias()? {
            let alias = new_alias(|it| {
                Ok(self.store.entry_with_alias(it)?.is_some() || self.find_entry(it)?.is_some())
            })?;
            self.store.set_alias(entry, &alias)?;
        }
        Ok(())
    }

    /// Changes the id of an entry or of a team's member. Links, versions, ratings and the alias all stay.
    ///
    /// If the entry is nobody's, `new` may be a student who has handed nothing in. The entry then becomes theirs.
    pub fn rename(&self, old: &str, new: &str) -> Result<()> {
        ensure!(
            !old.starts_with("builtin:") && !new.starts_with("builtin:"),
            "a built-in player's id cannot change"
        );
        self.check_id(new)?;
        let store = &self.store;
        store.atomically(|| {
            let entry = store.entry_with_key(self.entry_key(old)?)?;
            let Some(target) = self.find_entry(new)?.map(|key| store.entry_with_key(key)).transpose()? else {
                if let Some(own) = store.entry(old)? {
                    store.set_id(own.key, new)?;
                }
                return store.rename_student(old, new);
            };
            // Otherwise one student's link would lead to another's work.
            ensure!(
                store.students_of(entry.key)?.is_empty() && !target.has_versions,
                "there is already an entry or a student {}. If that one is a mistake, erase it first",
                quoted(new)
            );
            for student in store.students_of(target.key)? {
                store.set_entry_of_student(&student, entry.key)?;
                store.mark_id_private(entry.key)?;
            }
            store.delete_entry(target.key)?;
            store.set_id(entry.key, &target.name.id)?;
            self.update_aliases()
        })
    }
}
