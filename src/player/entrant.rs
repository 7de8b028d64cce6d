//! The ways to name a player.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::folder::Folder;
use super::{CommandStyle, Launch, Sandbox, build, on_path};
use crate::bots;
use crate::games::Occupant;
use crate::games::protocol::Protocol;
use crate::text::printable;

/// A player as named on the command line, ready to take a seat in any number of games.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Exactly as typed.
    pub spec: String,
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Program(Box<Launch>),
    /// What follows `files:`.
    Files(String),
    /// The side that this log recorded.
    Replay(PathBuf),
    Person,
}

impl Entrant {
    /// Reads the name. Whether the player can start is [`Self::make_ready`]'s question.
    pub fn parse(spec: &str, game: &str, style: CommandStyle) -> Result<Entrant> {
        let program = |launch: Launch| (launch.short_name(), Kind::Program(Box::new(launch)));
        let (name, kind) = match spec.split_once(':') {
            _ if spec.trim().is_empty() => bail!("a player's name is empty"),
            _ if spec == "human" && style == CommandStyle::Words => ("human".to_owned(), Kind::Person),
            _ if Path::new(spec).is_file() => program(Launch::command(spec, None, style)?),
            _ if Path::new(spec).is_dir() && style != CommandStyle::PathOnly => {
                let folder = Folder::open(Path::new(spec))?;
                (folder.name, Kind::Program(Box::new(folder.launch)))
            }
            Some(("builtin", name)) => {
                bots::check_name(game, name).map_err(anyhow::Error::msg)?;
                (name.to_owned(), Kind::Program(Box::new(Launch::builtin(game, name)?)))
            }
            Some(("json", command)) if style != CommandStyle::PathOnly => {
                let mut entrant = Entrant::parse(command, game, style)?;
                let Kind::Program(launch) = &mut entrant.kind else {
                    bail!("`json:` goes before a command, and `{command}` is not one");
                };
                launch.protocol = Protocol::Json;
                (entrant.name, entrant.kind)
            }
            Some(("files", paths)) if style == CommandStyle::Words => {
                (file_name(paths.split(',').next().unwrap_or(paths)), Kind::Files(paths.to_owned()))
            }
            Some(("replay", log)) if style == CommandStyle::Words => {
                ("replay".to_owned(), Kind::Replay(log.into()))
            }
            _ if bots::check_name(game, spec).is_ok() && on_path(spec).is_none() => {
                bail!("there is no file or installed command named `{spec}`; did you mean builtin:{spec}?")
            }
            _ => program(Launch::command(spec, None, style)?),
        };
        Ok(Entrant { spec: spec.to_owned(), name: printable(&name).chars().take(60).collect(), kind })
    }

    /// Builds the player if it needs that, and checks that it can start.
    pub fn make_ready(&mut self, sandbox: Option<&Sandbox>) -> Result<()> {
        let Kind::Program(launch) = &mut self.kind else { return Ok(()) };
        build::run_if_stale(launch, sandbox)?;
        launch.locate()
    }

    /// Drops the build step if it has run before. For when the sources are known not to have changed.
    pub fn keep_last_build(&mut self) {
        if let Kind::Program(launch) = &mut self.kind
            && launch.folder.as_deref().is_some_and(build::has_been_built)
        {
            launch.build = None;
        }
    }

    pub fn launch(&self) -> Option<&Launch> {
        match &self.kind {
            Kind::Program(launch) => Some(launch),
            _ => None,
        }
    }

    pub fn occupant(&self) -> Occupant {
        match &self.kind {
            Kind::Program(_) | Kind::Replay(_) => Occupant::Program,
            Kind::Files(paths) => Occupant::Files(paths.clone()),
            Kind::Person => Occupant::Person,
        }
    }
}

pub(super) fn file_name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
