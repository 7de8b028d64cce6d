//! A game's entry in the registry: its constructors, with their types erased.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use serde::Deserialize;
use serde_json::Value;

use super::notation::unknown_name;
use super::table::Playing;
use super::{GAMES, Game, Info, Seed, Setup, Table};

type Opened = Result<Box<dyn Table>, String>;

pub struct Rules {
    pub info: &'static Info,
    pub add_options: fn(Command) -> Command,
    pub players_from: fn(&[String]) -> Result<Vec<String>, String>,
    /// Turns parsed options into the settings that the log holds.
    pub configure: fn(&ArgMatches, &mut Setup) -> Result<Value, String>,
    /// The first position of the game with these settings and this seed.
    pub open: fn(&Value, Seed) -> Opened,
}

impl Rules {
    pub const fn of<G: Game>() -> Rules {
        Rules {
            info: G::INFO,
            add_options: G::Options::augment_args,
            players_from: G::players_from,
            configure: |matches, setup| {
                let options = G::Options::from_arg_matches(matches).map_err(|e| e.to_string())?;
                serde_json::to_value(G::configure(options, setup)?).map_err(|e| e.to_string())
            },
            open: |settings, seed| {
                let settings = G::Settings::deserialize(settings)
                    .map_err(|error| format!("the settings are damaged: {error}"))?;
                Ok(Box::new(Playing::new(G::new(settings, seed)?)))
            },
        }
    }

    pub fn named(name: &str) -> Result<&'static Rules, String> {
        let known = GAMES.iter().map(|rules| rules.info.name);
        let found = GAMES.iter().find(|rules| rules.info.name == name);
        found.ok_or_else(|| unknown_name("game", name, known))
    }

    /// A parser for the game's own options alone.
    pub fn options(&self) -> Command {
        (self.add_options)(Command::new(self.info.name).no_binary_name(true))
    }
}
