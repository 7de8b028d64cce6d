//! Queries whose rows go straight onto the site's pages and into its API.

use anyhow::Result;
use rusqlite::Params;

use super::entries::{NAME, read_name};
use super::{EntryKey, GameKey, Store, VersionKey, VersionStatus};
use crate::games::Ranking;
use crate::pages::ladder::{
    ChallengeLine, GameFilter, GameLine, HeadToHead, RatingPoint, ShownStatus, VersionLine,
};
use crate::pages::{Measure, RatingIfAny, ShownRating};

impl Store {
    /// Lists the latest points of an entry's rating in one season. Its versions come in the order in which they were last
    /// handed in, so the one that plays is last, even if its owner went back to it.
    pub fn rating_history(
        &self,
        entry: EntryKey,
        season: u32,
        measure: Measure,
        most: u32,
    ) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT number, history.games, at, history.elo, history.error FROM history JOIN versions ON versions.key = version
                   WHERE entry = ?1 AND season = ?2
                   ORDER BY version IN (SELECT version FROM past_ratings WHERE season = ?2) DESC, sequence DESC, history.games DESC LIMIT ?3";
        let mut history = self.rows(sql, (entry, season, most), |row| {
            let (version, games, at, value, error) = row.try_into()?;
            Ok(RatingPoint { version, games, at, rating: ShownRating::new(measure, value, error) })
        })?;
        history.reverse();
        Ok(history)
    }

    /// Lists a version's results against the opponents that it has met most.
    pub fn head_to_head(&self, version: Option<VersionKey>, most: u32) -> Result<Vec<HeadToHead>> {
        let sql = format!(
            "SELECT number, wins, draws, losses, {NAME}
             FROM (SELECT opponent, sum(wins) AS wins, sum(draws) AS draws, sum(losses) AS losses FROM meetings
                   WHERE version = ? GROUP BY opponent ORDER BY sum(wins + draws + losses) DESC LIMIT ?)
             JOIN versions ON versions.key = opponent JOIN entries ON entries.key = entry"
        );
        self.rows(&sql, (version, most), |row| {
            let (version, wins, draws, losses) = row.try_into()?;
            Ok(HeadToHead { name: read_name(row)?, version, wins, draws, losses })
        })
    }

    /// Lists an entry's versions. The one that was handed in last comes first.
    pub fn version_lines_of(&self, entry: EntryKey) -> Result<Vec<VersionLine>> {
        self.version_lines("entry = ? ORDER BY sequence DESC", [entry])
    }

    pub fn version_line(&self, version: VersionKey) -> Result<Option<VersionLine>> {
        Ok(self.version_lines("versions.key = ?", [version])?.pop())
    }

    /// Lists the versions that failed and are still their entries' latest.
    pub fn failed_version_lines(&self, most: u32) -> Result<Vec<VersionLine>> {
        self.version_lines(
            "status = 'failed' AND NOT is_retired AND sequence = (SELECT max(sequence) FROM versions WHERE entry = entries.key)
             ORDER BY handed_in_at DESC LIMIT ?",
            [most],
        )
    }

    fn version_lines(&self, condition: &'static str, values: impl Params) -> Result<Vec<VersionLine>> {
        let sql = format!(
            "SELECT versions.key, number, name, handed_in_at, status, versions.key IS current, coalesce(trouble, report), bytes,
             games, trouble IS NOT NULL, {NAME} FROM versions JOIN entries ON entries.key = entry WHERE {condition}"
        );
        self.rows(&sql, values, |row| {
            let (key, version, name, at, status, is_current, report, bytes, games, has_trouble) =
                row.try_into()?;
            let entry = read_name(row)?;
            let status = match status {
                VersionStatus::Waiting => ShownStatus::Waiting,
                VersionStatus::Checking => ShownStatus::Checking,
                VersionStatus::Ready if is_current && !entry.is_retired => ShownStatus::Playing,
                VersionStatus::Ready => ShownStatus::Ready,
                VersionStatus::Failed => ShownStatus::Failed,
            };
            let (rating, place) = (RatingIfAny(Measure::Elo, None), None);
            Ok(VersionLine {
                key,
                entry,
                version,
                name,
                at,
                status,
                report,
                bytes,
                games,
                has_trouble,
                rating,
                place,
            })
        })
    }

    /// Lists a version's latest games of this season that have a log, and so can be watched.
    pub fn watchable_games(
        &self,
        version: Option<VersionKey>,
        only_losses: bool,
        most: u32,
    ) -> Result<Vec<GameLine>> {
        let sql = "SELECT DISTINCT game FROM seats INDEXED BY logs_by_version WHERE version = ? AND has_log AND (NOT ? OR rank > 1)
                   ORDER BY game DESC LIMIT ?";
        let (mut games, season) =
            (self.game_lines(self.column(sql, (version, only_losses, most))?)?, self.season()?);
        games.retain(|game| game.season == season);
        Ok(games)
    }

    /// Lists the games of all an entry's versions in one season, latest first. The first `skipped` are left out.
    pub fn games_of(
        &self,
        entry: EntryKey,
        season: u32,
        filter: GameFilter,
        skipped: u32,
        most: u32,
    ) -> Result<Vec<GameLine>> {
        let condition = match filter {
            GameFilter::All => "1",
            GameFilter::Replays => "has_log",
            GameFilter::Losses => "rank > 1",
            GameFilter::Unrated => "kind = 'unrated'",
        };
        let sql = format!(
            "SELECT DISTINCT game FROM versions JOIN seats ON version = versions.key JOIN games ON games.key = game
             WHERE entry = ? AND season = ? AND {condition} ORDER BY game DESC LIMIT ? OFFSET ?"
        );
        self.game_lines(self.column(&sql, (entry, season, most, skipped))?)
    }

    /// Lists the unrated games that an entry has asked for, latest first.
    pub fn challenge_lines(&self, entry: EntryKey, most: u32) -> Result<Vec<ChallengeLine>> {
        let sql = format!(
            "SELECT game, problem, {NAME} FROM versions AS own JOIN challenges ON version = own.key
             JOIN versions AS other ON other.key = opponent JOIN entries ON entries.key = other.entry
             WHERE own.entry = ? ORDER BY challenges.key DESC LIMIT ?"
        );
        let rows = self.rows(&sql, (entry, most), |row| Ok((row.try_into()?, read_name(row)?)))?;
        let line = |((game, problem), opponent): ((Option<GameKey>, _), _)| {
            Ok(ChallengeLine {
                opponent,
                game: game.map(|game| self.game_line(game)).transpose()?.flatten(),
                problem,
            })
        };
        rows.into_iter().map(line).collect()
    }

    fn game_lines(&self, games: Vec<GameKey>) -> Result<Vec<GameLine>> {
        games.into_iter().filter_map(|game| self.game_line(game).transpose()).collect()
    }

    pub fn game_line(&self, game: GameKey) -> Result<Option<GameLine>> {
        let sql =
            "SELECT played_at, season, kind = 'rated', map, log_bytes IS NOT NULL FROM games WHERE key = ?";
        let Some((at, season, rated, map, has_replay)) = self.row(sql, [game], |row| row.try_into())? else {
            return Ok(None);
        };
        let seats = self.seats_of(game)?;
        let ranks = seats.map(|seat| seat.rank);
        Ok(Some(GameLine {
            game: game.0,
            at,
            season,
            rated,
            has_replay,
            map,
            winner: Ranking::by_places(&ranks).winner(),
            ranks,
            players: seats.map(|seat| seat.name.clone()),
            versions: seats.map(|seat| seat.number),
            scores: seats.map(|seat| seat.score),
            faults: seats.map(|seat| seat.fault.clone()),
        }))
    }
}
