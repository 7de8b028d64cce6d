//! What `ladder init` fixes: the game, and the terms on which it is played.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Ladder;
use crate::games::Seed;
use crate::games::registry::Registry;
use crate::games::terms::{Limits, SandboxPolicy, Strictness};
use crate::process::{CannotConfine, Sandbox};
use crate::referee::{Authors, FileCache, GameSpec, Lineup, Span, Terms};
use crate::stats::Anchor;
use crate::text::OsText;

/// A ladder's settings. They are stored as JSON, so a field added later must have a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub terms: Terms,
    /// The folder that the rules were copied from, if they are another program.
    pub game_folder: Option<OsText>,
    pub seed: Seed,
    pub anchors: Vec<Anchor>,
    pub max_log_bytes: u64,
}

/// How one command plays the ladder's games.
#[derive(Clone)]
pub struct GameSetup {
    pub(super) settings: Settings,
    /// The settings that all games share. Each game has its own players, seed and map.
    pub(super) template: GameSpec,
}

impl Ladder {
    pub fn settings(&self) -> Result<Settings> {
        serde_json::from_str(&self.store.settings_json()?.unwrap_or_default())
            .context("the ladder's settings are damaged")
    }

    pub(super) fn store_settings(&self, settings: &Settings) -> Result<()> {
        self.store.set_settings_json(&serde_json::to_string(settings)?)
    }

    /// Loads the game, to be played in this `sandbox`. Returns an error if this machine cannot provide that sandbox.
    pub fn game_setup(&self, built_in: &Registry, sandbox: Option<SandboxPolicy>) -> Result<GameSetup> {
        let (game, settings) = (self.load_game(built_in)?, self.settings()?);
        let template = GameSpec { sandbox, ..settings.terms.template(&game, settings.seed) };
        let setup = GameSetup { settings, template };
        self.new_lineup(&setup)?;
        Ok(setup)
    }

    /// An empty line-up, whose players cannot read the ladder's folder.
    pub(super) fn new_lineup(&self, setup: &GameSetup) -> Result<Lineup> {
        let mut lineup = Lineup::new(&setup.template, Span::Series, Authors::Class, Some(&self.folder))?;
        lineup.files = FileCache::holding(setup.settings.terms.files.clone());
        Ok(lineup)
    }

    /// Makes the full sandbox part of the ladder's terms. A served ladder runs uploaded code, so it needs the sandbox
    /// even if it was created without one.
    pub fn require_sandbox(&self) -> Result<()> {
        let mut settings = self.settings()?;
        let limits = settings.terms.sandbox.map_or(Limits::DEFAULT, |policy| policy.limits);
        let policy = SandboxPolicy { strictness: Strictness::Required, limits };
        Sandbox::new(policy).map_err(|error| match error.downcast_ref() {
            Some(CannotConfine { lacking }) => anyhow::anyhow!(
                "a ladder is served only with the whole sandbox: this machine cannot confine {lacking}. \
                 If you trust everyone who has a link, --sandbox=off runs their uploads with all your rights"
            ),
            None => error,
        })?;
        settings.terms.sandbox = Some(policy);
        self.store_settings(&settings)
    }
}
