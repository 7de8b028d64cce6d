//! The part of a command line that names a game: each game is a subcommand, with its own options.

use std::sync::Arc;

use clap::builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use serde_json::{Value, json};

use crate::games::registry::{GameEntry, Registry};
use crate::games::{Choice, OptionInfo, OptionKind, Options};
use crate::text::OsText;

/// What `--help` calls the place of a game's name.
pub const GAME: &str = "GAME";
const WORDS: &str = "words";

/// The game named on the command line, with its own options and the words that follow it.
pub struct GameChoice {
    pub entry: Arc<GameEntry>,
    pub options: Options,
    pub words: Vec<OsText>,
}

impl GameChoice {
    /// Gives `command` a subcommand for each game. Each subcommand takes the game's options and the argument `words`.
    pub fn add_to(command: Command, games: &Registry, words: Option<Arg>) -> Command {
        let games = games.all().iter().map(|entry| {
            let info = entry.info();
            let words = words.clone().map(|words| words.id(WORDS).value_parser(clap::value_parser!(OsText)));
            let game = Command::new(&info.name).about(&info.about).args(words);
            game.next_help_heading("Game options").args(info.options.iter().map(argument))
        });
        // Global options may come before the game's name or after it.
        let command = command
            .mut_args(|arg| if arg.is_positional() { arg } else { arg.global(true) })
            .subcommands(games);
        command.subcommand_value_name(GAME).subcommand_help_heading("Games").disable_help_subcommand(true)
    }

    pub fn from_matches(matches: &ArgMatches, games: &Registry) -> Option<GameChoice> {
        let (name, matches) = matches.subcommand()?;
        let entry = games.find(name).ok()?;
        let mut options = Options::default();
        for option in &entry.info().options {
            let value = match option.kind {
                OptionKind::Switch => Some(json!(matches.get_flag(&option.name))),
                _ => matches.get_one::<Value>(&option.name).cloned(),
            };
            if let Some(value) = value {
                options.set(&entry.info().options, &option.name, &value).ok()?;
            }
        }
        let words =
            matches.try_get_many::<OsText>(WORDS).ok().flatten().into_iter().flatten().cloned().collect();
        Some(GameChoice { entry, options, words })
    }
}

fn argument(option: &OptionInfo) -> Arg {
    let arg = Arg::new(&option.name).long(&option.name).help(&option.help);
    let owned = option.clone();
    let checked = OsStringValueParser::new().try_map(move |word| owned.check(&json!(OsText::from(word))));
    match &option.kind {
        OptionKind::Switch => arg.action(ArgAction::SetTrue),
        OptionKind::Number { shown, .. } | OptionKind::Text { shown } => {
            arg.value_name(shown).value_parser(checked)
        }
        OptionKind::Opening => arg.value_name("N").value_parser(checked),
        OptionKind::File => arg.value_name("FILE").value_hint(ValueHint::FilePath).value_parser(checked),
        OptionKind::Choice(choices) => {
            let choice = |Choice { name, aliases, help }: &Choice| {
                PossibleValue::new(name).aliases(*aliases).help(Some(*help).filter(|help| !help.is_empty()))
            };
            let parser = PossibleValuesParser::new(choices.iter().map(choice)).map(Value::String);
            arg.value_name(option.name.to_uppercase()).value_parser(parser)
        }
    }
}

/// Makes the task's positional argument [`GAME`] take one of these names.
pub fn naming_one_of<'a>(task: Command, names: impl Iterator<Item = &'a str>) -> Command {
    let parser = PossibleValuesParser::new(names.map(str::to_owned));
    // `mut_arg` would move the argument behind the other positional ones.
    task.mut_args(|arg| if arg.get_id() == GAME { arg.value_parser(parser.clone()) } else { arg })
}
