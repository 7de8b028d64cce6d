//! The languages and build tools that are recognized. Each is one row of [`LANGUAGES`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::candidate::{Candidate, Kind, is_foreign, is_part_of_player};
use super::python::is_python_package;
use super::{cargo, makefile};
use crate::intake::tree::{Tree, has_extension, head};
use crate::text::shell_command;

pub struct Language {
    name: &'static str,
    /// The tools that must be installed.
    tools: &'static [&'static str],
    form: Form,
}

enum Form {
    /// A file with one of these names describes a project. The function lists the programs that it makes.
    Project(&'static [&'static str], fn(&Tree, &Path) -> Vec<Candidate>),
    /// Each source file that contains `main` is a program. It is compiled with the source files that do not contain
    /// `main`. `build` and `command` may use `{program}`, `{main}`, `{others}`, `{includes}` and `{class}`.
    Compiled {
        extensions: &'static [&'static str],
        main: &'static str,
        build: &'static str,
        command: &'static str,
    },
    /// Any source file may be the program. A file that contains one of the strings in `reads` is assumed to read its
    /// input.
    Script { extensions: &'static [&'static str], reads: &'static [&'static str] },
    /// A file that can be run as it is.
    Ready,
}

#[rustfmt::skip]
pub const LANGUAGES: &[Language] = &[
    Language { name: "Make", tools: &["make"], form: Form::Project(&["GNUmakefile", "makefile", "Makefile"], makefile::programs) },
    Language { name: "Cargo", tools: &["cargo"], form: Form::Project(&["Cargo.toml"], cargo::programs) },
    Language { name: "Go", tools: &["go"], form: Form::Project(&["go.mod"], go_programs) },
    Language { name: "npm", tools: &["node"], form: Form::Project(&["package.json"], npm_programs) },
    Language { name: "C", tools: &["cc"], form: Form::Compiled { extensions: &["c"], main: "main(", build: "cc -O2 -o {program} {main}{others}{includes} -lm", command: "{program}" } },
    Language { name: "C++", tools: &["c++"], form: Form::Compiled { extensions: &["cpp", "cc", "cxx"], main: "main(", build: "c++ -O2 -std=c++20 -pthread -o {program} {main}{others}{includes}", command: "{program}" } },
    Language { name: "Rust", tools: &["rustc"], form: Form::Compiled { extensions: &["rs"], main: "main(", build: "rustc --edition 2021 -O --crate-name bot -o {program} {main}", command: "{program}" } },
    Language { name: "Go", tools: &["go"], form: Form::Compiled { extensions: &["go"], main: "main(", build: "go build -o {program} {main}{others}", command: "{program}" } },
    Language { name: "Java", tools: &["javac", "java"], form: Form::Compiled { extensions: &["java"], main: "main(", build: "javac -encoding UTF-8 -d .classes {main}{others}", command: "java -cp .classes {class}" } },
    Language { name: "Python", tools: &["python3"], form: Form::Script { extensions: &["py"], reads: &["input(", "stdin", "open(0"] } },
    Language { name: "JavaScript", tools: &["node"], form: Form::Script { extensions: &["js", "mjs", "cjs"], reads: &["stdin", "Sync(0"] } },
    Language { name: "Ruby", tools: &["ruby"], form: Form::Script { extensions: &["rb"], reads: &["gets", "STDIN", "stdin", "ARGF"] } },
    Language { name: "shell", tools: &["bash"], form: Form::Script { extensions: &["sh", "bash"], reads: &["read "] } },
    Language { name: "a ready program", tools: &[], form: Form::Ready },
];

pub fn is_source_file(path: &Path) -> bool {
    LANGUAGES.iter().any(|language| match language.form {
        Form::Compiled { extensions, .. } | Form::Script { extensions, .. } => {
            has_extension(path, extensions)
        }
        Form::Project(..) | Form::Ready => false,
    })
}

/// The programs that build or run a file of this name.
pub fn tools_for(path: &Path) -> impl Iterator<Item = &'static str> {
    let uses = |language: &&Language| match language.form {
        Form::Compiled { extensions, .. } | Form::Script { extensions, .. } => {
            has_extension(path, extensions)
        }
        Form::Project(names, _) => names.iter().any(|name| path.ends_with(name)),
        Form::Ready => false,
    };
    LANGUAGES.iter().filter(uses).flat_map(|language| language.tools.iter().copied())
}

