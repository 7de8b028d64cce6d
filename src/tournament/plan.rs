//! `tournament.json`: everything that decides which games are played and how they go.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::field::distinct_names;
use super::groups::Circle;
use super::journal;
use super::swiss::PlayedPairings;
use crate::games::terms::{Clock, SandboxPolicy};
use crate::games::{Seat, Seed};
use crate::intake::{PlayerSpec, Requirements};
use crate::referee::two_seats;
use crate::stats::Anchor;
use crate::text::{counted, replace};

pub const FILE: &str = "tournament.json";
pub const MAX_ENTRIES: usize = 1000;
const MAX_GAMES: u64 = 100_000_000;
const MAX_FILE: u64 = 256 << 20;
/// Version 2 added `same_seeds` and `first_players`. From version 3, players are confined by default. Version 4 added
/// `seats`, and the `ranks` of each game.
pub const VERSION: u64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    #[default]
    RoundRobin,
    Gauntlet,
    Swiss,
    Knockout,
    /// The games of `referee compare`, which may stop at any point.
    Comparison,
}

impl System {
    /// Whether this is a round robin or a gauntlet, whose pairings are all known before any game is played.
    pub fn is_round_robin_or_gauntlet(self) -> bool {
        matches!(self, System::RoundRobin | System::Gauntlet)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub game: String,
    /// The hash of the rules that last judged the tournament's games, if the rules are another program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(default = "two_seats")]
    pub seats: usize,
    /// The game's own options, each as `--name` or `--name=value`.
    pub options: Vec<String>,
    pub maps: Vec<String>,
    pub seed: Seed,
    pub system: System,
    /// The number of pairs of games that each pairing plays. Without two seats, it is the rounds of [`Circle`].
    pub rounds: u64,
    /// The number of stages, if one was given. Only a Swiss tournament can have one.
    pub stages: Option<u32>,
    /// Whether every pairing plays the same seeds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub same_seeds: bool,
    /// The number of players before the first update, if there has been one. See [`Entry::first_place`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_players: Option<usize>,
    /// The seeds that updates have drawn for changed and new entries. See [`Entry::update_seed`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub update_seeds: Vec<Seed>,
    /// Whether a public copy of the tournament's pages has been written.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_published: bool,
    /// The ratings that are fixed in advance. Anchors affect no game, so each run may give different ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<Anchor>,
    #[serde(flatten)]
    pub clock: Clock,
    pub legal_moves: bool,
    pub sandbox: Option<SandboxPolicy>,
    #[serde(default)]
    pub lenient_build: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub requirements: Option<Arc<Requirements>>,
    pub entries: Vec<Entry>,
    /// The maps and other files that the game reads, by path.
    pub files: BTreeMap<String, Arc<str>>,
    /// The pairings that a Swiss tournament of version 1 has played, by stage. [`Plan::load`] reads them from the
    /// journal, because that release sometimes paired players differently from this one.
    #[serde(skip)]
    pub played_pairings: BTreeMap<u32, PlayedPairings>,
}

impl Plan {
    /// Reads the plan in `folder`, or returns `None` if the folder has no plan.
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
            plan.check_size()?;
            ensure!(plan.players().count() >= plan.fewest_players(), "it has too few players");
            Ok(plan)
        };
        if !path.exists() {
            return Ok(None);
        }
        let mut plan = read().with_context(|| format!("cannot read {}", path.display()))?;
        plan.add_played_pairings(folder)?;
        Ok(Some(plan))
    }

    /// Adds to `played_pairings` those of the journal in `folder`, if this is a Swiss tournament of version 1.
    pub fn add_played_pairings(&mut self, folder: &Path) -> Result<()> {
        if self.version > 1 || self.system != System::Swiss {
            return Ok(());
        }
        let names: Vec<String> = self.players().map(|entry| entry.name.clone()).collect();
        journal::read(folder, |record| {
            let places = record.players.map(|name| names.iter().position(|known| known == name));
            if let [Some(one), Some(two)] = places.0[..] {
                // Games come in twos with the seats swapped, and the pairings take turns.
                let place = record.game.saturating_sub(1) as usize / 2 % (names.len() / 2);
                let pair = if record.game % 2 == 1 { (one, Some(two)) } else { (two, Some(one)) };
                self.played_pairings.entry(record.stage).or_default().entry(place).or_insert(pair);
            }
            Ok(())
        })
    }

    /// Returns this stored plan, updated with the anchors and the build details from `now`, a new plan of the same
    /// tournament. The stored record of the players' files is kept, because the games so far were played with those
    /// files.
    pub fn resumed_as(mut self, now: Plan) -> Plan {
        self.entries.iter_mut().zip(&now.entries).for_each(|(was, now)| was.refresh(now));
        Plan { anchors: now.anchors, ..self }
    }

    pub fn load_existing(folder: &Path) -> Result<Plan> {
        Plan::load(folder)?
            .with_context(|| format!("{} is not a tournament's folder: it has no {FILE}", folder.display()))
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        replace(&folder.join(FILE), |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }

    /// Changes the plan that is stored in `folder`. The file is left alone if nothing changes.
    pub fn edit(folder: &Path, change: impl FnOnce(&mut Plan)) -> Result<()> {
        let mut plan = Plan::load_existing(folder)?;
        let before = serde_json::to_string(&plan)?;
        change(&mut plan);
        if serde_json::to_string(&plan)? == before { Ok(()) } else { plan.save(folder) }
    }

    /// Whether players' authors may have seen the tournament's games. This is assumed before version 3, because those
    /// plans do not record it and their public pages showed the seed.
    pub fn may_be_public(&self) -> bool {
        self.is_published || self.version < 3
    }

    /// Whether a player that has moved wins a knockout pairing against one that has not, whatever their points.
    /// Versions before 3 had no such rule, and their stages must be paired again exactly as they were.
    pub fn puts_moving_before_points(&self) -> bool {
        self.version >= 3
    }

    /// Whether the tournament began with no sandbox only because that was the default before version 3. Such a
    /// tournament can be resumed with or without a sandbox.
    pub fn predates_default_sandbox(&self) -> bool {
        self.version < 3 && self.sandbox.is_none()
    }

    /// Each anchor's place among the players, with its Elo.
    pub fn anchored(&self) -> Result<Vec<(usize, f64)>, String> {
        let ids: Vec<&str> = self.players().map(|entry| &*entry.id).collect();
        self.anchors.iter().map(|anchor| Ok((anchor.place_in(&ids)?, anchor.elo))).collect()
    }

    /// The entries that play, in the order by which the schedule numbers them.
    pub fn players(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.error.is_none())
    }

    /// Makes every id and name unique. Entries that share one are told apart by the text that was typed for them.
    pub fn make_names_distinct(&mut self) {
        let distinct = |short: fn(&Entry) -> &String| {
            distinct_names(
                &self
                    .entries
                    .iter()
                    .map(|entry| (short(entry).clone(), entry.player.clone()))
                    .collect::<Vec<_>>(),
            )
        };
        let ids = distinct(|entry| &entry.id);
        let names = distinct(|entry| &entry.name);
        for ((entry, id), name) in self.entries.iter_mut().zip(ids).zip(names) {
            entry.id = id;
            entry.name = name;
        }
    }

    /// Returns a copy of the plan in which every entry has an id. Plans from the first release stored no ids, so they
    /// are derived from the typed players.
    pub fn with_ids(&self) -> Plan {
        let mut plan = self.clone();
        if plan.entries.iter().any(|entry| entry.id.is_empty()) {
            for entry in &mut plan.entries {
                entry.id = PlayerSpec::parse(&entry.player).id();
            }
            plan.make_names_distinct();
        }
        plan
    }

    /// The shape of the schedule among this many players, in a game that does not have two seats.
    pub fn circle(&self, players: usize) -> Circle {
        Circle { players, seats: self.seats, is_gauntlet: self.system == System::Gauntlet && self.seats > 1 }
    }

    /// The fewest players with which the schedule can be played. A comparison needs another player besides NEW and OLD,
    /// unless they meet each other or play alone.
    pub fn fewest_players(&self) -> usize {
        if self.system == System::Comparison { self.seats.clamp(2, 3) } else { self.seats }
    }

    pub fn check_size(&self) -> Result<()> {
        let (entries, seats, fewest) = (self.entries.len(), self.seats, self.fewest_players());
        ensure!(
            (1..=Seat::MOST).contains(&seats),
            "`seats` is {seats}, but a game has 1 to {} seats",
            Seat::MOST
        );
        ensure!(
            seats == 2 || !matches!(self.system, System::Swiss | System::Knockout),
            "--system swiss and knockout are for two-seat games, and this one has {}; use round-robin or gauntlet",
            counted(seats, "seat")
        );
        ensure!(
            (fewest..=MAX_ENTRIES).contains(&entries),
            "a tournament with {} has {fewest} to {MAX_ENTRIES} players, not {entries}",
            counted(seats, "seat")
        );
        let games_in_round = match self.system {
            System::Comparison => 2,
            _ if seats != 2 => self.circle(entries).games_in_round(),
            System::RoundRobin => (entries * (entries - 1)) as u64,
            _ => 2 * entries as u64,
        };
        let games = self.rounds.saturating_mul(games_in_round);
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
}
