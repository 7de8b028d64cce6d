//! A player in a folder of its own, described by `bot.toml`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::entrant::file_name;
use super::{CommandStyle, Launch};
use crate::games::parse_toml;
use crate::games::protocol::Protocol;
use crate::text::{self, shell_command};

pub struct Folder {
    pub name: String,
    pub launch: Launch,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BotToml {
    command: Command,
    build: Option<Command>,
    name: Option<String>,
    #[serde(default)]
    protocol: Protocol,
    #[serde(default)]
    legal_moves: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command is a string, or a list of strings")]
enum Command {
    Line(String),
    Words(Vec<String>),
}

impl Folder {
    pub fn open(folder: &Path) -> Result<Folder> {
        let path = folder.join("bot.toml");
        if !path.is_file() {
            bail!(
                "the folder {} has no bot.toml; name the program itself, or add that file with a line such as: command = \"./bot\"",
                folder.display()
            );
        }
        let shown = path.display().to_string();
        let file: BotToml = parse_toml(&shown, &text::read(&path)?).map_err(anyhow::Error::msg)?;
        let launch = match file.command {
            Command::Line(line) => Launch::command(&line, Some(folder), CommandStyle::Words),
            Command::Words(words) => Launch::new(&words.join(" "), words, Some(folder)),
        };
        let mut launch = launch.context(shown)?;
        launch.protocol = file.protocol;
        launch.legal_moves = file.legal_moves;
        launch.build = file.build.map(|build| match build {
            Command::Line(line) => line,
            Command::Words(words) => shell_command(words),
        });
        let name = file.name.filter(|name| !name.trim().is_empty());
        Ok(Folder { name: name.map_or_else(|| folder.canonicalize().map(file_name), Ok)?, launch })
    }
}
