//! A tournament's folder, held by one writer at a time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};

use super::difference::Difference;
use super::journal::{self, Journal, Record};
use super::plan::{self, Plan};
use super::preview::Preview;
use super::request::{Action, Resolved};
use super::state::TournamentState;
use super::{Field, Request, update};
use crate::games::registry::Registry;
use crate::referee::{Authors, Lineup, Span};
use crate::text::{lock_folder, replace};

/// One part of a tournament's games: part `index` of `count`, counted from 1. Both games of a pair are in the same
/// part.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn has(self, game: u64) -> bool {
        (game - 1) / 2 % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 2/8")
    }
}

pub struct TournamentFolder {
    pub path: PathBuf,
    pub state: TournamentState,
    /// The known games' rules, which are needed to read the tournament's plans and logs.
    pub(super) games: Registry,
    journal: Journal,
    _lock: File,
}

impl TournamentFolder {
    /// Begins, resumes or updates the tournament in `path`. `earlier` is another folder of the same tournament. If
    /// `path` has no plan yet, the plan in `earlier` is used, so that both folders have the same seed.
    pub fn for_request(
        path: &Path,
        request: Request,
        earlier: Option<&Path>,
        lineup: &mut Lineup,
    ) -> Result<(TournamentFolder, Field)> {
        // A new folder is created only after the request has been found valid.
        let lock = path.exists().then(|| lock_folder(path)).transpose()?;
        update::finish(path)?;
        let games = request.template.registry();
        let is_stored_here = path.join(plan::FILE).exists();
        let resolved = resolve(earlier.filter(|_| !is_stored_here).unwrap_or(path), request, lineup)?;
        if is_stored_here {
            resolved.changes.drop_stale_games(path, &games)?;
        }
        match &resolved.action {
            Action::Update(update) => {
                logging::info!(
                    "Updating {}.\n{}",
                    path.display(),
                    Preview::new(&resolved, Some(path))?.changes()
                );
                update.apply(path, &resolved.plan)?;
            }
            Action::Resume if is_stored_here => Plan::edit(path, |stored| stored.clone_from(&resolved.plan))?,
            Action::Resume | Action::Begin => {}
        }
        drop(lock);
        Ok((TournamentFolder::open(path, resolved.plan, games)?, resolved.field))
    }

    /// Opens `path` for `plan`, which must be the plan stored there, if one is.
    pub(super) fn open(path: &Path, plan: Plan, games: Registry) -> Result<TournamentFolder> {
        fs::create_dir_all(path.join("logs")).with_context(|| format!("cannot create {}", path.display()))?;
        let lock = lock_folder(path)?;
        update::finish(path)?;
        match Plan::load(path)? {
            Some(stored) => {
                stored
                    .check_same(&plan, &games)
                    .with_context(|| format!("{} holds another tournament", path.display()))?;
                if stored.anchors != plan.anchors {
                    Plan { anchors: plan.anchors.clone(), ..stored }.save(path)?;
                }
            }
            None if path.join(journal::FILE).exists() || path.join("index.html").exists() => {
                bail!(
                    "{} has files that would be replaced, and no {}; choose a new --out",
                    path.display(),
                    plan::FILE
                )
            }
            None => plan.save(path)?,
        }
        let mut state = TournamentState::new(&plan);
        let mut is_ahead = false;
        let mut journal = Journal::open(path, |record| {
            if state.open_stage().is_some_and(|open| record.stage > open.number) {
                is_ahead = true;
            } else if !is_ahead && state.is_new(&record)? {
                state.add(&record);
            }
            Ok(())
        })?;
        if is_ahead {
            let why = "a game of an early stage is missing, and later stages' pairings depend on it";
            journal::keep_only(path, why, |record| state.is_new(record).is_ok_and(|is_new| !is_new))?;
            journal = Journal::open(path, |_| Ok(()))?;
        }
        Ok(TournamentFolder { path: path.to_owned(), state, games, journal, _lock: lock })
    }

