//! The tables `past_seasons` and `past_ratings`, and what a new season does to the other tables.

use anyhow::Result;

use super::Store;
use crate::pages::ladder::PastSeason;

const END_SEASON: &str = "
    INSERT INTO past_seasons SELECT season, settings, games, unixepoch() FROM ladder;
    INSERT INTO past_ratings
        SELECT (SELECT season FROM ladder), current, games, faults, sound_turns, rated_games, elo, error, own_error
        FROM entries JOIN versions ON versions.key = current WHERE NOT is_retired;
    UPDATE ladder SET season = season + 1, games = 0, course_packages = NULL;
    DELETE FROM encounters;
    DELETE FROM seatings;
    UPDATE challenges SET problem = 'A new season began first.' WHERE game IS NULL AND problem IS NULL;
    UPDATE versions SET games = 0, faults = 0, sound_turns = 0, rated_games = 0, score_sum = 0, score_squares = 0,
        elo = NULL, error = NULL, own_error = NULL, predecessor = NULL, trouble = NULL, seconds = 0;

    -- Built-in players need no checks.
    UPDATE versions SET checked_season = (SELECT season FROM ladder) WHERE content LIKE 'builtin:%' AND status = 'ready';
    -- The version that played is checked again. So is a later one that failed, because it may pass on the new terms.
    UPDATE versions SET status = 'waiting', report = '' FROM entries
        WHERE entries.key = entry AND NOT is_retired AND bytes > 0
        AND (versions.key IS current OR sequence = (SELECT max(sequence) FROM versions WHERE entry = entries.key));
    UPDATE entries SET current = NULL WHERE current IN (SELECT key FROM versions WHERE bytes > 0);";

impl Store {
    /// Keeps the present season's settings and standings, and leaves a new season with no games.
    pub fn end_season(&self) -> Result<()> {
        Ok(self.db.execute_batch(END_SEASON)?)
    }

    pub fn season(&self) -> Result<u32> {
        self.value("SELECT season FROM ladder", [])
    }

    /// Lists the seasons that have ended, latest first.
    pub fn past_seasons(&self) -> Result<Vec<PastSeason>> {
        self.rows("SELECT season, games, ended_at FROM past_seasons ORDER BY season DESC", [], |row| {
            let (season, games, ended_at) = row.try_into()?;
            Ok(PastSeason { season, games, ended_at })
        })
    }

    pub fn past_settings_json(&self, season: u32) -> Result<Option<String>> {
        self.optional_value("SELECT settings FROM past_seasons WHERE season = ?", [season])
    }

    /// The number of seats in a season's games. `None` if there is no such season.
    pub fn seats_in(&self, season: u32) -> Result<Option<u8>> {
        self.optional_value(
            "SELECT coalesce(settings ->> 'seats', 2)
             FROM (SELECT season, settings FROM ladder UNION ALL SELECT season, settings FROM past_seasons) WHERE season = ?",
            [season],
        )
    }
}
