//! The commands that read a log.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::log::{self, Reader};
use crate::visualizer::headline;

#[derive(clap::Args)]
pub struct Verify {
    /// The log, or - for stdin
    #[arg(default_value = "-")]
    log: PathBuf,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let (start, end) = log::verify(open(&self.log)?)?;
        writeln!(io::stdout(), "Verified. {}", headline(&start, &end.outcome))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Opens a log, rather than wait in silence for one to be typed.
pub fn open(path: &std::path::Path) -> Result<Reader> {
    if path.as_os_str() == "-" && io::IsTerminal::is_terminal(&io::stdin()) {
        return Err(super::usage_error(
            "name a log file, or pipe one in: referee play battleship | visualizer",
        ));
    }
    Reader::open(path)
}