impl Language {
    pub fn candidates(&self, tree: &Tree) -> Vec<Candidate> {
        let mut found = match self.form {
            Form::Project(names, programs) => {
                let is_build_file =
                    |path: &&PathBuf| names.iter().any(|name| path.ends_with(name)) && !is_foreign(path);
                tree.files.iter().filter(is_build_file).flat_map(|file| programs(tree, file)).collect()
            }
            Form::Compiled { extensions, main, build, command } => {
                compiled(tree, extensions, main, build, command)
            }
            Form::Script { extensions, reads } => scripts(tree, extensions, reads, self.tools[0]),
            Form::Ready => ready_programs(tree),
        };
        for candidate in &mut found {
            candidate.language = self.name;
            candidate.tools = self.tools;
        }
        found
    }
}

fn folder_and_name(path: &Path) -> (&Path, &Path) {
    (path.parent().unwrap_or(path), Path::new(path.file_name().unwrap_or_default()))
}

/// Formats a path as one word of a command. The `./` keeps it from being mistaken for an option.
fn word(path: &Path) -> String {
    shell_command([Path::new(".").join(path)])
}

/// Whether a line that is not a comment has `main` as a whole name. Spaces before its bracket do not count.
fn defines(text: &str, main: &str) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    code.map(|line| format!(" {}", line.replace(" (", "(").replace('\t', " ")))
        .any(|line| line.contains(&format!(" {main}")))
}

