//! Makes untrusted text safe to show.

use std::borrow::Cow;

/// Returns `text` as one line that is safe to print in a terminal. Tabs become spaces. Other control characters, and
/// those that change the direction of text, are escaped.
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

/// Applies [`printable`] to each line of `text`. Each line gets `prefix` before it and a line feed after it.
pub fn indented(text: &str, prefix: &str) -> String {
    text.lines().map(|line| format!("{prefix}{}\n", printable(line))).collect()
}

/// Quotes and escapes `text` for use in a message. A long text is cut short.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 80;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// Returns the last `most` lines of `text`. If any lines are left out, an extra first line says how many.
pub fn last_lines(text: &str, most: usize) -> String {
    let lines: Vec<&str> = text.lines().collect();
    match lines.len().checked_sub(most) {
        None | Some(0) => lines.join("\n"),
        Some(omitted) => format!("[{omitted} earlier lines left out]\n{}", lines[omitted..].join("\n")),
    }
}

/// Makes `text` safe as a cell of a CSV file. Text that begins like a formula gets a leading `'`, because a spreadsheet
/// would otherwise run it.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{text}")
}
