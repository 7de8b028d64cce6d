//! What `ladder init` and `ladder set` choose: the game, and the terms on which it is played.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Ladder;
use super::folder::GAME_FILES;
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
    /// The most bytes that one version may have in the build cache.
    #[serde(default = "usual_max_build_bytes")]
    pub max_build_bytes: u64,
    /// Whether public pages show every id, even one that came from a roster or a course site.
    #[serde(default)]
    pub shows_ids: bool,
    /// Whether the site keeps the rules program from the students.
    #[serde(default)]
    pub has_private_rules: bool,
    /// The season in which the ladder made its copy of the rules, if that was not the first.
    #[serde(default)]
    pub rules_season: Option<u32>,
    /// The database keeps these two beside the JSON.
    #[serde(skip)]
    pub season: u32,
    #[serde(skip)]
    pub revision: u32,
}

fn usual_max_build_bytes() -> u64 {
    2 << 30
}

impl Settings {
    /// The settings of a new ladder, with the usual limits.
    pub fn new(terms: Terms, seed: Seed) -> Settings {
        Settings {
            terms,
            game_folder: None,
            seed,
            anchors: Vec::new(),
            max_log_bytes: 1 << 30,
            max_build_bytes: usual_max_build_bytes(),
            shows_ids: false,
            has_private_rules: false,
            rules_season: None,
            season: 1,
            revision: 0,
        }
    }
}

/// How one command plays the ladder's games.
#[derive(Clone)]
pub struct GameSetup {
    folder: PathBuf,
    pub(super) settings: Settings,
    /// The settings' terms, with their files named as a student has them. So no log or report has a path of this machine.
    pub(super) terms: Terms,
    /// The settings that all games share. Each game has its own players, seed and map.
    pub(super) template: GameSpec,
}

impl GameSetup {
    /// An empty line-up, whose players cannot read the ladder's folder.
    pub(super) fn new_lineup(&self) -> Result<Lineup> {
        let mut lineup = Lineup::new(&self.template, Span::Series, Authors::Class, Some(&self.folder))?;
        lineup.files = FileCache::holding(self.terms.files.clone());
        Ok(lineup)
    }
}

impl Ladder {
    pub fn settings(&self) -> Result<Settings> {
        let (json, season, revision) = self.store.settings_json()?.unwrap_or_default();
        Ok(Settings {
            season,
            revision,
            ..serde_json::from_str(&json).context("the ladder's settings are damaged")?
        })
    }

    /// Changes the stored settings, without undoing a change that another command makes at the same time.
    pub(super) fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        self.store.atomically(|| {
            let mut settings = self.settings()?;
            change(&mut settings);
            self.store.set_settings_json(&serde_json::to_string(&settings)?)
        })
    }

    /// Loads the game, to be played in this `sandbox`. Returns an error if this machine cannot provide that sandbox.
    pub fn game_setup(&self, built_in: &Registry, sandbox: Option<SandboxPolicy>) -> Result<GameSetup> {
        let settings = self.settings()?;
        let game = self.load_game(&settings, built_in)?;
        let terms = Terms { sandbox, ..settings.terms.with_files_in(Path::new(GAME_FILES), &game)? };
        let template = terms.template(&game, settings.seed);
        let setup = GameSetup { folder: self.folder.clone(), settings, terms, template };
        setup.new_lineup()?;
        Ok(setup)
    }

    /// Makes the full sandbox part of the ladder's terms. A served ladder runs uploaded code, so it needs the sandbox
    /// even if it was created without one.
    pub fn require_sandbox(&self) -> Result<()> {
        let limits = self.settings()?.terms.sandbox.map_or(Limits::DEFAULT, |policy| policy.limits);
        let policy = SandboxPolicy { strictness: Strictness::Required, limits };
        Sandbox::new(policy).map_err(|error| match error.downcast_ref() {
            Some(CannotConfine { lacking }) => anyhow::anyhow!(
                "a ladder is served only with the whole sandbox: this machine cannot confine {lacking}. \
                 If you trust everyone who has a link, --sandbox=off runs their uploads with all your rights"
            ),
            None => error,
        })?;
        self.change_settings(|settings| settings.terms.sandbox = Some(policy))
    }
}
