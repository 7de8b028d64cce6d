//! Gradescope's export, whose folders are named by numbers. A file beside them says whose each one is.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_norway::Value;

pub const FILE: &str = "submission_metadata.yml";
/// The file holds the autograder's output for every attempt, and so can be large.
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<BTreeMap<String, Value>>,
}

/// Returns the students of each submission in `folder`, by the submission's file name. Each student is given by their
/// student number and address, or by name if the export has neither.
pub fn submitters_in(folder: &Path) -> Result<BTreeMap<String, Vec<Vec<String>>>> {
    let file = File::open(folder.join(FILE))?.take(LARGEST_FILE);
    let records: BTreeMap<String, Record> = serde_norway::from_reader(file)
        .with_context(|| format!("cannot read Gradescope's {FILE}; export it again"))?;
    let names = |student: &BTreeMap<String, Value>| {
        let text = |key: &str| match student.get(key)? {
            Value::Number(number) => Some(number.to_string()),
            value => value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned),
        };
        let known: Vec<String> = [":sid", ":email"].into_iter().filter_map(text).collect();
        if known.is_empty() { Vec::from_iter(text(":name")) } else { known }
    };
    Ok(records
        .into_iter()
        .map(|(name, record)| (name, record.submitters.iter().map(names).collect()))
        .collect())
}
