//! The table `games`, with the running totals of games and of logs.

use anyhow::Result;
use rusqlite::params;

use super::{GameKey, Store, VersionKey};
use crate::games::{BySeat, Seat};
use crate::referee::Conduct;
use crate::tally::CountedGame;

pub struct NewGame<'a> {
    pub versions: BySeat<VersionKey>,
    /// The map's file name, if the game has maps.
    pub map: Option<&'a str>,
    pub game: CountedGame<'a>,
}

/// A version's totals so far.
pub struct VersionTotals {
    pub games: u32,
    pub faults: u32,
}

impl Store {
    pub fn insert_game(&self, NewGame { versions, map, game }: &NewGame, is_rated: bool) -> Result<GameKey> {
        let kind = if is_rated { "rated" } else { "unrated" };
        let ([first, second], [first_score, second_score]) = (versions.0, game.scores.0);
        let [first_fault, second_fault] =
            game.conduct.0.map(|conduct| conduct.fault.map(|kind| kind.to_string()));
        self.value(
            "INSERT INTO games (first, second, played_at, kind, map, digest, winner, first_score, second_score, first_fault, second_fault)
             VALUES (?, ?, unixepoch(), ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key",
            params![first, second, kind, map, game.digest, game.winner.map(u8::from), first_score, second_score, first_fault, second_fault],
        )
    }

    /// Counts the stored games, rated or not. No game is ever deleted, so that is the highest key.
    pub fn count_games(&self) -> Result<u32> {
        self.value("SELECT coalesce(max(key), 0) FROM games", [])
    }

    pub fn add_rated_game_to_ladder(&self) -> Result<()> {
        self.change("UPDATE ladder SET games = games + 1", [])
    }

    /// Adds a rated game to a version's totals, and returns them.
    pub fn add_rated_game_to_version(&self, version: VersionKey, conduct: Conduct) -> Result<VersionTotals> {
        self.one_row(
            "UPDATE versions SET games = games + 1, faults = faults + ?, sound_turns = sound_turns + ? WHERE key = ? RETURNING games, faults",
            (conduct.fault.is_some(), conduct.sound_turns(), version),
            |row| Ok(VersionTotals { games: row.get(0)?, faults: row.get(1)? }),
        )
    }

    /// Gives `visit` each rated game in the order of play. The players' conduct is not stored, and is left empty.
    pub fn visit_rated_games(&self, mut visit: impl FnMut(&NewGame) -> Result<()>) -> Result<()> {
        let mut query = self.db.prepare(
            "SELECT first, second, map, digest, winner, first_score, second_score FROM games WHERE kind = 'rated' ORDER BY key",
        )?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let (map, digest, winner): (Option<String>, String, Option<u8>) =
                (row.get(2)?, row.get(3)?, row.get(4)?);
            let game = CountedGame {
                winner: Seat::BOTH.into_iter().find(|&seat| winner == Some(seat.into())),
                scores: BySeat([row.get(5)?, row.get(6)?]),
                digest: &digest,
                conduct: BySeat::default(),
            };
            visit(&NewGame { versions: BySeat([row.get(0)?, row.get(1)?]), map: map.as_deref(), game })?;
        }
        Ok(())
    }

    pub fn add_log(&self, game: GameKey, bytes: usize) -> Result<()> {
        self.change("UPDATE games SET log_bytes = ? WHERE key = ?", (bytes as i64, game))?;
        self.change("UPDATE ladder SET log_bytes = log_bytes + ?", [bytes as i64])
    }

    pub fn remove_log(&self, game: GameKey) -> Result<()> {
        self.change(
            "UPDATE ladder SET log_bytes = log_bytes - (SELECT log_bytes FROM games WHERE key = ?)",
            [game],
        )?;
        self.change("UPDATE games SET log_bytes = NULL WHERE key = ?", [game])
    }

    pub fn bytes_of_logs(&self) -> Result<u64> {
        self.value("SELECT log_bytes FROM ladder", []).map(i64::cast_unsigned)
    }

    pub fn oldest_logged_game(&self) -> Result<Option<GameKey>> {
        self.optional_value("SELECT key FROM games WHERE log_bytes IS NOT NULL ORDER BY key LIMIT 1", [])
    }

    pub fn latest_logged_games(&self, most: u32) -> Result<Vec<GameKey>> {
        self.column("SELECT key FROM games WHERE log_bytes IS NOT NULL ORDER BY key DESC LIMIT ?", [most])
    }
}
