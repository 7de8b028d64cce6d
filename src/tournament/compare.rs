//! Playing NEW against OLD, in pairs of games that share a seed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use anyhow::Result;

use super::journal::{self, Record};
use super::{Comparison, Field, Matchup, TournamentFolder};
use crate::process::os::shutdown;
use crate::referee::GameSpec;
use crate::series::{KeepLogs, Progress, Runner};
use crate::stats::Sprt;

/// Returns the `GameSpec` for one game of a comparison. Games are numbered from 1.
pub fn spec_of(field: &Field, game: u64) -> GameSpec {
    field.spec(&Matchup::of(field).scheduled(game))
}

/// Plays `games` games, or fewer if `test` decides first. Those that `folder` holds already are not played again.
pub fn run(
    runner: &Runner,
    field: &Field,
    mut folder: Option<&mut TournamentFolder>,
    games: u64,
    test: Option<Sprt>,
    quiet: bool,
) -> Result<Comparison> {
    let mut comparison = Comparison::new(Matchup::of(field), test);
    // Games are counted in the order of the schedule, so that the verdict does not depend on the number of jobs. A game
    // that finishes early waits here.
    let mut early: BTreeMap<u64, (Record, Option<String>)> = BTreeMap::new();
    let next_game = |comparison: &Comparison| {
        Some(comparison.games + 1).filter(|&game| game <= games && !comparison.is_settled())
    };
    if let Some(folder) = &folder {
        journal::read(&folder.path, |record| {
            early.insert(record.game, (record, None));
            while let Some((record, _)) = next_game(&comparison).and_then(|game| early.remove(&game)) {
                comparison.add(record);
            }
            Ok(())
        })?;
    }
    let Some(first) = next_game(&comparison) else { return Ok(comparison) };
    let stored: BTreeSet<u64> = early.keys().copied().collect();
    let wanted =
        (first..=games).filter(|game| !stored.contains(game)).map(|game| (game, spec_of(field, game)));
    let keep = if folder.is_some() { KeepLogs::All } else { KeepLogs::None };
    let mut progress = Progress::new(first - 1, games, quiet);
    runner.play(wanted, keep, |game, spec, played| {
        let result = played?;
        early.insert(game, (Record::new(1, game, spec, &result), result.log));
        while let Some((record, log)) = next_game(&comparison).and_then(|game| early.remove(&game)) {
            if let Some(folder) = folder.as_mut().filter(|_| !stored.contains(&record.game)) {
                folder.keep(&record, log.as_deref())?;
            }
            comparison.add(record);
            progress.advance(|| comparison.results().to_string());
            shutdown::set_stop_message(format!(
                "Stopped with no verdict, at {} (wins-draws-losses of {}). Seed {}.",
                comparison.results(),
                field.players[0].0,
                field.template.seed
            ));
        }
        Ok(if comparison.is_settled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    folder.map_or(Ok(()), TournamentFolder::sync)?;
    Ok(comparison)
}
