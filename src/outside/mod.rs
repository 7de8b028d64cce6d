//! Games whose rules are a separate program. This module loads a game's folder, runs its program and tests it.

mod check;
mod folder;
mod for_players;
mod manifest;
mod session;

pub use check::check_rules;
pub use folder::{is_game_folder, load, load_named, read, read_named};
pub use for_players::{files_for_players, is_program, try_files};
