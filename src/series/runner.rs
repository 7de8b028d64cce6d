//! The one runner. Commands differ only in the games that they give it, and what they do with the results.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::hosts::Hosts;
use super::local::OnEvent;
use super::{KeepLogs, Machines, local};
use crate::referee::{GameResult, GameSpec, Lineup, Played};

pub struct Runner {
    lineup: Lineup,
    machines: Machines,
    hosts: Option<Hosts>,
}

impl Runner {
    pub fn new(lineup: Lineup, machines: Machines) -> Result<Runner> {
        let hosts = (!machines.hosts.is_empty()).then(|| Hosts::pack(&lineup, &machines)).transpose()?;
        Ok(Runner { lineup, machines, hosts })
    }

    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// Plays one game on the calling thread, for a caller that decides by itself when each game runs. No clock runs
    /// while `on_event` is called, so the game can be held there. Setting `stop` ends the game with an error.
    pub fn play_here(
        &self,
        spec: &GameSpec,
        stop: &Arc<AtomicBool>,
        on_event: &mut OnEvent,
    ) -> Result<Played> {
        let played = local::play_game(&self.lineup, spec, KeepLogs::All, stop, on_event)?;
        Ok(played.inspect(|result| self.lineup.warn_if_sandbox_stopped_a_player(spec, result)))
    }

    /// Plays the games in any order, and calls `report` with each game's key and result. It stops early if `report`
    /// returns `Break`.
    pub fn play<K: Send>(
        &self,
        games: impl Iterator<Item = (K, GameSpec)> + Send,
        keep: KeepLogs,
        mut report: impl FnMut(K, &GameSpec, Played) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let (mut charged, mut withheld) = (Duration::ZERO, Duration::ZERO);
        let report = |key, spec: &GameSpec, played: Played| {
            if let Ok(result) = &played {
                self.lineup.warn_if_sandbox_stopped_a_player(spec, result);
                for seat in &result.seats.0 {
                    charged += Duration::from_micros(seat.conduct.thinking_us);
                    withheld += seat.withheld;
                }
            }
            report(key, spec, played)
        };
        match &self.hosts {
            Some(hosts) => hosts.play(games, keep, report)?,
            None => local::play(&self.lineup, &self.machines, games, keep, report)?,
        }
        if withheld > Duration::from_secs(1) && withheld > charged / 4 {
            logging::warn!(
                "the machine was busy: it kept the players waiting for {} s, which they were not charged. A player that watches the clock may have played worse",
                withheld.as_secs()
            );
        }
        Ok(())
    }

    /// Plays all the games, and returns their results in the same order. If a game cannot be played, it stops with
    /// [`crate::referee::Unavailable`] as the error.
    pub fn play_all(&self, games: &[GameSpec], keep: KeepLogs) -> Result<Vec<GameResult>> {
        let mut results = Vec::new();
        self.play(games.iter().cloned().enumerate(), keep, |index, _, played| {
            results.push((index, played?));
            Ok(ControlFlow::Continue(()))
        })?;
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
