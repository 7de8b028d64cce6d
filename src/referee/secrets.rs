//! Refuses any layout of files in which a confined player could read a secret or another player's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::process::installed_paths;

/// The paths of the secrets and players so far. All are absolute, with symbolic links resolved.
#[derive(Default)]
pub struct Secrets {
    secrets: BTreeSet<PathBuf>,
    players: BTreeSet<PathBuf>,
    /// The files and folders of untrusted players. Each of these players can read everything inside its own folder.
    readable: BTreeSet<PathBuf>,
}

impl Secrets {
    pub fn add_secret(&mut self, secret: &Path) -> Result<()> {
        let secret = real_path(secret);
        if let Some(open) =
            self.readable.iter().chain(installed_paths().iter()).find(|open| secret.starts_with(open))
        {
            return refuse(&secret, open);
        }
        self.secrets.insert(secret);
        Ok(())
    }

    /// Adds a player's file or folder. A trusted player's folder may contain secrets and other players.
    pub fn add_player(&mut self, path: &Path, is_trusted: bool) -> Result<()> {
        let path = real_path(path);
        if let Some(open) = path.ancestors().skip(1).find(|above| self.readable.contains(*above)) {
            return refuse(&path, open);
        }
        if !is_trusted {
            // The sets are sorted by path, so the contents of a folder come right after that folder.
            let next_player = self.players.range(path.clone()..).find(|other| **other != path);
            let next_secret = self.secrets.range(path.clone()..).next();
            if let Some(within) = next_secret.into_iter().chain(next_player).find(|it| it.starts_with(&path))
            {
                return refuse(within, &path);
            }
            self.readable.insert(path.clone());
        }
        self.players.insert(path);
        Ok(())
    }
}

fn refuse(exposed: &Path, open: &Path) -> Result<()> {
    bail!(
        "{} is within {}, which a sandboxed player can read; put it elsewhere, or give --sandbox=off if you trust every player",
        exposed.display(),
        open.display()
    )
}

/// Returns the absolute path with symbolic links resolved. The file does not have to exist yet.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let real = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    // Joining an empty path leaves a final slash. Collecting the components removes it.
    path.ancestors().find_map(real).map_or(path.clone(), |real| real.components().collect())
}
