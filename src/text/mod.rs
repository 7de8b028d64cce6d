//! Helpers that know no game: reading and writing files, and putting text into messages.

mod duration;
mod figures;
mod hash;
mod os_text;
mod read;
mod safe;
mod shared;
mod shell;
mod table;
mod words;
mod write;

pub use duration::{format_duration, milliseconds, parse_duration};
pub use figures::rounded;
pub use hash::{in_hex, new_secret, sha256};
pub use os_text::OsText;
pub use read::{Line, Lines, decode, line_at, parse_toml, read};
pub use safe::{indented, last_lines, printable, quoted, spreadsheet_text};
pub use shared::{lock, warn_once};
pub use shell::shell_command;
pub use table::{Table, aligned};
pub use words::{capitalized, counted, joined, unknown_name};
pub use write::{Output, file_stem, lock_folder, replace, replace_durably, unused_path, write};
