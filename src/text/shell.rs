//! Commands for a person to paste into a shell.

use std::ffi::OsStr;

/// Joins the words into a command, and quotes each word that needs it.
pub fn shell_command<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn quote(word: &OsStr) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,@+%".contains(c);
    match word.to_str() {
        Some(word) if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        Some(word) => shlex::try_quote(word).unwrap_or_default().into_owned(),
        // Bytes that are not UTF-8 would not survive a terminal, so the shell is given their codes.
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