fn compiled(tree: &Tree, extensions: &[&str], main: &str, build: &str, command: &str) -> Vec<Candidate> {
    let sources = tree.with_extension(extensions).filter(|path| !is_foreign(path));
    let (mains, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
        sources.partition(|path| defines(&tree.text(path), main));
    let others: String =
        others.iter().filter(|path| is_part_of_player(path)).map(|path| format!(" {}", word(path))).collect();
    let headers = tree.with_extension(&["h", "hpp"]).filter(|path| !is_foreign(path));
    let includes: BTreeSet<String> =
        headers.map(|path| format!(" -I {}", word(folder_and_name(path).0))).collect();
    let includes: String = includes.into_iter().collect();
    let candidate = |source: &PathBuf| {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let package = tree
            .text(source)
            .lines()
            .find_map(|line| Some(line.strip_prefix("package ")?.split_once(';')?.0.trim().to_owned()));
        let class = package.map_or(stem.to_string(), |package| format!("{package}.{stem}"));
        let is_taken = tree.folders.iter().any(|folder| *folder == Path::new(&*stem));
        let program = if is_taken { format!("{stem}.bin") } else { stem.to_string() };
        // Each placeholder is filled only once, so that braces in a file name are not treated as placeholders.
        let fill = |template: &str| -> String {
            let part = |(index, part): (usize, &str)| match part {
                _ if index % 2 == 0 => part.to_owned(),
                "main" => word(source),
                "program" => word(Path::new(&program)),
                "others" => others.clone(),
                "includes" => includes.clone(),
                _ => shell_command([&class]),
            };
            template.split(['{', '}']).enumerate().map(part).collect()
        };
        let (folder, name) = folder_and_name(source);
        let found = Candidate::new(folder, name, Kind::Source);
        Candidate { directory: PathBuf::new(), build: Some(fill(build)), command: fill(command), ..found }
    };
    mains.into_iter().map(candidate).collect()
}

fn scripts(tree: &Tree, extensions: &[&str], reads: &[&str], interpreter: &str) -> Vec<Candidate> {
    let sources = tree.with_extension(extensions).filter(|path| !is_foreign(path));
    let sources: Vec<(&PathBuf, String)> = sources.map(|path| (path, tree.text(path))).collect();
    // A test that imports the player does not make it a library.
    let importers = sources.iter().filter(|(path, _)| is_part_of_player(path));
    let lines = importers.flat_map(|(_, text)| text.lines().map(str::trim_start));
    let imports = lines.filter(|line| {
        ["import ", "from ", ". ", "source "].iter().any(|start| line.starts_with(start))
            || line.contains("require")
    });
    let imported: BTreeSet<&str> =
        imports.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')).collect();
    let modules = sources.iter().filter(|(path, _)| has_extension(path, &["py"]));
    let mut packages: BTreeSet<&Path> = modules.map(|(path, _)| folder_and_name(path).0).collect();
    packages.retain(|folder| !folder.as_os_str().is_empty() && is_python_package(&tree.root.join(folder)));
    let candidate = |(path, text): &(&PathBuf, String)| {
        let (folder, name) = folder_and_name(path);
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        let mut found = Candidate::new(
            folder,
            name,
            if interpreter == "bash" { Kind::ShellScript } else { Kind::Source },
        );
        found.command = format!("{interpreter} {}", word(name));
        if packages.contains(folder) {
            let (above, package) = folder_and_name(folder);
            found.directory = above.to_owned();
            found.command = shell_command([interpreter, "-m", &format!("{}.{stem}", package.display())]);
        }
        found.evidence.stands_alone = !imported.contains(&*stem);
        found.evidence.reads_input = reads.iter().any(|call| text.contains(call));
        found.evidence.is_main = ["main", "__main__", "index"].contains(&&*stem)
            || !found.evidence.reads_input && ["bot", "player"].contains(&&*stem);
        // A main program may only call into a module, so assume that it reads its input there.
        found.evidence.reads_input |= found.evidence.is_main;
        found
    };
    sources.iter().filter(|(_, text)| !text.trim().is_empty()).map(candidate).collect()
}

fn ready_programs(tree: &Tree) -> Vec<Candidate> {
    let is_program = |path: &&PathBuf| {
        let start = head(&tree.root.join(path), 4);
        let is_binary = crate::intake::preflight::system_of_binary(&start).is_some();
        (is_binary || start.starts_with(b"#!"))
            && !is_source_file(path)
            && !has_extension(path, &["o", "so", "dylib", "dll", "class"])
    };
    let candidate = |path: &PathBuf| {
        let (folder, name) = folder_and_name(path);
        Candidate { command: word(name), ..Candidate::new(folder, name, Kind::Ready) }
    };
    tree.files.iter().filter(is_program).map(candidate).collect()
}

/// Lists the programs of a Go module. Each folder that has a `func main` is one program.
fn go_programs(tree: &Tree, go_mod: &Path) -> Vec<Candidate> {
    let (module, _) = folder_and_name(go_mod);
    let mains = tree.with_extension(&["go"]).filter(|path| tree.text(path).contains("\nfunc main()"));
    let packages: BTreeSet<&Path> =
        mains.filter_map(|path| path.parent()?.strip_prefix(module).ok()).collect();
    let candidate = |package: &Path| {
        let mut found = Candidate::new(module, &package.join("main.go"), Kind::Project);
        found.build = Some(format!("go build -buildvcs=false -o bot.bin {}", word(package)));
        found.command = "./bot.bin".to_owned();
        found.evidence.is_main = package.as_os_str().is_empty();
        found
    };
    packages.into_iter().map(candidate).collect()
}

/// Finds the program of an npm package: the script that `npm start` would give to node, or else the package's `bin` or
/// `main`. Node is run directly, because npm prints a banner on stdout.
fn npm_programs(tree: &Tree, package_json: &Path) -> Vec<Candidate> {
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
    let needs = |key: &str| package[key].as_object().is_some_and(|packages| !packages.is_empty());
    let mut steps = Vec::new();
    if (needs("dependencies") || has_build && needs("devDependencies"))
        && !tree.folders.contains(&folder.join("node_modules"))
    {
        steps.push("npm install --no-audit --no-fund --fetch-retries=0");
    }
    if has_build {
        steps.push("npm run build");
    }
    let script = Path::new(script.trim_start_matches("./"));
    let build = (!steps.is_empty()).then(|| steps.join(" && "));
    vec![Candidate {
        build,
        command: format!("node {}", word(script)),
        ..Candidate::new(folder, script, Kind::Project)
    }]
}
