//! Finds the programs among Java sources and jars.
//!
//! A Maven or Gradle project is compiled with plain `javac`. Those tools would need the network, and would run the
//! project's own build code to learn its dependencies.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, Kind, defines_main, folder_and_name, is_foreign, is_part_of_player, word};
use crate::intake::copy_names::without_copy_mark;
use crate::intake::tree::Tree;
use crate::text::{joined, shell_command};

const TEST_LIBRARIES: [&str; 3] = ["org.junit", "junit.framework", "org.testng"];
const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
const LONGEST_MANIFEST: u64 = 1 << 20;

pub fn programs(tree: &Tree) -> Vec<Candidate> {
    let sources = tree
        .with_extension(&["java"])
        .filter(|path| !is_foreign(path) && !path.ends_with("module-info.java"));
    let sources = sources.filter(|path| is_version_to_build(tree, path));
    let sources = sources.map(|path| (path, tree.text(path))).filter(|(_, text)| !is_test(text));
    let (mains, others): (Vec<_>, Vec<_>) = sources.partition(|(_, text)| defines_main(text));
    let others = others.iter().filter(|(path, _)| is_part_of_player(path));
    let others: BTreeSet<PathBuf> = others.map(|(path, _)| without_copy_mark(path).0).collect();
    // Two sources with one name are often copies of a program, which cannot be compiled together.
    let has_copies = others.iter().map(|path| path.file_name()).collect::<BTreeSet<_>>().len() < others.len();
    let declared = declared_mains(tree);
    let class_path = shell_command([class_path(tree)]);
    let candidate = |(path, text): &(&PathBuf, String)| {
        // The build's copy has each file under the name of its class.
        let (source, _) = without_copy_mark(path);
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let package = text
            .lines()
            .find_map(|line| Some(line.trim().strip_prefix("package ")?.split_once(';')?.0.trim()));
        let class = joined(package.into_iter().chain([&*stem]), ".");
        let kind = if declared.contains(&class) { Kind::Project } else { Kind::Source };
        let class = shell_command([class]);
        // The source path lets the compiler find a class that the player uses, but that has a `main` of its own.
        let root = source.ancestors().nth(1 + package.map_or(0, |name| name.split('.').count()));
        let root = root.unwrap_or(Path::new(""));
        let others = others.iter().filter(|path| !has_copies || path.starts_with(root));
        let (others, root): (String, _) =
            (others.map(|path| format!(" {}", word(path))).collect(), word(root));
        let (folder, name) = folder_and_name(path);
        let mut found = Candidate::new(folder, name, kind);
        found.directory = PathBuf::new();
        found.build = Some(format!(
            "javac -encoding UTF-8 -d .classes -cp {class_path} -sourcepath {root} {}{others}",
            word(&source)
        ));
        found.command = format!("java -cp {class_path} {class}");
        found.evidence.reads_input = text.contains("System.in");
        found
    };
    mains.iter().map(candidate).collect()
}

/// Lists the classes that a NetBeans project names as its program.
fn declared_mains(tree: &Tree) -> Vec<String> {
    let projects = tree.files.iter().filter(|file| file.ends_with("nbproject/project.properties"));
    let main_of = |text: String| {
        text.lines().find_map(|line| Some(line.strip_prefix("main.class=")?.trim().to_owned()))
    };
    projects.filter_map(|file| main_of(tree.text(file))).collect()
}

/// Whether a source is the one that is compiled for its class. Of `Bot (1).java` and `Bot (2).java` that is the later,
/// unless there is also a `Bot.java`.
pub fn is_version_to_build(tree: &Tree, path: &Path) -> bool {
    let (own_name, number) = without_copy_mark(path);
    let is_later = |other: &PathBuf| matches!(without_copy_mark(other), (name, count) if name == own_name && count > number);
    number == 0 || !tree.has(&own_name) && !tree.with_extension(&["java"]).any(is_later)
}

fn is_test(text: &str) -> bool {
    let mut imports = text.lines().filter(|line| line.trim_start().starts_with("import "));
    imports.any(|line| TEST_LIBRARIES.iter().any(|library| line.contains(library)))
}

/// Lists the compiled classes, the project's resources, and the jars in any `lib` folder.
fn class_path(tree: &Tree) -> String {
    let resources = tree.folders.iter().filter(|folder| folder.ends_with("src/main/resources"));
    let is_library =
        |jar: &&PathBuf| ["lib", "libs"].iter().any(|name| folder_and_name(jar).0.ends_with(name));
    let extras = resources.chain(tree.with_extension(&["jar"]).filter(is_library));
    joined([Path::new(".classes")].into_iter().chain(extras.map(|path| &**path)).map(Path::display), ":")
}

/// Explains a failed build whose `output` shows that it needs a library which Maven or Gradle would have fetched.
pub fn missing_library(tree: &Tree, output: &str) -> Option<String> {
    let package = output.split_once("error: package ")?.1.split_once(" does not exist")?.0;
    let file = tree.files.iter().find(|file| BUILD_FILES.iter().any(|name| file.ends_with(name)))?;
    Some(format!(
        "It needs the library `{package}`. gridref compiles with plain javac, and does not fetch the dependencies in {}. \
         Put their jars in a folder called lib, or hand in one runnable jar.",
        file.display()
    ))
}

pub fn jars(tree: &Tree) -> Vec<Candidate> {
    let candidate = |path: &PathBuf| {
        let (folder, name) = folder_and_name(path);
        Candidate {
            command: format!("java -jar {}", word(name)),
            ..Candidate::new(folder, name, Kind::Ready)
        }
    };
    let is_runnable =
        |path: &&PathBuf| manifest_of(&tree.root.join(path)).is_some_and(|text| text.contains("Main-Class:"));
    tree.with_extension(&["jar"]).filter(is_runnable).map(candidate).collect()
}

fn manifest_of(jar: &Path) -> Option<String> {
    let mut zip = zip::ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok()?;
    std::io::read_to_string(zip.by_name("META-INF/MANIFEST.MF").ok()?.take(LONGEST_MANIFEST)).ok()
}
