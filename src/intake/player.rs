//! A player that is ready to take a seat in any number of games.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::blame::is_machine_fault;
use super::bot_toml::{self, BotToml};
use super::build::{
    Build, Built, Rebuild, build_in_copy, build_in_place, forgive, is_windows_script, products,
    warn_of_code_pages,
};
use super::command::{CommandStyle, launch_of};
use super::missing::lack;
use super::packages::{PackageChoice, Provided, Requirements, own_module};
use super::recognize::{Candidate, choose_among, contenders, mentions};
use super::submission::Submission;
use super::tree::{SizeLimits, Tree};
use super::trial::{TrialResult, choose_by_trial};
use super::{PlayerSpec, Source, preflight};
use crate::bots;
use crate::games::DialectInfo;
use crate::games::protocol::Protocol;
use crate::games::registry::GameEntry;
use crate::process::os::{self, MachineFault};
use crate::process::{Launch, Sandbox};
use crate::text::{OsText, printable, shell_command, warn_once};

/// The flag that makes any of our binaries act as a built-in player: `FLAG GAME NAME`.
pub const BUILTIN_FLAG: &str = "--as-builtin";
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// `None` for a person, a files player or a recording.
    pub program: Option<Program>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub launch: Launch,
    /// The command as its author wrote it, which Filler's greeting repeats.
    pub command: String,
    /// The folder that the command is for, as the log names it.
    pub folder: Option<String>,
    pub protocol: Protocol,
    pub legal_moves: bool,
    /// Whether the folder is a built copy. Later runs reuse that copy, so no game may change it.
    pub is_copy: bool,
    /// Whether the build succeeded only because of `--lenient-build`.
    pub lenient_build: bool,
    pub packages: Provided,
}

impl Program {
    /// Whether the program is gridref's own executable, acting as a built-in player.
    pub fn is_ourselves(&self) -> bool {
        self.launch.words.get(1).is_some_and(|word| word.as_os_str() == BUILTIN_FLAG)
    }
}

/// Runs programs in a sandbox, to learn which of a submission's programs is the player.
pub trait Tester {
    /// Returns the sandbox to build and run them in, or `None` if this machine has none.
    fn sandbox(&self) -> Option<&Sandbox>;
    /// Greets the player, and asks it for one move.
    fn try_first_move(&self, spec: &PlayerSpec, player: Player) -> TrialResult;
}

/// The settings for preparing a player.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub game: &'a GameEntry,
    pub sandbox: Option<&'a Sandbox>,
    pub lenient_build: bool,
    pub requirements: Option<&'a Requirements>,
    /// Whether the player is the user's own, and so may use the virtual environment in its folder.
    pub is_users_own: bool,
    pub tester: &'a dyn Tester,
    pub rebuild: Rebuild,
    /// Whether even a folder with its own `bot.toml` is built in a copy, so that the build cannot damage the folder.
    pub builds_in_copy: bool,
    /// Whether the player is an opponent from the game's folder. The user is not told how such a player is run.
    pub is_built_in: bool,
    /// The game's dialect that is not being played.
    pub other_dialect: Option<&'static DialectInfo>,
}

impl Player {
    /// Builds the player if it needs that, and checks that it can start.
    pub fn prepare(spec: &PlayerSpec, how: Preparation) -> Result<Player> {
        ensure!(!spec.typed.to_string().trim().is_empty(), "a player's name is empty");
        let mut player = match &spec.source {
            Source::Command { line, style } => from_command(line, *style, how)?,
            Source::Folder(folder) if folder.join(bot_toml::FILE).is_file() => {
                from_own_folder(spec, folder, how)?
            }
            Source::Folder(path) | Source::Archive(path) | Source::CodeFile(path) => {
                from_submission(spec, &Submission::open(path)?.tree, how)?
            }
            Source::GitRevision(revision) => {
                from_submission(spec, &Submission::from_git(revision)?.tree, how)?
            }
            Source::Builtin(name) => match how.game.opponent(name) {
                Some(path) => Player {
                    name: name.clone(),
                    ..Player::prepare(
                        &PlayerSpec::parse(path),
                        Preparation { is_built_in: true, requirements: None, ..how },
                    )?
                },
                None => Player { name: name.clone(), program: Some(builtin(how.game, name)?) },
            },
            Source::Files(paths) => Player { name: file_name(&paths[0]), program: None },
            Source::Replay(_) => Player { name: "replay".to_owned(), program: None },
            Source::Person => Player { name: "human".to_owned(), program: None },
        };
        if spec.json {
            let not_a_command = || format!("`json:` goes before a command, and `{}` is not one", spec.typed);
            player.program.as_mut().with_context(not_a_command)?.protocol = Protocol::Json;
        }
        player.name = printable(&player.name).chars().take(LONGEST_NAME).collect();
        Ok(player)
    }
}

