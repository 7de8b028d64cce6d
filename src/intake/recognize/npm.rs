//! Finds the program of an npm package.

use std::path::Path;

use serde_json::Value;

use super::candidate::{Candidate, Kind, folder_and_name, word};
use crate::intake::tree::Tree;

/// Finds the script that `npm start` would give to node, or else the package's `bin` or `main`. Node is run directly,
/// because npm prints a banner on stdout.
pub fn programs(tree: &Tree, package_json: &Path) -> Vec<Candidate> {
    let (folder, _) = folder_and_name(package_json);
    let package: Value = serde_json::from_str(&tree.text(package_json)).unwrap_or_default();
    let has_build = package["scripts"]["build"].is_string();
    let started = package["scripts"]["start"].as_str().and_then(|start| start.strip_prefix("node "));
    let started = started.and_then(|arguments| arguments.split(' ').find(|word| !word.starts_with('-')));
    let bin = package["bin"].as_str().or_else(|| package["bin"].as_object()?.values().next()?.as_str());
    let exists = |script: &&str| has_build || tree.has(folder.join(script.trim_start_matches("./")));
    let Some(script) = [started, bin, package["main"].as_str()].into_iter().flatten().find(exists) else {
        return Vec::new();
    };
    let script = Path::new(script.trim_start_matches("./"));
    vec![Candidate {
        build: has_build.then(|| "npm run build".to_owned()),
        command: format!("node {}", word(script)),
        ..Candidate::new(folder, script, Kind::Project)
    }]
}
