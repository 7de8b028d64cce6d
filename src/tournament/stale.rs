//! Stored games that no longer count, because something that decided them has changed since.

use std::path::Path;

use anyhow::Result;

use super::journal::{self, Record};
use crate::games::FaultKind;
use crate::games::registry::Registry;
use crate::log::{self, Reader};

/// What has changed since the stored games were played, apart from the players' own files.
#[derive(Default)]
pub struct Changes {
    pub rules: bool,
    /// The names of the players whose interpreter, compiler or packages have changed.
    pub environments: Vec<String>,
}

impl Changes {
    /// Removes from the journal in `folder` the games that these changes may affect, so that they are played again.
    pub fn drop_stale_games(&self, folder: &Path, games: &Registry) -> Result<()> {
        if self.rules {
            // A game that the new rules judge in the same way still counts. So fixing a crash in the rules loses few
            // games.
            let why = "the rules have changed, so a game counts only if they agree with its log";
            journal::keep_only(folder, why, |record| rules_agree_with(record, folder, games))?;
        }
        if !self.environments.is_empty() {
            let why = "a player crashed, and the programs or packages that it uses have changed since";
            journal::keep_only(folder, why, |record| !self.may_have_cured_a_crash(record))?;
        }
        Ok(())
    }

    fn may_have_cured_a_crash(&self, record: &Record) -> bool {
        record.players.seats().any(|seat| {
            record.conduct[seat].fault == Some(FaultKind::Crash)
                && self.environments.contains(&record.players[seat])
        })
    }
}

fn rules_agree_with(record: &Record, folder: &Path, games: &Registry) -> bool {
    let judged = Reader::open(&folder.join(record.log_path()), games).and_then(log::verify);
    record.logged && judged.is_ok_and(|(_, end)| record.is_same_game(&end.outcome, &end.digest))
}
