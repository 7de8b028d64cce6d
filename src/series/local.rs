//! Plays many games at once, each on a thread and a core of its own.

use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use super::{KeepLogs, Machines};
use crate::games::{GameInProgress, Info};
use crate::log::{Event, JsonLines, Sink};
use crate::process::os::{self, CoreClaim};
use crate::referee::{CannotJudge, GameResult, GameSpec, Lineup, MatchOptions, Played};
use crate::text::{lock, warn_once};

/// The file descriptors that one seat needs: its pipes, its watch for the player's exit, and those held briefly while
/// the player starts.
const DESCRIPTORS_PER_SEAT: u64 = 10;
const DESCRIPTORS_SPARE: u64 = 8;
const TRIES_WHEN_BUSY: u32 = 3;
/// The most times that a game is played again because a reply came while the referee was suspended. After that, such a
/// reply is accepted.
const MOST_SUSPENSIONS: u32 = 10;

/// A function that is given each event of a game as it happens. An error ends the game.
pub type OnEvent<'a> = dyn FnMut(&Event) -> io::Result<()> + 'a;

/// Plays the games on this machine. See [`super::Runner::play`].
pub fn play<K: Send>(
    lineup: &Lineup,
    machines: &Machines,
    games: impl Iterator<Item = (K, GameSpec)> + Send,
    keep: KeepLogs,
    report: impl FnMut(K, &GameSpec, Played) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let games = Mutex::new(games);
    let report = Mutex::new(report);
    let stop = Arc::new(AtomicBool::new(false));
    let is_stopped = || stop.load(Ordering::Relaxed);
    let play_games = || -> Result<()> {
        while !is_stopped()
            && let Some((key, spec)) = { lock(&games).next() }
        {
            let result = play_game(lineup, &spec, keep, &stop, &mut |_| Ok(()));
            let mut report = lock(&report);
            if !is_stopped() && report(key, &spec, result?)?.is_break() {
                stop.store(true, Ordering::Relaxed);
            }
        }
        Ok(())
    };
    on_each_job(machines, lineup.game.info(), || {
        play_games().inspect_err(|_| stop.store(true, Ordering::Relaxed))
    })
}

/// Calls `work` once for each job, each time on a thread and a core of its own. Returns when all the calls have.
pub fn on_each_job(machines: &Machines, game: &Info, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    let jobs = possible_jobs(machines, game);
    let work = || {
        let _core = machines.pins(jobs).then(CoreClaim::take);
        work()
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> =
            (0..jobs).map_while(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        ensure!(!workers.is_empty(), "the system has no room for another thread");
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    })
}

/// Plays one game on this thread. See [`super::Runner::play_here`].
pub fn play_game(
    lineup: &Lineup,
    spec: &GameSpec,
    keep: KeepLogs,
    stop: &Arc<AtomicBool>,
    on_event: &mut OnEvent,
) -> Result<Played> {
    lineup.play_with_repairs(spec, || play_until_judged(lineup, spec, keep, stop, on_event))
}

fn play_until_judged(
    lineup: &Lineup,
    spec: &GameSpec,
    keep: KeepLogs,
    stop: &Arc<AtomicBool>,
    on_event: &mut OnEvent,
) -> Result<GameResult> {
    let (mut times_busy, mut times_suspended) = (0, 0);
    loop {
        let match_options = MatchOptions::of_a_series(times_suspended < MOST_SUSPENSIONS, Arc::clone(stop));
        let error = match play_one(lineup, spec, keep, match_options, on_event) {
            Ok(result) => return Ok(result),
            Err(error) => error,
        };
        match error.downcast_ref::<CannotJudge>() {
            Some(CannotJudge::Suspended) => times_suspended += 1,
            Some(CannotJudge::TooBusy(_)) if times_busy + 1 < TRIES_WHEN_BUSY => times_busy += 1,
            Some(CannotJudge::TooBusy(_)) => {
                return Err(error.context(format!(
                    "gave up after {TRIES_WHEN_BUSY} tries of `{}`",
                    spec.command_line(None)
                )));
            }
            None => return Err(error),
        }
        warn_once("the machine was too busy to judge a game, or the referee was suspended; such games are played again".to_owned());
    }
}

fn play_one(
    lineup: &Lineup,
    spec: &GameSpec,
    keep: KeepLogs,
    match_options: MatchOptions,
    on_event: &mut OnEvent,
) -> Result<GameResult> {
    let mut bytes = Vec::new();
    let mut log = JsonLines::new(&mut bytes);
    let mut sink = |event: &Event, game: &GameInProgress| {
        if keep != KeepLogs::None {
            log.record(event, game)?;
        }
        on_event(event)
    };
    let mut result = lineup.start(spec, match_options)?.play(&mut sink)?;
    if keep.keeps(&result) {
        result.log = Some(String::from_utf8(bytes)?);
    }
    Ok(result)
}

/// Returns the number of jobs that was asked for, or fewer if there are not enough file descriptors.
fn possible_jobs(machines: &Machines, game: &Info) -> usize {
    let most_seats = game.seats.iter().fold(2, |most, &seats| most.max(seats as u64));
    let descriptors_per_game = DESCRIPTORS_PER_SEAT * most_seats;
    let cores = os::cores();
    let wanted = machines.jobs.map_or(cores, NonZero::get);
    os::allow_open_files(
        (wanted as u64)
            .saturating_mul(descriptors_per_game)
            .saturating_add(os::open_files().0 + DESCRIPTORS_SPARE),
    );
    let (open, limit) = os::open_files();
    let possible =
        (limit.saturating_sub(open + DESCRIPTORS_SPARE) / descriptors_per_game).clamp(1, 4096) as usize;
    if wanted > possible {
        warn_once(format!(
            "running {possible} jobs, not {wanted}: the limit of {limit} open files (ulimit -n) allows no more"
        ));
    }
    if wanted.min(possible) > cores {
        warn_once(format!(
            "there are more jobs than the {cores} cores, so games will keep each other waiting"
        ));
    }
    wanted.min(possible)
}
