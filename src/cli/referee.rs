//! The `referee` command and its subcommands.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::exit::{print, print_as_json, usage_error};
use super::game_args::GameChoice;
use super::tasks::{Referee, Task, with_grouped_help};
use super::{game_folder, ladder, one_dash, tournament};
use crate::games::registry;
use crate::process::os::shutdown;
use crate::text::{OsText, joined};

/// Only the tasks for which `is_wanted` holds are given their games, since that takes time at every start.
fn command(is_wanted: impl Fn(&str) -> bool) -> Command {
    let players = |help| Arg::new("").value_name("PLAYER").num_args(0..).help(help);
    let with_games = [
        ("play", players("The players, in place of --p1 and --p2; for Battleship, the course's files")),
        (
            "check",
            players("The player to check. With none, a game's folder has its rules tested").num_args(1),
        ),
        ("compare", players("The two players").value_names(["NEW", "OLD"]).num_args(2).required(true)),
        ("grade", players("The submissions")),
        ("tournament", players("The players")),
    ];
    // Each is changed in its place, so that --help keeps the order above.
    with_grouped_help(Referee::command()).mut_subcommands(|task| {
        match with_games.iter().find(|(name, _)| *name == task.get_name() && is_wanted(name)) {
            // A tournament's game may be in its file.
            Some((name, words)) => GameChoice::add_to(task, Some(words.clone()))
                .subcommand_required(*name != "tournament")
                .arg_required_else_help(true),
            None if task.get_name() == "ladder" && is_wanted("init") => {
                task.mut_subcommand("init", |init| GameChoice::add_to(init, None).subcommand_required(true))
            }
            None => task,
        }
    })
}

/// A player typed in the game's place is an "unrecognized subcommand" to clap, which is no help.
fn with_games_listed(mut error: clap::Error) -> clap::Error {
    let wants_game = error.get(ContextKind::Usage).is_some_and(|usage| usage.to_string().contains("GAME"));
    if error.kind() == ErrorKind::InvalidSubcommand && wants_game {
        let tip = format!(
            "name the game first: {}, or a folder that has a game.toml",
            joined(registry::all().iter().map(|game| game.info().name), ", ")
        );
        let folder = error
            .get(ContextKind::InvalidSubcommand)
            .map(ToString::to_string)
            .filter(|word| Path::new(word).is_dir());
        let lacking = folder.map(|folder| format!("{folder} has no file named exactly game.toml").into());
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs([tip.into()].into_iter().chain(lacking).collect()),
        );
    }
    error
}

/// `compare` has `--games`, so people try it on a tournament. To clap, it looks most like `--stages`.
fn with_rounds_offered(mut error: clap::Error) -> clap::Error {
    let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    if text(ContextKind::InvalidArg) == "--games" && text(ContextKind::Usage).contains(" tournament ") {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
        let tip = "--rounds N gives each pairing N pairs of games";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

pub fn run(arguments: Vec<OsText>) -> Result<ExitCode> {
    let wants_json = arguments
        .iter()
        .map(|word| word.as_os_str())
        .take_while(|word| *word != "--")
        .any(|word| word == "--json");
    let finished = game_folder::replace_with_name(arguments)
        .and_then(|arguments| run_task(&parse(arguments, wants_json)));
    if let (Err(error), true) = (&finished, wants_json) {
        print_as_json(error);
    }
    finished
}

/// Exits if the command line is wrong, or asks for help.
fn parse(arguments: Vec<OsText>, wants_json: bool) -> ArgMatches {
    let command = command(|task| arguments.iter().any(|word| word.as_os_str() == task));
    let arguments = one_dash::respell(&command, arguments);
    let words = arguments.iter().map(|word| word.as_os_str());
    command
        .try_get_matches_from(words)
        .map_err(with_games_listed)
        .map_err(with_rounds_offered)
        .unwrap_or_else(|error| {
            if wants_json && error.use_stderr() {
                print_as_json(&error);
            }
            error.exit()
        })
}

fn run_task(matches: &ArgMatches) -> Result<ExitCode> {
    let task = Referee::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).task;
    let mut before_game = matches.subcommand().map(|(_, task)| task);
    if let Task::Ladder(_) = task {
        before_game = before_game.and_then(ArgMatches::subcommand).map(|(_, task)| task);
    }
    let game = before_game.and_then(GameChoice::from_matches);
    let named = |game: Option<GameChoice>| game.ok_or_else(|| usage_error("name a game; see `referee list`"));
    shutdown::watch_signals()?;
    match task {
        Task::Play(play) => play.run(named(game)?),
        Task::New(new) => new.run(),
        Task::Check(check) => check.run(named(game)?),
        Task::Explain(explain) => explain.run(),
        Task::Review(review) => review.run(),
        Task::Ask(ask) => ask.run(),
        Task::Extract(extract) => extract.run(),
        Task::Verify(verify) => verify.run(),
        Task::Compare(compare) => compare.run(named(game)?),
        Task::Tournament(args) => tournament::run(args, game),
        Task::Grade(grade) => grade.run(named(game)?),
        Task::Ladder(args) => ladder::run(args, game),
        Task::Import(import) => import.run(),
        Task::Merge(merge) => merge.run(),
        Task::List(list) => list.run(),
        Task::ShippedShard(shard) => shard.run(),
        Task::Completions { shell } => {
            // Written to memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(|_| true), "referee", &mut script);
            print(&String::from_utf8(script)?)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
