//! From a player's name to a program that is built and ready to start.

mod archive;
mod bot_toml;
mod build;
mod command;
mod contents;
mod course_names;
mod fingerprint;
mod handed_in;
mod import;
mod package;
mod player;
mod preflight;
mod recognize;
mod roster;
mod rules_folder;
mod spec;
mod submission;
mod tree;
mod working_copy;

pub use bot_toml::Command;
pub use command::CommandStyle;
pub use contents::Contents;
pub use fingerprint::{Fingerprint, is_debug_output};
pub use import::{ImportStatus, import};
pub use package::Package;
pub use player::{BUILTIN_FLAG, Player, Preparation, Program};
pub use recognize::is_source_file;
pub use roster::{Roster, Student};
pub use rules_folder::{digest_of_rules, prepare_rules, text_files};
pub use spec::{PlayerSpec, Source};
pub use tree::below;
pub use working_copy::{FixedPlayer, WorkingCopy};
