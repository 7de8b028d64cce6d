//! What a game may ask of the outside world while it turns options into settings.

use std::sync::Arc;

use super::notation::{joined, unknown_name};
use super::{BySeat, Info, Seed};

/// Text files by name. The rules do no I/O of their own.
pub trait Files {
    /// The file's text with plain line feeds, or a message that names the file.
    fn read(&self, path: &str) -> Result<Arc<str>, String>;

    fn exists(&self, path: &str) -> bool;

    /// Tells the user of a flaw that does not stop the game.
    fn warn(&self, message: String);
}

/// Who takes a seat, as far as the rules care.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occupant {
    Program,
    Person,
    /// `files:` and what follows it, which the game turns into a script.
    Files(String),
}

pub struct Setup<'a> {
    pub seed: Seed,
    /// The game is one of many, so it should vary with the seed.
    pub series: bool,
    pub map: Option<&'a str>,
    pub occupants: BySeat<Occupant>,
    pub files: &'a dyn Files,
    /// Filled in by the game: the replies of each `Occupant::Files` seat.
    pub scripts: BySeat<Option<Vec<String>>>,
}

impl Setup<'_> {
    /// The text of the map `name`: a file if there is one, otherwise the game's `built_in` text.
    pub fn read_map(
        &self,
        info: &Info,
        name: &str,
        built_in: impl FnOnce() -> Option<String>,
    ) -> Result<Arc<str>, String> {
        if self.files.exists(name) || name.contains('/') {
            return self.files.read(name);
        }
        let known = info.maps.iter().map(|(name, _)| *name);
        built_in().map(Arc::from).ok_or_else(|| unknown_name("map file or built-in map", name, known))
    }
}

/// Reads a TOML file's text, and names the file and line of any error.
pub fn parse_toml<T: serde::de::DeserializeOwned>(path: &str, text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("{path}, line {}: {}", before.matches('\n').count() + 1, error.message().trim_end())
    })
}

/// A TOML value as it would be typed on the command line.
pub fn toml_as_option(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => joined(values.iter().map(toml_as_option), ","),
        other => other.to_string(),
    }
}
