//! How a game is set up and started, through one trait that works for every game.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::outside::Description;
use super::{Checklist, Game, GameInProgress, Info, Options, Seed, Setup};

pub trait Rules: Send + Sync {
    fn info(&self) -> &Info;

    fn checklist(&self) -> &'static Checklist;

    /// Returns the number of seats for a game with these options, if the user does not choose one.
    fn usual_seats(&self, _options: &Options) -> usize {
        self.info().seats[0]
    }

    /// Turns options into the settings that the log holds.
    fn configure(&self, options: &Options, setup: &mut Setup) -> Result<Value, String>;

    /// Begins a game with these settings and this seed.
    fn begin(&self, settings: &Value, seed: Seed) -> Result<GameInProgress, String>;

    /// Returns the description of the game's folder, if the rules are another program.
    fn description(&self) -> Option<&Description> {
        None
    }
}

/// The rules of a game that is written in Rust.
pub struct CompiledRules<G> {
    info: Arc<Info>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> CompiledRules<G> {
    pub fn boxed() -> Box<dyn Rules> {
        Box::new(CompiledRules::<G> { info: Arc::new(G::info().with_opening()), game: PhantomData })
    }
}

impl<G: Game> Rules for CompiledRules<G> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn checklist(&self) -> &'static Checklist {
        G::checklist()
    }

    fn usual_seats(&self, options: &Options) -> usize {
        options.parse().ok().and_then(|options| G::seats_asked_for(&options)).unwrap_or(self.info.seats[0])
    }

    fn configure(&self, options: &Options, setup: &mut Setup) -> Result<Value, String> {
        let settings = G::configure(options.parse()?, setup)?;
        serde_json::to_value(settings).map_err(|error| error.to_string())
    }

    fn begin(&self, settings: &Value, seed: Seed) -> Result<GameInProgress, String> {
        let settings = G::Settings::deserialize(settings)
            .map_err(|error| format!("the settings are damaged: {error}"))?;
        Ok(GameInProgress::new(Arc::clone(&self.info), G::new(settings, seed)?))
    }
}
