//! `referee import`: from a course site's download to a folder for each student. Nothing is run.

mod download;
mod staging;
mod submissions;

pub use staging::ImportStatus;
pub use submissions::import;
