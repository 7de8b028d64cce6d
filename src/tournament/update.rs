//! `--update`: changes a stored tournament's players or rounds, and keeps the games that still count.
//!
//! Games are numbered by the schedule, which changes. So a new journal and new logs are written beside the old ones,
//! and then swapped in. Each step of the swap can be repeated, so if a run is killed, the next run finishes the swap.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::entry::Entry;
use super::journal::{self, Journal, Record};
use super::plan::{self, Plan};
use super::state::TournamentState;
use crate::games::{SeatList, Seed};
use crate::text::unused_path;

/// The folder in which an update is prepared. Its contents have no effect until it is renamed.
const UNFINISHED: &str = ".update-unfinished";
/// The folder of a fully prepared update. It holds the new tournament in [`NEW`], and the swap moves the old one into
/// it.
const READY: &str = ".update-ready";
const NEW: &str = "new";
/// The files and folders that make up a tournament. The pages and tables are generated from these.
const PARTS: [&str; 3] = ["logs", journal::FILE, plan::FILE];
const TABLES: [&str; 2] = ["standings.json", "standings.csv"];

/// Identifies the stored entry that matches a player, and says whether the player has changed since.
#[derive(Clone, Copy, PartialEq)]
pub struct Earlier {
    pub index: usize,
    pub is_unchanged: bool,
}

pub struct Update {
    stored: Plan,
    /// For each entry of the new plan, the matching stored entry, if there is one.
    pub earlier: Vec<Option<Earlier>>,
}

impl Update {
    /// Prepares an update, and copies into `plan` what it needs to keep using the stored seeds. Changed and new entries
    /// play on `new_seed`, if there is one.
    pub fn new(
        stored: Plan,
        earlier: Vec<Option<Earlier>>,
        new_seed: Option<Seed>,
        plan: &mut Plan,
    ) -> Update {
        let mut stored = stored.with_ids();
        let places = places_among_players(&stored);
        if stored.first_players.is_none() {
            stored.first_players = Some(stored.players().count());
            for (entry, place) in stored.entries.iter_mut().zip(places) {
                entry.first_place = place;
            }
        }
        plan.first_players = stored.first_players;
        plan.is_published = stored.may_be_public();
        plan.update_seeds = stored.update_seeds.iter().copied().chain(new_seed).collect();
        for (entry, earlier) in plan.entries.iter_mut().zip(&earlier) {
            let before = earlier.map(|earlier| &stored.entries[earlier.index]);
            entry.first_place = before.and_then(|before| before.first_place);
            entry.update_seed = match new_seed {
                Some(_) if !earlier.is_some_and(|earlier| earlier.is_unchanged) => {
                    Some(stored.update_seeds.len())
                }
                _ => before.and_then(|before| before.update_seed),
            };
        }
        Update { stored, earlier }
    }

    /// The stored entries that are no longer named.
    pub fn withdrawn(&self) -> impl Iterator<Item = &Entry> {
        let is_gone = |index: &usize| !self.earlier.iter().flatten().any(|earlier| earlier.index == *index);
        (0..self.stored.entries.len()).filter(is_gone).map(|index| &self.stored.entries[index])
    }

    /// Calls `keep` for each game in `folder` that still counts. It gets the old record, and the record as `plan`
    /// numbers it.
    pub fn for_each_kept(
        &self,
        folder: &Path,
        plan: &Plan,
        mut keep: impl FnMut(&Record, Record) -> Result<()>,
    ) -> Result<()> {
        if !plan.system.is_round_robin_or_gauntlet() {
            return Ok(());
        }
        let (mut old, new) = (TournamentState::new(&self.stored), TournamentState::new(plan));
        let old_places = places_among_players(&self.stored);
        let mut new_places = vec![None; old.names.len()];
        for (earlier, place) in self.earlier.iter().zip(places_among_players(plan)) {
            if let Some(old_place) = earlier.filter(|it| it.is_unchanged).and_then(|it| old_places[it.index])
            {
                new_places[old_place] = place;
            }
        }
        journal::read(folder, |record| {
            if !old.is_new(&record)? {
                return Ok(());
            }
            let was = old.scheduled(&record);
            old.add(&record);
            let seats: Option<SeatList<usize>> =
                was.seats.0.iter().map(|&player| new_places[player]).collect();
            let Some(seats) = seats else { return Ok(()) };
            match new.stages[0].game_like(&old.stages[0], record.game, &seats, new.names.len()) {
                Some(game) if new.stages[0].scheduled(game).seed == record.seed => {
                    let players = seats.map(|&player| new.names[player].clone());
                    keep(&record, Record { game, players, ..record.clone() })
                }
                _ => Ok(()),
            }
        })
    }

    /// Writes the updated tournament and swaps it in. The caller must hold the folder's lock.
    pub fn apply(&self, folder: &Path, plan: &Plan) -> Result<()> {
        let unfinished = folder.join(UNFINISHED);
        let new = unfinished.join(NEW);
        fs::remove_dir_all(&unfinished).ok();
        fs::create_dir_all(new.join("logs")).with_context(|| format!("cannot create {}", new.display()))?;
        let mut journal = Journal::open(&new, |_| Ok(()))?;
        self.for_each_kept(folder, plan, |old, mut record| {
            let (from, to) = (folder.join(old.log_path()), new.join(record.log_path()));
            record.logged &= from.is_file();
            if record.logged && fs::hard_link(&from, &to).is_err() {
                fs::copy(&from, &to).with_context(|| format!("cannot write {}", to.display()))?;
            }
            journal.append(&record)
        })?;
        journal.sync()?;
        plan.save(&new)?;
        fs::rename(unfinished, folder.join(READY))?;
        finish(folder)
    }
}

/// Completes the swap, if a prepared update is waiting. The caller must hold the folder's lock.
pub fn finish(folder: &Path) -> Result<()> {
    let ready = folder.join(READY);
    if !ready.exists() {
        return Ok(());
    }
    let swap = || -> std::io::Result<PathBuf> {
        let due = PARTS.into_iter().filter(|part| ready.join(NEW).join(part).exists());
        for part in TABLES.into_iter().chain(due.clone()).filter(|part| folder.join(part).exists()) {
            fs::rename(folder.join(part), ready.join(part))?;
        }
        for part in due {
            fs::rename(ready.join(NEW).join(part), folder.join(part))?;
        }
        fs::remove_dir(ready.join(NEW)).ok();
        let backup = unused_path(folder, "before-update-", "");
        fs::rename(&ready, &backup).map(|()| backup)
    };
    let backup = swap().with_context(|| format!("cannot finish updating {}", folder.display()))?;
    logging::info!("The tournament as it was is kept in {}.", backup.display());
    Ok(())
}

/// For each entry, its number in the schedule, unless it does not play.
fn places_among_players(plan: &Plan) -> Vec<Option<usize>> {
    let mut places = 0..;
    plan.entries.iter().map(|entry| if entry.error.is_none() { places.next() } else { None }).collect()
}
