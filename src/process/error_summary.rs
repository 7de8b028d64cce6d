//! Finds the cause of a crash in a player's stderr. Each language reports errors in its own way.

use crate::games::cause::{Exit, Limit, Symptom};
use crate::games::terms::Limits;

/// Prefixes of the line that holds the error itself, for languages that print more lines after it.
const ERROR_LINES: [&str; 5] = ["SUMMARY: ", "panic: ", "fatal error: ", "Exception in thread ", "Error: "];
/// Prefixes of lines that follow an error and say nothing about it.
const FOOTERS: [&str; 4] = ["note: ", "Node.js v", "Picked up JAVA_TOOL_OPTIONS", "}"];

/// Returns the line of `stderr` that says most about the error.
pub fn error_summary(stderr: &str) -> Option<String> {
    let is_worth_quoting =
        |line: &&str| !line.trim().is_empty() && !FOOTERS.iter().any(|footer| line.starts_with(footer));
    let lines: Vec<&str> = stderr.lines().filter(is_worth_quoting).collect();
    // Rust names the place of a panic on one line, and gives its message on the next.
    if let Some(at) =
        lines.iter().rposition(|line| line.starts_with("thread ") && line.contains(" panicked at "))
    {
        return Some(lines.get(at + 1).unwrap_or(&lines[at]).trim().to_owned());
    }
    let error = lines.iter().rfind(|line| ERROR_LINES.iter().any(|start| line.starts_with(start)));
    // A stack trace is indented, whether it comes before its error or after.
    let unindented = lines.iter().rfind(|line| !line.starts_with([' ', '\t']));
    error.or(unindented).or(lines.last()).map(|line| line.trim().to_owned())
}

/// Recognizes a common cause of a crash in `stderr`, such as a missing module.
pub fn symptom(stderr: &str, in_sandbox: bool, speaks_json: bool) -> Option<Symptom> {
    let says = |phrases: &[&str]| mentions(stderr, phrases);
    if says(&["no module named", "cannot find module", "cannot find package", "cannot load such file"]) {
        Some(Symptom::MissingModule { in_sandbox })
    } else if in_sandbox && says(&["permission denied", "operation not permitted", "read-only file system"]) {
        Some(Symptom::DeniedBySandbox)
    } else if !speaks_json && says(&["jsondecodeerror", "json.parse", "json::parsererror", "invalid json"]) {
        Some(Symptom::ExpectedJson)
    } else {
        None
    }
}

/// The limit that a crashed player ran into, where the system's own error message shows that.
pub fn broken_limit(stderr: &str, exit: &Exit, limits: Limits) -> Option<Limit> {
    let says = |phrases: &[&str]| mentions(stderr, phrases);
    if *exit == Exit::Signal("SIGXFSZ".to_owned())
        || says(&["file too large", "file size limit exceeded", "no space left on device"])
    {
        Some(Limit::FileSize(limits.file_size))
    } else if says(&[
        "resource temporarily unavailable",
        "cannot fork",
        "can't start new thread",
        "unable to create native thread",
    ]) {
        Some(Limit::Processes(limits.processes))
    } else if says(&["outofmemoryerror: java heap space"]) {
        Some(Limit::Memory(limits.memory))
    } else {
        None
    }
}

fn mentions(stderr: &str, phrases: &[&str]) -> bool {
    let stderr = stderr.to_lowercase();
    phrases.iter().any(|phrase| stderr.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::error_summary;

    #[test]
    fn each_language_is_quoted_by_its_error() {
        for (stderr, words) in [
            ("Traceback (most recent call last):\n  File \"bot.py\"\nIndexError: 9\n", "IndexError: 9"),
            (
                "\nthread 'main' (7) panicked at bot.rs:2:5:\nno cell\nnote: run with `RUST_BACKTRACE=1`\n",
                "no cell",
            ),
            (
                "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n\tbot.go:4\n",
                "panic: index out of range",
            ),
            (
                "bot.js:1\nx.y\n^\n\nTypeError: x is null\n    at bot.js:1\n\nNode.js v20.1.0\n",
                "TypeError: x is null",
            ),
            ("Exception in thread \"main\" Oops\n\tat Bot.main\n", "Exception in thread \"main\" Oops"),
            (
                "SUMMARY: AddressSanitizer: overflow\nShadow bytes:\n==7==ABORTING\n",
                "SUMMARY: AddressSanitizer: overflow",
            ),
        ] {
            assert_eq!(error_summary(stderr).as_deref(), Some(words));
        }
        assert_eq!(error_summary("\n \n"), None);
    }
}
