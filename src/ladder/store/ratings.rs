//! The versions' ratings, and the table `history` of how they have moved.

use anyhow::Result;
use rusqlite::{Params, Row};

use super::entries::{NAME, read_name};
use super::{EntryKey, Store, VersionKey};
use crate::pages::ladder::Name;
use crate::stats::Rating;
use crate::tally::never_moved;

/// A version that has passed its checks, with its figures.
pub struct RatedVersion {
    pub key: VersionKey,
    pub name: Name,
    pub number: u32,
    pub content: String,
    /// The version that was playing for the entry when this one became ready.
    pub predecessor: Option<VersionKey>,
    pub games: u32,
    pub faults: u32,
    pub never_moved: bool,
    /// The rating from the last fit, or `None` if the version is newer than that fit.
    pub rating: Option<Rating>,
    /// The number of the version's games that the last fit included.
    pub games_in_last_fit: u32,
    /// About how long the version takes in one game.
    pub seconds: f64,
}

/// The start of a query for [`read_rated`]. The figures come from the table that the query calls `figures`.
fn select_rated() -> String {
    format!(
        "SELECT versions.key, versions.number, versions.content, versions.predecessor, versions.seconds, figures.games,
         figures.faults, figures.sound_turns, figures.rated_games, figures.elo, figures.error, figures.own_error, {NAME}
         FROM entries JOIN versions ON entries.key = versions.entry"
    )
}

fn read_rated(row: &Row) -> rusqlite::Result<RatedVersion> {
    let (
        key,
        number,
        content,
        predecessor,
        seconds,
        games,
        faults,
        sound_turns,
        games_in_last_fit,
        elo,
        error,
        own_error,
    ) = row.try_into()?;
    let rating = match (elo, error, own_error) {
        (Some(value), Some(error), Some(own_error)) => Some(Rating { value, error, own_error }),
        _ => None,
    };
    let never_moved = never_moved(i64::cast_unsigned(sound_turns), u64::from(faults));
    Ok(RatedVersion {
        key,
        name: read_name(row)?,
        seconds,
        number,
        content,
        predecessor,
        games,
        faults,
        never_moved,
        rating,
        games_in_last_fit,
    })
}

impl Store {
    fn present_ratings(&self, condition: &'static str, values: impl Params) -> Result<Vec<RatedVersion>> {
        let sql = format!(
            "{} JOIN versions AS figures ON figures.key = versions.key WHERE {condition}",
            select_rated()
        );
        self.rows(&sql, values, read_rated)
    }

    /// Lists every version that has passed this season's checks, whether or not it still plays.
    pub fn ready_versions(&self) -> Result<Vec<RatedVersion>> {
        self.present_ratings(
            "versions.status = 'ready' AND versions.checked_season = (SELECT season FROM ladder) ORDER BY versions.key",
            [],
        )
    }

    pub fn rated_versions_of(&self, entry: EntryKey) -> Result<Vec<RatedVersion>> {
        self.present_ratings("entries.key = ?", [entry])
    }

    /// Lists the current versions of the entries that are not retired.
    pub fn current_ratings(&self) -> Result<Vec<RatedVersion>> {
        self.present_ratings("versions.key = current AND NOT is_retired", [])
    }

    /// Lists the versions that were in the standings when a past season ended.
    pub fn past_ratings(&self, season: u32) -> Result<Vec<RatedVersion>> {
        let sql = format!(
            "{} JOIN past_ratings AS figures ON version = versions.key WHERE season = ?",
            select_rated()
        );
        self.rows(&sql, [season], read_rated)
    }

    /// Moves a version's time for one game half of the way to these `seconds`.
    pub fn average_in_seconds(&self, version: VersionKey, seconds: f64) -> Result<()> {
        self.change("UPDATE versions SET seconds = (seconds + ?) / 2 WHERE key = ?", (seconds, version))
    }

    pub fn set_seconds(&self, version: VersionKey, seconds: f64) -> Result<()> {
        self.change("UPDATE versions SET seconds = ? WHERE key = ?", (seconds, version))
    }

    /// Stores a version's rating, and the number of `games` that it is based on.
    pub fn set_rating(&self, version: VersionKey, rating: Rating, games: u32) -> Result<()> {
        self.change(
            "UPDATE versions SET elo = ?, error = ?, own_error = ?, rated_games = ? WHERE key = ?",
            (rating.value, rating.error, rating.own_error, games, version),
        )
    }

    /// Adds a point to a version's history, if its games have grown by the factor `growth` since the last point.
    pub fn add_history_point(
        &self,
        version: VersionKey,
        rating: Rating,
        games: u32,
        growth: f64,
    ) -> Result<()> {
        self.change(
            "INSERT INTO history SELECT ?1, season, ?2, unixepoch(), ?3, ?4 FROM ladder WHERE NOT EXISTS
             (SELECT 1 FROM history WHERE version = ?1 AND history.season = ladder.season AND history.games * ?5 > ?2)",
            (version, games, rating.value, rating.error, growth),
        )
    }
}
