//! A rubric's items, and the games that they ask for.

mod file;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::late::LatePenalty;
use super::secret_seed::SecretSeed;
use crate::games::Seed;
use crate::games::terms::TimeLimit;
use crate::intake::{self, Environment, PlayerSpec, Version};
use crate::referee::{GameSpec, Lineup, Terms};
use crate::stats::Share;
use crate::text::{OsText, sha256};
use crate::workshop::check::Check;

/// The first columns of `grades.csv` that are not those of the items or the roster. No item may have their names.
pub const COLUMNS: [&str; 6] = ["id", "score", "max_score", "status", "error", "same_sources_as"];

pub struct Rubric {
    pub items: Vec<Item>,
    pub late_penalty: Option<LatePenalty>,
    /// What all the items' games have in common.
    pub template: GameSpec,
}

pub struct Item {
    pub name: String,
    pub points: f64,
    /// Whether the item's points are extra, and so are not part of the maximum score.
    pub is_bonus: bool,
    /// The pass mark. Without one, the points are in proportion to the score.
    pub pass: Option<Share>,
    /// The score up to which an item gives nothing. Above it, the points rise in a line.
    pub above: Option<Share>,
    pub kind: ItemKind,
    /// The settings that the item's games share.
    pub template: GameSpec,
    /// A hash of everything that decides the item's games, apart from the submission. It does not cover points or
    /// names.
    pub key: String,
    pub keys_in_version_1: [String; 2],
}

pub enum ItemKind {
    Checks(Vec<Check>),
    /// The ranks of a finished tournament, by each entry's id. This item plays no games.
    Rank(BTreeMap<String, Option<usize>>),
    Match {
        /// The players for the other seats, who begin again if there are too few. A solo game has none.
        opponents: Vec<PlayerSpec>,
        /// For a solo game, the mean scores that get no points and all of them.
        mean_score: Option<[f64; 2]>,
        maps: Vec<OsText>,
        games: u64,
    },
}

/// What the command line says, which overrides the file.
pub struct GivenTerms {
    pub template: GameSpec,
    pub seed: Option<Seed>,
    /// The seed to use when neither the command line nor the file gives one.
    pub secret: SecretSeed,
    pub time: Option<TimeLimit>,
    pub seats: Option<usize>,
    /// The maps for items that name no maps.
    pub maps: Vec<OsText>,
}

impl Rubric {
    pub fn max_score(&self) -> f64 {
        rounded(self.items.iter().map(Item::max_points).sum())
    }
}

impl Item {
    pub fn has_games(&self) -> bool {
        !matches!(self.kind, ItemKind::Rank(_))
    }

    pub fn max_points(&self) -> f64 {
        if self.is_bonus { 0.0 } else { self.points }
    }
}

/// The hash of everything that decides an item's games, apart from the submission.
///
/// The key is the SHA-256 of a compact JSON array of three elements. The first two are the digest of the terms and the seed.
/// The third is null for checks. For a match, it is an array of the number of games, and then each opponent's version and
/// environment.
fn key_of_item(
    terms: &Terms,
    template: &GameSpec,
    matches: Option<(&[PlayerSpec], u64)>,
    lineup: &Lineup,
) -> Result<String> {
    let describe = |(opponents, games): (&[PlayerSpec], u64)| -> Result<Vec<Value>> {
        let mut parts = vec![json!(games)];
        for opponent in opponents {
            let in_game_folder = match &opponent.source {
                intake::Source::Builtin(name) => template.game.opponent(name).map(PlayerSpec::parse),
                _ => None,
            };
            let opponent = in_game_folder.as_ref().unwrap_or(opponent);
            parts.extend([
                json!(Version::of(opponent).digest),
                json!(Environment::of_player(
                    opponent,
                    lineup.admitted(opponent).as_ref(),
                    lineup.sandbox()
                )?),
            ]);
        }
        Ok(parts)
    };
    Ok(sha256(
        json!([terms.digest(&template.game)?, template.seed, matches.map(describe).transpose()?]).to_string(),
    ))
}

/// Rounds points to two decimal places.
pub fn rounded(points: f64) -> f64 {
    crate::text::rounded(points, 2)
}
