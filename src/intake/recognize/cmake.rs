//! Finds the programs of a CMake project. Its files are only parsed, because CMake itself would run parts of them.

use std::collections::HashMap;
use std::path::Path;

use super::candidate::{Candidate, Kind, folder_and_name, is_foreign};
use super::makefile;
use crate::intake::tree::Tree;
use crate::text::shell_command;

const FILE: &str = "CMakeLists.txt";
const LONGEST_NAME: usize = 200;
/// Copies the program that the build has just linked. It is searched for, because a project can give it any name and
/// folder.
const COPY_PROGRAM: &str = r#"cp "$(find . -type f -perm -100 -newer .cmake/CMakeCache.txt ! -path '*/CMakeFiles/*' ! -name '*.so*' ! -name '*.dylib' | head -n 1)" bot.bin"#;

pub fn programs(tree: &Tree, path: &Path) -> Vec<Candidate> {
    let (folder, _) = folder_and_name(path);
    let is_subproject = folder.ancestors().skip(1).any(|above| tree.has(above.join(FILE)));
    // CLion writes a CMakeLists.txt beside a Makefile that its user still builds with.
    if is_subproject || !makefile::programs(tree, &folder.join("Makefile")).is_empty() {
        return Vec::new();
    }
    let others =
        tree.files.iter().filter(|file| file.ends_with(FILE) && file.starts_with(folder) && *file != path);
    let files = [path].into_iter().chain(others.map(|file| &**file).filter(|file| !is_foreign(file)));
    let mut variables = HashMap::new();
    let mut candidates = Vec::new();
    for file in files {
        for target in executables(&tree.text(file), &mut variables) {
            let within = folder_and_name(file).0.strip_prefix(folder).unwrap_or(Path::new("")).join(&target);
            let mut found = Candidate::new(folder, &within, Kind::Project);
            let target = shell_command([&target]);
            found.build = Some(format!(
                "cmake -S . -B .cmake -DCMAKE_BUILD_TYPE=Release > /dev/null && cmake --build .cmake --target {target} -- -s && {COPY_PROGRAM}"
            ));
            found.command = "./bot.bin".to_owned();
            candidates.push(found);
        }
    }
    candidates
}

/// Lists the names that `add_executable` is given. `variables` holds what `project` and `set` have defined so far.
fn executables(text: &str, variables: &mut HashMap<String, String>) -> Vec<String> {
    let code: Vec<&str> = text.lines().map(|line| line.split('#').next().unwrap_or_default()).collect();
    let mut names = Vec::new();
    for call in code.join("\n").split(')') {
        let Some((command, arguments)) = call.split_once('(') else { continue };
        let words: Vec<String> =
            arguments.split_whitespace().take(2).map(|word| expanded(word, variables)).collect();
        match (&*command.trim().to_lowercase(), &words[..]) {
            ("project", [name, ..]) => {
                variables.insert("PROJECT_NAME".to_owned(), name.clone());
                variables.entry("CMAKE_PROJECT_NAME".to_owned()).or_insert(name.clone());
            }
            ("set", [name, value]) => drop(variables.insert(name.clone(), value.clone())),
            ("add_executable", [name, ..]) if !name.contains(['$', '/', ':']) => names.push(name.clone()),
            _ => {}
        }
    }
    names
}

/// Replaces each known `${NAME}` in a word. An unknown one keeps its `$`.
fn expanded(word: &str, variables: &HashMap<String, String>) -> String {
    let mut parts = word.trim_matches('"').split("${");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
        text += variables.get(name).filter(|_| text.len() < LONGEST_NAME).map_or("$", |value| value);
        text += rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_found_through_variables() {
        let text = "PROJECT (\"my\" C)\r\nset(NAME ${PROJECT_NAME}-bot)\n# add_executable(old a.c)\nadd_executable(${NAME}\n a.c)\nadd_executable(${OTHER} b.c)";
        assert_eq!(executables(text, &mut HashMap::new()), ["my-bot"]);
    }
}
