//! Which games have a log, and how many bytes of the logs each entry answers for.

use anyhow::Result;

use super::{EntryKey, GameKey, Store};
use crate::games::SeatList;

impl Store {
    /// Notes that a game has a log, of which each seat answers for these `bytes`.
    pub fn add_log(&self, game: GameKey, bytes: &SeatList<usize>) -> Result<()> {
        for (seat, &own) in bytes.iter() {
            let sql = "UPDATE seats SET has_log = 1, log_bytes = ? WHERE game = ? AND seat = ?";
            self.change(sql, (own as i64, game, u8::from(seat)))?;
        }
        let total = bytes.0.iter().sum::<usize>() as i64;
        self.change("UPDATE games SET log_bytes = ? WHERE key = ?", (total, game))?;
        self.add_log_to_totals(game, 1)
    }

    pub fn remove_log(&self, game: GameKey) -> Result<()> {
        self.add_log_to_totals(game, -1)?;
        self.change("UPDATE seats SET has_log = 0, log_bytes = 0 WHERE game = ?", [game])?;
        self.change("UPDATE games SET log_bytes = NULL WHERE key = ?", [game])
    }

    fn add_log_to_totals(&self, game: GameKey, sign: i8) -> Result<()> {
        self.change(
            "UPDATE entries SET log_bytes = log_bytes + ?2 * bytes
             FROM (SELECT entry, sum(log_bytes) AS bytes FROM seats JOIN versions ON key = version WHERE game = ?1 GROUP BY entry)
             WHERE key = entry",
            (game, sign),
        )?;
        self.change(
            "UPDATE ladder SET log_bytes = log_bytes + ?2 * (SELECT log_bytes FROM games WHERE key = ?1)",
            (game, sign),
        )
    }

    pub fn bytes_of_logs(&self) -> Result<u64> {
        self.value("SELECT log_bytes FROM ladder", []).map(i64::cast_unsigned)
    }

    /// Finds the entry that answers for the most bytes of logs, and returns its oldest game that has one.
    pub fn oldest_log_of_largest_share(&self) -> Result<Option<GameKey>> {
        self.optional_value(
            "SELECT min((SELECT min(game) FROM seats INDEXED BY logs_by_version WHERE version = key AND has_log)) FROM versions
             WHERE entry = (SELECT key FROM entries ORDER BY log_bytes DESC LIMIT 1)",
            [],
        )
    }

    pub fn logged_games_of(&self, entry: EntryKey) -> Result<Vec<GameKey>> {
        self.column(
            "SELECT DISTINCT game FROM versions JOIN seats ON version = key WHERE entry = ? AND has_log",
            [entry],
        )
    }

    /// Lists the present season's latest games that have a log.
    pub fn latest_logged_games(&self, most: u32) -> Result<Vec<GameKey>> {
        self.column(
            "SELECT key FROM games WHERE log_bytes IS NOT NULL AND season = (SELECT season FROM ladder) ORDER BY key DESC LIMIT ?",
            [most],
        )
    }
}
