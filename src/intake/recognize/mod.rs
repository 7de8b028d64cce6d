//! Finding the programs in a submission that has no `bot.toml`. Nothing is run to do so.

mod candidate;
mod cargo;
mod choose;
mod cmake;
mod java;
mod languages;
mod makefile;
mod notebook;
mod npm;
mod python;
mod script;

pub use candidate::{Candidate, EARLIER_FILES};
pub use cargo::DEPENDENCY_TABLES;
pub use choose::{candidates, choose, choose_among, contenders, mentions, undecided};
pub use java::{is_version_to_build, missing_library};
pub use languages::{is_source_file, languages_and_tools, tools_for};
pub use notebook::{packages_of_notebook, script_of_notebook, script_path};
pub use python::is_python_package;
