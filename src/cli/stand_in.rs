//! Code shared by the two stand-ins, `filler_vm` and `game_engine`. They run the usual match loop, but print the
//! original referee's output.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::diagnostics::Stderr;
use crate::games::filler::{Dialect, Filler, Map, Settings};
use crate::games::registry::Registry;
use crate::games::terms::{Clock, ClockKind, TimeLimit};
use crate::games::{Game, Outcome, Seat, Seed};
use crate::intake::PlayerSpec;
use crate::log::{JsonLines, Sink};
use crate::process::StderrMode;
use crate::process::os::shutdown;
use crate::referee::{Authors, Console, GameSpec, Lineup, MatchOptions, People, Span};
use crate::text;
use crate::visualizer::Narrator;

pub struct StandIn {
    lineup: Lineup,
    spec: GameSpec,
}

/// Returns the text of the map file `name`. If that cannot be read, returns the built-in map with that name.
pub fn map_text(name: &Path, dialect: Dialect) -> Result<String> {
    text::read(name).or_else(|error| Map::built_in(&name.to_string_lossy(), dialect).ok_or(error))
}

impl StandIn {
    /// Sets up a game of Filler. As in the originals, players get no extra start-up time, and a `time` of 0 means no
    /// limit.
    pub fn new(games: &Registry, settings: &Settings, seed: Seed, time: Option<Duration>) -> Result<StandIn> {
        let time = match time {
            None => Clock::DEFAULT.time,
            Some(Duration::ZERO) => TimeLimit(None),
            Some(time) => TimeLimit(Some(time)),
        };
        let filler = games.find(&Filler::info().name).map_err(anyhow::Error::msg)?;
        let spec = GameSpec {
            settings: Some(serde_json::to_value(settings)?),
            clock: Clock { time, startup_ms: 0, bank_ms: 0, kind: ClockKind::Wall },
            ..GameSpec::new(&filler, seed)
                .with_seats(settings.solo.then_some(1))
                .map_err(anyhow::Error::msg)?
        };
        Ok(StandIn { lineup: Lineup::new(&spec, Span::OneGame, Authors::User, None)?, spec })
    }

    pub fn admit(&mut self, seat: Seat, player: PlayerSpec) -> Result<()> {
        self.lineup.admit(&player, &self.spec).with_context(|| format!("player {seat}"))?;
        self.spec.players[seat] = player;
        Ok(())
    }

    pub fn play(self, output: impl Sink, log: Option<&Path>) -> Result<Outcome> {
        shutdown::watch_signals()?;
        let mut sinks: Vec<Box<dyn Sink>> = Vec::new();
        if let Some(path) = log {
            anyhow::ensure!(path != Path::new("-"), "stdout is the original's, so the log needs a file");
            sinks.push(Box::new(JsonLines::create(path)?));
        }
        sinks.push(Box::new(output));
        sinks.push(Box::new(Narrator::faults_only(Stderr, false)));
        let people = People::AtConsole(Console::new(Box::new(io::sink()), None));
        let match_options = MatchOptions {
            reports_usage: log.is_some(),
            notes_slow_exits: false,
            ..MatchOptions::of_one_game(people, StderrMode::PassedOn)
        };
        Ok(self.lineup.start(&self.spec, match_options)?.play(&mut sinks)?.outcome)
    }
}
