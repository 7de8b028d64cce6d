//! A log that can be read more than once.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Reader;
use crate::games::registry::Registry;
use crate::text::shell_command;

pub struct LogSource {
    pub path: PathBuf,
    /// The name of the game's map, if a tournament's journal has it. A log holds only the map itself.
    pub map: Option<String>,
    /// The log's bytes, if they came through a pipe, which can be read only once.
    piped: Option<Arc<[u8]>>,
}

impl LogSource {
    pub fn of_file(path: PathBuf, map: Option<String>) -> LogSource {
        LogSource { path, map, piped: None }
    }

    /// Makes the source for a path that the user gave. It may be a pipe, or `-` for stdin.
    pub fn named(path: &Path) -> Result<LogSource> {
        let mut bytes = Vec::new();
        let read = if path == Path::new("-") {
            io::stdin().read_to_end(&mut bytes)
        } else if path.is_file() {
            return Ok(LogSource::of_file(path.to_owned(), None));
        } else {
            std::fs::File::open(path).and_then(|mut pipe| pipe.read_to_end(&mut bytes))
        };
        read.with_context(|| format!("cannot read the log {}", path.display()))?;
        Ok(LogSource { path: path.to_owned(), map: None, piped: Some(bytes.into()) })
    }

    pub fn open(&self, games: &Registry) -> Result<Reader> {
        let name = if self.path == Path::new("-") { "stdin".into() } else { self.path.to_string_lossy() };
        match &self.piped {
            Some(bytes) => Ok(Reader::new(&name, Cursor::new(Arc::clone(bytes)), games)),
            None => Reader::open(&self.path, games),
        }
    }

    /// The word that stands for this log in a suggested command.
    pub fn in_a_command(&self) -> String {
        if self.piped.is_some() { "LOG".to_owned() } else { shell_command([&self.path]) }
    }
}
