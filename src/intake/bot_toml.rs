//! `bot.toml`, which says how a folder's player is built and run.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::command::{CommandStyle, launch_of, make_command_portable};
use crate::games::protocol::Protocol;
use crate::process::Launch;
use crate::text::{self, OsText, parse_toml, shell_command};

pub const FILE: &str = "bot.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotToml {
    pub command: Command,
    pub build: Option<Command>,
    pub name: Option<String>,
    /// The subfolder in which the build and the command run.
    #[serde(default)]
    pub directory: PathBuf,
    /// Whether to build in a copy, so that the player's own folder is not changed.
    #[serde(default)]
    pub build_in_copy: bool,
    #[serde(default)]
    pub protocol: Protocol,
    #[serde(default)]
    pub legal_moves: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command is a string, or a list of strings")]
pub enum Command {
    Line(String),
    Words(Vec<String>),
}

impl BotToml {
    pub fn read(folder: &Path) -> Result<BotToml> {
        let path = folder.join(FILE);
        let file: BotToml = parse_toml(&path, &text::read(&path)?).map_err(anyhow::Error::msg)?;
        let stays_inside =
            file.directory.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let directory = folder.join(&file.directory).canonicalize().ok();
        ensure!(
            stays_inside
                && directory
                    .is_some_and(|real| folder.canonicalize().is_ok_and(|root| real.starts_with(root))),
            "{}: `directory` must be a folder within this one",
            path.display()
        );
        Ok(file)
    }

    /// Returns the settings for a recognized project that has no `bot.toml` of its own.
    pub fn recognized(directory: &Path, build: Option<String>, command: String) -> BotToml {
        BotToml {
            command: Command::Line(command),
            build: build.map(Command::Line),
            name: None,
            directory: directory.to_owned(),
            build_in_copy: false,
            protocol: Protocol::Text,
            legal_moves: false,
        }
    }

    /// Returns the TOML text for the fields that [`Self::recognized`] sets.
    pub fn to_text(&self) -> String {
        let line = |key: &str, value: String| format!("{key} = {}\n", toml::Value::from(value));
        let mut text = line("command", self.command.as_script());
        if let Some(build) = &self.build {
            text += &line("build", build.as_script());
        }
        if !self.directory.as_os_str().is_empty() {
            text += &line("directory", self.directory.to_string_lossy().into_owned());
        }
        text
    }

    /// Returns how to start the player with these extra `arguments`. `root` is the player's folder, or its built copy.
    pub fn launch(&self, root: &Path, arguments: &[OsText]) -> Result<Launch> {
        let folder: PathBuf = root.join(&self.directory).components().collect();
        let mut launch = match &self.command {
            // In a command from Windows, a backslash separates folders and escapes nothing.
            Command::Line(line)
                if line.contains('\\') && !line.contains(['"', '\'']) && !line.contains("\\ ") =>
            {
                Command::Line(line.replace('\\', "\\\\")).launch(&folder, FILE)?
            }
            command => command.launch(&folder, FILE)?,
        };
        make_command_portable(&mut launch, &folder);
        launch.words.extend_from_slice(arguments);
        launch.own_paths = vec![root.into()];
        Ok(launch)
    }
}

impl Command {
    /// Returns how to run this command in `folder`. `file` names the file that holds the command, for error messages.
    pub(super) fn launch(&self, folder: &Path, file: &'static str) -> Result<Launch> {
        match self {
            Command::Line(line) => launch_of(&line.into(), Some(folder), CommandStyle::Words).context(file),
            Command::Words(words) if words.is_empty() => bail!("{file}: the command is empty"),
            Command::Words(words) => Ok(Launch::new(words.iter().map(OsText::from).collect(), Some(folder))),
        }
    }

    /// Returns the command as its author wrote it, with no quotes added.
    pub fn as_written(&self) -> String {
        match self {
            Command::Line(line) => line.clone(),
            Command::Words(words) => words.join(" "),
        }
    }

    /// Returns the command as a line for a shell. A list of words gets quotes where it needs them.
    pub fn as_script(&self) -> String {
        match self {
            Command::Line(line) => line.clone(),
            Command::Words(words) => shell_command(words),
        }
    }
}
