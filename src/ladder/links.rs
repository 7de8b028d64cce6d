//! Personal links. Only their hashes are stored, so a copy of the database lets nobody in.

use anyhow::{Result, ensure};

use super::Ladder;
use crate::text::{new_secret, quoted, sha256};

pub const LINK_PREFIX: &str = "/s/";

#[derive(Clone, PartialEq)]
pub enum Viewer {
    Visitor,
    /// A student, with the id of their entry.
    Student(String),
    Teacher,
}

impl Viewer {
    /// Whether this viewer may see the entry's source, stderr and build output.
    pub fn may_look_into(&self, id: &str) -> bool {
        match self {
            Viewer::Visitor => false,
            Viewer::Student(own) => own == id,
            Viewer::Teacher => true,
        }
    }
}

impl Ladder {
    /// Makes a new link for each id. `None` stands for the teacher. Earlier links go on working.
    pub fn invite(&self, ids: &[Option<&str>]) -> Result<Vec<String>> {
        let invite = |id: &Option<&str>| {
            let is_builtin = id.is_some_and(|id| id.starts_with("builtin:"));
            ensure!(!is_builtin, "{} is a built-in player's id", quoted(id.unwrap_or_default()));
            let (entry, secret) = (id.map(|id| self.enrol(id)).transpose()?, new_secret()?);
            self.store.insert_link(&sha256(&secret), entry)?;
            Ok(format!("{LINK_PREFIX}{secret}"))
        };
        self.store.atomically(|| ids.iter().map(invite).collect())
    }

    /// Ends all the links of one student, or of the teacher, and returns how many there were.
    pub fn revoke(&self, id: Option<&str>) -> Result<usize> {
        let entry = id.map(|id| self.entry_key(id)).transpose()?;
        self.store.delete_links(entry)
    }

    /// Finds whose link has this secret. `None` if there is no such link.
    pub(super) fn viewer(&self, secret: &str) -> Result<Option<Viewer>> {
        Ok(self.store.owner_of_link(&sha256(secret))?.map(|id| id.map_or(Viewer::Teacher, Viewer::Student)))
    }

    /// The site's public address, with which links begin, if one has been given.
    pub fn url(&self) -> Result<Option<String>> {
        self.store.url()
    }

    pub fn set_url(&self, url: &str) -> Result<()> {
        self.store.set_url(url)
    }
}
