//! A built-in game with its options.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Error, State};
use crate::battleship::Battleship;
use crate::bytebattles::ByteBattles;
use crate::filler::Filler;
use crate::reversi::Reversi;
use crate::text::{parse_json, unknown_name};
use crate::{
    CompiledRules, Files, GameInProgress, Guess, Info, NoFiles, Occupant, Options, Rules, SeatList, Seed,
    Setup, typed_form,
};

/// The names of the built-in games.
pub const NAMES: [&str; 4] = ["battleship", "filler", "reversi", "bytebattles"];

/// A built-in game with its options, from which states are made.
pub struct Game {
    rules: Box<dyn Rules>,
    info: Arc<Info>,
    settings: Value,
    guess: fn(&Game, &str, Seed) -> Result<GameInProgress, String>,
}

impl Game {
    /// Loads a game. `options` is a JSON object with the game's options from `referee play GAME --help`, and with `map`
    /// and `seats`. A map must be a built-in one.
    pub fn load(name: &str, options: &Value) -> Result<Game, Error> {
        Game::load_with_files(name, options, &NoFiles)
    }

    /// Works like [`Self::load`], but options may name files, which are read through `files`.
    pub fn load_with_files(name: &str, options: &Value, files: &dyn Files) -> Result<Game, Error> {
        let load = match name {
            "battleship" => Game::of::<Battleship>,
            "filler" => Game::of::<Filler>,
            "reversi" => Game::of::<Reversi>,
            "bytebattles" => Game::of::<ByteBattles>,
            _ => return Err(Error::Invalid(unknown_name("built-in game", name, NAMES))),
        };
        let not_an_object = || format!(r#"the options are an object, such as {{"size": 4}}, not {options}"#);
        let game = options.as_object().ok_or_else(not_an_object).and_then(|options| load(options, files));
        let game = game.map_err(Error::Invalid)?;
        // Some options are checked only when a game begins.
        game.start(Seed::from(0_u64))?;
        Ok(game)
    }

    fn of<G: Guess<View: DeserializeOwned>>(
        given: &Map<String, Value>,
        files: &dyn Files,
    ) -> Result<Game, String> {
        let (rules, info) = (CompiledRules::<G>::boxed(), Arc::new(G::info()));
        let (mut options, mut map, mut seats) = (Options::default(), None, None);
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            match name.as_str() {
                "map" if info.maps.is_empty() => return Err(format!("{} has no maps", info.name)),
                "map" => map = Some(typed_form(value)),
                "seats" => seats = Some(value.as_u64().ok_or("seats: give a whole number")? as usize),
                _ => options.set(&info.options, name, value)?,
            }
        }
        let seats = seats.unwrap_or_else(|| rules.usual_seats(&options));
        info.check_seats(seats)?;
        let mut setup = Setup {
            seed: Seed::from(0_u64),
            series: false,
            map: map.as_deref().map(Path::new),
            occupants: SeatList::filled(seats, Occupant::Program),
            files,
            scripts: SeatList::filled(seats, None),
        };
        Ok(Game { settings: rules.configure(&options, &mut setup)?, rules, info, guess: guess::<G> })
    }

    /// The game's name, such as `reversi`.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Begins a game. It has the pieces and the secrets that `referee play --seed` gives for the same seed.
    pub fn start(&self, seed: Seed) -> Result<State, Error> {
        self.rules.begin(&self.settings, seed).map(State::from).map_err(Error::Invalid)
    }

    /// Makes a state that fits a `view` of the JSON protocol, and in which it is that seat's turn. Whatever the view
    /// hides is drawn at random from `seed`.
    pub fn from_view(&self, view: &Value, seed: Seed) -> Result<State, Error> {
        self.from_view_text(&view.to_string(), seed)
    }

    /// Works like [`Self::from_view`], for a view that is JSON text.
    pub fn from_view_text(&self, view: &str, seed: Seed) -> Result<State, Error> {
        let not_a_view = |problem: String| {
            let is_message = parse_json::<Value>(view).is_ok_and(|given| given["view"].is_object());
            // The caller did not write this text, so a place in it would not help.
            let problem = problem.split(" at line ").next().unwrap_or_default();
            let problem = if is_message { "it is a whole message; give its field `view`" } else { problem };
            Error::Invalid(format!("that is not a view of {}: {problem}", self.name()))
        };
        (self.guess)(self, view, seed).map(State::from).map_err(not_a_view)
    }
}

fn guess<G: Guess<View: DeserializeOwned>>(
    game: &Game,
    view: &str,
    seed: Seed,
) -> Result<GameInProgress, String> {
    let settings = serde_json::from_value(game.settings.clone()).map_err(|error| error.to_string())?;
    Ok(GameInProgress::new(Arc::clone(&game.info), G::guess(parse_json(view)?, settings, seed)?))
}