    /// Stores a game that has just been played, with its log if that was kept.
    pub(super) fn keep(&mut self, record: &Record, log: Option<&str>) -> Result<()> {
        if let Some(log) = log {
            self.write_log(record, log)?;
        }
        self.record(record)
    }

    pub(super) fn write_log(&self, record: &Record, log: &str) -> Result<()> {
        // Replace the file instead of writing into it. An older file may be a hard link to a log in an update's backup.
        replace(&self.path.join(record.log_path()), |out| Ok(out.write_all(log.as_bytes())?))
    }

    /// Rewrites the journal so that each record says whether its log file exists.
    pub(super) fn note_logs(&mut self) -> Result<()> {
        journal::rewrite(&self.path, |record| {
            Some(Record { logged: self.path.join(record.log_path()).is_file(), ..record })
        })?;
        self.journal = Journal::open(&self.path, |_| Ok(()))?;
        Ok(())
    }

    /// Stores in the plan why some players' games could not be played, and removes any earlier reasons. The keys of
    /// `problems` are the players' names.
    pub(super) fn note_pending(&mut self, problems: &BTreeMap<String, String>) -> Result<()> {
        let note = |plan: &mut Plan| {
            for entry in &mut plan.entries {
                entry.pending = problems.get(&entry.name).cloned();
            }
        };
        note(&mut self.state.plan);
        Plan::edit(&self.path, note)
    }

    /// The ids of the entries whose games the machine could not play.
    pub fn pending(&self) -> Vec<&str> {
        self.state.plan.players().filter(|entry| entry.pending.is_some()).map(|entry| &*entry.id).collect()
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.journal.sync()
    }

    /// Appends a game to the journal, and only then counts it in the results.
    fn record(&mut self, record: &Record) -> Result<()> {
        self.journal.append(record)?;
        self.state.add(record);
        Ok(())
    }

    /// Copies from the folder `other` the games of the open stage that this folder lacks, with their logs. Returns how
    /// many games were copied.
    pub(super) fn take_from(&mut self, other: &Path) -> Result<u64> {
        let Some(open) = self.state.open_stage().map(|stage| stage.number) else { return Ok(0) };
        let before = self.state.played();
        journal::read(other, |mut record| {
            if record.stage == open && self.state.is_new(&record)? {
                let (from, to) = (other.join(record.log_path()), self.path.join(record.log_path()));
                record.logged &= from.is_file();
                if record.logged {
                    fs::copy(from, &to).with_context(|| format!("cannot write {}", to.display()))?;
                }
                self.record(&record)?;
            }
            Ok(())
        })?;
        self.journal.sync()?;
        Ok(self.state.played() - before)
    }
}

/// Says what the request would do with the folder at `path`, without changing the folder.
pub fn preview(path: Option<&Path>, request: Request) -> Result<Preview> {
    let stored_in = path.filter(|path| path.join(plan::FILE).exists());
    let mut lineup = Lineup::new(&request.template, Span::Series, Authors::Class, path)?;
    let resolved = match stored_in {
        Some(path) => resolve(path, request, &mut lineup)?,
        None => request.resolve(None, &mut lineup)?,
    };
    Preview::new(&resolved, stored_in)
}

/// Resolves the request against the plan in `path`. If the two differ too much, the error tells the user what to do.
fn resolve(path: &Path, request: Request, lineup: &mut Lineup) -> Result<Resolved> {
    let ways_on = match (request.may_update, request.system.is_round_robin_or_gauntlet()) {
        (true, _) => "--update takes only other players and rounds. Undo that, or choose a new --out",
        (false, true) => {
            "Undo that to resume, choose a new --out, or add --update to take other players and rounds"
        }
        (false, false) => "Undo that to resume, or choose a new --out",
    };
    request.resolve(Plan::load(path)?, lineup).map_err(|error| match error.is::<Difference>() {
        true => anyhow!("{} holds another tournament: {error}. {ways_on}", path.display()),
        false => error,
    })
}
