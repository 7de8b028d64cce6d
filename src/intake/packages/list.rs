//! Lists of packages, as they are asked for and as they are recorded.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::python_list::parse_requirements;
use crate::text::{self, OsText};

/// What is to be installed. Players with equal lists share one installation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PackageList {
    /// The lines of a requirements file, for the interpreter `python`.
    Pip { python: String, lines: Vec<String> },
    /// Each package's name, and the versions that it may have.
    Npm(Vec<(String, String)>),
}

/// A list, and what it was resolved to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstalledPackages {
    pub list: PackageList,
    /// Each installed package, as `NAME==VERSION` or `NAME@VERSION`. There are none if the list could not be installed.
    pub versions: Vec<String>,
}

/// The course's Python packages, which every player gets in place of its own list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requirements {
    /// The file that the list was read from, for printed commands.
    pub file: OsText,
    pub lines: Vec<String>,
}

impl Requirements {
    pub const USUAL_FILE: &str = "requirements.txt";

    pub fn read(file: &Path) -> Result<Requirements> {
        let lines = parse_requirements(&text::read(file)?).with_context(|| file.display().to_string())?;
        Ok(Requirements { file: file.into(), lines })
    }
}
