//! One player of a tournament, and the record of its files that tells whether it has changed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::intake::{Environment, Fingerprint, PlayerSpec, Version, is_debug_output, is_source_file};
use crate::text::OsText;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// The player's id; see [`PlayerSpec::id`]. Plans from the first release have no ids.
    #[serde(default)]
    pub id: String,
    pub name: String,
    /// The player as it was typed on the command line.
    pub player: String,
    pub files: Fingerprint,
    /// Why the entry does not play, if that is its own fault. Such an entry is left out of the schedule.
    pub error: Option<String>,
    /// Why the entry's games could not be played on the last run, if that was the machine's fault. Such an entry stays
    /// in the schedule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
    /// Whether the machine has not yet been able to build the entry. If so, the entry may still get an `error` later.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_build: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
    /// Whether the entry built only because of `--lenient-build`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lenient_build: bool,
    /// The entry's index among the players before the first update. Its games' seeds are still derived from this index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_place: Option<usize>,
    /// An index into the plan's `update_seeds`: the seed that the entry was given when it joined or last changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub update_seed: Option<usize>,
}

/// How a player's files differ from those that its entry records.
pub enum FileChange {
    Certain(String),
    /// A file is new, but the player itself may have written it.
    Likely(String),
}

/// Parses the players named on the command line. It skips anything that is not a submission, which a shell's `*` may
/// have matched, and it skips the folder `out`.
pub fn entries(words: &[OsText], out: Option<&Path>) -> Vec<PlayerSpec> {
    let mut players: Vec<PlayerSpec> = words.iter().map(PlayerSpec::parse).collect();
    players.retain(|player| {
        let is_skipped =
            player.is_no_submission() || out.is_some_and(|out| is_same_folder(&player.typed, out));
        if is_skipped {
            logging::info!("{}: skipped, since it is not a submission", player.typed);
        }
        !is_skipped
    });
    players
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    one.is_dir() && one.canonicalize().ok() == other.canonicalize().ok()
}

impl Entry {
    /// Returns `player` with this entry's spelling of the path, if both name the same folder.
    pub(super) fn spelling_of(&self, player: &PlayerSpec) -> PlayerSpec {
        if is_same_folder(&player.typed, self.player.as_ref()) {
            PlayerSpec::parse(&self.player)
        } else {
            player.clone()
        }
    }

    pub(super) fn unbuilt(player: &PlayerSpec) -> Entry {
        Entry { id: player.id(), name: player.id(), player: player.typed.to_string(), ..Entry::default() }
    }

    pub(super) fn is_named_by(&self, player: &PlayerSpec) -> bool {
        self.player == player.typed.to_string() || is_same_folder(&player.typed, self.player.as_ref())
    }

    /// The name that the entry's author chose, if it says more than the id. It is always shown together with the id.
    pub fn chosen_name(&self) -> Option<&str> {
        let (id, name) = (&*self.id, &*self.name);
        let is_from_id = id.strip_prefix("builtin:").unwrap_or(id) == name
            || Path::new(name).file_stem().is_some_and(|stem| stem == id)
            || name.starts_with(&self.player);
        (!is_from_id).then_some(name)
    }

    /// The id with any chosen name, such as `alice (Terminator)`.
    pub fn label(&self) -> String {
        self.chosen_name().map_or(self.id.clone(), |name| format!("{} ({name:.24})", self.id))
    }

    /// Copies from `now` the facts that can change between runs even when the player's files do not.
    pub(super) fn refresh(&mut self, now: &Entry) {
        if self.awaits_build {
            self.lenient_build = now.lenient_build;
        }
        self.awaits_build = now.awaits_build;
        self.environment.clone_from(&now.environment);
    }

    /// Returns the first recorded file that has been edited or removed, if any. `now` is the player's current
    /// fingerprint.
    fn edited_file(&self, now: &Fingerprint) -> Option<&String> {
        // A file that still exists but is not in `now` was found to be build output or clutter, so it is no edit.
        let is_edited = |(path, hash): &(&String, &String)| match now.get(*path) {
            Some(found) => found != *hash,
            None => !Path::new(path).exists() && !is_debug_output(path.as_ref()),
        };
        self.files.iter().find(is_edited).map(|(path, _)| path)
    }

    /// Says how the player's files differ from those recorded, if they do.
    pub(super) fn file_change(&self, player: &PlayerSpec) -> Option<FileChange> {
        let now = Version::of(player).files;
        if let Some(path) = self.edited_file(&now) {
            return Some(FileChange::Certain(path.clone()));
        }
        // The first release listed fewer files, and let players and builds write in their own folders.
        let is_from_first_release = self.id.is_empty();
        let counts = |path: &&String| match is_from_first_release {
            true => is_source_file(path.as_ref()),
            false => !is_debug_output(path.as_ref()),
        };
        let how =
            format!("{} is new", now.keys().filter(counts).find(|path| !self.files.contains_key(*path))?);
        Some(if is_from_first_release { FileChange::Likely(how) } else { FileChange::Certain(how) })
    }
}
