//! The final ranks of a tournament, for a rubric that gives points for them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::standings::Standings;
use crate::tournament::journal;
use crate::tournament::plan::Plan;
use crate::tournament::state::TournamentState;

/// Returns each entry's rank by its id, or `None` for an entry that could not play or never moved. Fails unless the
/// tournament in `folder` is of this `game` and has finished.
pub fn final_ranks(folder: &Path, game: &str) -> Result<BTreeMap<String, Option<usize>>> {
    let plan = Plan::load_existing(folder)?.with_ids();
    ensure!(plan.game == game, "{} is a tournament of {}, not {game}", folder.display(), plan.game);
    let mut state = TournamentState::new(&plan);
    let read = journal::read(folder, |record| {
        if state.is_new(&record)? {
            state.add(&record);
        }
        Ok(())
    });
    read.with_context(|| format!("cannot read the games in {}", folder.display()))?;
    ensure!(
        state.open_stage().is_none(),
        "the tournament in {} has not finished; run its command again",
        folder.display()
    );
    let mut ranks: BTreeMap<_, _> = plan.entries.iter().map(|entry| (entry.id.clone(), None)).collect();
    for row in Standings::new(&state).rows.iter().filter(|row| !state.never_moved(row.index)) {
        ranks.insert(row.id.to_owned(), Some(row.rank));
    }
    Ok(ranks)
}
