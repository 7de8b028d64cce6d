//! Options that several commands share, and the part of the command line that each game adds.

use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

use super::usage_error;
use crate::games::{GAMES, Rules, Seed};
use crate::player::{Limits, Policy, Strictness};
use crate::referee::{Clock, Terms, TimeLimit, parse_duration};

use crate::tournament::Pace;

const WORDS: &str = "words";

#[derive(Args, Clone)]
pub struct MatchArgs {
    /// Decides all chance; the same seed and replies give the same game [default: random]
    #[arg(long, short, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<Seed>,
    /// Time for each move: 500ms, 2 (seconds), or none for a debugger [default: 10s]
    #[arg(long, short)]
    pub time: Option<TimeLimit>,
    /// Extra time for a player's first reply [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub startup: Option<Duration>,
    /// List the legal moves in each turn of the JSON protocol
    #[arg(long)]
    pub legal_moves: bool,
    /// Confine the players and their builds: no other files, no network, and the limits below
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "required", help_heading = "Sandbox")]
    pub sandbox: Option<Strictness>,
    /// Memory for each process [default: 1GiB]
    #[arg(long, value_name = "SIZE", help_heading = "Sandbox")]
    pub max_memory: Option<ByteSize>,
    /// Processes and threads for each player [default: 128]
    #[arg(long, value_name = "N", help_heading = "Sandbox")]
    pub max_processes: Option<u64>,
    /// The largest file that a player may write [default: 64MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Sandbox")]
    pub max_file_size: Option<ByteSize>,
}

impl MatchArgs {
    pub fn terms(&self) -> Result<Terms> {
        let limits = Limits {
            memory: self.max_memory.map_or(Limits::DEFAULT.memory, |size| size.0),
            processes: self.max_processes.unwrap_or(Limits::DEFAULT.processes),
            file_size: self.max_file_size.map_or(Limits::DEFAULT.file_size, |size| size.0),
        };
        if self.sandbox.is_none()
            && (self.max_memory.or(self.max_file_size).is_some() || self.max_processes.is_some())
        {
            return Err(usage_error("limits are part of the sandbox; add --sandbox"));
        }
        if limits.memory < 1 << 20 || limits.processes == 0 {
            return Err(usage_error(
                "no player can start within such limits; give memory with its unit, such as 512MiB",
            ));
        }
        Ok(Terms {
            time: self.time.unwrap_or(Clock::DEFAULT.per_move),
            startup_ms: self.startup.unwrap_or(Clock::DEFAULT.startup).as_millis() as u64,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox.map(|strictness| Policy { strictness, limits }),
        })
    }
}

#[derive(Args)]
pub struct SeriesArgs {
    /// A map, from `referee list` or a file; repeat it, or use commas, for several
    #[arg(long, alias = "maps")]
    pub map: Vec<String>,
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
    pub fn maps(&self) -> Vec<String> {
        let split = |map: &String| match Path::new(map).exists() {
            true => vec![map.clone()],
            false => map.split(',').map(|name| name.trim().to_owned()).collect(),
        };
        self.map.iter().flat_map(split).collect()
    }

    pub fn pace(&self) -> Pace {
        Pace { jobs: self.jobs, no_pin: self.no_pin, quiet: self.quiet }
    }
}

/// The game named on the command line, with its own options and the words that follow it.
pub struct GameChoice {
    pub rules: &'static Rules,
    /// Each as `--name` or `--name=value`, so that they can be stored and shown again.
    pub options: Vec<String>,
    pub words: Vec<String>,
}

impl GameChoice {
    /// Gives `command` a subcommand for each game, which takes the `words` as well.
    pub fn add_to(command: Command, words: Arg) -> Command {
        let games = GAMES.iter().map(|rules| {
            let game = Command::new(rules.info.name).arg(words.clone().id(WORDS));
            (rules.add_options)(game.next_help_heading("Game options")).about(rules.info.about)
        });
        // Global options may come before the game's name or after it.
        let command = command.mut_args(|arg| arg.global(true)).subcommands(games);
        command.subcommand_value_name("GAME").subcommand_help_heading("Games").disable_help_subcommand(true)
    }

    pub fn from_matches(matches: &ArgMatches) -> Option<GameChoice> {
        let (name, matches) = matches.subcommand()?;
        let rules = Rules::named(name).ok()?;
        let mut options = Vec::new();
        for arg in rules.options().get_arguments() {
            let (id, long) = (arg.get_id().as_str(), arg.get_long().unwrap_or_default());
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                options.extend(matches.get_raw(id).into_iter().flatten().map(|value| {
                    match arg.get_action().takes_values() {
                        true => format!("--{long}={}", value.to_string_lossy()),
                        false => format!("--{long}"),
                    }
                }));
            }
        }
        let words = matches.get_many::<String>(WORDS).into_iter().flatten().cloned().collect();
        Some(GameChoice { rules, options, words })
    }
}

pub fn game_parser() -> impl TypedValueParser<Value = &'static Rules> {
    PossibleValuesParser::new(GAMES.iter().map(|rules| rules.info.name)).try_map(|name| Rules::named(&name))
}

/// Parses a command line on which long options may have one dash, as the original programs' do.
pub fn parse_with_one_dash(command: Command, arguments: Vec<String>) -> Result<ArgMatches, clap::Error> {
    fn is_long(command: &Command, name: &str) -> bool {
        let names = |arg: &Arg| {
            arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name))
        };
        command.get_arguments().any(names) || command.get_subcommands().any(|inner| is_long(inner, name))
    }
    let respell = |word: String| match word.strip_prefix('-').and_then(|rest| rest.split('=').next()) {
        Some(name) if is_long(&command, name) => format!("-{word}"),
        _ => word,
    };
    let arguments: Vec<String> = arguments.into_iter().map(respell).collect();
    command.try_get_matches_from(arguments)
}