fn from_command(line: &OsText, style: CommandStyle, how: Preparation) -> Result<Player> {
    let command = line.to_string();
    if !line.is_file() && bots::strategy(how.game, &command).is_ok() && which::which(line).is_err() {
        bail!("there is no file or installed command named `{line}`; did you mean builtin:{line}?");
    }
    let mut launch = launch_of(line, None, style)?;
    // The last file that the command names is the player: `bot.py` in `python3 bots/bot.py`.
    let name = file_name(launch.own_paths.last().unwrap_or(&launch.words[0]));
    preflight::locate(&mut launch, style == CommandStyle::ShellIfNeeded)?;
    let mut packages = Provided::default();
    // Otherwise there is nothing to provide, and a plain command starts sooner for not being looked into.
    if how.sandbox.is_some() || how.requirements.is_some() || own_module::folder().is_some() {
        packages = how.package_choice(None).provide(&launch, None, "")?;
        packages.add_to(&mut launch)?;
    }
    Ok(Player { name, program: Some(Program { launch, command, packages, ..Program::default() }) })
}

impl<'a> Preparation<'a> {
    fn package_choice(self, own_folder: Option<&'a Path>) -> PackageChoice<'a> {
        let own_folder = own_folder.filter(|_| self.is_users_own);
        PackageChoice { course: self.requirements, own_folder, is_sandboxed: self.sandbox.is_some() }
    }
}

/// A submission whose program is known, and whose packages have been installed.
struct Project<'a> {
    spec: &'a PlayerSpec,
    name: String,
    file: &'a BotToml,
    /// The build script, which is empty if there is nothing to build.
    script: String,
    packages: Provided,
    how: Preparation<'a>,
}

impl<'a> Project<'a> {
    /// `root` is the folder that holds the submission's files.
    fn new(
        spec: &'a PlayerSpec,
        file: &'a BotToml,
        root: &Path,
        how: Preparation<'a>,
    ) -> Result<Project<'a>> {
        let own_folder = match &spec.source {
            Source::Folder(folder) => Some(&**folder),
            Source::CodeFile(file) => file.parent(),
            Source::GitRevision(_) => Some(Path::new(".")),
            _ => None,
        };
        let script = file.build.as_ref().map(bot_toml::Command::as_script).unwrap_or_default();
        let packages =
            how.package_choice(own_folder).provide(&file.launch(root, &[])?, Some(root), &script)?;
        let name = spec.typed.to_string();
        if let Some(problem) = &packages.problem {
            warn_once(format!("{name} has only this machine's own packages, since {problem}"));
        }
        Ok(Project { spec, name, file, script: packages.remaining_steps(&script), packages, how })
    }

    fn build(&self) -> Build<'_> {
        Build {
            name: &self.name,
            script: &self.script,
            directory: &self.file.directory,
            node_modules: self.packages.node_modules(),
            sandbox: self.how.sandbox,
            rebuild: self.how.rebuild,
        }
    }

    fn built_in_copy(&self, tree: &Tree) -> Result<Player> {
        let built = build_in_copy(tree, self.build(), self.how.lenient_build)?;
        self.player(&built.folder, Some(&built))
    }

    /// Whether the program cannot run in `folder` as the folder is now.
    fn needs_copy(&self, folder: &Path) -> bool {
        let words = os::split_words(&format!("{} {}", self.file.command.as_script(), self.script).into());
        let mut files = words.into_iter().flatten().map(|word| folder.join(&self.file.directory).join(word));
        self.packages.node_modules().is_some() || files.any(|file| file.is_file() && is_windows_script(&file))
    }

    /// Makes the player. `root` is the player's own folder, or the folder of `copy` if there is one.
    fn player(&self, root: &Path, copy: Option<&Built>) -> Result<Player> {
        let Project { spec, file, .. } = *self;
        let mut launch = file.launch(root, &spec.arguments)?;
        self.packages.add_to(&mut launch)?;
        preflight::locate(&mut launch, false)?;
        let lenient_build = copy.is_some_and(|copy| copy.was_forgiven);
        if lenient_build {
            logging::info!("{} built only because of --lenient-build", spec.typed);
        }
        let mut command = file.command.as_written();
        if !spec.arguments.is_empty() {
            command = format!("{command} {}", shell_command(&spec.arguments));
        }
        let program = Program {
            folder: launch.folder.as_ref().map(OsText::to_string),
            launch,
            command,
            protocol: if spec.json { Protocol::Json } else { file.protocol },
            legal_moves: file.legal_moves,
            is_copy: copy.is_some(),
            lenient_build,
            packages: self.packages.clone(),
        };
        let name = file.name.clone().filter(|name| !name.trim().is_empty());
        Ok(Player { name: name.unwrap_or_else(|| spec.id()), program: Some(program) })
    }
}

