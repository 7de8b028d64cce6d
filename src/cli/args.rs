//! Options that several commands share.

use std::io::IsTerminal;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use serde::de::DeserializeOwned;

use super::exit::usage_error;
use super::game_args::GameChoice;
use crate::games::Seed;
use crate::games::scene::Scene;
use crate::games::terms::{ClockKind, Limits, SandboxPolicy, Strictness, TimeLimit};
use crate::intake::Requirements;
use crate::referee::{Authors, GameSpec, random_seed};
use crate::series::{Machines, read_host_list};
use crate::text::{OsText, parse_duration};
use crate::visualizer;

const CLOCKS: &[(&str, &str)] = &[
    ("fair", "Charge the time that a player computes or sleeps, but not time lost to a busy machine"),
    ("wall", "All that passed, unless the referee was suspended"),
];

#[derive(Args, Clone)]
pub struct MatchArgs {
    /// The number of players in each game, from 1 to 8, if the game lets you choose [default: its usual number]
    #[arg(long, value_name = "N")]
    pub seats: Option<usize>,
    /// Decides all chance; the same seed and replies give the same game [default: random]
    #[arg(long, short, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<Seed>,
    /// Time for each move: 500ms, 2 (seconds), or none for a debugger [default: 10s]
    #[arg(long, short)]
    pub time: Option<TimeLimit>,
    /// Extra time for a player's first reply [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub startup: Option<Duration>,
    /// A reserve for the whole game, on which a late move draws [default: 0]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub bank: Option<Duration>,
    /// How long a player has to exit after its game, such as to save a file [default: 250ms; 100ms in a series]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub exit_time: Option<Duration>,
    /// Which time a player is charged for [default: fair]
    #[arg(long, value_parser = one_of::<ClockKind>(CLOCKS))]
    pub clock: Option<ClockKind>,
    /// List the legal moves in each turn of the JSON protocol
    #[arg(long)]
    pub legal_moves: bool,
    /// Forgive what only this machine's compiler objects to, in a build that fails without that
    #[arg(long)]
    pub lenient_build: bool,
    /// The course's Python packages, which every player gets in place of its own list
    #[arg(long, value_name = "FILE")]
    pub requirements: Option<PathBuf>,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
}

#[derive(Args, Clone)]
pub struct SandboxArgs {
    /// Confine the players and their builds: no other files, no network, and the limits below [default: on in grade, tournament and ladder, and for a player that was handed in]
    #[arg(long = "sandbox", id = "sandbox", value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "required", help_heading = "Sandbox")]
    pub mode: Option<SandboxMode>,
    /// Memory for all of a player's processes [default: 1GiB]
    #[arg(long, value_name = "SIZE", help_heading = "Sandbox")]
    pub max_memory: Option<ByteSize>,
    /// Processes and threads for each player [default: 128]
    #[arg(long, value_name = "N", help_heading = "Sandbox")]
    pub max_processes: Option<u64>,
    /// Room for all the files that a player writes [default: 64MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Sandbox")]
    pub max_file_size: Option<ByteSize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SandboxMode {
    /// Refuse to play unless files and the network can be confined
    Required,
    /// Play with whatever protections this system has
    BestEffort,
    /// Run the players with all your rights
    Off,
}

impl MatchArgs {
    /// Returns the spec of the chosen game with these options applied, and with its default players.
    pub fn spec(&self, game: &GameChoice, authors: Authors) -> Result<GameSpec> {
        let usual = GameSpec::new(&game.entry, self.seed.map_or_else(random_seed, Ok)?);
        let spec = GameSpec { options: game.options.clone(), ..usual }.with_seats(self.seats);
        self.applied_to(spec.map_err(|problem| usage_error(format!("--seats: {problem}")))?, authors)
    }

