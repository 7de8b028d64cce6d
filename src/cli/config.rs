//! A tournament's TOML file. Its keys are the options' names, and the command line overrides them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::args::SandboxMode;
use super::game_args::GameChoice;
use super::tournament_args::TournamentArgs;
use crate::games::registry::Registry;
use crate::games::terms::ClockKind;
use crate::games::{Options, typed_form};
use crate::outside;
use crate::stats::Anchor;
use crate::text::{self, OsText, line_at, parse_duration, parse_toml};
use crate::tournament::{Logs, MAX_ENTRIES, System};

/// A value that may be written as a number or a string. It is parsed in the same way as its command-line option.
type NumberOrText = Option<Spanned<Value>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    game: Option<String>,
    players: Vec<String>,
    out: Option<PathBuf>,
    system: Option<System>,
    seats: Option<usize>,
    rounds: Option<u64>,
    stages: Option<u32>,
    logs: Option<Logs>,
    max_logs: NumberOrText,
    same_seeds: bool,
    anchor: Vec<Spanned<Value>>,
    public: Option<PathBuf>,
    maps: Vec<OsText>,
    jobs: Option<NonZero<usize>>,
    no_pin: bool,
    hosts: Option<PathBuf>,
    legal_moves: bool,
    lenient_build: bool,
    requirements: Option<PathBuf>,
    max_processes: Option<u64>,
    seed: NumberOrText,
    time: NumberOrText,
    startup: NumberOrText,
    bank: NumberOrText,
    clock: Option<ClockKind>,
    sandbox: NumberOrText,
    max_memory: NumberOrText,
    max_file_size: NumberOrText,
    /// The game's own options.
    options: BTreeMap<String, Spanned<Value>>,
}

struct ConfigFile<'a> {
    path: &'a Path,
    text: String,
}

impl ConfigFile<'_> {
    fn error_at(&self, value: &Spanned<Value>, problem: impl Display) -> anyhow::Error {
        anyhow!("{}, line {}: {problem}", self.path.display(), line_at(&self.text, value.span().start))
    }

    /// Sets `option` from the file's value, unless the command line already set it. The value `false` sets nothing.
    fn fill<T, E: Display>(
        &self,
        option: &mut Option<T>,
        value: NumberOrText,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<()> {
        if let Some(value) = value
            && option.is_none()
            && *value.get_ref() != Value::Bool(false)
        {
            let parsed = parse(&typed_form(value.get_ref()));
            *option = Some(parsed.map_err(|error| self.error_at(&value, error))?);
        }
        Ok(())
    }
}

/// Reads the TOML file at `path`, and uses it to fill in what `args` and `game` leave out.
pub fn apply(
    path: &Path,
    args: &mut TournamentArgs,
    game: Option<GameChoice>,
    mut games: Registry,
) -> Result<GameChoice> {
    let file = ConfigFile { path, text: text::read(path)? };
    let config: Config = parse_toml(path, &file.text).map_err(anyhow::Error::msg)?;
    args.out = args.out.take().or(config.out);
    args.hosts.hosts = args.hosts.hosts.take().or(config.hosts);
    args.public.public = args.public.public.take().or(config.public.map(Some));
    args.same_seeds |= config.same_seeds;
    if args.anchor.is_empty() {
        for anchor in &config.anchor {
            let parsed = Anchor::from_str(&typed_form(anchor.get_ref()));
            args.anchor.push(parsed.map_err(|problem| file.error_at(anchor, problem))?);
        }
    }
    file.fill(&mut args.max_logs, config.max_logs, FromStr::from_str)?;
    args.system = args.system.or(config.system);
    args.rounds = args.rounds.or(config.rounds);
    args.stages = args.stages.or(config.stages);
    args.logs = args.logs.or(config.logs);
    args.series.jobs = args.series.jobs.or(config.jobs);
    args.series.no_pin |= config.no_pin;
    if args.series.map.is_empty() {
        args.series.map = config.maps;
    }
    let shared = &mut args.shared;
    shared.sandbox.max_processes = shared.sandbox.max_processes.or(config.max_processes);
    shared.seats = shared.seats.or(config.seats);
    shared.clock = shared.clock.or(config.clock);
    shared.lenient_build |= config.lenient_build;
    shared.requirements = shared.requirements.take().or(config.requirements);
    shared.legal_moves |= config.legal_moves;
    file.fill(&mut shared.seed, config.seed, FromStr::from_str)?;
    file.fill(&mut shared.time, config.time, FromStr::from_str)?;
    file.fill(&mut shared.startup, config.startup, parse_duration)?;
    file.fill(&mut shared.bank, config.bank, parse_duration)?;
    file.fill(&mut shared.sandbox.max_memory, config.max_memory, FromStr::from_str)?;
    file.fill(&mut shared.sandbox.max_file_size, config.max_file_size, FromStr::from_str)?;
    if config.sandbox.as_ref().is_some_and(|mode| *mode.get_ref() == Value::Bool(false)) {
        shared.sandbox.mode.get_or_insert(SandboxMode::Off);
    }
    file.fill(&mut shared.sandbox.mode, config.sandbox, |mode| match mode {
        "true" => Ok(SandboxMode::Required),
        _ => SandboxMode::from_str(mode, true).map_err(|_| "sandbox is true, false or \"best-effort\""),
    })?;

    let mut game = match (game, &config.game) {
        (Some(game), _) => game,
        (None, Some(name)) => {
            let entry = match games.find(name) {
                Ok(entry) => entry,
                Err(problem) => outside::load(Path::new(name), &mut games)?
                    .ok_or_else(|| anyhow!("{}: {problem}", path.display()))?,
            };
            GameChoice { entry, options: Options::default(), words: Vec::new() }
        }
        (None, None) => bail!("{} names no game; add a line such as: game = \"filler\"", path.display()),
    };
    if game.words.is_empty() {
        game.words =
            config.players.iter().flat_map(|player| expanded(player)).take(MAX_ENTRIES + 1).collect();
    }
    let mut options = Options::default();
    for (name, value) in &config.options {
        let known = &game.entry.info().options;
        options.set(known, name, value.get_ref()).map_err(|problem| file.error_at(value, problem))?;
    }
    game.options = options.overridden_by(&game.options);
    Ok(game)
}

/// Expands a pattern such as `bots/*`, as a shell would. A pattern that matches nothing is returned unchanged.
fn expanded(player: &str) -> Vec<OsText> {
    let visible = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let matches = glob::glob_with(player, visible).into_iter().flatten().flatten();
    let paths: Vec<OsText> = matches.filter(|_| player.contains('*')).map(OsText::from).collect();
    if paths.is_empty() { vec![player.into()] } else { paths }
}
