//! Keeps a ladder's games going. While the jobs play, this takes in new versions and fits the ratings.

use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::backlog::OpenRequests;
use super::field::{ActiveVersion, PlayingField};
use super::jobs::Jobs;
use super::preparer::{Attempt, Preparer};
use super::ratings::settling;
use super::{GameSetup, Ladder};
use crate::pages::Measure;
use crate::process::os;
use crate::series::{Machines, Progress, Runner, on_each_job};
use crate::stats::Settling;
use crate::text::{lock, lock_folder};

/// The time between two fits of the ratings is at least this long, and at least `WAIT_PER_FIT` times as long as a fit. So
/// fits take a small share of the time.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
const WAIT_PER_FIT: u32 = 60;
/// The number of games that each host is sent at once.
const GAMES_PER_HOST: usize = 200;

#[derive(Clone, Copy)]
pub enum RunLength {
    Games(u64),
    UntilSettled,
}

/// Plays a ladder's games. It locks the folder, so only one can be open on a ladder at a time.
pub struct GameScheduler {
    field: Mutex<PlayingField>,
    upkeep: Upkeep,
    extent: RunLength,
    backlog: OpenRequests,
    _lock: File,
}

/// What is needed to keep the field up to date. Only the scheduler's own thread uses it.
struct Upkeep {
    machines: Machines,
    preparer: Preparer,
    /// When the ratings are next fitted, if games have been played. `None` before the first fit.
    next_fit: Option<Instant>,
}

impl GameScheduler {
    pub fn open(
        ladder: Ladder,
        setup: &GameSetup,
        machines: Machines,
        extent: RunLength,
    ) -> Result<GameScheduler> {
        let lock = lock_folder(&ladder.folder).map_err(|_| {
            anyhow!(
                "another `run` or `serve` is playing this ladder's games; `add` and `show` work beside it"
            )
        })?;
        // A large ladder's fit needs much memory, but only for a moment.
        os::give_back_freed_memory();
        Ok(GameScheduler {
            field: Mutex::new(empty_field(ladder, setup, extent)?),
            upkeep: Upkeep { machines, preparer: Preparer::new(), next_fit: None },
            extent,
            backlog: OpenRequests::default(),
            _lock: lock,
        })
    }

    /// Makes the games stop while the site is paused, and wait while the site has many requests to answer.
    pub(super) fn behind_a_site(self, backlog: OpenRequests) -> GameScheduler {
        lock(&self.field).heeds_pause = true;
        GameScheduler { backlog, ..self }
    }

    /// Whether `ladder set` has changed the settings. No more games are played until [`Self::change_setup`] is called.
    pub fn is_outdated(&self) -> Result<bool> {
        lock(&self.field).is_outdated()
    }

    pub(super) fn change_setup(&mut self, setup: &GameSetup) -> Result<()> {
        let field = &mut *lock(&self.field);
        let heeds_pause = field.heeds_pause;
        *field = empty_field(Ladder::open(&field.ladder.folder)?, setup, self.extent)?;
        field.heeds_pause = heeds_pause;
        (self.upkeep.preparer, self.upkeep.next_fit) = (Preparer::new(), None);
        Ok(())
    }

    /// Plays games, and returns how many it played. That is fewer than were asked for only if play is paused, too few
    /// versions can play, or the settings have changed.
    pub fn play(&mut self, progress: &mut Progress) -> Result<u64> {
        let wanted = match self.extent {
            RunLength::Games(games) => games,
            RunLength::UntilSettled => u64::MAX,
        };
        let (field, upkeep) = (&self.field, &mut self.upkeep);
        lock(field).begin(wanted);
        // `run` plays a set number of games, so it lets every version be ready for the first.
        let waits_for_all = !lock(field).heeds_pause;
        upkeep.update(field, waits_for_all)?;
        let (jobs, machines) = (Jobs::new(field, &self.backlog, progress), upkeep.machines.clone());
        let game = Arc::clone(&lock(field).setup.template.game);
        let work = || on_each_job(&machines, game.info(), || jobs.work().inspect_err(|_| jobs.stop()));
        let played = std::thread::scope(|scope| {
            let workers =
                machines.hosts.is_empty().then(|| scope.spawn(|| work().inspect_err(|_| jobs.stop())));
            let supervised = upkeep.supervise(field, &jobs);
            jobs.stop();
            let worked = workers.map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            worked.unwrap_or(Ok(())).and(supervised)
        });
        // Games that were played before an error count too.
        let fitted = upkeep.fit(&mut lock(field), false);
        played.and(fitted).map(|()| wanted - lock(field).games_left)
    }

    /// Whether [`Self::play`] might find something new to do.
    pub fn has_news(&self) -> Result<bool> {
        lock(&self.field).has_news()
    }

