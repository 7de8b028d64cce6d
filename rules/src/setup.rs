//! What a game may ask of the outside world while it turns options into settings.

use std::path::Path;
use std::sync::Arc;

use super::{SeatList, Seed};
use crate::text::{OsText, unknown_name};

/// Gives a game access to text files by name. The rules do no I/O of their own.
pub trait Files {
    /// Returns the file's text with plain line feeds, or an error message that names the file.
    fn read(&self, path: &Path) -> Result<Arc<str>, String>;

    fn exists(&self, path: &Path) -> bool;

    /// Tells the user about a problem that does not stop the game.
    fn warn(&self, message: String);
}

/// Stands in where there are no files.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, path: &Path) -> Result<Arc<str>, String> {
        Err(format!("{} is a file, and only `load_with_files` reads files", path.display()))
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }

    fn warn(&self, _: String) {}
}

/// Who takes a seat, as far as the rules care.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occupant {
    Program,
    Person,
    /// The files of a `files:` player, which the game turns into replies.
    Files(Vec<OsText>),
}

pub struct Setup<'a> {
    pub seed: Seed,
    /// Whether the game is one of a series. If so, the game should vary with the seed.
    pub series: bool,
    pub map: Option<&'a Path>,
    pub occupants: SeatList<Occupant>,
    pub files: &'a dyn Files,
    /// The replies of each `Occupant::Files` seat. The game fills this in.
    pub scripts: SeatList<Option<Vec<String>>>,
}

impl Setup<'_> {
    /// Returns the text of the map `name`. A file with that name is preferred to a built-in map, and a name with a `/`
    /// always means a file. `known` lists the built-in maps for the error message.
    pub fn read_map<'a>(
        &self,
        name: &Path,
        known: impl IntoIterator<Item = &'a str>,
        built_in: impl FnOnce(&str) -> Option<String>,
    ) -> Result<Arc<str>, String> {
        let text = name.to_string_lossy();
        if self.files.exists(name) || text.contains('/') {
            return self.files.read(name);
        }
        match built_in(&text) {
            Some(map) => Ok(map.into()),
            None => Err(unknown_name("map file or built-in map", &text, known)),
        }
    }
}
