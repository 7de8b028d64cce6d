//! A tournament's TOML file. Its keys are the options' names, and the command line overrides them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use clap::ValueEnum;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::args::GameChoice;
use super::tournament::Tournament;
use crate::games::{Rules, parse_toml, toml_as_option};
use crate::player::Strictness;
use crate::referee::{Arena, parse_duration};
use crate::text;
use crate::tournament::{KeepLogs, MAX_ENTRIES, System};

/// A value that is read as its option is, whether it is written as a number or a string.
type Loose = Option<Spanned<Value>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    game: Option<String>,
    players: Vec<String>,
    out: Option<PathBuf>,
    system: Option<System>,
    rounds: Option<u64>,
    stages: Option<u32>,
    logs: Option<KeepLogs>,
    maps: Vec<String>,
    jobs: Option<NonZero<usize>>,
    no_pin: bool,
    hosts: Option<PathBuf>,
    legal_moves: bool,
    max_processes: Option<u64>,
    seed: Loose,
    time: Loose,
    startup: Loose,
    sandbox: Loose,
    max_memory: Loose,
    max_file_size: Loose,
    /// The game's own.
    options: BTreeMap<String, Value>,
}

struct Source<'a> {
    name: String,
    text: &'a str,
}

impl Source<'_> {
    /// Sets an option that the command line left out.
    fn fill<T, E: Display>(
        &self,
        option: &mut Option<T>,
        value: Loose,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<()> {
        let Some(value) = value.filter(|value| option.is_none() && *value.get_ref() != Value::Boolean(false))
        else {
            return Ok(());
        };
        let line = 1 + self.text[..value.span().start].matches('\n').count();
        *option = Some(
            parse(&toml_as_option(value.get_ref()))
                .map_err(|error| anyhow!("{}, line {line}: {error}", self.name))?,
        );
        Ok(())
    }
}

/// Fills in what `options` and `game` leave out.
pub fn apply(path: &Path, options: &mut Tournament, game: Option<GameChoice>) -> Result<GameChoice> {
    let source = Source { name: path.display().to_string(), text: &text::read(path)? };
    let file: Config = parse_toml(&source.name, source.text).map_err(anyhow::Error::msg)?;
    let Tournament { out, system, rounds, stages, logs, hosts, series, shared, .. } = options;
    (*out, *hosts) = (out.take().or(file.out), hosts.take().or(file.hosts));
    (*system, *rounds, *stages, *logs) =
        (system.or(file.system), rounds.or(file.rounds), stages.or(file.stages), logs.or(file.logs));
    (series.jobs, shared.max_processes) =
        (series.jobs.or(file.jobs), shared.max_processes.or(file.max_processes));
    series.no_pin |= file.no_pin;
    shared.legal_moves |= file.legal_moves;
    if series.map.is_empty() {
        series.map = file.maps;
    }
    source.fill(&mut shared.seed, file.seed, FromStr::from_str)?;
    source.fill(&mut shared.time, file.time, FromStr::from_str)?;
    source.fill(&mut shared.startup, file.startup, parse_duration)?;
    source.fill(&mut shared.max_memory, file.max_memory, FromStr::from_str)?;
    source.fill(&mut shared.max_file_size, file.max_file_size, FromStr::from_str)?;
    source.fill(&mut shared.sandbox, file.sandbox, |mode| {
        Strictness::from_str(if mode == "true" { "required" } else { mode }, true)
            .map_err(|_| "sandbox is true, false or \"best-effort\"")
    })?;

    let mut game = match (game, &file.game) {
        (Some(game), _) => game,
        (None, Some(name)) => {
            let rules = Rules::named(name).map_err(|problem| anyhow!("{}: {problem}", source.name))?;
            GameChoice { rules, options: Vec::new(), words: Vec::new() }
        }
        (None, None) => bail!("{} names no game; add a line such as: game = \"filler\"", source.name),
    };
    if game.words.is_empty() {
        game.words = file.players.iter().flat_map(|player| expanded(player)).take(MAX_ENTRIES + 1).collect();
    }
    for (key, value) in file.options.iter().filter(|(_, value)| **value != Value::Boolean(false)) {
        let flag = format!("--{}", key.replace('_', "-"));
        if !game.options.iter().any(|given| given.split('=').next() == Some(&flag)) {
            game.options.push(if value.is_bool() {
                flag
            } else {
                format!("{flag}={}", toml_as_option(value))
            });
        }
    }
    Arena::new(game.rules, game.options.clone(), true)
        .with_context(|| format!("{}, under [options]", source.name))?;
    Ok(game)
}

/// `bots/*` as a shell would expand it. What matches nothing stays as it is.
fn expanded(player: &str) -> Vec<String> {
    let visible = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let matches =
        glob::glob_with(player, visible).into_iter().flatten().flatten().filter(|_| player.contains('*'));
    let paths: Vec<String> = matches.map(|path| path.display().to_string()).collect();
    if paths.is_empty() { vec![player.to_owned()] } else { paths }
}
