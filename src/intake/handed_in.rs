//! Distinguishes a player that someone else handed in from the user's own. Handed-in code runs in the sandbox by
//! default.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::bot_toml;
use super::course_names::{self, CourseSite};
use super::tree::{HANDED_IN_NOTE, head};
use crate::process::os;
use crate::text;

/// The first line of a `bot.toml` that `import` wrote. In an imported folder that has no `HandedIn` note, this line is
/// the only sign of the import.
pub const WRITTEN_BY_IMPORT: &str = "# Written by `referee import`.\n";
const LARGEST_NOTE: u64 = 64 << 10;

/// The note that `import` and `ladder export` leave in each folder that they write.
#[derive(Default, Serialize, Deserialize)]
pub struct HandedIn {
    /// A hash of the files as `import` received them. The teacher may have edited the folder since then.
    pub download: Option<String>,
    /// The name that a ladder's public pages gave the entry, if they did not show its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(flatten)]
    pub origin: Origin,
}

/// What a course site's download says of a submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The site tells what the number in the submission's id means.
    #[serde(default)]
    pub site: Option<CourseSite>,
    /// Whether the site marked the submission as late. A folder from an earlier release does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The students who handed it in, if the site lists them. Each is given by a student number, an address, or both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submitters: Vec<Vec<String>>,
}

impl HandedIn {
    pub fn read(folder: &Path) -> Option<HandedIn> {
        serde_json::from_reader(os::open_unless_link(&folder.join(HANDED_IN_NOTE), false)?.take(LARGEST_NOTE))
            .ok()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        text::write(&folder.join(HANDED_IN_NOTE), &(serde_json::to_string(self)? + "\n"))
    }
}

/// Whether the name of the player at `path` came from a course site or a roster, and so may be a student's name or
/// number.
pub fn has_private_name(path: &Path) -> bool {
    let is_as_downloaded =
        course_names::parse(&path.file_name().unwrap_or_default().to_string_lossy()).is_some();
    is_as_downloaded
        || match HandedIn::read(path) {
            Some(note) => note.download.is_some() || note.alias.is_some(),
            None => is_in_handed_in_folder(path),
        }
}

/// Whether `path` is a folder that `import` or `ladder export` wrote, or lies within one.
pub fn is_in_handed_in_folder(path: &Path) -> bool {
    let was_written_by_us = |folder: &Path| {
        let manifest = folder.join(bot_toml::FILE);
        folder.join(HANDED_IN_NOTE).exists()
            || manifest.is_file()
                && head(&manifest, LARGEST_NOTE).starts_with(WRITTEN_BY_IMPORT.trim_end().as_bytes())
    };
    path.canonicalize().is_ok_and(|real| real.ancestors().any(was_written_by_us))
}
