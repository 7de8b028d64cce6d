//! What a log keeps about a game's folder. This is enough to show the game without the folder.

use serde::{Deserialize, Serialize};

use crate::Info;
use crate::text::{OsText, printable};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub about: String,
    pub help: String,
    pub secrets: bool,
    /// The folder's path, as the user typed it. The path is only ever shown, and nothing is run from it.
    pub folder: OsText,
    /// A hash of the rules' files.
    pub digest: String,
    /// A hash of the rules' source files alone. Older logs and results hold this hash as their digest.
    #[serde(skip)]
    pub digest_of_sources: String,
}

impl Description {
    /// Whether `stored`, a digest that was saved with some games, identifies these rules.
    pub fn has_digest(&self, stored: &str) -> bool {
        stored == self.digest || stored == self.digest_of_sources
    }

    /// Builds the `Info` of the game called `name` that has these rules. The list of options is empty, because a log
    /// does not hold it.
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
