//! Diagnostics on stderr, in the form that compilers use: `warning: what happened`.

use std::fmt;
use std::io::{self, Write};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

use crate::process::flush_echo;
use crate::text::indented;

/// `GRIDREF_LOG` sets the least severe level shown: `error`, `warn`, `info` or `debug`.
pub fn init() {
    let level = std::env::var("GRIDREF_LOG").ok().and_then(|level| level.parse().ok());
    let builder = tracing_subscriber::fmt().with_max_level(level.unwrap_or(Level::INFO));
    builder.log_internal_errors(false).with_writer(|| Stderr).event_format(CompilerStyle).try_init().ok();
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

impl<S, N> FormatEvent<S, N> for CompilerStyle
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<S, N>, mut out: Writer, event: &Event) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        let label = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        // A message may quote file names and players' output, so its control characters must not reach the terminal.
        write!(out, "{label}{}", indented(&message, ""))
    }
}
