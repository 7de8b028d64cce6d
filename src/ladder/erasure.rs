//! Removes a student from a ladder for good.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Ladder;
use super::names::ERASED;
use super::store::EntryKey;
use crate::text::counted;

/// What erasing one id would remove.
pub struct Erasure {
    id: String,
    entries: Vec<EntryKey>,
    /// The same in words, to show before the teacher confirms it.
    pub description: String,
}

impl Ladder {
    /// Works out what erasing `id` removes. A team's member is taken out of the team, and the team's entry goes only with
    /// its last member.
    pub fn plan_erasure(&self, id: &str) -> Result<Erasure> {
        ensure!(
            !id.starts_with("builtin:"),
            "a built-in player has nothing to erase; use `referee ladder retire`"
        );
        let store = &self.store;
        let entry = store.entry_with_key(self.entry_key(id)?)?;
        let members = store.students_of(entry.key)?;
        let keeps_entry = members.len() > 1 && members.iter().any(|member| member == id);
        // A member may also have an entry of their own, from before they joined the team.
        let own = store.entry(id)?.map(|own| own.key).filter(|&own| own != entry.key);
        let entries: Vec<EntryKey> = own.into_iter().chain((!keeps_entry).then_some(entry.key)).collect();
        let (mut versions, mut logs) = (0, 0);
        for &entry in &entries {
            versions += store.room_used(entry)?.0;
            logs += store.logged_games_of(entry)?.len();
        }
        let names = if keeps_entry || members.is_empty() { id.to_owned() } else { members.join(", ") };
        let mut description = format!(
            "the name and links of {names}, {} and {}.",
            counted(versions, "version"),
            counted(logs, "log")
        );
        if keeps_entry {
            description += &format!(" Their team, {}, keeps its entry and its files.", entry.name.id);
        }
        Ok(Erasure { id: id.to_owned(), entries, description })
    }

    /// Carries out an erasure. The files go before the name does, so one that was cut short can be run again.
    pub fn erase(&self, Erasure { id, entries, .. }: &Erasure) -> Result<()> {
        self.store.atomically(|| {
            self.store.delete_student(id)?;
            if let Some(shared) = self.store.entry(id)?.filter(|entry| !entries.contains(&entry.key)) {
                // The team was named after this member.
                self.store.set_id(shared.key, &format!("team {}", shared.key))?;
            }
            entries.iter().try_for_each(|&entry| self.erase_entry(entry))
        })?;
        self.remove_superseded_builds()?;
        self.store
            .wipe_deleted_rows()
            .context("the rows are gone, but the database's free space could not be wiped")
    }

    fn erase_entry(&self, entry: EntryKey) -> Result<()> {
        for game in self.store.logged_games_of(entry)? {
            remove_if_there(&self.log_path(game))?;
            self.store.remove_log(game)?;
        }
        for content in self.store.contents_of_only(entry)? {
            remove_if_there(&self.archive_path(&content))?;
        }
        self.retire_entry(entry)?;
        self.store.make_nameless(entry, &format!("{ERASED}{entry})"))
    }
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}
