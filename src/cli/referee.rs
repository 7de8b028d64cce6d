//! The `referee` command and its subcommands.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgMatches, Command, CommandFactory, FromArgMatches};

use super::exit::{print, print_as_json, usage_error};
use super::game_args::{GameChoice, naming_one_of};
use super::ladder_settings::with_game_of_ladder;
use super::spelling::{Respelt, respell};
use super::tasks::{Referee, Task, with_grouped_help};
use super::{game_folder, ladder, new, tournament};
use crate::games::registry::Registry;
use crate::process::os::shutdown;
use crate::text::{OsText, joined};

/// Builds the clap command for the whole command line. Only the tasks for which `is_wanted` is true get their game
/// subcommands, because adding those slows every start.
fn command(games: &Registry, is_wanted: impl Fn(&str) -> bool) -> Command {
    let players = |help| Arg::new("").value_name("PLAYER").num_args(0..).help(help);
    let with_games = [
        (
            "play",
            players("The players, in place of --p1, --p2 and so on; for Battleship, the course's files"),
        ),
        (
            "check",
            players("The player to check. With none, a game's folder has its rules tested").num_args(1),
        ),
        ("compare", players("The two players").value_names(["NEW", "OLD"]).num_args(2).required(true)),
        ("grade", players("The submissions")),
        ("tournament", players("The players")),
    ];
    // Change each subcommand in place, so that --help keeps their order.
    with_grouped_help(Referee::command()).mut_subcommands(|task| {
        match with_games.iter().find(|(name, _)| *name == task.get_name() && is_wanted(name)) {
            // A tournament does not require a game here, because its TOML file may name one.
            Some((name, words)) => GameChoice::add_to(task, games, Some(words.clone()))
                .subcommand_required(*name != "tournament")
                .arg_required_else_help(true),
            None if task.get_name() == "ladder" => task.mut_subcommands(|task| match task.get_name() {
                name @ ("init" | "set") if is_wanted(name) => {
                    let needs_game = name == "init";
                    GameChoice::add_to(task, games, None).subcommand_required(needs_game)
                }
                _ => task,
            }),
            None if ["positions", "states"].contains(&task.get_name()) && is_wanted(task.get_name()) => {
                GameChoice::add_to(task, games, None).arg_required_else_help(true)
            }
            None if task.get_name() == "new" => naming_one_of(task, games.names().chain([new::NEW_GAME])),
            None if task.get_name() == "list" => naming_one_of(task, games.names()),
            None => task,
        }
    })
}

pub fn run(arguments: Vec<OsText>, mut games: Registry) -> Result<ExitCode> {
    let mut options = arguments.iter().map(|word| word.as_os_str()).take_while(|word| *word != "--");
    let wants_json = options.any(|word| word == "--json");
    let finished = with_game_of_ladder(arguments)
        .and_then(|arguments| parse(arguments, &mut games))
        .and_then(|parsed| match parsed {
            Ok(matches) => run_task(&matches, games),
            Err(error) => {
                if wants_json && error.use_stderr() {
                    print_as_json(&error);
                }
                error.exit()
            }
        });
    if let (Err(error), true) = (&finished, wants_json) {
        print_as_json(error);
    }
    finished
}

/// Parses the command line, and adds to `games` any game whose folder it names.
/// The inner error is clap's, for a command line that is wrong or asks for help.
fn parse(arguments: Vec<OsText>, games: &mut Registry) -> Result<Result<ArgMatches, clap::Error>> {
    let command = command(games, |task| arguments.iter().any(|word| word.as_os_str() == task));
    let Respelt { mut words, game_place } = respell(&command, arguments);
    let unknown_game = game_place.filter(|&place| games.find(&words[place].to_string()).is_err());
    if let Some(place) = unknown_game
        && let Some(game) = game_folder::load(&words[place], games)?
    {
        words[place] = game.name().into();
        return parse(words, games);
    }
    let parsed = command.try_get_matches_from(words.iter().map(|word| word.as_os_str()));
    let lists_games = match &parsed {
        Ok(matches) => matches!(matches.subcommand_name(), Some("list" | "completions")),
        Err(error) => error.kind() != ErrorKind::DisplayVersion,
    };
    if lists_games && (game_place.is_none() || unknown_game.is_some()) && game_folder::load_all_shipped(games)
    {
        return parse(words, games);
    }
    Ok(parsed.map_err(|error| match unknown_game {
        Some(place) if error.kind() == ErrorKind::InvalidSubcommand => {
            with_games_listed(error, &words[place], games)
        }
        _ => error,
    }))
}

/// Adds advice to the error for a `word` that stands in the game's place. Clap calls it an "unrecognized subcommand".
fn with_games_listed(mut error: clap::Error, word: &Path, games: &Registry) -> clap::Error {
    let mut tips = vec![
        format!("name the game first: {}, or a folder that has a game.toml", joined(games.names(), ", "))
            .into(),
    ];
    if word.is_dir() {
        tips.push(format!("{} has no file named exactly game.toml", word.display()).into());
    }
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
    error
}

fn run_task(matches: &ArgMatches, games: Registry) -> Result<ExitCode> {
    let task = Referee::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).task;
    let mut before_game = matches.subcommand().map(|(_, task)| task);
    if let Task::Ladder(_) = task {
        before_game = before_game.and_then(ArgMatches::subcommand).map(|(_, task)| task);
    }
    let game = before_game.and_then(|matches| GameChoice::from_matches(matches, &games));
    let named = |game: Option<GameChoice>| game.ok_or_else(|| usage_error("name a game; see `referee list`"));
    shutdown::watch_signals()?;
    match task {
        Task::Play(play) => play.run(named(game)?, &games),
        Task::New(new) => new.run(&games),
        Task::Check(check) => check.run(named(game)?),
        Task::Explain(explain) => explain.run(&games),
        Task::Review(review) => review.run(&games),
        Task::Ask(ask) => ask.run(&games),
        Task::Extract(extract) => extract.run(&games),
        Task::Positions(positions) => positions.run(game, &games),
        Task::States(states) => states.run(named(game)?),
        Task::Verify(verify) => verify.run(games),
        Task::Compare(compare) => compare.run(named(game)?),
        Task::Tournament(args) => tournament::run(args, game, games),
        Task::Grade(grade) => grade.run(named(game)?),
        Task::Ladder(args) => ladder::run(args, game, &games),
        Task::Import(import) => import.run(),
        Task::Merge(merge) => merge.run(&games),
        Task::List(list) => list.run(&games),
        Task::ShippedShard(shard) => shard.run(&games),
        Task::Completions { shell } => {
            // Write to memory first, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(&games, |_| true), "referee", &mut script);
            print(&String::from_utf8(script)?)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
