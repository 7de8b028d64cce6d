//! Installs the Python and npm packages that a player lists. None of the player's code runs to do so.

mod install;
mod list;
mod npm_list;
pub mod own_module;
mod provide;
mod python_list;

pub use install::install;
pub use list::{InstalledPackages, Requirements};
pub use provide::{PackageChoice, Provided};
