//! The subcommands of `referee`.

use clap::{Command, Parser, Subcommand};

use super::ladder_args::LadderArgs;
use super::tournament_args::TournamentArgs;
use super::{
    ask, compare, grade, import, logs, new, play, positions, review, states, tournament, verify, workshop,
};
use crate::series::SHARD_COMMAND;

const EXAMPLES: &str = "\
Examples:
  referee play battleship | visualizer
  referee new filler --lang c mybot
  referee play filler --p1 ./mybot --p2 builtin:champion --log game.jsonl
  referee explain game.jsonl
  referee compare filler ./mybot builtin:heatmap
  referee tournament filler bots/* --out results";

/// A referee for games between programs
#[derive(Parser)]
#[command(name = "referee", version, after_help = EXAMPLES)]
pub struct Referee {
    #[command(subcommand)]
    pub task: Task,
}

#[derive(Subcommand)]
pub enum Task {
    /// Play one game: text on a terminal, the log when piped
    Play(play::Play),
    /// Write a working player, or a game of your own
    New(new::New),
    /// Check a player against the protocol, or test a game's rules
    Check(workshop::Check),
    /// Tell why a game ended as it did
    Explain(logs::Explain),
    /// Find the moves that cost a player most
    Review(review::Review),
    /// Get a player's reply in one position of a log, or test it on a suite
    Ask(ask::Ask),
    /// Print the exact bytes that a seat was sent
    Extract(logs::Extract),
    /// Print each position of logs or random games as JSON, to train or test a bot
    Positions(positions::Positions),
    /// Find out whether one player is really stronger than another
    Compare(compare::Compare),
    /// Unpack a class's submissions into a folder for each
    Import(import::Import),
    /// Mark submissions against a rubric, with feedback for each
    Grade(grade::Grade),
    /// Play a tournament, or resume one
    Tournament(TournamentArgs),
    /// Join the shards of a tournament
    Merge(tournament::Merge),
    /// Keep a standing league, for your own versions or a whole class
    Ladder(LadderArgs),
    /// List the games, built-in players and maps
    List(workshop::List),
    /// Re-judge logs by the rules
    Verify(verify::Verify),
    /// Print a script for: source <(referee completions bash)
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    States(states::States),
    #[command(name = SHARD_COMMAND, hide = true)]
    ShippedShard(tournament::ShippedShard),
}

/// The headings in `--help`. Each pair is the first task of a group and the heading to print above it.
const HEADINGS: [(&str, &str); 4] = [
    ("play", "Write a bot and play"),
    ("explain", "Find out why it lost"),
    ("import", "Run a class"),
    ("list", "Look things up"),
];

/// Groups the subcommands in `--help` under `HEADINGS`. Clap supports only one heading for subcommands, so this
/// function writes the list itself.
pub fn with_grouped_help(command: Command) -> Command {
    let (heading, name) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for task in command.get_subcommands().filter(|task| !task.is_hide_set()) {
        if let Some((_, text)) = HEADINGS.iter().find(|(first, _)| *first == task.get_name()) {
            list += &format!("\n{heading}{text}:{heading:#}\n");
        }
        list +=
            &format!("  {name}{:<12}{name:#} {}\n", task.get_name(), task.get_about().unwrap_or_default());
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
