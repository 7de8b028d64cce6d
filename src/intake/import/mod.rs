//! `referee import`, which turns a course site's download into one folder for each student. No submission is run.

mod download;
mod gather;
mod gradescope;
mod staging;
mod submissions;

pub use staging::ImportStatus;
pub use submissions::import;
