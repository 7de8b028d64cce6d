//! Parsing a TOML file's text, with errors that say where the mistake is.

use std::path::Path;

/// The number, from 1, of the line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Reads a TOML file's text, and names the file and line of any error.
pub fn parse_toml<T: serde::de::DeserializeOwned>(path: &Path, text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let source = text.lines().nth(line - 1).unwrap_or_default();
        let hint = if source.contains(['“', '”', '‘', '’']) {
            "; use straight quotes, not curly ones"
        } else {
            ""
        };
        format!("{}, line {line}: {}{hint}", path.display(), error.message().trim_end())
    })
}
