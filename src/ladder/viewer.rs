//! Who is looking at the site, and what each of them may see of an entry.

use anyhow::{Result, bail};

use super::store::{EntryKey, StoredEntry};
use super::{Ladder, UserError};
use crate::pages::ladder::Name;

#[derive(Clone, Copy, PartialEq)]
pub enum Viewer {
    Visitor,
    /// A student, with their entry.
    Student(EntryKey),
    Teacher,
}

impl Viewer {
    /// Whether this viewer may see the entry's id, source, stderr and build output.
    pub fn may_look_into(self, entry: &Name) -> bool {
        self == Viewer::Teacher || self == Viewer::Student(EntryKey(entry.entry))
    }

    /// Takes out of `name` what this viewer may not know.
    pub fn conceal(self, name: &mut Name) {
        if !self.may_look_into(name) {
            name.make_public();
        }
    }
}

impl Ladder {
    /// Finds the entry that this viewer knows by `name`. Others get the same answer for an id that is private, for a
    /// retired entry and for one with no version in play as for one that does not exist. So they cannot find out who is
    /// in the class.
    pub(super) fn entry_seen_by(&self, viewer: Viewer, name: &str) -> Result<StoredEntry> {
        let by_alias = self.store.entry_with_alias(name)?;
        let found = if by_alias.is_some() { by_alias } else { self.store.entry(name)? };
        let is_public = |entry: &StoredEntry| {
            entry.name.public() == name
                && !entry.name.is_retired
                && self.store.has_been_ranked(entry.key).unwrap_or(false)
        };
        match found.filter(|entry| viewer.may_look_into(&entry.name) || is_public(entry)) {
            Some(entry) => Ok(entry),
            None => bail!(UserError::Missing("There is no such entry.".to_owned())),
        }
    }
}
