//! Builds a player. A folder with its author's own `bot.toml` is usually built in place, and anything else in a copy.

mod cache;
mod crates;
mod in_copy;
mod in_place;
mod lenient;
mod portable;
mod run;

pub use cache::{Slot, cached_folder, note_build, noting_builds, remove_build, size_of_build};
pub use in_copy::{Built, build_in_copy, forgive};
pub use in_place::{build_in_place, products};
pub use portable::{is_windows_script, warn_of_code_pages};
pub use run::{BUILD_TIME_LIMIT, Build, Rebuild};
