//! What a log keeps of a game's folder, which is enough to show the game without it.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::games::Info;
use crate::text::{OsText, lock, printable};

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

    /// It lasts as long as the process, so one that has been made before is used again.
    pub fn info(&self, name: &str) -> &'static Info {
        static KNOWN: Mutex<Vec<&'static Info>> = Mutex::new(Vec::new());
        let (name, about) = (printable(name), printable(&self.about));
        let mut known = lock(&KNOWN);
        let wanted = (&*name, &*about, &*self.help, self.secrets);
        if let Some(info) =
            known.iter().find(|info| (info.name, info.about, info.how_to_play, info.has_secrets) == wanted)
        {
            return info;
        }
        let info = Box::leak(Box::new(Info {
            name: name.into_owned().leak(),
            about: about.into_owned().leak(),
            how_to_play: self.help.clone().leak(),
            verbs: &[],
            has_secrets: self.secrets,
            give_up: None,
            maps: &[],
            options: &[],
        }));
        known.push(info);
        info
    }
}
