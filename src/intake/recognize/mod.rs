//! Finding the player in a submission that has no `bot.toml`. Nothing is run to do so.

mod candidate;
mod cargo;
mod choose;
mod languages;
mod makefile;
mod python;

pub use candidate::Candidate;
pub use cargo::DEPENDENCY_TABLES;
pub use choose::{candidates, choose, mentions};
pub use languages::{is_source_file, tools_for};
pub use python::is_python_package;
