//! What a run is about to do: who is in it, and how many games it keeps and plays.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::journal;
use super::request::{Action, Resolved};
use super::schedule::game_count;
use crate::text::{Table, aligned, counted, joined};

#[derive(Serialize)]
pub struct Preview {
    entries: Vec<Listed>,
    pub games: u64,
    kept: u64,
    to_play: u64,
}

#[derive(Serialize)]
struct Listed {
    id: String,
    player: String,
    status: EntryStatus,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum EntryStatus {
    New,
    Changed,
    Unchanged,
    Withdrawn,
    Failed,
}

impl EntryStatus {
    fn words(self) -> &'static str {
        match self {
            EntryStatus::New => "new",
            EntryStatus::Changed => "changed",
            EntryStatus::Unchanged => "unchanged",
            EntryStatus::Withdrawn => "withdrawn",
            EntryStatus::Failed => "cannot play",
        }
    }
}

impl Preview {
    /// Works out what a resolved request would do. `stored_in` is the folder that holds the games so far, if there is
    /// one.
    pub fn new(Resolved { plan, action, .. }: &Resolved, stored_in: Option<&Path>) -> Result<Preview> {
        let update = match action {
            Action::Update(update) => Some(update),
            Action::Begin | Action::Resume => None,
        };
        let mut entries = Vec::new();
        for (index, entry) in plan.with_ids().entries.into_iter().enumerate() {
            let status = match update.map(|update| update.earlier[index]) {
                _ if entry.error.is_some() => EntryStatus::Failed,
                Some(Some(earlier)) if earlier.is_unchanged => EntryStatus::Unchanged,
                Some(Some(_)) => EntryStatus::Changed,
                None if stored_in.is_some() => EntryStatus::Unchanged,
                Some(None) | None => EntryStatus::New,
            };
            entries.push(Listed { id: entry.id, player: entry.player, status });
        }
        let mut kept = 0;
        let mut count = || {
            kept += 1;
            Ok(())
        };
        match (stored_in, update) {
            (Some(folder), Some(update)) => {
                update.for_each_kept(folder, plan, |_, _| count())?;
                entries.extend(update.withdrawn().map(|entry| Listed {
                    id: entry.id.clone(),
                    player: entry.player.clone(),
                    status: EntryStatus::Withdrawn,
                }));
            }
            (Some(folder), None) => journal::read(folder, |_| count())?,
            (None, _) => {}
        }
        let games = game_count(plan);
        Ok(Preview { entries, games, kept, to_play: games.saturating_sub(kept) })
    }

    fn totals(&self) -> String {
        format!("{} in all: {} kept, and {} to play.", counted(self.games, "game"), self.kept, self.to_play)
    }

    /// Describes the entries that differ from the stored tournament, and the numbers of games kept and to play.
    pub fn changes(&self) -> String {
        let mut text = String::new();
        for status in [EntryStatus::Changed, EntryStatus::New, EntryStatus::Withdrawn] {
            let ids = joined(
                self.entries.iter().filter(|entry| entry.status == status).map(|entry| &entry.id),
                ", ",
            );
            if !ids.is_empty() {
                text += &format!("  {}: {ids}\n", status.words());
            }
        }
        text + &self.totals()
    }

    pub fn text(&self) -> String {
        let row =
            |entry: &Listed| vec![entry.id.clone(), entry.status.words().to_owned(), entry.player.clone()];
        let table: Table = self.entries.iter().map(row).collect();
        let caveat = "Nothing was built or played. An entry that fails to build will not play.";
        format!("{}\n{}\n{caveat}\n", aligned(&table, &[0, 1, 2]), self.totals())
    }
}
