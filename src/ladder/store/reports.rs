//! Queries whose rows go straight onto the site's pages and into its API.

use anyhow::Result;
use rusqlite::Params;

use super::{EntryKey, GameKey, Store, VersionKey, VersionStatus};
use crate::games::Ranking;
use crate::pages::ladder::{GameLine, HeadToHead, RatingPoint, ShownStatus, VersionLine};
use crate::pages::{Measure, ShownRating};

impl Store {
    /// Lists the latest points of an entry's rating, over all its versions. The oldest comes first.
    pub fn rating_history(&self, entry: EntryKey, measure: Measure, most: u32) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT number, history.games, at, history.elo, history.error FROM history JOIN versions ON versions.key = version
                   WHERE entry = ? ORDER BY at DESC, number DESC, history.games DESC LIMIT ?";
        let mut history = self.rows(sql, (entry, most), |row| {
            let (version, games, at, value, error) = row.try_into()?;
            Ok(RatingPoint { version, games, at, rating: ShownRating::new(measure, value, error) })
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
        let sql = "SELECT DISTINCT game FROM seats WHERE version = ? AND has_log AND (NOT ? OR rank > 1)
                   ORDER BY game DESC LIMIT ?";
        let games = self.column(sql, (version, only_losses, most))?;
        games.into_iter().filter_map(|game| self.game_line(game).transpose()).collect()
    }

    pub fn game_line(&self, game: GameKey) -> Result<Option<GameLine>> {
        let sql = "SELECT played_at, kind = 'rated', map FROM games WHERE key = ?";
        let Some((at, rated, map)) = self.row(sql, [game], |row| row.try_into())? else { return Ok(None) };
        let seats = self.seats_of(game)?;
        let ranks = seats.map(|seat| seat.rank);
        Ok(Some(GameLine {
            game: game.0,
            at,
            rated,
            map,
            winner: Ranking::by_places(&ranks).winner(),
            ranks,
            players: seats.map(|seat| seat.id.clone()),
            versions: seats.map(|seat| seat.number),
            scores: seats.map(|seat| seat.score),
            faults: seats.map(|seat| seat.fault.clone()),
        }))
    }
}
