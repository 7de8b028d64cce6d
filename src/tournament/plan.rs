//! `tournament.json`: everything that decides which games are played and how they go.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Series;
use super::entry::Entry;
use super::series::distinct_names;
use crate::games::{Rules, Seed};
use crate::referee::{Arena, Terms, random_seed};

pub const FILE: &str = "tournament.json";
pub const MAX_ENTRIES: usize = 1000;
const MAX_GAMES: u64 = 100_000_000;
const MAX_FILE: u64 = 256 << 20;
const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    /// Everyone meets everyone
    #[default]
    RoundRobin,
    /// The first player meets each of the others
    Gauntlet,
    /// In each stage, players meet others with a like score
    Swiss,
    /// The loser of each pairing is out; players are seeded in the order given
    Knockout,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub game: String,
    pub options: Vec<String>,
    pub maps: Vec<String>,
    pub seed: Seed,
    pub system: System,
    /// Pairs of games for each pairing.
    pub rounds: u64,
    /// For Swiss only.
    pub stages: Option<u32>,
    #[serde(flatten)]
    pub terms: Terms,
    pub entries: Vec<Entry>,
    /// The maps and other files that the game reads, by path.
    pub files: BTreeMap<String, Arc<str>>,
}

/// A tournament as the user asks for it.
pub struct Draft {
    pub rules: &'static Rules,
    pub options: Vec<String>,
    pub maps: Vec<String>,
    pub seed: Option<Seed>,
    pub system: System,
    pub rounds: Option<u64>,
    pub stages: Option<u32>,
    pub terms: Terms,
    pub players: Vec<String>,
}

impl Draft {
    /// Builds the players. With a `stored` plan, it is an error for anything to differ from that.
    pub fn realize(self, stored: Option<Plan>) -> Result<(Plan, Series)> {
        let seed = self.seed.or(stored.as_ref().map(|plan| plan.seed)).map_or_else(random_seed, Ok)?;
        let entry = |(index, player)| {
            Entry::unchecked(player, stored.as_ref().and_then(|stored| stored.entries.get(index)))
        };
        let mut plan = Plan {
            version: VERSION,
            game: self.rules.info.name.to_owned(),
            rounds: self.rounds.unwrap_or(self.maps.len().max(1) as u64),
            options: self.options,
            maps: self.maps,
            seed,
            system: self.system,
            stages: self.stages,
            terms: self.terms,
            entries: self.players.into_iter().enumerate().map(entry).collect(),
            files: BTreeMap::new(),
        };
        plan.options.sort();
        plan.check_size()?;
        stored.as_ref().map_or(Ok(()), |stored| stored.check_same_settings(&plan))?;
        if plan.rounds < plan.maps.len() as u64
            && matches!(plan.system, System::RoundRobin | System::Gauntlet)
        {
            tracing::warn!(
                "pairs take the maps in turn, so --rounds {} leaves some of them unused",
                plan.rounds
            );
        }
        let (arena, conditions) =
            (Arena::new(self.rules, plan.options.clone(), true)?, plan.terms.conditions()?);
        let mut entrants = Vec::new();
        for (index, entry) in plan.entries.iter_mut().enumerate() {
            let before = stored.as_ref().map(|stored| &stored.entries[index]);
            entrants.extend(entry.admit(&plan.game, before, conditions.sandbox.as_deref())?);
        }
        let names: Vec<_> =
            plan.entries.iter().map(|entry| (entry.name.clone(), entry.player.clone())).collect();
        plan.entries.iter_mut().zip(distinct_names(&names)).for_each(|(entry, name)| entry.name = name);
        entrants
            .iter_mut()
            .zip(plan.players())
            .for_each(|(entrant, entry)| entrant.name.clone_from(&entry.name));
        ensure!(
            plan.system != System::Gauntlet || plan.entries[0].error.is_none(),
            "a gauntlet is its first player's, and {} cannot play",
            plan.entries[0].name
        );
        ensure!(
            entrants.len() >= 2,
            "a tournament needs two players that can start, and this has {}",
            entrants.len()
        );
        let series = Series::new(arena, conditions, entrants, plan.maps.clone())?;
        plan.files = series.arena.files.texts();
        stored.as_ref().map_or(Ok(()), |stored| stored.check_same(&plan))?;
        Ok((stored.unwrap_or(plan), series))
    }
}

