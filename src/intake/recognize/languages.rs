//! The languages and build tools that are recognized. Each is one row of [`LANGUAGES`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, Kind, defines_main, folder_and_name, is_foreign, is_part_of_player, word};
use super::{cargo, cmake, java, makefile, notebook, npm, script};
use crate::intake::tree::{Tree, has_extension, head};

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
    /// `main`. `build` and `command` may use `{program}`, `{main}`, `{others}` and `{includes}`.
    Compiled { extensions: &'static [&'static str], build: &'static str, command: &'static str },
    /// Any source file may be the program. A file that contains one of the strings in `reads` is assumed to read its
    /// input.
    Script { extensions: &'static [&'static str], reads: &'static [&'static str] },
    /// The function lists the programs among the files with this extension.
    Files(&'static str, fn(&Tree) -> Vec<Candidate>),
    /// A file that can be run as it is.
    Ready,
}

#[rustfmt::skip]
pub const LANGUAGES: &[Language] = &[
    Language { name: "Make", tools: &["make"], form: Form::Project(&["GNUmakefile", "makefile", "Makefile"], makefile::programs) },
    Language { name: "CMake", tools: &["cmake", "make"], form: Form::Project(&["CMakeLists.txt"], cmake::programs) },
    Language { name: "Cargo", tools: &["cargo"], form: Form::Project(&["Cargo.toml"], cargo::programs) },
    Language { name: "Go", tools: &["go"], form: Form::Project(&["go.mod"], go_programs) },
    Language { name: "npm", tools: &["node"], form: Form::Project(&["package.json"], npm::programs) },
    Language { name: "C", tools: &["cc"], form: Form::Compiled { extensions: &["c"], build: "cc -O2 -o {program} {main}{others}{includes} -lm", command: "{program}" } },
    Language { name: "C++", tools: &["c++"], form: Form::Compiled { extensions: &["cpp", "cc", "cxx"], build: "c++ -O2 -std=c++20 -pthread -o {program} {main}{others}{includes}", command: "{program}" } },
    Language { name: "Rust", tools: &["rustc"], form: Form::Compiled { extensions: &["rs"], build: "rustc --edition 2021 -O --crate-name bot -o {program} {main}", command: "{program}" } },
    Language { name: "Go", tools: &["go"], form: Form::Compiled { extensions: &["go"], build: "go build -o {program} {main}{others}", command: "{program}" } },
    Language { name: "Java", tools: &["javac", "java"], form: Form::Files("java", java::programs) },
    Language { name: "Python", tools: &["python3"], form: Form::Script { extensions: &["py"], reads: script::PYTHON_READS } },
    Language { name: "a notebook", tools: &["python3"], form: Form::Files("ipynb", notebook::programs) },
    Language { name: "JavaScript", tools: &["node"], form: Form::Script { extensions: &["js", "mjs", "cjs"], reads: &["stdin", "Sync(0"] } },
    Language { name: "Ruby", tools: &["ruby"], form: Form::Script { extensions: &["rb"], reads: &["gets", "STDIN", "stdin", "ARGF"] } },
    Language { name: "shell", tools: &["bash"], form: Form::Script { extensions: &["sh", "bash"], reads: &["read "] } },
    Language { name: "a jar", tools: &["java"], form: Form::Files("jar", java::jars) },
    Language { name: "a ready program", tools: &[], form: Form::Ready },
];

pub fn is_source_file(path: &Path) -> bool {
    LANGUAGES.iter().any(|language| match language.form {
        Form::Compiled { extensions, .. } | Form::Script { extensions, .. } => {
            has_extension(path, extensions)
        }
        Form::Files(extension, _) => extension != "jar" && has_extension(path, &[extension]),
        Form::Project(..) | Form::Ready => false,
    })
}

/// Lists each language and build tool by its name, with the first program that it needs.
pub fn languages_and_tools() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut seen = BTreeSet::new();
    // Rows such as `a jar` and `npm` are other forms of a language that is listed already.
    let named =
        LANGUAGES.iter().filter(|language| !language.name.starts_with("a ") && language.name != "npm");
    named.map(|language| (language.name, language.tools[0])).filter(move |(name, _)| seen.insert(*name))
}

/// The programs that build or run a file of this name.
pub fn tools_for(path: &Path) -> impl Iterator<Item = &'static str> {
    let uses = |language: &&Language| match language.form {
        Form::Compiled { extensions, .. } | Form::Script { extensions, .. } => {
            has_extension(path, extensions)
        }
        Form::Files(extension, _) => has_extension(path, &[extension]),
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
            Form::Compiled { extensions, build, command } => compiled(tree, extensions, build, command),
            Form::Script { extensions, reads } => script::programs(tree, extensions, reads, self.tools[0]),
            Form::Files(_, programs) => programs(tree),
            Form::Ready => ready_programs(tree),
        };
        for candidate in &mut found {
            candidate.language = self.name;
            candidate.tools = self.tools;
        }
        found
    }
}

fn compiled(tree: &Tree, extensions: &[&str], build: &str, command: &str) -> Vec<Candidate> {
    let sources = tree.with_extension(extensions).filter(|path| !is_foreign(path));
    let (mains, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
        sources.partition(|path| defines_main(&tree.text(path)));
    let others: String =
        others.iter().filter(|path| is_part_of_player(path)).map(|path| format!(" {}", word(path))).collect();
    let headers = tree.with_extension(&["h", "hpp"]).filter(|path| !is_foreign(path));
    let includes: BTreeSet<String> =
        headers.map(|path| format!(" -I {}", word(folder_and_name(path).0))).collect();
    let includes: String = includes.into_iter().collect();
    let candidate = |source: &PathBuf| {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let is_taken = tree.folders.iter().any(|folder| *folder == Path::new(&*stem));
        let program = if is_taken { format!("{stem}.bin") } else { stem.to_string() };
        // Each placeholder is filled only once, so that braces in a file name are not treated as placeholders.
        let fill = |template: &str| -> String {
            let part = |(index, part): (usize, &str)| match part {
                _ if index % 2 == 0 => part.to_owned(),
                "main" => word(source),
                "program" => word(Path::new(&program)),
                "others" => others.clone(),
                _ => includes.clone(),
            };
            template.split(['{', '}']).enumerate().map(part).collect()
        };
        let (folder, name) = folder_and_name(source);
        let found = Candidate::new(folder, name, Kind::Source);
        Candidate { directory: PathBuf::new(), build: Some(fill(build)), command: fill(command), ..found }
    };
    mains.into_iter().map(candidate).collect()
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
