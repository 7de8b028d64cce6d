//! The `referee` command and its subcommands.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::args::{GameChoice, parse_with_one_dash};
use super::{logs, play, usage_error};
use crate::player::shutdown;

const EXAMPLES: &str = "\
Examples:
  referee play battleship | visualizer
  referee verify game.jsonl";

/// A referee for two-player grid games between programs
#[derive(Parser)]
#[command(name = "referee", version, after_help = EXAMPLES)]
struct Referee {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Play one game: text on a terminal, the log when piped
    Play(play::Play),
    /// Re-judge a log by the rules
    Verify(logs::Verify),
}

fn command() -> clap::Command {
    let players = |help| Arg::new("").value_name("PLAYER").num_args(0..).help(help);
    Referee::command().mut_subcommand("play", |play| {
        let words = players("The players, if --p1 and --p2 are not used; for Battleship, the course's files");
        GameChoice::add_to(play, words).subcommand_required(true).arg_required_else_help(true)
    })
}

pub fn run(arguments: Vec<String>) -> Result<ExitCode> {
    let matches = parse_with_one_dash(command(), arguments).unwrap_or_else(|error| error.exit());
    let task = Referee::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).task;
    let game = matches.subcommand().and_then(|(_, task)| GameChoice::from_matches(task));
    let named = |game: Option<GameChoice>| game.ok_or_else(|| usage_error("name a game; see `referee list`"));
    shutdown::watch_signals()?;
    match task {
        Task::Play(play) => play.run(named(game)?),
        Task::Verify(verify) => verify.run(),
    }
}
