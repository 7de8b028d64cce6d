//! Reads all text that people wrote. Text is read as UTF-8, unless a byte order mark says UTF-16.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{line_at, warn_once};

const MAX_FILE: u64 = 8 << 20;
/// Old Windows programs end a file with this character.
const CTRL_Z: char = '\x1a';

/// Reads a whole text file. Line endings become line feeds, and no-break spaces become plain spaces.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    read_whole(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Turns a file's bytes into text. Bytes that are not valid are replaced.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

fn read_whole(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE, "it is larger than the limit of {}", ByteSize(MAX_FILE));
    let (text, _, has_bad_bytes) = UTF_8.decode(&bytes);
    if let Some(at) = text.find('\0') {
        bail!(
            "line {} holds a NUL byte, so this is not a text file, or is UTF-16 with no byte order mark; save it as UTF-8",
            line_at(&text, at)
        );
    }
    if has_bad_bytes {
        warn_once(format!(
            "{} is not UTF-8, so some characters were replaced; save it as UTF-8",
            path.display()
        ));
    }
    // Files that were joined together have a byte order mark at the start of each part.
    let text = text.trim_end_matches(CTRL_Z).replace('\u{feff}', "").replace('\u{a0}', " ");
    let lines = text.lines().map(|line| line.trim_end_matches('\r').replace('\r', "\n") + "\n");
    Ok(lines.collect())
}

/// Reads text one line at a time, from a stream that may be long or still being written.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    max_line: usize,
    number: usize,
}

pub struct Line {
    /// The line number, counted from 1.
    pub number: usize,
    pub text: String,
    /// False for a last line with no line feed.
    pub complete: bool,
    pub carriage_return: bool,
}

impl Lines {
    pub fn new(source: impl Read + Send + 'static, max_line: usize) -> Lines {
        Lines::from_utf8(DecodeReaderBytesBuilder::new().strip_bom(true).build(source), max_line)
    }

    /// Reads UTF-8 without detecting the encoding, for keyboard input. Looking for a byte order mark would wait for
    /// three bytes, and a short line has fewer.
    pub fn from_utf8(source: impl Read + Send + 'static, max_line: usize) -> Lines {
        Lines { source: Box::new(BufReader::new(source)), max_line, number: 0 }
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        let mut bytes = Vec::new();
        if (&mut self.source).take(self.max_line as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.number += 1;
        let complete = bytes.pop_if(|byte| *byte == b'\n').is_some();
        if bytes.len() > self.max_line {
            bail!("line {} is longer than the limit of {}", self.number, ByteSize(self.max_line as u64));
        }
        let text = String::from_utf8_lossy(&bytes);
        Ok(Some(Line {
            number: self.number,
            text: text.trim_start_matches('\u{feff}').trim_end_matches(['\r', CTRL_Z]).to_owned(),
            complete,
            carriage_return: text.ends_with('\r'),
        }))
    }
}
