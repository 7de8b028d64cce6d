//! The two jobs that go on behind the site: checking uploads, and playing games.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;

use super::setups::Setups;
use crate::ladder::{Checker, GameScheduler, Ladder};
use crate::series::Progress;
use crate::text::lock;

const LOOK_EVERY: Duration = Duration::from_millis(250);
const LOOK_WHILE_CHECKING: Duration = Duration::from_millis(50);
const RETRY_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Checks,
    Games,
}

/// Why each job has stopped, if it has. This is kept in memory, since the cause may be a full disk.
#[derive(Default)]
pub struct JobTroubles(Mutex<BTreeMap<Job, String>>);

impl JobTroubles {
    pub fn list(&self) -> Vec<String> {
        lock(&self.0).values().cloned().collect()
    }
}

/// Checks each waiting version on a thread of its own, as soon as the queue has a lane for it.
pub fn check_uploads(ladder: &Ladder, setups: &Setups, troubles: &JobTroubles) -> ! {
    let (checker, mut checks) = (Checker::default(), Vec::<JoinHandle<Result<()>>>::new());
    keep_trying(Job::Checks, troubles, |_| {
        loop {
            for check in checks.extract_if(.., |check| check.is_finished()) {
                check.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            let setup = setups.present(ladder)?;
            match checker.take_next(ladder)? {
                Some((version, lane)) => {
                    let (checker, own) = (checker.clone(), Ladder::open(&ladder.folder)?);
                    checks.push(std::thread::Builder::new().spawn(move || {
                        let _lane = lane;
                        checker.check_and_tell(&own, &setup, version).map(drop)
                    })?);
                }
                None if checks.is_empty() => return Ok(()),
                None => std::thread::sleep(LOOK_WHILE_CHECKING),
            }
        }
    })
}

pub fn play_games(mut games: GameScheduler, ladder: &Ladder, setups: &Setups, troubles: &JobTroubles) -> ! {
    keep_trying(Job::Games, troubles, |is_fresh_start| {
        let is_outdated = games.is_outdated()?;
        if is_outdated {
            games.change_setup(&*setups.present(ladder)?)?;
        }
        if is_fresh_start || is_outdated || games.has_news()? {
            games.play(&mut Progress::unbounded(true))?;
        }
        Ok(())
    })
}

/// Calls `work` repeatedly, for ever. Its argument is true on the first call and after an error.
///
/// An error, such as a full disk or a bug in the rules, stops the job only until its cause is fixed. The teacher's page
/// shows the error meanwhile.
fn keep_trying(job: Job, troubles: &JobTroubles, mut work: impl FnMut(bool) -> Result<()>) -> ! {
    let what = match job {
        Job::Checks => "Checks",
        Job::Games => "Games",
    };
    let mut last_trouble = String::new();
    let mut is_fresh_start = true;
    loop {
        lock(&troubles.0).remove(&job);
        let done = work(is_fresh_start);
        is_fresh_start = done.is_err();
        let Err(error) = done else {
            std::thread::sleep(LOOK_EVERY);
            continue;
        };
        let trouble = format!("{what} have stopped, and will be tried again: {error:#}");
        if trouble != last_trouble {
            logging::error!("{trouble}");
        }
        lock(&troubles.0).insert(job, trouble.clone());
        last_trouble = trouble;
        std::thread::sleep(RETRY_AFTER);
    }
}
