//! What the two stand-ins share: the usual match loop, with an original's output in place of ours.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::diagnostics::Stderr;
use crate::games::filler::{Filler, Map, Settings};
use crate::games::{BySeat, Game, Outcome, Rules, Seed};
use crate::log::{JsonLines, Sink};
use crate::player::{CommandStyle, Console, Entrant, StderrMode, runtime, shutdown};
use crate::referee::{Clock, Conditions, Fixture, People, TimeLimit};
use crate::visualizer::Narrator;

pub struct StandIn {
    pub settings: Settings,
    pub seed: Seed,
    pub time: TimeLimit,
    pub log: Option<PathBuf>,
}

pub fn ready_player(spec: &str, style: CommandStyle) -> Result<Entrant> {
    let mut entrant = Entrant::parse(spec, Filler::INFO.name, style)?;
    entrant.make_ready(None)?;
    Ok(entrant)
}

/// A map's text: a file's, or else the built-in map's of that name.
pub fn map_text(name: &str, dialect: crate::games::filler::Dialect) -> Result<String> {
    crate::text::read(name).or_else(|error| Map::built_in(name, dialect).ok_or(error))
}

/// Stdout with no buffer and no search for line ends: each turn is written whole.
pub fn raw_stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

impl StandIn {
    pub fn play(self, entrants: BySeat<&Entrant>, output: impl Sink) -> Result<Outcome> {
        shutdown::watch_signals()?;
        let rules = Rules::named(Filler::INFO.name).map_err(anyhow::Error::msg)?;
        let fixture = Fixture::new(rules, serde_json::to_value(self.settings)?, self.seed, entrants)?;
        let clock = Clock { per_move: self.time, startup: Duration::ZERO, ..Clock::DEFAULT };
        let conditions =
            Conditions { clock, stderr: StderrMode::PassedOn, legal_moves: false, sandbox: None };
        let mut sinks: Vec<Box<dyn Sink>> =
            vec![Box::new(output), Box::new(Narrator::faults_only(Stderr, false))];
        if let Some(path) = &self.log {
            sinks.insert(0, Box::new(JsonLines::create(path)?));
        }
        runtime()?.block_on(async {
            let started =
                fixture.seat(&conditions, People::AtConsole(Console::new(Box::new(io::sink()), None)))?;
            Ok(started.play(&mut sinks).await.context("cannot write the game's output")?.outcome)
        })
    }
}
