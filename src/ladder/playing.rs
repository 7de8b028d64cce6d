//! Plays the games that the matchmaker asks for, in rounds with a fit of the ratings between them.

use std::collections::HashSet;
use std::fs::File;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::admission::prepare_player;
use super::backlog::OpenRequests;
use super::field::{ActiveVersion, PlayingField};
use super::ratings::settling;
use super::{GameSetup, Ladder};
use crate::bots::RANDOM;
use crate::games::{Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::pages::Measure;
use crate::process::os;
use crate::referee::{GameSpec, Lineup, Unavailable, Variation};
use crate::series::{KeepLogs, Machines, Progress, Runner};
use crate::stats::Settling;
use crate::text::{lock, lock_folder};

/// A round lasts at least this long, and at least `ROUND_PER_FIT` times as long as a fit of the ratings. So fits take a
/// small share of the time.
const SHORTEST_ROUND: Duration = Duration::from_secs(2);
const ROUND_PER_FIT: u32 = 60;
/// The fewest games for each job in a round, even if games are slow. Short rounds waste time, because cores are idle at
/// the end of each.
const FEWEST_GAMES_PER_JOB: usize = 8;
/// How often a round checks whether the ladder has changed.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// The number of games for each host in one round. Hosts are sent a whole round at a time.
const GAMES_PER_HOST: usize = 200;

#[derive(Clone, Copy)]
pub enum RunLength {
    Games(u64),
    UntilSettled,
}

/// Plays a ladder's games. It locks the folder, so only one can be open on a ladder at a time.
pub struct GameScheduler {
    /// The field is behind a mutex, because the runner's threads take games from it and write results to it.
    field: Mutex<PlayingField>,
    runner: Runner,
    machines: Machines,
    fit_took: Duration,
    backlog: OpenRequests,
    _lock: File,
}

/// A version that this machine cannot run, with the reason and how long the failed attempt took.
struct SittingOut {
    playing: ActiveVersion,
    problem: String,
    took: Duration,
}

impl GameScheduler {
    pub fn open(
        ladder: Ladder,
        setup: &GameSetup,
        machines: Machines,
        extent: RunLength,
    ) -> Result<GameScheduler> {
        let lock = lock_folder(&ladder.folder).map_err(|_| {
            anyhow::anyhow!(
                "another `run` or `serve` is playing this ladder's games; `add` and `show` work beside it"
            )
        })?;
        // A large ladder's fit needs much memory, but only for a moment.
        os::give_back_freed_memory();
        ladder.store.commit_without_waiting()?;
        let settling = match extent {
            RunLength::Games(_) => Settling { error: f64::NEG_INFINITY, most_games: u32::MAX },
            RunLength::UntilSettled => settling(Measure::of(setup.template.seats())),
        };
        Ok(GameScheduler {
            runner: Runner::new(ladder.new_lineup(setup)?, machines.clone())?,
            field: Mutex::new(PlayingField::new(ladder, setup.clone(), settling)?),
            machines,
            fit_took: Duration::ZERO,
            backlog: OpenRequests::default(),
            _lock: lock,
        })
    }

    /// Makes the games stop while the site is paused, and wait while the site has many requests to answer.
    pub(super) fn behind_a_site(self, backlog: OpenRequests) -> GameScheduler {
        lock(&self.field).heeds_pause = true;
        GameScheduler { backlog, ..self }
    }

    /// Plays games, and returns how many it played. That is fewer than were asked for only if play is paused, or too
    /// few versions can play.
    pub fn play(&mut self, extent: RunLength, progress: &mut Progress) -> Result<u64> {
        let wanted = match extent {
            RunLength::Games(games) => games,
            RunLength::UntilSettled => u64::MAX,
        };
        let mut played = 0;
        self.refit_and_update_field()?;
        while played < wanted {
            let more = self.play_round(wanted - played, progress);
            let has_lost_a_player = lock(&self.field).has_lost_a_player;
            // Games that were played before an error count too.
            self.refit_and_update_field()?;
            match more? {
                0 if !has_lost_a_player => break,
                more => played += more,
            }
        }
        Ok(played)
    }

    /// Whether [`Self::play`] might find something new to do.
    pub fn has_news(&self) -> Result<bool> {
        let field = lock(&self.field);
        Ok(field.sitting_out.is_any_due() || field.has_news()?)
    }

    /// Takes in new versions, fits the ratings to all the games so far, and queues the games that students asked for.
    /// This runs before the first round and after every round.
    fn refit_and_update_field(&mut self) -> Result<()> {
        let field = &mut *lock(&self.field);
        let mut candidates = field.candidates()?;
        if candidates != field.playing {
            for SittingOut { playing, problem, took } in
                prepare_all(&mut self.runner, &candidates, &field.setup.template)?
            {
                field.sit_out(&playing, &problem, took)?;
                candidates.retain(|candidate| *candidate != playing);
            }
            for recovered in candidates.iter_mut().filter(|candidate| candidate.version.has_trouble) {
                field.ladder.store.set_trouble(recovered.version.key, None)?;
                recovered.version.has_trouble = false;
            }
        }
        if candidates != field.playing {
            field.due.clear();
        }
        let began = Instant::now();
        field.ladder.update_ratings(&field.setup.settings)?;
        self.fit_took = began.elapsed();
        field.ladder.trim_logs(field.setup.settings.max_log_bytes)?;
        field.set_active_versions(candidates)?;
        field.take_challenges()
    }

    fn play_round(&self, most: u64, progress: &mut Progress) -> Result<u64> {
        let (began, length) = (Instant::now(), SHORTEST_ROUND.max(ROUND_PER_FIT * self.fit_took));
        let jobs = self.machines.jobs.map_or_else(os::cores, Into::into);
        let (mut drawn, mut looked, mut played) = (0, began, 0);
        let games = std::iter::from_fn(|| {
            self.backlog.wait_while_long();
            let field = &mut *lock(&self.field);
            let is_over = match self.machines.hosts.len() {
                0 => began.elapsed() > length && drawn >= FEWEST_GAMES_PER_JOB * jobs,
                hosts => drawn >= hosts * GAMES_PER_HOST,
            };
            let mut has_news = field.has_lost_a_player || drawn > 0 && field.is_a_first_rating_due();
            if drawn > 0 && looked.elapsed() > LOOK_EVERY {
                looked = Instant::now();
                has_news |= field.has_news().unwrap_or(true);
            }
            if field.due.is_empty() && !is_over && !has_news {
                field.draw_group();
            }
            drawn += 1;
            field.due.pop_front()
        });
        let games = games.fuse().take(usize::try_from(most).unwrap_or(usize::MAX));
        self.runner.play(games, KeepLogs::All, |pairing, spec, outcome| {
            match outcome {
                Ok(result) => {
                    lock(&self.field).record(pairing, spec, &result)?;
                    played += 1;
                    progress.advance(String::new);
                }
                Err(unavailable) => lock(&self.field).note_unavailable(&unavailable)?,
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(played)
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

/// Makes `candidates` the runner's players, and returns those that this machine cannot run. Every candidate has passed
/// its checks, so even a build that fails now is not counted against it.
fn prepare_all(
    runner: &mut Runner,
    candidates: &[ActiveVersion],
    template: &GameSpec,
) -> Result<Vec<SittingOut>> {
    let mut refused = runner.change_lineup(|lineup| replace_players(lineup, candidates, template))??;
    // A missing package is found only when the player runs. So a version must play a trial game before it returns.
    for playing in candidates.iter().filter(|playing| playing.version.has_trouble) {
        if refused.iter().any(|it| it.playing == *playing) {
            continue;
        }
        let (began, mut players) =
            (Instant::now(), SeatList::filled(template.seats(), PlayerSpec::builtin(RANDOM)));
        players[Seat::One] = playing.player.clone();
        let variation = Some((Seat::One, Variation::InputEndsEarly));
        let trial = GameSpec { players, variation, seed: Seed::from(1_u64), ..template.clone() };
        if let Err(error) = runner.play_all(&[trial], KeepLogs::None) {
            let problem = error.downcast::<Unavailable>()?.problem;
            refused.push(SittingOut { playing: playing.clone(), problem, took: began.elapsed() });
        }
    }
    Ok(refused)
}

fn replace_players(
    lineup: &mut Lineup,
    candidates: &[ActiveVersion],
    template: &GameSpec,
) -> Result<Vec<SittingOut>> {
    let wanted: HashSet<&PlayerSpec> = candidates.iter().map(|playing| &playing.player).collect();
    let ready =
        lineup.players().into_iter().filter(|(player, ready)| ready.is_ok() && wanted.contains(player));
    let kept: HashSet<PlayerSpec> = ready.map(|(player, _)| player).collect();
    lineup.renew_sandbox()?;
    lineup.retain(|player| kept.contains(player));
    lineup.admit(&PlayerSpec::builtin(RANDOM), template)?;
    let mut refused = Vec::new();
    for playing in candidates.iter().filter(|playing| !kept.contains(&playing.player)) {
        if playing.version.was_checked_unconfined {
            lineup.note_played_unconfined(&playing.player);
        }
        let began = Instant::now();
        if let Err(error) = prepare_player(lineup, &playing.player, template) {
            refused.push(SittingOut {
                playing: playing.clone(),
                problem: error.to_string(),
                took: began.elapsed(),
            });
        }
    }
    Ok(refused)
}