    pub fn require_enough_players(&self) -> Result<()> {
        let field = lock(&self.field);
        let (fewest, needed) =
            if field.setup.template.seats() == 1 { (1, "an entry") } else { (2, "two entries") };
        ensure!(
            field.playing.len() >= fewest,
            "a ladder needs {needed} that can play; see `referee ladder add`"
        );
        Ok(())
    }
}

fn empty_field(ladder: Ladder, setup: &GameSetup, extent: RunLength) -> Result<PlayingField> {
    ladder.store.commit_without_waiting()?;
    let settling = match extent {
        RunLength::Games(_) => Settling { error: f64::NEG_INFINITY, most_games: u32::MAX },
        RunLength::UntilSettled => settling(Measure::of(setup.template.seats())),
    };
    PlayingField::new(ladder, setup.clone(), Runner::new(setup.new_lineup()?, Machines::default())?, settling)
}

impl Upkeep {
    /// Updates the field whenever that is needed, until there is nothing left to play.
    fn supervise(&mut self, field: &Mutex<PlayingField>, jobs: &Jobs) -> Result<()> {
        while !jobs.is_stopped() && !lock(field).is_outdated()? {
            let (is_idle, is_up_to_date, wants_more) = {
                let field = &mut *lock(field);
                (
                    field.is_idle(),
                    field.games_since_fit == 0 && !field.has_lost_a_player,
                    field.games_left > 0,
                )
            };
            if is_idle && is_up_to_date && !(wants_more && self.preparer.is_busy()) {
                break;
            }
            match self.machines.hosts.len() {
                _ if is_idle && !is_up_to_date => {}
                hosts @ 1.. if !is_idle => jobs.play_on_hosts(hosts * GAMES_PER_HOST)?,
                _ => jobs.wait_for_news(),
            }
            if self.is_update_due(&mut lock(field))? {
                self.update(field, false)?;
                jobs.wake();
            }
        }
        Ok(())
    }

    fn is_update_due(&self, field: &mut PlayingField) -> Result<bool> {
        let is_fit_due = field.games_since_fit > 0 && self.next_fit.is_none_or(|time| time <= Instant::now());
        Ok(is_fit_due || self.preparer.is_busy() || field.needs_update_now() || field.has_news()?)
    }

    /// Takes in new versions and challenges, and fits the ratings to all the games so far. The field is not locked while
    /// versions are made ready, so games go on.
    fn update(&mut self, shared: &Mutex<PlayingField>, waits_for_all: bool) -> Result<()> {
        let mut field = lock(shared);
        let (mut candidates, setup, runner) =
            (field.candidates()?, field.setup.clone(), Arc::clone(&field.runner));
        drop(field);
        let mut ready: HashMap<_, _> = candidates
            .iter()
            .filter_map(|it| Some((it.version.key, runner.lineup().prepared(&it.player)?)))
            .collect();
        let is_wanted = |it: &&ActiveVersion| !ready.contains_key(&it.version.key);
        let attempts = self.preparer.prepare(
            &setup,
            candidates.iter().filter(is_wanted).cloned().collect(),
            waits_for_all,
        )?;

        let mut field = lock(shared);
        for Attempt { playing, outcome, builds, took } in attempts {
            field.ladder.note_builds(playing.version.key, &builds)?;
            match outcome {
                Ok(prepared) => drop(ready.insert(playing.version.key, prepared)),
                Err(problem) => field.sit_out(&playing, &problem, took)?,
            }
        }
        candidates.retain(|it| {
            ready.contains_key(&it.version.key) && !field.sitting_out.is_put_off(it.version.key)
        });
        for recovered in candidates.iter_mut().filter(|it| it.version.has_trouble) {
            field.ladder.store.set_trouble(recovered.version.key, None)?;
            recovered.version.has_trouble = false;
        }
        let has_changed = candidates != field.playing
            || candidates.iter().any(|it| runner.lineup().prepared(&it.player).is_none());
        if has_changed {
            let mut lineup = setup.new_lineup()?;
            for playing in &candidates {
                ready
                    .remove(&playing.version.key)
                    .into_iter()
                    .for_each(|it| lineup.adopt(&playing.player, it));
            }
            field.runner = Arc::new(Runner::new(lineup, self.machines.clone())?);
            field.ladder.remove_superseded_builds()?;
        }
        self.fit(&mut field, has_changed)?;
        field.set_active_versions(candidates)
    }

    /// Fits the ratings, unless nothing has happened that could move them.
    fn fit(&mut self, field: &mut PlayingField, has_new_versions: bool) -> Result<()> {
        if field.games_since_fit == 0 && !has_new_versions && self.next_fit.is_some() {
            return Ok(());
        }
        let began = Instant::now();
        field.ladder.update_ratings(&field.setup.settings)?;
        field.games_since_fit = 0;
        self.next_fit = Some(Instant::now() + SHORTEST_WAIT.max(WAIT_PER_FIT * began.elapsed()));
        Ok(())
    }
}