    /// `spec`, changed by the options that were given.
    pub fn applied_to(&self, mut spec: GameSpec, authors: Authors) -> Result<GameSpec> {
        if let Some(seats) = self.seats.filter(|&seats| seats != spec.seats()) {
            return Err(usage_error(format!("--seats is {seats}, but that log's game has {}", spec.seats())));
        }
        spec.seed = self.seed.unwrap_or(spec.seed);
        spec.clock.time = self.time.unwrap_or(spec.clock.time);
        if let Some(startup) = self.startup {
            spec.clock.startup_ms = startup.as_millis() as u64;
        }
        if let Some(bank) = self.bank {
            spec.clock.bank_ms = bank.as_millis() as u64;
        }
        spec.clock.kind = self.clock.unwrap_or(spec.clock.kind);
        spec.exit_time = self.exit_time;
        spec.legal_moves |= self.legal_moves;
        spec.lenient_build |= self.lenient_build;
        if let Some(file) = &self.requirements {
            spec.requirements = Some(Requirements::read(file)?.into());
        }
        let by_default = (authors != Authors::User).then_some(SandboxPolicy::DEFAULT);
        spec.sandbox = self.sandbox.applied_to(spec.sandbox.or(by_default))?;
        Ok(spec)
    }
}

impl SandboxArgs {
    /// The policy `before`, changed by the options that were given.
    pub fn applied_to(&self, before: Option<SandboxPolicy>) -> Result<Option<SandboxPolicy>> {
        let strictness = match self.mode {
            Some(SandboxMode::Required) => Some(Strictness::Required),
            Some(SandboxMode::BestEffort) => Some(Strictness::BestEffort),
            Some(SandboxMode::Off) => None,
            None => before.map(|policy| policy.strictness),
        };
        let Some(strictness) = strictness else {
            if self.max_memory.is_some() || self.max_file_size.is_some() || self.max_processes.is_some() {
                return Err(usage_error("limits are part of the sandbox, which is off; give --sandbox"));
            }
            return Ok(None);
        };
        let usual = before.map_or(Limits::DEFAULT, |policy| policy.limits);
        let limits = Limits {
            memory: self.max_memory.map_or(usual.memory, |size| size.0),
            processes: self.max_processes.unwrap_or(usual.processes),
            file_size: self.max_file_size.map_or(usual.file_size, |size| size.0),
        };
        if limits.memory < 1 << 20 || limits.processes == 0 {
            return Err(usage_error(
                "no player can start within such limits; give memory with its unit, such as 512MiB",
            ));
        }
        Ok(Some(SandboxPolicy { strictness, limits }))
    }
}

#[derive(Args)]
pub struct SeriesArgs {
    /// A map, from `referee list` or a file; repeat it, or use commas, for several
    #[arg(long, alias = "maps")]
    pub map: Vec<OsText>,
    /// Games to play at once [default: the cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Do not keep each game on one core; for players that use threads
    #[arg(long)]
    pub no_pin: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress
    #[arg(long, short)]
    pub quiet: bool,
}

impl SeriesArgs {
    pub fn maps(&self) -> Vec<OsText> {
        split_maps(&self.map)
    }

    /// Returns the spec that each game of the series is copied from.
    pub fn template(&self, shared: &MatchArgs, game: &GameChoice, authors: Authors) -> Result<GameSpec> {
        Ok(GameSpec { in_series: true, map: self.maps().into_iter().next(), ..shared.spec(game, authors)? })
    }

    pub fn machines(&self) -> Machines {
        Machines { jobs: self.jobs, no_pin: self.no_pin, hosts: Vec::new() }
    }
}

/// Splits the `--map` values into single maps. Each value is a file, or a list of names separated by commas.
pub fn split_maps(words: &[OsText]) -> Vec<OsText> {
    let split = |map: &OsText| match map.to_str() {
        Some(names) if !map.exists() => names.split(',').map(|name| name.trim().into()).collect(),
        _ => vec![map.clone()],
    };
    words.iter().flat_map(split).collect()
}

#[derive(Args)]
pub struct PublicNamesArg {
    /// What public pages call an entry whose id came from a roster or a course site [default: aliases]
    #[arg(long, value_name = "KIND")]
    public_names: Option<PublicNames>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PublicNames {
    /// A random name, such as amber-otter
    Aliases,
    /// The id itself
    Ids,
}

impl PublicNamesArg {
    /// Whether public pages show every id. `None` if the option was not given.
    pub fn shows_ids(&self) -> Option<bool> {
        self.public_names.map(|names| names == PublicNames::Ids)
    }
}

#[derive(Args)]
pub struct HostsArg {
    /// Play on the ssh hosts listed in this file, through GNU parallel
    #[arg(long, value_name = "FILE", help_heading = "Many machines")]
    pub hosts: Option<PathBuf>,
}

impl HostsArg {
    pub fn added_to(&self, machines: Machines) -> Result<Machines> {
        let hosts = self.hosts.as_deref().map(read_host_list).transpose()?;
        Ok(Machines { hosts: hosts.unwrap_or_default(), ..machines })
    }
}

/// Returns a parser that accepts one of these names, and gives the variant that has that name in serde. Each choice is
/// a name and its help text.
pub fn one_of<T>(choices: &'static [(&'static str, &'static str)]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    let choices = choices.iter().map(|(name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(choices).try_map(|name| serde_json::from_value(name.into()))
}

/// Returns the function that draws scenes for this stream: in colour on a terminal that allows it, or else plain.
pub fn painter(stream: &impl IsTerminal) -> fn(&Scene) -> String {
    if stream.is_terminal() && visualizer::wants_colour() { visualizer::coloured } else { visualizer::plain }
}
