//! Options that several commands share, and the part of the command line that each game adds.

use std::time::Duration;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

use crate::games::{GAMES, Rules, Seed};
use crate::player::StderrMode;
use crate::referee::{Clock, Conditions, TimeLimit, parse_duration};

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
}

impl MatchArgs {
    pub fn conditions(&self) -> Conditions {
        let clock = Clock {
            per_move: self.time.unwrap_or(Clock::DEFAULT.per_move),
            startup: self.startup.unwrap_or(Clock::DEFAULT.startup),
            ..Clock::DEFAULT
        };
        Conditions { clock, stderr: StderrMode::Hidden, legal_moves: self.legal_moves }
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
