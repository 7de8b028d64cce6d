//! Keeping the machine's faults out of a series' results.
//!
//! A game that the machine spoiled has no result. If a player's files were lost, they are made again and the game is
//! replayed. If that is not possible, the player is set aside, and its games wait for a later run.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::lineup::Ready;
use super::sandbox_notice::was_stopped_by_sandbox;
use super::seating::CannotStart;
use super::{GameResult, GameSpec, Lineup, SeatResult};
use crate::games::terms::Limits;
use crate::games::{Seat, SeatList};
use crate::intake::{AdmissionError, PlayerSpec, Rebuild, machine_fault_in_game};
use crate::text::{lock, warn_once};

const MOST_REPAIRS_FOR_A_GAME: u32 = 4;
/// A player with more files than this has them checked only after a fault, because each file costs a system call.
const MOST_FILES_ALWAYS_CHECKED: usize = 200;

/// Why a game of a series was not played. Nothing may be recorded against any player.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{} cannot play on this machine: {problem}", player.id())]
pub struct Unavailable {
    pub player: PlayerSpec,
    pub problem: String,
}

/// The result of one game of a series, or the reason why it was not played.
pub type Played = Result<GameResult, Unavailable>;

/// How the machine spoiled a game.
enum Trouble {
    /// Preparing the player again may fix the problem.
    Repairable(String),
    Lasting(String),
}

impl Lineup {
    /// Calls `play` until it gives a result that no machine fault affected, or until a player has to be set aside.
    pub fn play_with_repairs(
        &self,
        spec: &GameSpec,
        mut play: impl FnMut() -> Result<GameResult>,
    ) -> Result<Played> {
        let mut repairs = 0;
        loop {
            let ready = match self.ready_players(spec)? {
                Ok(ready) => ready,
                Err(unavailable) => return Ok(Err(unavailable)),
            };
            let played = play();
            let trouble_in = |seat| Some((seat, self.trouble(&ready[seat], spec, seat, &played)?));
            let Some((seat, trouble)) = ready.seats().find_map(trouble_in) else {
                return played.map(Ok);
            };
            match trouble {
                Trouble::Repairable(_) if repairs < MOST_REPAIRS_FOR_A_GAME => {
                    self.repair(&ready[seat], spec, seat)
                }
                Trouble::Repairable(problem) | Trouble::Lasting(problem) => {
                    lock(&self.players)
                        .insert(spec.players[seat].clone(), Err(AdmissionError::Machine(problem)));
                }
            }
            repairs += 1;
        }
    }

    fn ready_players(&self, spec: &GameSpec) -> Result<Result<SeatList<Arc<Ready>>, Unavailable>> {
        let players = lock(&self.players);
        let find = |player: &PlayerSpec| -> Result<_> {
            let ready = players.get(player).context("a player was not made ready")?.clone();
            Ok(ready.map_err(|error| Unavailable { player: player.clone(), problem: error.to_string() }))
        };
        spec.players.0.iter().map(find).collect()
    }

    fn trouble(
        &self,
        ready: &Ready,
        spec: &GameSpec,
        seat: Seat,
        played: &Result<GameResult>,
    ) -> Option<Trouble> {
        match played {
            Ok(result) => self.trouble_in_result(ready, &spec.players[seat], &result.seats[seat]),
            Err(error) if error.downcast_ref::<CannotStart>()?.seat == seat => {
                Some(Trouble::Repairable(format!("{error:#}")))
            }
            Err(_) => None,
        }
    }

    fn trouble_in_result(&self, ready: &Ready, player: &PlayerSpec, result: &SeatResult) -> Option<Trouble> {
        let (program, (snapshot, _)) = (ready.player.program.as_ref()?, ready.snapshot.as_ref()?);
        let lost_files = || Some(Trouble::Repairable("its temporary files keep being removed".to_owned()));
        let Some(fault) = &result.fault else {
            // Check the files even though there was no fault: a player that lost a file may just play worse. With no
            // sandbox this is not needed, because each game's copy is checked when it is made.
            let is_checked = self.sandbox.is_some() && snapshot.file_count() <= MOST_FILES_ALWAYS_CHECKED;
            return if is_checked && !snapshot.is_whole() { lost_files() } else { None };
        };
        // The built files may contain the path of the build folder, so that folder must still exist too.
        let has_lost_build = program.is_copy && !program.launch.own_paths.iter().all(|path| path.exists());
        let has_lost_packages = !program.launch.shared_paths.iter().all(|path| path.exists());
        if has_lost_build || has_lost_packages || !snapshot.is_whole() {
            return lost_files();
        }
        if self.played_unconfined.contains(player)
            && self.sandbox.is_some()
            && was_stopped_by_sandbox(fault, program)
        {
            return Some(Trouble::Lasting(format!(
                "the sandbox stops it, and its earlier games had none ({}). If you trust every player, --sandbox=off plays on as before",
                fault.cause.message()
            )));
        }
        let limits = self.policy.map_or(Limits::DEFAULT, |policy| policy.limits);
        machine_fault_in_game(&fault.cause, &fault.stderr, &program.launch, &program.packages, limits)
            .map(Trouble::Lasting)
    }

    /// Prepares the player in `seat` again. `damaged` is the prepared player that this game used. Games run side by
    /// side, so another game may have repaired it already, and then this does nothing.
    fn repair(&self, damaged: &Arc<Ready>, spec: &GameSpec, seat: Seat) {
        let player = &spec.players[seat];
        let is_current =
            |ready: &Result<Arc<Ready>, _>| ready.as_ref().is_ok_and(|it| Arc::ptr_eq(it, damaged));
        if !lock(&self.players).get(player).is_some_and(is_current) {
            return;
        }
        let version = |ready: &Ready| ready.snapshot.as_ref().map(|(_, version)| version.digest.clone());
        let repaired = match self.prepare(player, spec, Rebuild::IfChanged) {
            Ok(ready) if version(&ready) == version(damaged) => {
                warn_once(
                    "a player's temporary files were removed; they are made again, and so is its game"
                        .to_owned(),
                );
                Ok(Arc::new(ready))
            }
            Ok(_) => {
                Err("its temporary files were removed, and its original files have changed since play began"
                    .to_owned())
            }
            Err(error) => Err(error.to_string()),
        };
        lock(&self.players).insert(player.clone(), repaired.map_err(AdmissionError::Machine));
    }
}
