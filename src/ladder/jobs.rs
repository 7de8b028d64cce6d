//! Plays the field's games, on each of the machine's jobs.
//!
//! A job is shared by time. A long game runs for a second at a time. Between two of its turns, when no clock runs, the
//! job plays quicker games until the slow player has rested. So a slow player never keeps a job from the others.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::backlog::OpenRequests;
use super::field::{PlayingField, QueuedGame};
use super::game_timer::GameTimer;
use crate::log::Event;
use crate::series::{KeepLogs, Progress};
use crate::text::lock;

const STRETCH: Duration = Duration::from_secs(1);
/// The most games that one job holds between turns. Their players keep their memory meanwhile.
const MOST_HELD: usize = 3;
/// The longest that a thread waits before it looks at the field again.
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// What the threads of one spell of play share.
pub struct Jobs<'a> {
    field: &'a Mutex<PlayingField>,
    backlog: &'a OpenRequests,
    progress: Mutex<&'a mut Progress>,
    /// Wakes the jobs, when there may be games to play.
    for_jobs: Condvar,
    /// Wakes the scheduler, when the field needs an update.
    for_scheduler: Condvar,
    is_stopped: Arc<AtomicBool>,
}

impl<'a> Jobs<'a> {
    pub fn new(
        field: &'a Mutex<PlayingField>,
        backlog: &'a OpenRequests,
        progress: &'a mut Progress,
    ) -> Jobs<'a> {
        let (for_jobs, for_scheduler) = Default::default();
        Jobs {
            field,
            backlog,
            progress: Mutex::new(progress),
            for_jobs,
            for_scheduler,
            is_stopped: Arc::default(),
        }
    }

    /// Ends the games that are running, with no result, and makes every job return.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.for_scheduler.notify_all();
        self.wake();
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    pub fn wake(&self) {
        self.for_jobs.notify_all();
    }

    /// Waits for a moment, or until a job finds that the field needs an update.
    pub fn wait_for_news(&self) {
        drop(self.for_scheduler.wait_timeout(lock(self.field), LOOK_EVERY));
    }

    /// Plays games on this thread, until [`Self::stop`] is called.
    pub fn work(&self) -> Result<()> {
        while !self.is_stopped() {
            self.backlog.wait_while_long();
            let mut field = lock(self.field);
            match field.take_game(f64::MAX) {
                Some(game) => {
                    drop(field);
                    self.play(game, 0)?;
                }
                None => drop(self.for_jobs.wait_timeout(field, LOOK_EVERY)),
            }
        }
        Ok(())
    }

    /// Plays one game. This job is already holding `held` others.
    fn play(&self, mut game: QueuedGame, held: usize) -> Result<()> {
        let (runner, spec) = (Arc::clone(&game.runner), game.spec.clone());
        let mut timer = GameTimer::start(spec.seats());
        // Why this function ended the game itself, if it did. `Ok` means that the game is no longer wanted.
        let mut interruption = None;
        let played = runner.play_here(&spec, &self.is_stopped, &mut |event| {
            timer.count(event);
            if timer.stretch() < STRETCH || !matches!(event, Event::Move(_)) {
                return Ok(());
            }
            let seconds = timer.seconds();
            let gave_way = timer.held_for(|| {
                lock(self.field).charge(&mut game, seconds)?;
                self.give_way(&game, held)
            });
            if matches!(gave_way, Ok(ControlFlow::Continue(()))) {
                return Ok(());
            }
            interruption = Some(gave_way.map(drop));
            Err(io::ErrorKind::Interrupted.into())
        });
        let mut field = lock(self.field);
        let played = match (played, interruption) {
            (Ok(played), _) => Some(played),
            (Err(_), Some(Ok(()))) => None,
            (Err(_), _) if self.is_stopped() => None,
            (_, Some(Err(error))) | (Err(error), None) => return Err(error),
        };
        if field.finish(game, played, timer.seconds())? {
            lock(&self.progress).advance(String::new);
        }
        if field.needs_update_now() {
            self.for_scheduler.notify_all();
        }
        Ok(())
    }

    /// Plays quicker games in place of `game`, until its players have rested. Returns `Break` if it is no longer wanted.
    fn give_way(&self, game: &QueuedGame, held: usize) -> Result<ControlFlow<()>> {
        loop {
            self.backlog.wait_while_long();
            let mut field = lock(self.field);
            if self.is_stopped() || !field.still_wants(game) {
                return Ok(ControlFlow::Break(()));
            }
            let quicker = if held < MOST_HELD { field.take_game_in_place_of(game) } else { None };
            drop(field);
            match quicker {
                Some(quicker) => self.play(quicker, held + 1)?,
                None => return Ok(ControlFlow::Continue(())),
            }
        }
    }

    /// Plays up to `most` games on other hosts. Those are sent all their games at once, so no game is held there.
    pub fn play_on_hosts(&self, most: usize) -> Result<()> {
        let games: Vec<QueuedGame> =
            std::iter::from_fn(|| lock(self.field).take_game(f64::MAX)).take(most).collect();
        let Some(runner) = games.first().map(|game| Arc::clone(&game.runner)) else { return Ok(()) };
        let games = games.into_iter().map(|game| (game.spec.clone(), game)).map(|(spec, game)| (game, spec));
        runner.play(games, KeepLogs::All, |game, spec, played| {
            let seconds = spec.players.seats().map(|seat| {
                played.as_ref().map_or(0.0, |result| result.seats[seat].conduct.thinking_us as f64 / 1e6)
            });
            let seconds = seconds.collect();
            if lock(self.field).finish(game, Some(played), seconds)? {
                lock(&self.progress).advance(String::new);
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}
