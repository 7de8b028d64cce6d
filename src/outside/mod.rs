//! Rules that are another program: a game's folder, the running of its program, and a test of it.

mod check;
mod folder;
mod manifest;
mod session;

pub use check::check_rules;
pub use folder::{is_game_folder, load, read};
