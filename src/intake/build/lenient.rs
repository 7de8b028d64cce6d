//! `--lenient-build`, which works around errors in code that builds on its author's machine but not on this one.

use std::env;
use std::fs;
use std::path::Path;

use anyhow::Result;
use toml::Table;

use crate::intake::installed::ask;
use crate::intake::recognize::DEPENDENCY_TABLES;
use crate::intake::tree::{Tree, has_extension};
use crate::process::os;
use crate::text::{OsText, joined, shell_command};

/// Declarations that macOS's headers include automatically and Linux's do not. Every C or C++ source gets them.
const PRELUDE: &str = "#ifndef __ASSEMBLER__
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#ifndef OPEN_MAX
#define OPEN_MAX 10240
#endif
#endif
";
/// Headers that only macOS has, each with the header that replaces it here.
const MAC_HEADERS: [(&str, &str); 3] =
    [("sys/syslimits.h", "limits.h"), ("malloc/malloc.h", "malloc.h"), ("sys/_types.h", "sys/types.h")];
/// The compilers to wrap. Each row has the installed compiler, the options that restore an older compiler's defaults,
/// the older standards to try if a source does not compile, and the names under which the wrapper is written.
const COMPILERS: [(&str, &str, &str, [&str; 3]); 2] = [
    ("cc", "-std=gnu17 -fcommon", "", ["cc", "gcc", "clang"]),
    ("c++", "", "-std=gnu++14 -std=gnu++98", ["c++", "g++", "clang++"]),
];
/// Linker options that put all libraries in one group. The linker searches a group repeatedly, so the order of the
/// libraries does not matter, as on macOS.
const GROUP: [&str; 2] = if cfg!(target_os = "linux") {
    ["-Wl,--no-as-needed -Wl,--start-group", "-Wl,--end-group"]
} else {
    ["", ""]
};

/// Whether the submission has sources in a language that a lenient build can help.
pub fn could_help(tree: &Tree) -> bool {
    tree.with_extension(&["c", "cpp", "cc", "cxx", "rs", "go"]).next().is_some()
}

/// Writes a script into `tools` for each compiler's name, and returns the environment that has a build use them.
pub fn wrap_compilers(tools: &Path) -> Result<Vec<(String, OsText)>> {
    let bin = tools.join("bin");
    fs::create_dir(&bin)?;
    fs::write(tools.join("prelude.h"), PRELUDE)?;
    let prelude = shell_command([tools.join("prelude.h")]);
    for (name, ours) in MAC_HEADERS {
        let path = tools.join(name);
        fs::create_dir_all(path.parent().unwrap_or(tools))?;
        fs::write(path, format!("#include <{ours}>\n"))?;
    }
    let headers = shell_command([tools]);
    for (installed, defaults, older, names) in COMPILERS {
        let Ok(compiler) = which::which(installed) else { continue };
        let script = format!(
            "#!/bin/sh\n\
             for word; do\n  shift\n  case $word in -Werror* | -pedantic-errors | -Weverything) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\n\
             compile() {{ {} -w -fpermissive {defaults} -include {prelude} -idirafter {headers} {} \"$@\" -lm {}; }}\n\
             compile \"$@\" && exit\n\
             for standard in {older}; do compile \"$@\" $standard 2> /dev/null && exit; done\n\
             exit 1\n",
            shell_command([compiler]),
            GROUP[0],
            GROUP[1]
        );
        for name in names {
            os::write_new(&bin.join(name), true, &mut script.as_bytes())?;
        }
    }
    let path =
        env::join_paths([bin].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
    Ok(vec![
        ("PATH".to_owned(), path.into()),
        // A failed step, such as the build of a visualizer, does not stop make. The player itself must still be built.
        ("MAKEFLAGS".to_owned(), "i".into()),
        ("RUSTFLAGS".to_owned(), "--cap-lints=allow".into()),
    ])
}

/// Fixes common portability problems in `copy`, which is a copy of `tree`.
pub fn mend_copy(tree: &Tree, copy: &Path) -> Result<()> {
    // File names on macOS ignore case, so `Libft` is found there as `libft`.
    let sources = tree.files.iter().filter(|file| has_extension(file, &["c", "h"]));
    for path in tree.folders.iter().chain(sources) {
        let name = path.file_name().unwrap_or_default();
        os::symlink(name, copy.join(path).with_file_name(name.to_ascii_lowercase())).ok();
    }
    for manifest in tree.files.iter().filter(|file| file.ends_with("Cargo.toml")) {
        drop_visualizers_crates(tree, manifest, copy)?;
    }
    // Go writes its own version into a new module, and an older Go refuses that.
    for module in tree.files.iter().filter(|file| file.ends_with("go.mod")) {
        let text = tree.text(module);
        let kept = text.lines().filter(|line| !line.starts_with("go ") && !line.starts_with("toolchain "));
        fs::write(copy.join(module), joined(kept.chain([&*go_line()]), "\n"))?;
    }
    // CLion does the same with the version of CMake that it comes with.
    for list in tree.files.iter().filter(|file| file.ends_with("CMakeLists.txt")) {
        let text = tree.text(list);
        let mended =
            text.lines().map(|line| match line.trim().to_lowercase().starts_with("cmake_minimum_required") {
                true => "cmake_minimum_required(VERSION ${CMAKE_VERSION})",
                false => line,
            });
        fs::write(copy.join(list), joined(mended, "\n"))?;
    }
    Ok(())
}

/// Returns the line of a `go.mod` that asks for the installed version of Go.
fn go_line() -> String {
    let answer = ask("go", &["env", "GOVERSION"], None).unwrap_or_default().concat();
    let numbers: Vec<&str> =
        answer.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    if let [major, minor, ..] = numbers[..] { format!("go {major}.{minor}\n") } else { String::new() }
}

/// Removes from the copied manifest the crates that the player's sources never mention.
///
/// A student's package often holds their own visualizer beside the player, and Cargo builds the visualizer's crates for
/// both programs. Those crates may need system libraries that this machine lacks, which would fail the player's build.
fn drop_visualizers_crates(tree: &Tree, manifest_path: &Path, copy: &Path) -> Result<()> {
    let Ok(mut manifest) = toml::from_str::<Table>(&tree.text(manifest_path)) else { return Ok(()) };
    let is_players = |path: &&std::path::PathBuf| !path.to_string_lossy().to_lowercase().contains("visu");
    let sources: String =
        tree.with_extension(&["rs"]).filter(is_players).map(|path| tree.text(path)).collect();
    for table in DEPENDENCY_TABLES {
        if let Some(crates) = manifest.get_mut(table).and_then(toml::Value::as_table_mut) {
            crates.retain(|name, _| sources.contains(&name.replace('-', "_")));
        }
    }
    Ok(fs::write(copy.join(manifest_path), toml::to_string(&manifest)?)?)
}
