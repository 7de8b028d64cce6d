//! The table `encounters`: the tally's [`Encounter`] of each two versions on each map.

use anyhow::Result;
use rusqlite::{Row, params};

use super::{NewGame, Store, VersionKey};
use crate::games::{BySeat, Seat};
use crate::tally::{Encounter, Results};

impl Store {
    /// Counts a rated game. Returns whether it is new evidence of the two versions' strength.
    pub fn count_in_encounter(&self, &NewGame { versions, map, game }: &NewGame) -> Result<bool> {
        let seat = if versions[Seat::One] < versions[Seat::Two] { Seat::One } else { Seat::Two };
        let (version, opponent, map) = (versions[seat], versions[seat.other()], map.unwrap_or_default());
        let stored = "SELECT * FROM encounters WHERE version = ? AND opponent = ? AND map = ?";
        let mut encounter = self.row(stored, (version, opponent, map), read_encounter)?.unwrap_or_default();
        let is_evidence = encounter.count(game, seat);
        let [one, two] =
            encounter.by_seat.0.map(|it| [it.wins, it.draws, it.losses].map(|count| count as i64));
        let [first_game_1, first_game_2] = encounter.first_games.0;
        self.change(
            "INSERT OR REPLACE INTO encounters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                version,
                opponent,
                map,
                one[0],
                one[1],
                one[2],
                first_game_1,
                two[0],
                two[1],
                two[2],
                first_game_2,
                encounter.has_varied
            ],
        )?;
        Ok(is_evidence)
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

/// Reads a whole row of the table, whose columns are in the order of `migrations/2.sql`.
fn read_encounter(row: &Row) -> rusqlite::Result<Encounter> {
    let count = |column: usize| row.get::<_, u32>(column).map(u64::from);
    let results = |first: usize| -> rusqlite::Result<Results> {
        Ok(Results { wins: count(first)?, draws: count(first + 1)?, losses: count(first + 2)? })
    };
    Ok(Encounter {
        by_seat: BySeat([results(3)?, results(7)?]),
        first_games: BySeat([row.get(6)?, row.get(10)?]),
        has_varied: row.get(11)?,
    })
}
