//! The tables `encounters` and `seatings`: the tally's [`Encounter`] of each two versions on each map.

use anyhow::Result;
use rusqlite::{Row, params};

use super::{NewGame, Store, VersionKey};
use crate::games::Seat;
use crate::tally::{Encounter, Novelty, Results, pairs_of};
use crate::text::joined;

impl Store {
    /// Counts a rated game. Returns the pairs of seats for which it is new evidence of the two versions' strength.
    pub fn count_in_encounters(&self, NewGame { versions, map, game }: &NewGame) -> Result<Vec<[Seat; 2]>> {
        let (seating, map, hash) = (joined(&versions.0, " "), map.unwrap_or_default(), game.hash());
        let first = self.optional_value(
            "SELECT first_game FROM seatings WHERE versions = ? AND map = ?",
            (&seating, map),
        )?;
        if first.is_none() {
            self.change("INSERT INTO seatings VALUES (?, ?, ?)", (&seating, map, hash))?;
        }
        let mut with_evidence = Vec::new();
        for [seat, other] in pairs_of(versions) {
            let (version, opponent) = (versions[seat], versions[other]);
            let stored = "SELECT * FROM encounters WHERE version = ? AND opponent = ? AND map = ?";
            let mut encounter =
                self.row(stored, (version, opponent, map), read_encounter)?.unwrap_or_default();
            if encounter.count(game.against(seat, other), Novelty::of(hash, first)) {
                with_evidence.push([seat, other]);
            }
            let counts = |it: Results| [it.wins, it.draws, it.losses].map(u64::cast_signed);
            let [all, first] = [encounter.results, encounter.first_results].map(counts);
            self.change(
                "INSERT OR REPLACE INTO encounters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    version,
                    opponent,
                    map,
                    all[0],
                    all[1],
                    all[2],
                    first[0],
                    first[1],
                    first[2],
                    encounter.has_varied
                ],
            )?;
        }
        Ok(with_evidence)
    }

    /// Calls `visit` with each encounter and its two versions. There may be too many encounters to hold in memory at
    /// once.
    pub fn visit_encounters(
        &self,
        mut visit: impl FnMut([VersionKey; 2], Encounter) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.db.prepare_cached("SELECT * FROM encounters")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            visit([row.get(0)?, row.get(1)?], read_encounter(row)?)?;
        }
        Ok(())
    }
}

/// Reads a whole row of the table, whose columns are in the order of `migrations/3.sql`.
fn read_encounter(row: &Row) -> rusqlite::Result<Encounter> {
    let count = |column: usize| row.get::<_, u32>(column).map(u64::from);
    let results = |first: usize| -> rusqlite::Result<Results> {
        Ok(Results { wins: count(first)?, draws: count(first + 1)?, losses: count(first + 2)? })
    };
    Ok(Encounter { results: results(3)?, first_results: results(6)?, has_varied: row.get(9)? })
}
