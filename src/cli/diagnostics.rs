//! Diagnostics on stderr, in the form that compilers use: `warning: what happened`.

use std::io::{self, Write};

use logging::{Level, LevelFilter, Log, Metadata, Record};

use crate::process::flush_echo;
use crate::text::indented;

/// `GRIDREF_LOG` sets the least severe level shown: `error`, `warn`, `info` or `debug`.
pub fn init() {
    let level = std::env::var("GRIDREF_LOG").ok().and_then(|level| level.parse().ok());
    logging::set_max_level(level.unwrap_or(LevelFilter::Info));
    logging::set_logger(&CompilerStyle).ok();
}

/// Writes to stderr, in order with the players' stderr that is passed on. Write errors are ignored, so a closed stderr
/// does not stop the program.
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        flush_echo();
        io::stderr().write_all(bytes).ok();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct CompilerStyle;

impl Log for CompilerStyle {
    /// Only gridref's own messages are shown, and none of its libraries'.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        // Messages quote file names and players' output. `indented` keeps that text from controlling the terminal.
        let line = format!("{label}{}", indented(&record.args().to_string(), ""));
        Stderr.write_all(line.as_bytes()).ok();
    }

    fn flush(&self) {}
}
