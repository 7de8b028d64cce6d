//! Reads the packages that a `package.json` lists, and refuses any that npm would not take from its registry.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::intake::tree::{has_extension, head};
use crate::text::{decode, quoted};

const LARGEST_FILE: u64 = 16 << 20;

/// Returns each package that the project in `folder` needs, with its versions. The list is empty if the folder's own
/// `node_modules` has them all.
pub fn list_in(folder: &Path) -> Result<Vec<(String, String)>> {
    let [project, lock] = ["package.json", "package-lock.json"].map(|name| read_json(&folder.join(name)));
    let tools = project["scripts"]["build"].is_string().then_some("devDependencies");
    let tables = ["dependencies"].into_iter().chain(tools).filter_map(|key| project[key].as_object());
    let listed: Vec<(&String, &Value)> = tables.flatten().collect();
    if listed.iter().all(|(name, _)| folder.join("node_modules").join(name).exists()) {
        return Ok(Vec::new());
    }
    let mut packages = Vec::new();
    for (name, versions) in listed {
        // Only the version is taken from the lock file. Its addresses could lead anywhere.
        let locked = lock["packages"][format!("node_modules/{name}")]["version"].as_str();
        let asked = versions.as_str().unwrap_or_default();
        ensure!(
            is_name(name) && [asked].into_iter().chain(locked).all(is_range),
            "package.json: {} is {}, which is a URL or a path. Packages come only from this machine's own registry: write a version, such as \"^1.2.0\"",
            quoted(name),
            quoted(asked)
        );
        packages.push((name.clone(), locked.unwrap_or(asked).to_owned()));
    }
    packages.sort();
    Ok(packages)
}

fn read_json(path: &Path) -> Value {
    let is_plain_file = path.symlink_metadata().is_ok_and(|file| file.is_file());
    let bytes = if is_plain_file { head(path, LARGEST_FILE) } else { Vec::new() };
    serde_json::from_str(&decode(&bytes)).unwrap_or_default()
}

fn is_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.starts_with('.') && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => is_part(scope) && is_part(name),
        None => is_part(name),
    }
}

fn is_range(versions: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " .-+^~<>=*|".contains(c);
    versions.chars().all(is_allowed)
        && !versions.starts_with('.')
        && !has_extension(Path::new(versions), &["tgz", "gz", "tar"])
}
