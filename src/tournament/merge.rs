//! Joins the shards of a tournament.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::plan::Plan;
use super::{Shard, TournamentFolder};
use crate::games::registry::Registry;
use crate::text::{counted, joined};

const SHOWN: usize = 10;
const MOST_SHARDS_GUESSED: u64 = 1024;

/// Adds to `out` every game of `parts` that it lacks. Nothing is written unless all their plans agree.
pub fn merge(parts: &[PathBuf], out: &Path, games: &Registry) -> Result<TournamentFolder> {
    let mut plan =
        parts.first().map(|part| Plan::load_existing(part)).context("name the folders to merge")??;
    parts.iter().try_for_each(|part| check_part(&plan, part, games))?;
    parts.iter().try_for_each(|part| plan.add_played_pairings(part))?;
    let mut folder = TournamentFolder::open(out, plan, games.clone())?;
    folder.note_pending(&Default::default())?;
    folder.absorb(parts)?;
    Ok(folder)
}

fn check_part(plan: &Plan, part: &Path, games: &Registry) -> Result<()> {
    plan.check_same(&Plan::load_existing(part)?, games)
        .with_context(|| format!("{} is from another tournament", part.display()))
}

impl TournamentFolder {
    /// Copies in the games of `parts` that this folder lacks. It works one stage at a time, because a stage's pairings
    /// depend on the results of the stage before.
    pub fn absorb(&mut self, parts: &[PathBuf]) -> Result<()> {
        parts.iter().try_for_each(|part| check_part(&self.state.plan, part, &self.games))?;
        loop {
            let stages = self.state.stages.len();
            parts.iter().try_for_each(|part| self.take_from(part).map(drop))?;
            if self.state.stages.len() == stages {
                return Ok(());
            }
        }
    }

    /// Describes the games that the open stage lacks. Returns `None` if no stage is open, or if the open stage is a
    /// later one that has not begun.
    pub fn describe_missing(&self) -> Option<String> {
        let stage = self.state.open_stage().filter(|stage| stage.played > 0 || stage.number == 1)?;
        let count = stage.games - stage.played;
        let more = if count > SHOWN as u64 { ", ..." } else { "" };
        let games = joined(stage.missing().take(SHOWN), ", ");
        let mut text = format!(
            "stage {} lacks {} of {}: {games}{more}",
            stage.number,
            counted(count, "game"),
            stage.games
        );
        // Find the smallest number of shards for which the missing games are exactly some whole shards.
        let whole_shards = |count: u64| {
            let absent = |index: &u64| !stage.is_done(2 * index - 1);
            let fits =
                (1..=stage.games).all(|game| stage.is_done(game) != absent(&((game - 1) / 2 % count + 1)));
            fits.then(|| (1..=count).filter(absent).map(|index| Shard { index, count }).collect::<Vec<_>>())
        };
        if let Some(shards) = (1..=MOST_SHARDS_GUESSED.min(stage.games / 2)).find_map(whole_shards) {
            let named =
                shards.iter().take(SHOWN).map(|shard| format!("--shard {}/{}", shard.index, shard.count));
            text += &format!("; they are the games of {}", joined(named, ", "));
        }
        Some(text)
    }
}
