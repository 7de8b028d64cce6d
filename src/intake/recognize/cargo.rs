//! The programs of a Cargo package, by the rules in "Cargo Targets" of the Cargo Book.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::candidate::{Candidate, Kind};
use crate::intake::tree::Tree;
use crate::text::shell_command;

pub const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "build-dependencies", "dev-dependencies"];

pub fn programs(tree: &Tree, manifest_path: &Path) -> Vec<Candidate> {
    let folder = manifest_path.parent().unwrap_or(manifest_path);
    // A manifest that cannot be read still names a project, so that Cargo itself says what is wrong.
    let manifest: Table = toml::from_str(&tree.text(manifest_path)).unwrap_or_default();
    let text = |table: Option<&Value>, key: &str| table?.get(key)?.as_str().map(str::to_owned);
    let package = manifest.get("package");

    // Each program's name, by the path of its source.
    let mut programs = BTreeMap::<PathBuf, String>::new();
    for source in tree.with_extension(&["rs"]).filter_map(|path| path.strip_prefix(folder).ok()) {
        let parts: Vec<_> = source.iter().map(|part| part.to_string_lossy()).collect();
        let name = match parts.iter().map(|part| &**part).collect::<Vec<_>>()[..] {
            ["src", "main.rs"] => text(package, "name").unwrap_or("bot".to_owned()),
            ["src", "bin", file] => file.trim_end_matches(".rs").to_owned(),
            ["src", "bin", name, "main.rs"] => name.to_owned(),
            _ => continue,
        };
        programs.insert(source.to_owned(), name);
    }
    for bin in manifest.get("bin").and_then(Value::as_array).into_iter().flatten() {
        if let (Some(name), Some(path)) = (text(Some(bin), "name"), text(Some(bin), "path")) {
            programs.insert(path.trim_start_matches("./").into(), name);
        }
    }

    let candidate = |(source, name): (PathBuf, String)| {
        let mut found = Candidate::new(folder, Path::new(&name), Kind::Project);
        // The target folder is given explicitly, because a workspace or the user's settings could put it elsewhere.
        found.build = Some(shell_command([
            "cargo",
            "build",
            "--release",
            "--target-dir=target",
            &format!("--bin={name}"),
        ]));
        found.command = shell_command([format!("./target/release/{name}")]);
        found.evidence.is_main = match text(package, "default-run") {
            Some(default) => default == name,
            None => source == Path::new("src/main.rs"),
        };
        found
    };
    programs.into_iter().map(candidate).collect()
}
