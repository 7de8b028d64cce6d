//! The versions' ratings, and the table `history` of how they have moved.

use anyhow::Result;
use rusqlite::Row;

use super::{Store, VersionKey};
use crate::stats::Rating;
use crate::tally::never_moved;

/// A version that has passed its checks, with its figures.
pub struct RatedVersion {
    pub key: VersionKey,
    /// The entry's id.
    pub id: String,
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
}

const SELECT_RATED: &str =
    "SELECT versions.key, id, number, content, predecessor, games, faults, sound_turns, rated_games,
    elo, error, own_error FROM entries JOIN versions";

fn read_rated(row: &Row) -> rusqlite::Result<RatedVersion> {
    let (
        key,
        id,
        number,
        content,
        predecessor,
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
        id,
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
    /// Lists every version that has passed its checks, whether or not it still plays.
    pub fn ready_versions(&self) -> Result<Vec<RatedVersion>> {
        self.rows(
            &format!("{SELECT_RATED} ON entries.key = entry WHERE status = 'ready' ORDER BY versions.key"),
            [],
            read_rated,
        )
    }

    pub fn rated_version(&self, key: VersionKey) -> Result<RatedVersion> {
        self.one_row(
            &format!("{SELECT_RATED} ON entries.key = entry WHERE versions.key = ?"),
            [key],
            read_rated,
        )
    }

    /// Lists the current versions of the entries that are not retired.
    pub fn current_ratings(&self) -> Result<Vec<RatedVersion>> {
        self.rows(&format!("{SELECT_RATED} ON versions.key = current WHERE NOT is_retired"), [], read_rated)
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
            "INSERT INTO history SELECT ?1, ?2, unixepoch(), ?3, ?4
             WHERE NOT EXISTS (SELECT 1 FROM history WHERE version = ?1 AND games * ?5 > ?2)",
            (version, games, rating.value, rating.error, growth),
        )
    }
}
