//! Makes versions ready to play, on other threads.
//!
//! That is usually quick, because a version's check has left its build in the cache. But the build may be gone, and games
//! must go on while it is made again.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::GameSetup;
use super::builds::{BuildKeys, prepare_player};
use super::field::ActiveVersion;
use super::lanes::Lanes;
use super::store::VersionKey;
use crate::bots::RANDOM;
use crate::games::{Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::referee::{GameSpec, Lineup, PreparedPlayer, Unavailable, Variation};
use crate::series::{KeepLogs, Machines, Runner};

const LOOK_EVERY: Duration = Duration::from_millis(50);

pub struct Preparer {
    lanes: Lanes,
    /// The versions whose attempts have begun, and have not been collected.
    under_way: HashSet<VersionKey>,
    sender: Sender<Attempt>,
    finished: Receiver<Attempt>,
}

/// One attempt to make a version ready.
pub struct Attempt {
    pub playing: ActiveVersion,
    /// The player, or why this machine cannot run it. The version has passed its checks, so even a build that fails now
    /// is not counted against it.
    pub outcome: Result<PreparedPlayer, String>,
    pub builds: BuildKeys,
    pub took: Duration,
}

impl Preparer {
    pub fn new() -> Preparer {
        let (sender, finished) = mpsc::channel();
        Preparer { lanes: Lanes::default(), under_way: HashSet::new(), sender, finished }
    }

    pub fn is_busy(&self) -> bool {
        !self.under_way.is_empty()
    }

    /// Prepares the `wanted` versions, and returns the attempts that have ended. Unless it `waits_for_all`, slow attempts
    /// are left to go on, and a later call returns them.
    pub fn prepare(
        &mut self,
        setup: &GameSetup,
        mut wanted: Vec<ActiveVersion>,
        waits_for_all: bool,
    ) -> Result<Vec<Attempt>> {
        wanted.retain(|playing| !self.under_way.contains(&playing.version.key));
        // A new sandbox can use any software that has been installed since the last one was made.
        let lineup = (!wanted.is_empty()).then(|| setup.new_lineup()).transpose()?;
        let mut attempts = Vec::new();
        loop {
            for attempt in self.finished.try_iter() {
                self.under_way.remove(&attempt.playing.version.key);
                attempts.push(attempt);
            }
            let mut next = wanted.iter().enumerate();
            let next =
                next.find_map(|(place, playing)| Some((place, self.lanes.enter(playing.version.entry)?)));
            if let Some(((place, lane), lineup)) = next.zip(lineup.as_ref()) {
                let (playing, lineup) = (wanted.remove(place), lineup.without_players());
                let (key, template, sender) =
                    (playing.version.key, setup.template.clone(), self.sender.clone());
                std::thread::Builder::new().spawn(move || {
                    let attempt = attempt(lineup, playing, &template);
                    drop(lane);
                    sender.send(attempt).ok();
                })?;
                self.under_way.insert(key);
            }
            let are_only_slow_ones_left =
                self.lanes.count() == self.under_way.len() && self.lanes.are_all_long();
            if !self.is_busy() || are_only_slow_ones_left && !waits_for_all {
                return Ok(attempts);
            }
            if let Ok(attempt) = self.finished.recv_timeout(LOOK_EVERY) {
                self.under_way.remove(&attempt.playing.version.key);
                attempts.push(attempt);
            }
        }
    }
}

fn attempt(mut lineup: Lineup, playing: ActiveVersion, template: &GameSpec) -> Attempt {
    let began = Instant::now();
    if playing.version.was_checked_unconfined {
        lineup.note_played_unconfined(&playing.player);
    }
    let (built, builds) = prepare_player(&mut lineup, &playing.player, template);
    let outcome =
        built.map_err(anyhow::Error::from).and_then(|_| try_if_troubled(lineup, &playing, template));
    let problem = |error: anyhow::Error| {
        error.downcast_ref::<Unavailable>().map_or(error.to_string(), |it| it.problem.clone())
    };
    Attempt { outcome: outcome.map_err(problem), playing, builds, took: began.elapsed() }
}

/// Returns a version that has been admitted. If it had to sit out, it first plays one move, because a missing package is
/// found only when the player runs.
fn try_if_troubled(
    mut lineup: Lineup,
    playing: &ActiveVersion,
    template: &GameSpec,
) -> Result<PreparedPlayer> {
    let random = PlayerSpec::builtin(RANDOM);
    lineup.admit(&random, template)?;
    let runner = Runner::new(lineup, Machines { no_pin: true, ..Machines::default() })?;
    if playing.version.has_trouble {
        let mut players = SeatList::filled(template.seats(), random);
        players[Seat::One] = playing.player.clone();
        let variation = Some((Seat::One, Variation::InputEndsEarly));
        runner.play_all(
            &[GameSpec { players, variation, seed: Seed::from(1_u64), ..template.clone() }],
            KeepLogs::None,
        )?;
    }
    runner.lineup().prepared(&playing.player).context("it was not made ready")
}
