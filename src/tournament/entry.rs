//! One player of a tournament, and the record of its files that tells whether it has changed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::plan::Mismatch;
use crate::player::{CommandStyle, Entrant, Sandbox, sources};
use crate::text::printable;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// As typed.
    pub player: String,
    /// The SHA-256 of each of its files, by path. A build's products are left out.
    pub files: BTreeMap<PathBuf, String>,
    /// Why it does not play.
    pub error: Option<String>,
}

impl Entry {
    /// A folder keeps the spelling that it had `before`, so that `bots/a/` resumes `bots/a`.
    pub(super) fn unchecked(player: String, before: Option<&Entry>) -> Entry {
        let real = |player: &str| Path::new(player).canonicalize().ok().filter(|path| path.is_dir());
        let same = before.filter(|before| real(&player).is_some_and(|it| Some(it) == real(&before.player)));
        let player = same.map_or(player, |before| before.player.clone());
        Entry { name: String::new(), player, files: BTreeMap::new(), error: None }
    }

    /// Makes the player ready. A folder that cannot be is noted, so that the others can still play.
    pub(super) fn admit(
        &mut self,
        game: &str,
        before: Option<&Entry>,
        sandbox: Option<&Sandbox>,
    ) -> Result<Option<Entrant>> {
        if let Some(before) = before {
            before.check_unchanged(sandbox.is_some())?;
            if before.error.is_some() {
                self.clone_from(before);
                return Ok(None);
            }
        }
        let parsed = Entrant::parse(&self.player, game, CommandStyle::Words);
        self.name =
            parsed.as_ref().map_or_else(|_| printable(&self.player).into_owned(), |it| it.name.clone());
        let ready = parsed.and_then(|mut entrant| {
            if before.is_some() {
                entrant.keep_last_build();
            }
            entrant.make_ready(sandbox).map(|()| entrant)
        });
        let paths = match self.folder() {
            Some(folder) => vec![folder.to_owned()],
            None => ready.iter().filter_map(Entrant::launch).flat_map(|launch| launch.own_paths()).collect(),
        };
        let files = paths.iter().flat_map(|path| files_of(path));
        self.files = files.filter_map(|path| Some((path.clone(), fingerprint(&path)?))).collect();
        match ready {
            Err(error) if self.folder().is_some() && before.is_none() => {
                tracing::warn!("{} does not play: {error:#}", self.name);
                self.error = Some(format!("{error:#}"));
                Ok(None)
            }
            ready => ready.map(Some),
        }
    }

    fn folder(&self) -> Option<&Path> {
        Some(Path::new(&self.player)).filter(|path| path.is_dir())
    }

    fn check_unchanged(&self, is_sandboxed: bool) -> Result<(), Mismatch> {
        let changed = |how: String| Err(Mismatch(format!("the player {} has changed ({how})", self.name)));
        let edited = self.files.iter().find(|(path, hash)| fingerprint(path).as_ref() != Some(hash));
        if let Some((path, _)) = edited {
            return changed(path.display().to_string());
        }
        let mut present = self.folder().into_iter().flat_map(files_of);
        let is_new = |path: &PathBuf| !self.files.contains_key(path) && File::open(path).is_ok();
        let Some(added) = present.find(is_new) else { return Ok(()) };
        // Only a player that has run unconfined can have written to its own folder.
        if is_sandboxed || self.error.is_some() {
            return changed(format!("{} is new", added.display()));
        }
        tracing::warn!(
            "{} is new since the tournament began. Unless {} wrote it, start again with a new --out",
            added.display(),
            self.name
        );
        Ok(())
    }
}

/// The file, or the folder's sources. A `.log` is left out, since players append to those as they run.
fn files_of(path: &Path) -> Vec<PathBuf> {
    let mut files = match path.is_dir() {
        true => sources(path).iter().map(|file| path.join(file)).collect(),
        false => vec![path.to_owned()],
    };
    files.retain(|file| file.extension().is_none_or(|extension| extension != "log"));
    files
}

fn fingerprint(path: &Path) -> Option<String> {
    let (mut file, mut hash, mut chunk) =
        (File::open(path).ok()?.take(1 << 30), Sha256::new(), vec![0; 64 << 10]);
    while let count @ 1.. = file.read(&mut chunk).ok()? {
        hash.update(&chunk[..count]);
    }
    Some(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
