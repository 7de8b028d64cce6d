//! `game.toml`, which says what a folder's game is called, how its rules are run, and what it offers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::games::{Choice, OptionInfo, OptionKind};
use crate::intake::Command;
use crate::text::{parse_duration, parse_toml};

pub const FILE: &str = "game.toml";
const LONGEST_NAME: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub name: String,
    pub command: Command,
    pub build: Option<Command>,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub help: String,
    #[serde(default)]
    pub secrets: bool,
    #[serde(default = "usual_timeout", deserialize_with = "duration")]
    pub timeout: Duration,
    #[serde(default = "usual_max_moves")]
    pub max_moves: usize,
    #[serde(default)]
    pub options: BTreeMap<String, GameOption>,
    /// A folder for each language.
    #[serde(default)]
    pub starters: BTreeMap<String, PathBuf>,
    #[serde(default)]
    pub opponents: BTreeMap<String, Opponent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameOption {
    pub default: Value,
    #[serde(default)]
    help: String,
    #[serde(default)]
    choices: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opponent {
    pub player: PathBuf,
    #[serde(default)]
    pub about: String,
}

fn usual_timeout() -> Duration {
    Duration::from_secs(30)
}

fn usual_max_moves() -> usize {
    10_000
}

fn duration<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    parse_duration(&crate::games::typed_form(&Value::deserialize(deserializer)?))
        .map_err(serde::de::Error::custom)
}

impl Manifest {
    pub fn parse(path: &Path, text: &str) -> Result<Manifest> {
        let manifest: Manifest = parse_toml(path, text).map_err(anyhow::Error::msg)?;
        for name in
            [&manifest.name].into_iter().chain(manifest.options.keys()).chain(manifest.opponents.keys())
        {
            let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
            ensure!(
                is_plain && name.starts_with(|c: char| c.is_ascii_lowercase()) && name.len() <= LONGEST_NAME,
                "{}: {name:?} cannot be a name; use up to {LONGEST_NAME} of a-z, 0-9 and -, with a letter first",
                path.display()
            );
        }
        ensure!(
            !manifest.opponents.contains_key("random"),
            "{}: every game has `random` already",
            path.display()
        );
        Ok(manifest)
    }

    pub fn option_infos(&self) -> Result<Vec<OptionInfo>> {
        let infos = self
            .options
            .iter()
            .map(|(name, option)| option.info(name).with_context(|| format!("option {name}")));
        infos.collect()
    }
}

impl GameOption {
    fn info(&self, name: &str) -> Result<OptionInfo> {
        let choice = |name: &String| Choice::new(name, &[], "");
        let kind = match &self.default {
            _ if !self.choices.is_empty() => OptionKind::Choice(self.choices.iter().map(choice).collect()),
            Value::Bool(false) => OptionKind::Switch,
            Value::Number(_) => {
                OptionKind::Number { shown: "N", expected: "write a whole number, 0 or more" }
            }
            Value::String(_) => OptionKind::Text { shown: "TEXT" },
            _ => bail!("its default must be a whole number, a string or false"),
        };
        let help = format!("{} [default: {}]", self.help, crate::games::typed_form(&self.default));
        let info = OptionInfo::new(name, &help, kind);
        info.check(&self.default).map_err(anyhow::Error::msg).context("its default")?;
        Ok(info)
    }
}
