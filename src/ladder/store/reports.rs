//! Queries whose rows go straight onto the site's pages and into its API.

use anyhow::Result;
use rusqlite::{Params, Row};

use super::{EntryKey, GameKey, Store, VersionKey, VersionStatus};
use crate::pages::ladder::{GameLine, HeadToHead, RatingPoint, ShownStatus, VersionLine};
use crate::text::rounded;

impl Store {
    /// Lists the latest points of an entry's rating, over all its versions. The oldest comes first.
    pub fn rating_history(&self, entry: EntryKey, most: u32) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT number, history.games, at, history.elo, history.error FROM history JOIN versions ON versions.key = version
                   WHERE entry = ? ORDER BY at DESC, number DESC, history.games DESC LIMIT ?";
        let mut history = self.rows(sql, (entry, most), |row| {
            let (version, games, at, elo, error): (_, _, _, f64, f64) = row.try_into()?;
            let [elo, elo_low, elo_high] = [elo, elo - error, elo + error].map(|elo| rounded(elo, 1));
            Ok(RatingPoint { version, games, at, elo, elo_low, elo_high })
        })?;
        history.reverse();
        Ok(history)
    }

    /// Lists a version's results against the opponents that it has met most.
    pub fn head_to_head(&self, version: Option<VersionKey>, most: u32) -> Result<Vec<HeadToHead>> {
        let sql = "SELECT id, number, wins, draws, losses
                   FROM (SELECT opponent, sum(wins) AS wins, sum(draws) AS draws, sum(losses) AS losses FROM meetings
                         WHERE version = ? GROUP BY opponent ORDER BY sum(wins + draws + losses) DESC LIMIT ?)
                   JOIN versions ON versions.key = opponent JOIN entries ON entries.key = entry";
        self.rows(sql, (version, most), |row| {
            let (id, version, wins, draws, losses) = row.try_into()?;
            Ok(HeadToHead { id, version, wins, draws, losses })
        })
    }

    /// Lists an entry's versions. The one that was handed in last comes first.
    pub fn version_lines_of(&self, entry: EntryKey) -> Result<Vec<VersionLine>> {
        self.version_lines("entry = ? ORDER BY sequence DESC", [entry])
    }

    pub fn unchecked_version_lines(&self, most: u32) -> Result<Vec<VersionLine>> {
        self.version_lines("status IN ('waiting', 'checking') ORDER BY last_checked LIMIT ?", [most])
    }

    /// Lists the versions that failed and are still their entries' latest.
    pub fn failed_version_lines(&self, most: u32) -> Result<Vec<VersionLine>> {
        self.version_lines(
            "status = 'failed' AND sequence = (SELECT max(sequence) FROM versions WHERE entry = entries.key)
             ORDER BY handed_in_at DESC LIMIT ?",
            [most],
        )
    }

    fn version_lines(&self, condition: &'static str, values: impl Params) -> Result<Vec<VersionLine>> {
        let sql = format!(
            "SELECT id, number, name, handed_in_at, status, versions.key IS current, coalesce(trouble, report), bytes, games,
             trouble IS NOT NULL FROM versions JOIN entries ON entries.key = entry WHERE {condition}"
        );
        self.rows(&sql, values, |row| {
            let (id, version, name, at, status, is_current, report, bytes, games, has_trouble) =
                row.try_into()?;
            let status = match status {
                VersionStatus::Waiting => ShownStatus::Waiting,
                VersionStatus::Checking => ShownStatus::Checking,
                VersionStatus::Ready if is_current => ShownStatus::Playing,
                VersionStatus::Ready => ShownStatus::Ready,
                VersionStatus::Failed => ShownStatus::Failed,
            };
            Ok(VersionLine { id, version, name, at, status, report, bytes, games, has_trouble })
        })
    }

    /// Lists a version's latest games that have a log, and so can be watched.
    pub fn watchable_games(
        &self,
        version: Option<VersionKey>,
        only_losses: bool,
        most: u32,
    ) -> Result<Vec<GameLine>> {
        let sql = format!(
            "{SELECT_GAME_LINES} WHERE games.key IN (
                 SELECT key FROM games WHERE first = ?1 AND log_bytes IS NOT NULL AND (NOT ?2 OR winner = 2)
                 UNION SELECT key FROM games WHERE second = ?1 AND log_bytes IS NOT NULL AND (NOT ?2 OR winner = 1)
                 ORDER BY 1 DESC LIMIT ?3
             ) ORDER BY games.key DESC"
        );
        self.rows(&sql, (version, only_losses, most), read_game_line)
    }

    pub fn game_line(&self, game: GameKey) -> Result<Option<GameLine>> {
        self.row(&format!("{SELECT_GAME_LINES} WHERE games.key = ?"), [game], read_game_line)
    }
}

const SELECT_GAME_LINES: &str =
    "SELECT games.key, played_at, kind = 'rated', map, winner, one.id, two.id, a.number, b.number,
    first_score, second_score, first_fault, second_fault
    FROM games JOIN versions a ON a.key = first JOIN versions b ON b.key = second
    JOIN entries one ON one.key = a.entry JOIN entries two ON two.key = b.entry";

fn read_game_line(row: &Row) -> rusqlite::Result<GameLine> {
    Ok(GameLine {
        game: row.get(0)?,
        at: row.get(1)?,
        rated: row.get(2)?,
        map: row.get(3)?,
        winner: row.get(4)?,
        players: [row.get(5)?, row.get(6)?],
        versions: [row.get(7)?, row.get(8)?],
        scores: [row.get(9)?, row.get(10)?],
        faults: [row.get(11)?, row.get(12)?],
    })
}
