//! Searches a failed program's output for a program or package that this machine lacks.

use std::path::Path;

use super::tree::{head, walk};
use crate::text::decode;

/// Packages that a bot may import without listing them, by the names that it imports.
const WELL_KNOWN_PACKAGES: &str = "numpy scipy numba pandas sklearn torch tensorflow keras jax onnxruntime xgboost \
    lightgbm networkx sympy matplotlib PIL cv2 yaml tqdm sortedcontainers bitarray pygame gymnasium pyspiel gridref";
/// The files in which a project lists the packages that it needs.
const PACKAGE_LISTS: [&str; 6] =
    ["requirements.txt", "pyproject.toml", "Pipfile", "environment.yml", "package.json", "Gemfile"];
/// What Python, Node and Ruby say just before the name of a package that they cannot load.
const BEFORE_A_PACKAGE: [&str; 4] =
    ["No module named '", "Cannot find module '", "Cannot find package '", "cannot load such file -- "];
const LONGEST_LIST: u64 = 1 << 20;

const NEEDS: &str = "it needs ";

/// Says that the machine lacks `what`. Every such message ends with this line, so that they can be counted together.
pub fn lack(what: &str) -> String {
    format!("{NEEDS}{what}, which this machine lacks")
}

/// Returns what a message says is needed, and why it is not there, if the message ends with a line from [`lack`].
pub fn what_is_needed(message: &str) -> Option<&str> {
    Some(message.lines().last()?.split_once(NEEDS)?.1)
}

/// Names the newer tool that `output` asks for, if any.
pub fn newer_tool(output: &str) -> Option<&'static str> {
    if output.contains("UnsupportedClassVersionError") {
        return Some("a newer Java");
    }
    (output.contains("or higher is required") && output.contains("CMake")).then_some("a newer CMake")
}

/// Returns the program or system library that `output` says was not found, if it really is not installed. Names of
/// files in the entry's `folder` do not count, because the machine is not expected to have those.
pub fn program(output: &str, folder: &Path) -> Option<String> {
    let mut names = output.lines().filter_map(name_not_found);
    names.find(|name| is_missing_program(name, folder)).map(str::to_owned)
}

/// Whether `name` is a program that the machine could have installed, and has not.
pub fn is_missing_program(name: &str, folder: &Path) -> bool {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c));
    is_plain && which::which(name).is_err() && !is_own_name(name, folder)
}

/// Returns the missing name in a line such as `sh: 1: cc: not found`. Understands the messages of shells, make, env,
/// rustc, gcc and the dynamic loader.
fn name_not_found(line: &str) -> Option<&str> {
    let after = |before: &str| line.split_once(before)?.1.split(['`', '\'', ':']).next();
    if let Some(name) = after("error while loading shared libraries: ").or(after("cannot execute '")) {
        return Some(name);
    }
    if line.ends_with("` not found") {
        return after("linker `");
    }
    let is_from_a_launcher =
        ["make:", "make[", "env:", "/usr/bin/env:"].iter().any(|start| line.starts_with(start));
    let endings = [": not found", ": command not found", ": Command not found"].into_iter();
    let mut endings = endings.chain(is_from_a_launcher.then_some(": No such file or directory"));
    let name = endings.find_map(|ending| line.strip_suffix(ending))?.rsplit(": ").next()?;
    let name = name.trim_matches(['\'', '‘', '’']);
    Some(["/usr/bin/", "/usr/local/bin/"].iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name))
}

/// Returns the package that `output` says could not be loaded, if it is well known or the entry in `folder` lists it.
/// Any other name is assumed to be a module that the author misspelt or left out.
pub fn package(output: &str, folder: &Path) -> Option<String> {
    let name = BEFORE_A_PACKAGE.iter().find_map(|before| output.rsplit_once(before))?.1;
    let name = name.split(['\'', ' ', '\n']).next()?;
    let is_well_known = WELL_KNOWN_PACKAGES.split_whitespace().any(|known| known == name);
    (is_well_known || is_listed(name, folder) && !is_own_name(name, folder)).then(|| name.to_owned())
}

fn is_listed(package: &str, folder: &Path) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let is_part_of_name = |c: char| c.is_alphanumeric() || "_@/".contains(c);
    PACKAGE_LISTS.iter().map(|list| folder.join(list)).filter(|list| list.is_file()).any(|list| {
        let text = plain(&decode(&head(&list, LONGEST_LIST)));
        !package.is_empty() && text.split(|c| !is_part_of_name(c)).any(|word| word == plain(package))
    })
}

/// Whether the entry has a file or folder of that name, with or without an extension.
fn is_own_name(name: &str, folder: &Path) -> bool {
    walk(folder)
        .flatten()
        .any(|(path, _)| path.ends_with(name) || path.file_stem().is_some_and(|stem| stem == name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_launcher_is_understood() {
        for (line, name) in [
            ("run.sh: 2: exec: python3: not found", Some("python3")),
            ("run.sh: line 2: node: command not found", Some("node")),
            ("sh: 1: /usr/bin/g++: not found", Some("g++")),
            ("make[1]: gcc: No such file or directory", Some("gcc")),
            ("/usr/bin/env: ‘ruby’: No such file or directory", Some("ruby")),
            ("error: linker `cc` not found", Some("cc")),
            ("cc: fatal error: cannot execute 'cc1plus': execvp: No such file or directory", Some("cc1plus")),
            (
                "./bot: error while loading shared libraries: libgmp.so.10: cannot open it",
                Some("libgmp.so.10"),
            ),
            ("bot.c:1:10: fatal error: board.h: No such file or directory", None),
        ] {
            assert_eq!(name_not_found(line), name, "{line}");
        }
    }

    #[test]
    fn an_entrys_own_or_an_installed_name_is_not_the_machines_lack() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("solver.c"), "").unwrap();
        std::fs::write(folder.path().join("requirements.txt"), "Course-Tools==2\n").unwrap();
        let lacks = |name: &str| program(&format!("sh: 1: {name}: not found"), folder.path()).is_some();
        assert_eq!(["rare-compiler", "solver", "./bot", "sh"].map(lacks), [true, false, false, false]);
        let lacks = |name: &str| package(&format!("No module named '{name}'"), folder.path()).is_some();
        assert_eq!(["numpy", "course_tools", "helper", "numpy.typo"].map(lacks), [true, true, false, false]);
    }
}
