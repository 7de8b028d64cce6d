//! A program that a submission holds, and how likely it is to be the player.

use std::path::{Path, PathBuf};

use crate::text::shell_command;

/// The folder in which `import` keeps a file that a student has handed in again under the same name.
pub const EARLIER_FILES: &str = "old-uploads";
/// Folders whose programs are never the player: the schools' own, and other people's code.
const FOREIGN_FOLDERS: [&str; 10] = [
    "resources",
    "ressources",
    "robots",
    "modules",
    "vendor",
    "venv",
    "packages",
    "target",
    "minilibx",
    "mlx",
];
/// Prefixes of words that mark a visualizer, which is a program that draws the game.
const VISUALIZERS: [&str; 5] = ["visu", "viz", "graphic", "viewer", "display"];
/// Words that mark things which often come with a player but are not the player.
const SIDE_WORDS: [&str; 32] = [
    "test",
    "tests",
    "conftest",
    "example",
    "examples",
    "bench",
    "benches",
    "tool",
    "tools",
    "script",
    "scripts",
    "old",
    "backup",
    "bak",
    "debug",
    "setup",
    "checker",
    "gui",
    "lib",
    "libft",
    "bonus",
    "players",
    "engine",
    "vm",
    "docs",
    "config",
    "train",
    "trainer",
    "training",
    "tune",
    "tuner",
    "benchmark",
];

#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub language: &'static str,
    /// The path of the program, or of its main source file, within the submission.
    pub path: PathBuf,
    /// Where its build and its command run, within the submission.
    pub directory: PathBuf,
    /// The tools that must be installed.
    pub tools: &'static [&'static str],
    pub build: Option<String>,
    pub command: String,
    /// Whether the file is only imported by others, and has nothing to run by itself.
    pub is_library: bool,
    pub evidence: Evidence,
}

/// The signs that a candidate is the player. The candidate with the greater value is more likely. Fields are compared
/// in order, so earlier fields count for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence {
    /// No word of its path marks it as a test, a tool or a visualizer.
    pub is_plainly_named: bool,
    pub kind: Kind,
    /// The file's extension is a game's name, as in `LOGIN.filler`.
    pub has_game_extension: bool,
    /// No other source file imports this one.
    pub stands_alone: bool,
    pub reads_input: bool,
    /// The folder depth as a negative number, so that a candidate nearer to the root ranks higher.
    pub shallowness: isize,
    /// The candidate has the name that its language gives to the main program.
    pub is_main: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A program with no source.
    #[default]
    Ready,
    /// A shell script, which may be only a helper that runs the other programs.
    ShellScript,
    Source,
    /// A program that a build file names.
    Project,
}

/// File extensions that are names of games. A course may require such names, as in `LOGIN.filler`.
const GAME_EXTENSIONS: [&str; 4] = ["battleship", "filler", "reversi", "bytebattles"];

impl Candidate {
    /// Makes a candidate that is built and run in `directory`. `within` is its path relative to `directory`.
    pub fn new(directory: &Path, within: &Path, kind: Kind) -> Candidate {
        let path = directory.join(within);
        let extension = path.extension().unwrap_or_default();
        let evidence = Evidence {
            is_plainly_named: is_plainly_named(&path),
            kind,
            has_game_extension: GAME_EXTENSIONS.iter().any(|game| extension == *game),
            stands_alone: true,
            reads_input: true,
            shallowness: -(directory.iter().count() as isize),
            is_main: false,
        };
        Candidate { path, directory: directory.to_owned(), evidence, ..Candidate::default() }
    }

    pub fn can_be_player(&self) -> bool {
        let name = words(Path::new(self.path.file_stem().unwrap_or_default()));
        let is_visualizer = name.iter().any(|word| word == "visu" || word.starts_with("visuali"));
        let is_referee = name.ends_with(&["filler", "vm"].map(String::from))
            || name.ends_with(&["game", "engine"].map(String::from));
        let is_build_tool = name == ["gradlew"] || name == ["mvnw"];
        !is_visualizer && !is_referee && !is_build_tool && !is_foreign(&self.path)
    }
}

fn words(path: &Path) -> Vec<String> {
    path.to_string_lossy().split(|c: char| !c.is_alphabetic()).map(str::to_lowercase).collect()
}

fn names_visualizer(word: &str) -> bool {
    VISUALIZERS.iter().any(|start| word.starts_with(start))
}

/// Whether a file is in a folder that never holds the player, such as `vendor` or a visualizer's folder.
pub fn is_foreign(path: &Path) -> bool {
    let folders = words(without_java_package(path).parent().unwrap_or(path));
    let is_of_build_tool = |above: &Path| [".mvn", "gradle/wrapper"].iter().any(|name| above.ends_with(name));
    folders.iter().any(|word| FOREIGN_FOLDERS.contains(&&**word) || names_visualizer(word))
        || path.ancestors().any(is_of_build_tool)
}

/// Leaves out the folders below `src/main/java`. They are the name of a package, such as `org.example`, and say nothing
/// of what a file is for.
fn without_java_package(path: &Path) -> PathBuf {
    match path.ancestors().find(|above| above.ends_with("src/main/java")) {
        Some(sources) => sources.join(path.file_name().unwrap_or_default()),
        None => path.to_owned(),
    }
}

pub fn is_plainly_named(path: &Path) -> bool {
    !words(&without_java_package(path))
        .iter()
        .any(|word| SIDE_WORDS.contains(&&**word) || names_visualizer(word))
}

/// Whether a source file belongs to the player, assuming that the file is not a program by itself.
pub fn is_part_of_player(path: &Path) -> bool {
    !is_foreign(path)
        && !path.starts_with(EARLIER_FILES)
        && !words(path).iter().any(|word| word.starts_with("test") || word.starts_with("visu"))
}

pub fn folder_and_name(path: &Path) -> (&Path, &Path) {
    (path.parent().unwrap_or(path), Path::new(path.file_name().unwrap_or_default()))
}

/// Formats a path as one word of a command. The `./` keeps it from being mistaken for an option.
pub fn word(path: &Path) -> String {
    shell_command([Path::new(".").join(path)])
}

/// Whether a line of `text` that is not a comment has the name `main`, followed by a bracket.
pub fn defines_main(text: &str) -> bool {
    let mut code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    code.any(|line| format!(" {}", line.replace(" (", "(").replace('\t', " ")).contains(" main("))
}
