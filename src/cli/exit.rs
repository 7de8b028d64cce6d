//! Errors that decide an exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

pub const BELOW_PASS_MARK: u8 = 3;

static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

/// An error that calls for an exit code other than 1.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ErrorWithCode {
    code: u8,
    message: String,
}

pub fn with_code(code: u8, error: impl Display) -> anyhow::Error {
    ErrorWithCode { code, message: format!("{error:#}") }.into()
}

pub fn usage_error(error: impl Display) -> anyhow::Error {
    with_code(2, error)
}

pub fn code_of(error: &anyhow::Error) -> ExitCode {
    ExitCode::from(error.downcast_ref::<ErrorWithCode>().map_or(1, |error| error.code))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints a command's result. A closed pipe is not an error, so the exit code still depends on the result.
pub fn print(text: &str) -> io::Result<()> {
    HAS_PRINTED.store(true, Ordering::Relaxed);
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

/// Prints an error as JSON, unless the command has already printed a result. A script that asked for JSON then gets
/// exactly one value.
pub fn print_as_json(error: &dyn Display) {
    if !HAS_PRINTED.load(Ordering::Relaxed) {
        print(&format!("{}\n", serde_json::json!({"error": format!("{error:#}").trim_end()}))).ok();
    }
}