/// Prepares a folder that has a `bot.toml`. The folder is built in place, as its author expects, unless that file or
/// `how` asks for a copy. If the build fails in place, it may be tried again in a copy.
fn from_own_folder(spec: &PlayerSpec, folder: &Path, how: Preparation) -> Result<Player> {
    let file = BotToml::read(folder)?;
    if file.build_in_copy {
        return from_submission(spec, &Tree::list(folder, SizeLimits::SUBMISSION)?, how);
    }
    let project = Project::new(spec, &file, folder, how)?;
    if file.build.is_some() && how.builds_in_copy || project.needs_copy(folder) {
        let (mut tree, built) = (Tree::list(folder, SizeLimits::CLASS)?, products(folder));
        tree.files.retain(|file| !built.contains(file));
        return from_submission(spec, &tree, how);
    }
    if project.script.is_empty() {
        return project.player(folder, None);
    }
    let Err(error) = build_in_place(folder, project.build()) else { return project.player(folder, None) };
    let Ok(tree) = Tree::list(folder, SizeLimits::SUBMISSION) else { return Err(error) };
    // Even a read-only folder is tried in place first, since its owner may have built it already.
    if !os::can_write(folder) {
        logging::info!("{} is read-only, so it is built in a copy", project.name);
        return project.built_in_copy(&tree);
    }
    let built = forgive(&tree, project.build(), how.lenient_build, error)?;
    project.player(&built.folder, Some(&built))
}

fn from_submission(spec: &PlayerSpec, tree: &Tree, how: Preparation) -> Result<Player> {
    let name = spec.typed.to_string();
    let file =
        if tree.has(bot_toml::FILE) { BotToml::read(&tree.root)? } else { recognize(spec, tree, how)? };
    warn_of_dialect(&name, tree, how);
    warn_of_code_pages(&name, tree);
    Project::new(spec, &file, &tree.root, how)?.built_in_copy(tree)
}

/// Finds the player in a submission that has no `bot.toml`. If it could be one of several programs, they are tried in a
/// sandbox. Without one, only their names and sources decide, because a program such as a trainer may overwrite files.
fn recognize(spec: &PlayerSpec, tree: &Tree, how: Preparation) -> Result<BotToml> {
    let contenders = contenders(tree, how.game.program.as_deref())?;
    let found = match (contenders.len() > 1).then(|| how.tester.sandbox()).flatten() {
        Some(sandbox) => {
            let how = Preparation { sandbox: Some(sandbox), ..how };
            choose_by_trial(&contenders, |candidate| try_candidate(spec, tree, candidate, how))?
        }
        None => choose_among(contenders)?,
    };
    check_tools(&found)?;
    if !how.is_built_in {
        logging::info!("{}: playing {} ({})", spec.typed, found.path.display(), found.language);
    }
    Ok(BotToml::from(&found))
}

fn try_candidate(spec: &PlayerSpec, tree: &Tree, candidate: &Candidate, how: Preparation) -> TrialResult {
    let file = BotToml::from(candidate);
    let built =
        check_tools(candidate).and_then(|()| Project::new(spec, &file, &tree.root, how)?.built_in_copy(tree));
    match built {
        Ok(player) => how.tester.try_first_move(spec, player),
        Err(error) if is_machine_fault(&error) => TrialResult::Unavailable(format!("{error:#}")),
        Err(_) => TrialResult::NotStarted,
    }
}

fn check_tools(found: &Candidate) -> Result<()> {
    match found.tools.iter().find(|tool| which::which(tool).is_err()) {
        Some(tool) => {
            bail!(MachineFault(format!("for {}, {}", found.path.display(), lack(&format!("`{tool}`")))))
        }
        None => Ok(()),
    }
}

fn warn_of_dialect(name: &str, tree: &Tree, how: Preparation) {
    let Some(DialectInfo { option, value, signs }) = how.other_dialect else { return };
    let mut played = how.game.rules.checklist().dialects.iter().filter(|dialect| dialect.value != *value);
    if mentions(tree, &signs[..1]) && !played.any(|dialect| mentions(tree, dialect.signs)) {
        logging::warn!(
            "{name} looks written for --{option} {value}, which this game is not: its source reads `{}`",
            signs[0]
        );
    }
}

fn builtin(game: &GameEntry, name: &str) -> Result<Program> {
    bots::strategy(game, name).map(drop).map_err(anyhow::Error::msg)?;
    let command = format!("builtin:{name}");
    let launch = Launch {
        program: std::env::current_exe().context("cannot find our own executable")?.into(),
        words: [&command, BUILTIN_FLAG, game.name(), name].map(OsText::from).into(),
        ..Launch::default()
    };
    Ok(Program {
        launch,
        command,
        protocol: Protocol::Json,
        legal_moves: name == bots::RANDOM,
        ..Program::default()
    })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
