//! The source keeps to the layers in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::project;

/// The module path of each file under `src/`, such as `["log", "event"]`, with its text less its tests.
type Sources = BTreeMap<Vec<String>, String>;

/// The rules crate is read as the folder `games`, which is the name that the main crate imports it under.
fn sources() -> Sources {
    let mut sources = Sources::new();
    for (root, folder) in [(project("src"), ""), (project("rules/src"), "games/")] {
        for file in walkdir::WalkDir::new(&root).into_iter().flatten() {
            let path = format!("{folder}{}", file.path().strip_prefix(&root).unwrap().display());
            let Some(module) = path.strip_suffix(".rs").filter(|module| module.contains('/')) else {
                continue;
            };
            let text = std::fs::read_to_string(file.path()).unwrap();
            let text = text.replace("crate::", &format!("crate::{}", folder.replace('/', "::")));
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            let module = module.trim_end_matches("/mod").trim_end_matches("/lib");
            sources.insert(module.split('/').map(str::to_owned).collect(), code.join("\n"));
        }
    }
    sources.retain(|module, _| module[0] != "bin");
    sources
}

/// The paths in the tree at the start of `text`: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths_in(text: &mut &str) -> Vec<Vec<String>> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        let mut paths = Vec::new();
        while !text.trim_start().starts_with('}') {
            paths.extend(paths_in(text));
            *text = text.trim_start().trim_start_matches(',');
        }
        *text = &text.trim_start()[1..];
        return paths;
    }
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
    *text = rest;
    let Some(rest) = rest.strip_prefix("::") else { return vec![vec![name.to_owned()]] };
    *text = rest;
    paths_in(text).into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

/// The file that defines what `path` names, found by following re-exports.
fn defining_file(sources: &Sources, path: &[String]) -> Vec<String> {
    let length = (0..=path.len()).rfind(|&length| sources.contains_key(&path[..length])).unwrap();
    let (module, rest) = path.split_at(length);
    for (at, _) in sources[module].match_indices("pub use ") {
        for exported in paths_in(&mut &sources[module][at + "pub use ".len()..]) {
            let target = match exported[0].as_str() {
                "super" => [&module[..length - 1], &exported[1..]].concat(),
                _ => [module, &exported].concat(),
            };
            if rest.first() == exported.last() && sources.contains_key(&target[..target.len() - 1]) {
                return defining_file(sources, &target);
            }
        }
    }
    module.to_vec()
}

/// The files that each file names, by `crate::` or `super::`.
fn imports(sources: &Sources) -> BTreeMap<String, BTreeSet<String>> {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, text) in sources {
        let named = imports.entry(module.join("/")).or_default();
        for (prefix, base) in [("crate::", &module[..0]), ("super::", &module[..module.len() - 1])] {
            for (at, _) in text.match_indices(prefix) {
                for path in paths_in(&mut &text[at + prefix.len()..]) {
                    named.insert(defining_file(sources, &[base, &path].concat()).join("/"));
                }
            }
        }
        named.remove(&module.join("/"));
    }
    imports
}

#[test]
fn imports_point_down_the_table() {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows: Vec<&str> = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap())
        .collect();
    let folder = |file: &str| format!("`{}/`", file.split('/').next().unwrap().replace("games", "rules"));
    let row = |file: &str| {
        rows.iter()
            .position(|row| row.contains(&folder(file)))
            .unwrap_or_else(|| panic!("{file} is not in the table"))
    };
    let imports = imports(&sources());
    assert!(imports["referee/match_loop"].contains("log/judge"), "imports are not being found");
    for (file, named) in &imports {
        for other in named.iter().filter(|other| folder(other) != folder(file)) {
            assert!(row(other) > row(file), "{file} imports {other}, which is not in a lower row");
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let mut imports = imports(&sources());
    // Whatever imports nothing, or is imported by nothing, is in no cycle. Only cycles outlast that.
    loop {
        let before = imports.clone();
        imports.retain(|file, named| {
            named.iter().any(|other| before.contains_key(other))
                && before.values().any(|named| named.contains(file))
        });
        if imports.len() == before.len() {
            break;
        }
    }
    assert!(imports.is_empty(), "there is a cycle among {:?}", imports.keys());
}

#[test]
fn each_kind_of_outside_call_has_its_one_folder() {
    for (module, text) in sources() {
        let file = module.join("/");
        let forbidden: &[(bool, &[&str])] = &[
            (
                !file.starts_with("process/os"),
                &["libc::", "rustix::", "std::os::", "signal_hook::", "unsafe "],
            ),
            (!file.starts_with("cli"), &["clap"]),
            (!file.starts_with("ladder/store"), &["rusqlite", "SELECT ", "UPDATE ", "INSERT "]),
            (file.starts_with("games"), &["tokio", "std::fs", "std::io", "std::process", "Instant"]),
        ];
        for word in forbidden.iter().filter(|(applies, _)| *applies).flat_map(|(_, words)| *words) {
            assert!(!text.contains(word), "{file} has {word}");
        }
    }
}
