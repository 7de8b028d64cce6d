//! What a log keeps about a game's folder. This is enough to show the game without the folder.

use serde::{Deserialize, Serialize};

use crate::Info;
use crate::text::{OsText, printable};
use crate::wire::Wire;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub about: String,
    pub help: String,
    pub secrets: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wire: Option<Wire>,
    /// The folder's path as the user typed it, or the name of a game that comes with gridref. Nothing is ever run from
    /// this path.
    pub folder: OsText,
    /// Where the folder is on this machine. This is empty in a description that was read from a log.
    #[serde(skip)]
    pub location: OsText,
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

    /// Builds the `Info` of the game called `name` that has these rules. It has no options or maps, and only one
    /// number of seats, because a log holds no more.
    pub fn info(&self, name: &str, seats: usize) -> Info {
        Info {
            wire: self.wire.clone(),
            name: printable(name).into_owned(),
            about: printable(&self.about).into_owned(),
            how_to_play: self.help.clone(),
            verbs: &[],
            has_secrets: self.secrets,
            give_up: None,
            maps: Vec::new(),
            seats: vec![seats],
            options: Vec::new(),
        }
    }
}
