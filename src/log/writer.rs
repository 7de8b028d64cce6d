//! Writes the log as JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::{Event, Sink};
use crate::games::{GameInProgress, ToJson};
use crate::text::Output;

/// Writes each event as one line of JSON. Each line takes a single write, so a reader never waits for half a line.
pub struct JsonLines<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> JsonLines<W> {
    pub fn new(out: W) -> Self {
        JsonLines { out, line: Vec::new() }
    }
}

impl JsonLines<Box<dyn Write>> {
    pub fn create(path: &Path) -> Result<Self> {
        Output::LOG.create(path).map(Self::new)
    }
}

impl<W: Write> Sink for JsonLines<W> {
    fn record(&mut self, event: &Event, _: &GameInProgress) -> io::Result<()> {
        self.line.clear();
        event.write_json(&mut self.line);
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }
}
