//! What a log keeps of a game's folder, which is enough to show the game without it.

use serde::{Deserialize, Serialize};

use crate::Info;
use crate::text::{OsText, printable};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub about: String,
    pub help: String,
    pub secrets: bool,
    /// As it was typed. It is only ever shown, and nothing is run from it.
    pub folder: OsText,
    /// A hash of the rules' files.
    pub digest: String,
    /// A hash of their source files alone, which is what older logs and results hold as their digest.
    #[serde(skip)]
    pub digest_of_sources: String,
}

impl Description {
    /// Whether a digest that was stored with some games is that of these rules.
    pub fn has_digest(&self, stored: &str) -> bool {
        stored == self.digest || stored == self.digest_of_sources
    }

    /// Describes the game called `name` that has these rules. A log does not hold the game's options.
    pub fn info(&self, name: &str) -> Info {
        Info {
            name: printable(name).into_owned(),
            about: printable(&self.about).into_owned(),
            how_to_play: self.help.clone(),
            verbs: &[],
            has_secrets: self.secrets,
            give_up: None,
            maps: &[],
            options: Vec::new(),
        }
    }
}
