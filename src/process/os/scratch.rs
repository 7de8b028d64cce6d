//! Private temporary folders.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::MachineFault;
use super::files::remove_folder;
use super::shutdown::{FOLDERS, hold_off_signals};
use crate::text::lock;

const PREFIX: &str = "gridref-";

/// A private temporary folder. It is removed when this value is dropped, or when a signal stops the referee.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        Scratch::until_exit().map(Scratch)
    }

    /// Creates a temporary folder that is removed only when the program ends.
    pub fn until_exit() -> io::Result<PathBuf> {
        let _running = hold_off_signals();
        let parent = std::env::temp_dir();
        let make = || {
            // Whatever cleans the temporary folder may have removed the folder itself.
            std::fs::create_dir_all(&parent)?;
            let mut builder = tempfile::Builder::new();
            builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir()?.keep().canonicalize()
        };
        let path = make().map_err(|error| {
            let problem = format!("cannot write in the temporary folder {}: {error}", parent.display());
            io::Error::new(error.kind(), MachineFault(problem))
        })?;
        lock(&FOLDERS).insert(path.clone());
        Ok(path)
    }

    /// Whether `path` is one of this process's temporary folders.
    pub fn is_one(path: &Path) -> bool {
        lock(&FOLDERS).contains(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_folder(&self.0);
        lock(&FOLDERS).remove(&self.0);
    }
}