/// Two plans that are not the same tournament.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(pub(super) String);

impl Plan {
    /// `None` if the folder has no plan.
    pub fn load(folder: &Path) -> Result<Option<Plan>> {
        let path = folder.join(FILE);
        let read = || {
            let json: Value = serde_json::from_reader(BufReader::new(File::open(&path)?.take(MAX_FILE)))?;
            if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
                bail!(
                    "it has version {version}, and this gridref reads up to version {VERSION}; upgrade gridref"
                );
            }
            let plan: Plan = serde_json::from_value(json)?;
            ensure!(plan.players().count() >= 2, "it has fewer than two players");
            plan.check_size().map(|()| plan)
        };
        path.exists().then(|| read().with_context(|| format!("cannot read {}", path.display()))).transpose()
    }

    /// The entries that play, in the order by which the schedule numbers them.
    pub fn players(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.error.is_none())
    }

    fn check_size(&self) -> Result<()> {
        let entries = self.entries.len();
        ensure!(
            (2..=MAX_ENTRIES).contains(&entries),
            "a tournament has 2 to {MAX_ENTRIES} players, not {entries}"
        );
        let pairings =
            if self.system == System::RoundRobin { entries * (entries - 1) / 2 } else { entries } as u64;
        let games = self.rounds.saturating_mul(2 * pairings);
        ensure!(
            (1..=MAX_GAMES).contains(&games),
            "--rounds must be at least 1, and give at most {MAX_GAMES} games"
        );
        ensure!(self.stages.is_none() || self.system == System::Swiss, "--stages is for --system swiss");
        ensure!(
            self.stages.is_none_or(|stages| (1..entries as u32).contains(&stages)),
            "--stages must be from 1 to one fewer than the players"
        );
        Ok(())
    }

    fn check_same_settings(&self, other: &Plan) -> Result<(), Mismatch> {
        let settings = |plan: &Plan| {
            [
                ("the game", plan.game.clone()),
                ("the game's options", plan.options.join(" ")),
                ("--map", plan.maps.join(" ")),
                ("--seed", plan.seed.to_string()),
                ("--system", serde_json::json!(plan.system).as_str().unwrap_or_default().to_owned()),
                ("--rounds", plan.rounds.to_string()),
                ("--stages", plan.stages.map(|stages| stages.to_string()).unwrap_or_default()),
                ("the time and sandbox options", plan.terms.options().join(" ")),
                ("the number of players", plan.entries.len().to_string()),
            ]
        };
        let players = |plan: &Plan| -> Vec<_> {
            plan.entries.iter().map(|entry| ("a player", entry.player.clone())).collect()
        };
        let ours = settings(self).into_iter().chain(players(self));
        match ours
            .zip(settings(other).into_iter().chain(players(other)))
            .find(|(ours, theirs)| ours != theirs)
        {
            Some(((what, ours), (_, theirs))) => {
                Err(Mismatch(format!("{what} was `{ours}` and is now `{theirs}`")))
            }
            None => Ok(()),
        }
    }

    pub fn check_same(&self, other: &Plan) -> Result<()> {
        self.check_same_settings(other)?;
        if let Some(path) = self
            .files
            .keys()
            .chain(other.files.keys())
            .find(|&path| self.files.get(path) != other.files.get(path))
        {
            bail!(Mismatch(format!("the file {path} has changed")));
        }
        for (ours, theirs) in self.entries.iter().zip(&other.entries) {
            // A file that only one has may be something that the player wrote as it ran.
            let differs =
                |(path, hash): (&PathBuf, &String)| theirs.files.get(path).is_some_and(|other| other != hash);
            if ours.files.iter().any(differs)
                || ours.name != theirs.name
                || ours.error.is_some() != theirs.error.is_some()
            {
                bail!(Mismatch(format!("the player {} has changed", ours.name)));
            }
        }
        Ok(())
    }
}
