//! Finds the programs among the scripts of one language.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidate::{
    Candidate, Kind, folder_and_name, is_foreign, is_part_of_player, is_plainly_named, word,
};
use super::python::is_python_package;
use crate::intake::copy_names::without_copy_mark;
use crate::intake::tree::{Tree, has_extension};
use crate::text::shell_command;

/// What a Python program contains if it reads its input.
pub const PYTHON_READS: &[&str] = &["input(", "stdin", "open(0"];
/// What a script contains if it can be both imported and run.
const MAIN_GUARDS: [&str; 4] = ["__main__", "require.main", "import.meta", "__FILE__"];

pub fn programs(tree: &Tree, extensions: &[&str], reads: &[&str], interpreter: &str) -> Vec<Candidate> {
    let sources = tree.with_extension(extensions).filter(|path| !is_foreign(path));
    let sources: Vec<(&PathBuf, String)> = sources.map(|path| (path, tree.text(path))).collect();
    let imported = imported_names(&sources);
    let modules = sources.iter().filter(|(path, _)| has_extension(path, &["py"]));
    let mut packages: BTreeSet<&Path> = modules.map(|(path, _)| folder_and_name(path).0).collect();
    packages.retain(|folder| !folder.as_os_str().is_empty() && is_python_package(&tree.root.join(folder)));
    let candidate = |(path, text): &(&PathBuf, String)| {
        let (folder, name) = folder_and_name(path);
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        let kind = if interpreter == "bash" { Kind::ShellScript } else { Kind::Source };
        let mut found = Candidate::new(folder, name, kind);
        found.command = format!("{interpreter} {}", word(name));
        if packages.contains(folder) {
            let (above, package) = folder_and_name(folder);
            found.directory = above.to_owned();
            found.command = shell_command([interpreter, "-m", &format!("{}.{stem}", package.display())]);
        }
        found.evidence.stands_alone = !imported.contains(&*stem);
        found.is_library =
            !found.evidence.stands_alone && !MAIN_GUARDS.iter().any(|guard| text.contains(guard));
        found.evidence.reads_input = reads.iter().any(|call| text.contains(call));
        let (original, _) = without_copy_mark(name);
        let is_named =
            |names: &[&str]| names.iter().any(|name| original.file_stem().is_some_and(|stem| stem == *name));
        found.evidence.is_main = is_named(&["main", "__main__", "index"])
            || !found.evidence.reads_input && is_named(&["bot", "player"]);
        // A main program may only call into a module, so assume that it reads its input there.
        found.evidence.reads_input |= found.evidence.is_main;
        found
    };
    sources.iter().filter(|(_, text)| !text.trim().is_empty()).map(candidate).collect()
}

/// Lists the words of every line that imports something. A test or a trainer that imports the player does not make it a
/// library, so their lines are left out.
fn imported_names<'a>(sources: &'a [(&PathBuf, String)]) -> BTreeSet<&'a str> {
    let has_plain_name = sources.iter().any(|(path, _)| is_plainly_named(path));
    let importers = sources
        .iter()
        .filter(|(path, _)| is_part_of_player(path) && is_plainly_named(path) == has_plain_name);
    let lines = importers.flat_map(|(_, text)| text.lines().map(str::trim_start));
    let imports = lines.filter(|line| {
        ["import ", "from ", ". ", "source "].iter().any(|start| line.starts_with(start))
            || line.contains("require")
    });
    imports.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')).collect()
}
