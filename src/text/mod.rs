//! Helpers that do not depend on any game: reading and writing files, and putting text into messages.
//!
//! Helpers that the rules also need are in the rules crate, and are re-exported here.

mod alias;
mod figures;
mod hash;
mod our_paths;
mod read;
mod shell;
mod spreadsheet;
mod table;
mod warnings;
mod write;

pub use alias::new_alias;
pub use figures::rounded;
pub use gridref_rules::text::*;
pub use hash::{in_hex, new_secret, sha256};
pub use our_paths::without_our_paths;
pub use read::{Line, Lines, decode, read};
pub use shell::shell_command;
pub use spreadsheet::{BYTE_ORDER_MARK, Row, Spreadsheet, csv_writer, spreadsheet_number};
pub use table::{Table, aligned};
pub use warnings::warn_once;
pub use write::{
    Output, file_stem, lock_folder, portable_file_stem, replace, replace_durably, unused_path, write,
};
