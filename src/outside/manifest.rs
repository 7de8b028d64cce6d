//! `game.toml`, which says what a folder's game is called, how its rules are run, and what it offers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use crate::games::registry::OwnCheck;
use crate::games::wire::Wire;
use crate::games::{Choice, Info, OptionInfo, OptionKind, Options, Seat};
use crate::intake::Command;
use crate::text::{parse_duration, parse_toml, unknown_name};

pub const FILE: &str = "game.toml";
const LONGEST_NAME: usize = 40;
const MOST_CHECKS: usize = 100;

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
    opponents: BTreeMap<String, Spanned<Opponent>>,
    pub default_opponent: Option<String>,
    #[serde(default)]
    maps: BTreeMap<String, Spanned<MapFile>>,
    pub seats: Option<SeatCounts>,
    /// For a solo game, the mean scores that get no points and all points in the usual rubric.
    pub mean_score: Option<[f64; 2]>,
    /// The percentage that the starter scores against each opponent.
    #[serde(default)]
    pub starter_scores: BTreeMap<String, u8>,
    pub wire: Option<Wire>,
    /// Whether every build is as lenient as `--lenient-build` makes it, because the game's bots are old.
    #[serde(default)]
    pub lenient_build: bool,
    /// A pattern for the name of the program that a submission builds.
    pub program: Option<String>,
    #[serde(default)]
    checks: BTreeMap<String, Spanned<CheckTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckTable {
    title: String,
    fix: String,
    seat: Option<Seat>,
    #[serde(default)]
    options: BTreeMap<String, Value>,
    map: Option<String>,
    #[serde(default)]
    first_reply: Vec<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`seats` is a number, or a list of numbers with the usual one first, such as [2, 3, 4]"
)]
pub enum SeatCounts {
    Fixed(usize),
    AnyOf(Vec<usize>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    pub file: PathBuf,
    #[serde(default)]
    pub about: String,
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
        manifest.check().with_context(|| path.display().to_string())?;
        Ok(manifest)
    }

    fn check(&self) -> Result<()> {
        let names = self
            .options
            .keys()
            .chain(self.opponents.keys())
            .chain(self.maps.keys())
            .chain(self.checks.keys());
        for name in names.chain([&self.name]) {
            let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
            ensure!(
                is_plain && name.starts_with(|c| c != '-') && name.len() <= LONGEST_NAME,
                "{name:?} cannot be a name; use up to {LONGEST_NAME} of a-z, 0-9 and -, with no - first"
            );
        }
        ensure!(!self.opponents.contains_key("random"), "every game has `random` already");
        if let Some(name) = self.default_opponent.as_ref().filter(|name| !self.opponents.contains_key(*name))
        {
            bail!(
                "`default_opponent`: {}",
                unknown_name("opponent", name, self.opponents.keys().map(|it| &**it))
            );
        }
        for (name, score) in &self.starter_scores {
            let known = || self.opponents.keys().map(|it| &**it).chain(["random"]);
            ensure!(
                known().any(|it| it == name),
                "`starter_scores`: {}",
                unknown_name("opponent", name, known())
            );
            ensure!(
                *score <= 100,
                "`starter_scores`: {name} has {score}, but a score is a percentage from 0 to 100"
            );
        }
        self.wire.iter().try_for_each(Wire::check).map_err(anyhow::Error::msg).context("[wire]")?;
        self.program
            .iter()
            .try_for_each(|pattern| glob::Pattern::new(pattern).map(drop))
            .context("`program`")?;
        ensure!(self.checks.len() <= MOST_CHECKS, "a game can bring at most {MOST_CHECKS} checks");
        let seats = self.seat_counts();
        ensure!(
            !seats.is_empty() && seats.iter().all(|count| (1..=Seat::MOST).contains(count)),
            "`seats` is {seats:?}, but a game has 1 to {} seats",
            Seat::MOST
        );
        ensure!(
            self.mean_score.is_none_or(|[none, all]| none <= all && (all - none).is_finite()),
            "`mean_score` has the mean score that gets no points, and then the higher one that gets them all"
        );
        Ok(())
    }

    /// The numbers of seats that the game takes. The first is the usual one.
    pub fn seat_counts(&self) -> Vec<usize> {
        match &self.seats {
            None => vec![2],
            Some(SeatCounts::Fixed(count)) => vec![*count],
            Some(SeatCounts::AnyOf(counts)) => counts.clone(),
        }
    }

    pub fn opponents(&self) -> Vec<(&String, &Opponent)> {
        in_file_order(&self.opponents)
    }

    pub fn maps(&self) -> Vec<(&String, &MapFile)> {
        in_file_order(&self.maps)
    }

    /// The checks that the game brings. `info` has the options and maps that they may name.
    pub fn own_checks(&self, info: &Info) -> Result<Vec<OwnCheck>> {
        let own_check = |name: &String, table: &CheckTable| {
            let mut options = Options::default();
            table.options.iter().try_for_each(|(name, value)| options.set(&info.options, name, value))?;
            if let Some(map) = table.map.as_ref().filter(|map| !self.maps.contains_key(*map)) {
                return Err(unknown_name("map", map, self.maps.keys().map(String::as_str)));
            }
            let seat = table.seat.unwrap_or(Seat::One);
            seat.check_among(info.seats.iter().copied().min().unwrap_or(1))?;
            let CheckTable { title, fix, map, first_reply, .. } = table;
            let (title, fix, map, first_replies) =
                (title.clone(), fix.clone(), map.clone(), first_reply.clone());
            Ok(OwnCheck { name: name.clone(), title, fix, seat, options, map, first_replies })
        };
        let checks = in_file_order(&self.checks).into_iter();
        checks
            .map(|(name, table)| {
                own_check(name, table).map_err(|problem| anyhow!("the check {name}: {problem}"))
            })
            .collect()
    }

    pub fn option_infos(&self) -> Result<Vec<OptionInfo>> {
        let infos = self
            .options
            .iter()
            .map(|(name, option)| option.info(name).with_context(|| format!("option {name}")));
        infos.collect()
    }
}

/// Lists a table's items in the order in which the file has them.
fn in_file_order<T>(table: &BTreeMap<String, Spanned<T>>) -> Vec<(&String, &T)> {
    let mut items: Vec<_> = table.iter().collect();
    items.sort_by_key(|(_, item)| item.span().start);
    items.into_iter().map(|(name, item)| (name, item.get_ref())).collect()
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
