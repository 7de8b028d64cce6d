//! Personal links. Only their hashes are stored, so a copy of the database lets nobody in.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::Ladder;
use super::store::EntryKey;
use super::viewer::Viewer;
use crate::intake::team_key;
use crate::text::{new_secret, quoted, sha256};

pub const LINK_PREFIX: &str = "/s/";

/// A student who is to get a link.
pub struct Invitation<'a> {
    pub id: &'a str,
    /// The team whose entry the student shares. With `None`, they keep the entry that they have, or get their own.
    pub team: Option<&'a str>,
}

impl Ladder {
    /// Makes a new link for each student. Earlier links go on working. `is_roster` says that the ids come from a class
    /// list, and so are not for public pages.
    pub fn invite(&self, students: &[Invitation], is_roster: bool) -> Result<Vec<String>> {
        self.store.atomically(|| {
            // A student who is invited alone is treated like the rest of the class.
            let is_private = is_roster || self.store.has_private_students()?;
            // A roster may spell one team in several ways. The first spelling is its id.
            let mut teams = HashMap::new();
            let (mut links, mut newcomers, had_students) =
                (Vec::new(), Vec::new(), self.store.has_students()?);
            for &Invitation { id, team } in students {
                ensure!(!id.starts_with("builtin:"), "{} is a built-in player's id", quoted(id));
                self.check_id(id)?;
                let renamed = self.store.student_formerly(id)?;
                renamed.iter().for_each(|new| {
                    logging::warn!("{id} was renamed, so that link is for {new}. Mend your roster too")
                });
                let id = renamed.as_deref().unwrap_or(id);
                if self.store.entry_of_student(id)?.is_none() {
                    newcomers.push(id.to_owned());
                }
                let entry = match team {
                    Some(team) => {
                        self.join_team(id, teams.entry(team_key(team)).or_insert(team), students)?
                    }
                    None => self.find_entry(id)?.map_or_else(|| self.enrol(id), Ok)?,
                };
                self.store.set_entry_of_student(id, entry)?;
                if is_private {
                    self.store.mark_id_private(entry)?;
                }
                links.push(self.new_link(Some(id))?);
            }
            if had_students && !newcomers.is_empty() {
                logging::info!(
                    "New to this ladder: {}. `referee ladder erase` takes a mistake back.",
                    newcomers.join(", ")
                );
            }
            self.update_aliases()?;
            Ok(links)
        })
    }

    /// Returns the entry that `student` shares with a team. An entry that they had alone leaves play.
    fn join_team(&self, student: &str, team: &str, class: &[Invitation]) -> Result<EntryKey> {
        // Teams are often numbered, and so are students.
        let is_a_students_id =
            class.iter().any(|it| it.id == team) || self.store.entry_of_student(team)?.is_some();
        let needs_prefix = is_a_students_id || team.starts_with("builtin:") || team.parse::<u64>().is_ok();
        let team = if needs_prefix { format!("team {team}") } else { team.to_owned() };
        let entry = self.enrol(&team.replace(['/', '\\'], "-"))?;
        let before = self.find_entry(student)?.filter(|&before| before != entry);
        self.store.set_entry_of_student(student, entry)?;
        let Some(before) = before else { return Ok(entry) };
        if self.store.students_of(before)?.is_empty() {
            let left = self.store.entry_with_key(before)?;
            if !left.has_versions {
                self.store.delete_entry(before)?;
            } else if !left.name.is_retired {
                logging::info!("{student} is now in {team}, so the entry {} is retired.", left.name.id);
                self.retire_entry(before)?;
            }
        }
        Ok(entry)
    }

    pub fn invite_teacher(&self) -> Result<String> {
        self.new_link(None)
    }

    fn new_link(&self, student: Option<&str>) -> Result<String> {
        let secret = new_secret()?;
        self.store.insert_link(&sha256(&secret), student)?;
        Ok(format!("{LINK_PREFIX}{secret}"))
    }

    /// Ends all the links of one student, of one team, or of the teacher. Returns how many there were.
    pub fn revoke(&self, id: Option<&str>) -> Result<usize> {
        match id {
            Some(id) if self.store.entry_of_student(id)?.is_none() => {
                let members = self.store.students_of(self.entry_key(id)?)?;
                members.iter().map(|member| self.store.delete_links(Some(member))).sum()
            }
            _ => self.store.delete_links(id),
        }
    }

    /// Finds whose link has this secret. `None` if there is no such link.
    pub(super) fn viewer(&self, secret: &str) -> Result<Option<Viewer>> {
        Ok(self
            .store
            .entry_of_link(&sha256(secret))?
            .map(|entry| entry.map_or(Viewer::Teacher, Viewer::Student)))
    }

    /// The site's public address, with which links begin, if one has been given.
    pub fn url(&self) -> Result<Option<String>> {
        self.store.url()
    }

    pub fn set_url(&self, url: &str) -> Result<()> {
        self.store.set_url(url)
    }
}
