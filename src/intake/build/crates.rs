//! Fetches the crates for a Cargo build in the sandbox, which has no network.
//!
//! Cargo fetches the crates before the build, outside the sandbox. It sees only a manifest that we write, with the
//! names, versions and features of the crates, and the submission's lock file. So none of the submission's code or
//! settings take effect, and only the user's own registry is asked.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use toml::{Table, Value};

use crate::intake::blame::BuildFailed;
use crate::intake::recognize::DEPENDENCY_TABLES;
use crate::intake::tree::Tree;
use crate::process::os::{self, Scratch};
use crate::process::{Launch, run_tool};
use crate::text::{OsText, parse_toml, shell_command};

const TIME_LIMIT: Duration = Duration::from_secs(300);
/// Phrases that Cargo prints for a wrong crate name, version or lock file. Any other failure to fetch is the fault of
/// the machine or its network.
const ENTRYS_MISTAKES: [&str; 5] =
    ["no matching package", "failed to select a version", "failed to parse", "checksum for", "lock file"];
const KEPT_KEYS: [&str; 4] = ["version", "features", "default-features", "package"];

/// Puts the crates that the manifests in `folder` need into `tools`, and returns the environment that has
/// Cargo use them. `tree` lists the folder's files.
pub fn fetch(folder: &Path, tree: &Tree, tools: &Path) -> Result<Vec<(String, OsText)>> {
    let mut wanted = Vec::new();
    for path in tree.files.iter().filter(|path| path.ends_with("Cargo.toml")) {
        // A submission with a `vendor` folder already has its crates, so nothing is fetched.
        if path.iter().any(|name| name == "vendor") {
            return Ok(Vec::new());
        }
        let manifest = read_plain(&folder.join(path)).and_then(|text| parse_toml::<Value>(path, &text).ok());
        for (name, keys) in manifest.iter().flat_map(dependencies) {
            wanted.extend(from_registry(name, keys).filter(|keys| !wanted.contains(keys)));
        }
    }
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    // Each dependency gets a name of its own, because two packages may want different versions of one crate.
    let crates =
        (0..).zip(wanted).map(|(number, keys)| (format!("wanted-{number}"), Value::Table(keys))).collect();
    let project = Scratch::new()?;
    let package = "[package]\nname = \"wanted\"\nversion = \"0.0.0\"\nedition = \"2021\"\nresolver = \"3\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
    let dependencies =
        toml::to_string(&Table::from_iter([("dependencies".to_owned(), Value::Table(crates))]))?;
    fs::write(project.path().join("Cargo.toml"), package.to_owned() + &dependencies)?;
    fs::write(project.path().join("lib.rs"), "")?;
    let lock = tree.files.iter().find(|path| path.ends_with("Cargo.lock"));
    if let Some(lock) = lock.and_then(|path| read_plain(&folder.join(path))) {
        fs::write(project.path().join("Cargo.lock"), lock)?;
    }
    let vendor = tools.join("vendor");
    let script =
        format!("cargo vendor --quiet --respect-source-config {} > /dev/null", shell_command([&vendor]));
    if let Err(problem) =
        run_tool(&Launch::shell(script, Some(project.path())), None, TIME_LIMIT, |_| Ok(()))?
    {
        let is_machine_fault = !ENTRYS_MISTAKES.iter().any(|phrase| problem.contains(phrase));
        let message = format!("its crates could not be fetched: `cargo vendor` {problem}");
        bail!(BuildFailed { message, is_machine_fault });
    }
    let home = tools.join("cargo");
    fs::create_dir(&home)?;
    let directory = Value::from(vendor.to_string_lossy().into_owned());
    let config = format!(
        "[source.crates-io]\nreplace-with = \"fetched\"\n[source.fetched]\ndirectory = {directory}\n"
    );
    fs::write(home.join("config.toml"), config)?;
    Ok(vec![("CARGO_HOME".to_owned(), home.into())])
}

fn read_plain(path: &Path) -> Option<String> {
    std::io::read_to_string(os::open_unless_link(path, false)?).ok()
}

/// Lists a manifest's dependencies, each with its keys.
fn dependencies(manifest: &Value) -> Vec<(String, Table)> {
    let targets = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let sections = [manifest].into_iter().chain(manifest.get("workspace")).chain(targets);
    let tables = sections
        .flat_map(|section| DEPENDENCY_TABLES.iter().filter_map(|name| section.get(name)?.as_table()));
    let with_keys = |(name, value): (&String, &Value)| match value {
        Value::Table(keys) => (name.clone(), keys.clone()),
        version => (name.clone(), Table::from_iter([("version".to_owned(), version.clone())])),
    };
    tables.flatten().map(with_keys).collect()
}

/// Returns the keys that fetch a dependency, or `None` if it is from a path, a git repository or another registry.
fn from_registry(name: String, mut keys: Table) -> Option<Table> {
    if !keys.contains_key("version") || ["path", "git", "registry"].iter().any(|key| keys.contains_key(*key))
    {
        return None;
    }
    keys.retain(|key, _| KEPT_KEYS.contains(&key));
    keys.entry("package").or_insert(name.into());
    Some(keys)
}

/// Explains a failed build in the sandbox whose `output` shows that Cargo tried to fetch a git repository.
pub fn git_dependency(tree: &Tree, output: &str) -> Option<String> {
    let manifests = tree.files.iter().filter(|path| path.ends_with("Cargo.toml"));
    let mut all = manifests
        .filter_map(|path| parse_toml::<Value>(path, &tree.text(path)).ok())
        .flat_map(|it| dependencies(&it));
    let (name, _) = all.find(|(_, keys)| keys.contains_key("git") && output.contains("git"))?;
    Some(format!(
        "Its crate `{name}` comes from a git repository, and a build has no network in the sandbox. Use a version from crates.io, or hand in the crates with `cargo vendor`."
    ))
}
