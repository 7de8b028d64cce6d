//! The one reader of text that people wrote, and the one filter for text that we show.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::games::Files;
use crate::{lock, warn_once};

const MAX_FILE: usize = 8 << 20;

/// Lines of text in any encoding that an editor is likely to have chosen.
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    max_line: usize,
    number: usize,
}

pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// False for a last line with no line feed.
    pub complete: bool,
    pub carriage_return: bool,
}

impl Lines {
    pub fn new(source: impl Read + Send + 'static, max_line: usize) -> Lines {
        Lines { source: Box::new(BufReader::new(source)), max_line, number: 0 }
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        if self.number == 0 {
            self.decode_if_utf16()?;
        }
        let mut bytes = Vec::new();
        if (&mut self.source).take(self.max_line as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.number += 1;
        let complete = bytes.pop_if(|byte| *byte == b'\n').is_some();
        if bytes.len() > self.max_line {
            bail!("line {} is longer than the limit of {}", self.number, ByteSize(self.max_line as u64));
        }
        let mut text = String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into());
        let carriage_return = text.ends_with('\r');
        text.truncate(text.trim_end_matches(['\r', '\x1a']).len());
        if text.starts_with('\u{feff}') {
            text = text.trim_start_matches('\u{feff}').to_owned();
        }
        Ok(Some(Line { number: self.number, text, complete, carriage_return }))
    }

    fn decode_if_utf16(&mut self) -> io::Result<()> {
        let encoding = match self.source.fill_buf()? {
            [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
            [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
            _ => return Ok(()),
        };
        let raw = std::mem::replace(&mut self.source, Box::new(io::empty()));
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(raw);
        self.source = Box::new(BufReader::new(decoded));
        Ok(())
    }
}

/// A whole text file, with line feeds for line endings and plain spaces for no-break ones.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let read = || {
        let mut lines = Lines::new(File::open(path)?, MAX_FILE);
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            if line.text.contains('\0') {
                bail!("line {} holds a NUL byte, so this is not a text file", line.number);
            }
            text += &line.text.replace('\r', "\n").replace('\u{a0}', " ");
            text.push('\n');
            if text.len() > MAX_FILE {
                bail!("it is larger than the limit of {}", ByteSize(MAX_FILE as u64));
            }
        }
        Ok(text)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads each file once, so that every game of a series sees the same text.
#[derive(Default)]
pub struct FileCache {
    texts: Mutex<BTreeMap<String, Arc<str>>>,
}

impl FileCache {
    /// One that answers from texts read elsewhere.
    pub fn holding(texts: BTreeMap<String, Arc<str>>) -> FileCache {
        FileCache { texts: Mutex::new(texts) }
    }

    /// All that has been read, by path.
    pub fn texts(&self) -> BTreeMap<String, Arc<str>> {
        lock(&self.texts).clone()
    }
}

impl Files for FileCache {
    fn read(&self, path: &str) -> Result<Arc<str>, String> {
        let mut texts = lock(&self.texts);
        if !texts.contains_key(path) {
            texts.insert(path.to_owned(), read(path).map_err(|error| format!("{error:#}"))?.into());
        }
        Ok(Arc::clone(&texts[path]))
    }

    fn exists(&self, path: &str) -> bool {
        lock(&self.texts).contains_key(path) || Path::new(path).metadata().is_ok_and(|file| !file.is_dir())
    }

    fn warn(&self, message: String) {
        warn_once(message);
    }
}

/// One line of someone else's text, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(obeyed) {
        return Cow::Borrowed(text);
    }
    let escape = |c: char| match c {
        '\t' => "    ".to_owned(),
        c if obeyed(c) => c.escape_default().to_string(),
        c => c.to_string(),
    };
    Cow::Owned(text.chars().map(escape).collect())
}

/// As [`printable`] for several lines, each put after `prefix` and ended with a line feed.
pub fn indented(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{}\n", printable(line))).collect()
}

/// Words as a command that can be pasted into a shell.
pub fn shell_command<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,@+%".contains(c);
    let quote = |word: S| match word.as_ref() {
        word if !word.is_empty() && word.chars().all(plain) => word.to_owned(),
        word => shlex::try_quote(word).unwrap_or_default().into_owned(),
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
