//! Someone else's text, made safe to show.

use std::borrow::Cow;

/// One line, with nothing left in it that a terminal would obey.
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

/// Quoted, escaped and cut short, for use in a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 80;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The end of a text, with a line that says how much is left out.
pub fn last_lines(text: &str, most: usize) -> String {
    let lines: Vec<&str> = text.lines().collect();
    match lines.len().checked_sub(most) {
        None | Some(0) => lines.join("\n"),
        Some(omitted) => format!("[{omitted} earlier lines left out]\n{}", lines[omitted..].join("\n")),
    }
}

/// A cell of a CSV file. A spreadsheet would run one that begins like a formula, so that gets a leading `'`.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}
