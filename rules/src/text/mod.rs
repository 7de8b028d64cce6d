//! Helpers for text. They do not depend on any game, and do no file I/O.

mod duration;
mod json;
mod lock;
mod os_text;
mod safe;
mod toml_file;
mod words;

pub use duration::{format_duration, milliseconds, parse_duration};
pub use json::parse_json;
pub use lock::lock;
pub use os_text::OsText;
pub use safe::{indented, last_lines, printable, quoted, spreadsheet_text};
pub use toml_file::{line_at, parse_toml};
pub use words::{capitalized, counted, joined, ordinal, require, unknown_name};
