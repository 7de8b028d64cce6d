//! Playing the games that a tournament's folder lacks.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;

use super::journal::{self, Record};
use super::log_policy::{LogPolicy, Logs, ROUNDS_SAMPLED, Sample};
use super::schedule::game_count;
use super::{Field, Shard, TournamentFolder};
use crate::referee::Unavailable;
use crate::series::{KeepLogs, Progress, Runner};
use crate::text::counted;

impl TournamentFolder {
    pub fn game_count(&self) -> u64 {
        game_count(&self.state.plan)
    }

    /// Plays the remaining games. With a `shard`, it plays only that shard's part of the open stage.
    ///
    /// If this machine cannot run a player, that player's games and any later stages are left for a later run.
    pub fn play(
        &mut self,
        runner: &Runner,
        field: &Field,
        shard: Option<Shard>,
        keeping: LogPolicy,
        quiet: bool,
    ) -> Result<()> {
        let is_ours = |game: &u64| shard.is_none_or(|shard| shard.has(*game));
        let mut sample = (keeping.logs == Logs::Sample).then(|| self.sample_so_far(keeping)).transpose()?;
        let mut progress = match (shard, self.state.open_stage()) {
            (Some(_), Some(stage)) => Progress::new(0, stage.missing().filter(is_ours).count() as u64, quiet),
            _ => Progress::new(self.state.played(), self.game_count(), quiet),
        };
        let mut pending = BTreeMap::new();
        while let Some(stage) = self.state.open_stage().cloned() {
            let last_sampled = stage.games_in_rounds(ROUNDS_SAMPLED);
            let parts = match keeping.logs {
                Logs::All => vec![(1..=stage.games, KeepLogs::All)],
                Logs::Sample => vec![
                    (1..=last_sampled, KeepLogs::All),
                    (last_sampled + 1..=stage.games, KeepLogs::Faults),
                ],
                Logs::Faults => vec![(1..=stage.games, KeepLogs::Faults)],
                Logs::None => vec![(1..=stage.games, KeepLogs::None)],
            };
            for (part, keep) in parts {
                let games = stage.missing().filter(|game| part.contains(game) && is_ours(game));
                let games = games.map(|game| (game, field.spec(&stage.scheduled(game))));
                let played = runner.play(games, keep, |game, spec, played| {
                    let result = match played {
                        Ok(result) => result,
                        Err(Unavailable { player, problem }) => {
                            let seats = stage.scheduled(game).seats.0.into_iter();
                            let names =
                                seats.map(|at| &field.players[at]).filter(|(_, seated)| *seated == player);
                            pending.extend(names.map(|(name, _)| (name.clone(), problem.clone())));
                            return Ok(ControlFlow::Continue(()));
                        }
                    };
                    let mut record = Record::new(stage.number, game, spec, &result);
                    if let (Some(sample), Some(log)) = (&mut sample, &result.log) {
                        record.logged = sample.takes(&record, &stage.scheduled(game).seats, log.len() as u64);
                    }
                    self.keep(&record, result.log.as_deref().filter(|_| record.logged))?;
                    progress.advance(String::new);
                    Ok(ControlFlow::Continue(()))
                });
                played.and(self.sync())?;
            }
            if shard.is_some() || !pending.is_empty() {
                break;
            }
        }
        self.note_pending(&pending)
    }

    fn sample_so_far(&self, keeping: LogPolicy) -> Result<Sample> {
        let mut sample = Sample::new(keeping.budget);
        journal::read(&self.path, |record| {
            if record.logged
                && let Ok(log) = self.path.join(record.log_path()).metadata()
            {
                sample.takes(&record, &self.state.scheduled(&record).seats, log.len());
            }
            Ok(())
        })?;
        Ok(sample)
    }

    /// Plays again each game that has no log, and keeps the log if it is the same game. No result changes.
    pub fn recover_logs(&mut self, runner: &Runner, field: &Field, quiet: bool) -> Result<()> {
        let mut lacking = Vec::new();
        let mut is_journal_behind = false;
        journal::read(&self.path, |record| {
            let has_log = self.path.join(record.log_path()).is_file();
            is_journal_behind |= !has_log || !record.logged;
            if !has_log {
                lacking.push(record);
            }
            Ok(())
        })?;
        if !lacking.is_empty() {
            logging::info!("Playing {} again for their logs.", counted(lacking.len(), "game"));
            let mut progress = Progress::new(0, lacking.len() as u64, quiet);
            let mut different = 0;
            let games = lacking.iter().map(|record| (record, field.spec(&self.state.scheduled(record))));
            runner.play(games, KeepLogs::All, |record, _, played| {
                let Ok(result) = played else { return Ok(ControlFlow::Continue(())) };
                match result.log.filter(|_| record.is_same_game(&result.outcome, &result.digest)) {
                    Some(log) => self.write_log(record, &log)?,
                    None => different += 1,
                }
                progress.advance(String::new);
                Ok(ControlFlow::Continue(()))
            })?;
            if different > 0 {
                logging::warn!(
                    "{} went another way this time, since a player uses the clock or chance of its own. Their results stand, with no replay",
                    counted(different, "game")
                );
            }
        }
        if is_journal_behind { self.note_logs() } else { Ok(()) }
    }
}
