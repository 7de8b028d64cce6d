//! Reads a log a line at a time, from a file or a live pipe.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{Event, Start, VERSION};
use crate::games::Seat;
use crate::games::registry::Registry;
use crate::text::quoted;
use crate::text::{Line, Lines};

/// The longest line allowed, in bytes. The first line holds the map, so the limit must fit the largest map.
const MAX_LINE: usize = 8 << 20;

pub struct Reader {
    /// The file's name, for messages.
    pub name: String,
    /// The games that the log may belong to. A log of a game folder can be read even if its game is not here.
    pub games: Registry,
    lines: Lines,
    ahead: Option<Line>,
    line_number: usize,
}

impl Reader {
    pub fn new(name: &str, source: impl Read + Send + 'static, games: &Registry) -> Reader {
        Reader {
            name: name.to_owned(),
            games: games.clone(),
            lines: Lines::new(source, MAX_LINE),
            ahead: None,
            line_number: 0,
        }
    }

    /// Opens the log at `path`. The path `-` means stdin.
    pub fn open(path: &Path, games: &Registry) -> Result<Reader> {
        if path == Path::new("-") {
            return Ok(Reader::new("stdin", io::stdin(), games));
        }
        let file = File::open(path).with_context(|| format!("cannot read the log {}", path.display()))?;
        Ok(Reader::new(&path.display().to_string(), file, games))
    }

    /// The next line that is not blank.
    pub(super) fn next_line(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.ahead.take() {
            return Ok(Some(line));
        }
        while let Some(line) = self.lines.next_line().with_context(|| format!("cannot read {}", self.name))? {
            self.line_number = line.number;
            if !line.text.trim().is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Returns the text of the line that [`Self::next_line`] will return, without consuming it.
    pub(super) fn peek(&mut self) -> Result<Option<&str>> {
        self.ahead = self.next_line()?;
        Ok(self.ahead.as_ref().map(|line| &*line.text))
    }

    pub(super) fn line_number(&self) -> usize {
        self.line_number
    }

    /// Makes an error that names the file and the last line read.
    pub(super) fn error(&self, problem: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}, line {}: {problem}", self.name, self.line_number)
    }

    pub(super) fn start(&mut self) -> Result<Start> {
        let Some(line) = self.next_line()? else {
            bail!("{} is empty; a log comes from `referee play`, through a pipe or --log", self.name);
        };
        let first = serde_json::from_str::<Value>(&line.text).unwrap_or_default();
        if first["event"] == "end" {
            return Err(self.error("this is a game's result without its moves; play it without -q"));
        }
        if first["event"] != "start" {
            let found = quoted(&line.text);
            return Err(self.error(format!("a gridref log begins with a whole `start` event, not {found}")));
        }
        if let Some(version) = first["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(self.error(format!(
                "this log has version {version}, and this gridref reads up to version {VERSION}; upgrade gridref"
            )));
        }
        let mut start: Start = serde_json::from_value(first)
            .map_err(|error| self.error(format!("damaged `start` event: {error}")))?;
        if !(1..=Seat::MOST).contains(&start.players.len()) {
            return Err(self.error(format!("`players` must have 1 to {} players", Seat::MOST)));
        }
        start.fill_in_older_fields();
        Ok(start)
    }

    /// Reads the next event. Returns `None` at the end of the log, or if the last line was cut short.
    pub(super) fn next_event(&mut self) -> Result<Option<Event>> {
        let Some(line) = self.next_line()? else { return Ok(None) };
        match serde_json::from_str(&line.text) {
            Ok(event) => Ok(Some(event)),
            Err(error) if !line.complete && error.is_eof() => Ok(None),
            Err(error) => {
                let cause = error.to_string().replace("at line 1 ", "at ");
                Err(self.error(format!("damaged event: {cause}")))
            }
        }
    }
}
