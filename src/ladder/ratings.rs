//! One fit of every version's rating, over all the rated games.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::Ladder;
use crate::stats::{Anchor, Background, Settling, fit_ratings};
use crate::tally::never_moved;

pub const SETTLING: Settling = Settling { error: 40.0, most_games: 400 };
/// A version's history gets a point each time that its games have grown by this factor.
const HISTORY_GROWTH: f64 = 1.25;
/// A stored rating is left alone unless it has moved this far.
const SMALLEST_CHANGE: f64 = 0.05;

struct Rated {
    key: i64,
    predecessor: Option<i64>,
    content: String,
    id: String,
    games: u32,
    rated_games: u32,
    elo: Option<f64>,
    error: Option<f64>,
    never_moved: bool,
}

impl Ladder {
    pub(super) fn fit_ratings(&self, anchors: &[Anchor]) -> Result<()> {
        let sql = "SELECT versions.key, predecessor, content, id, games, rated_games, elo, error, sound_turns, faults
                   FROM versions JOIN entries ON entries.key = entry WHERE status = 'ready'";
        let versions = self.rows(sql, [], |row| {
            let (key, predecessor, content, id, games, rated_games, elo, error, sound_turns, faults) =
                row.try_into()?;
            let never_moved = never_moved(i64::cast_unsigned(sound_turns), i64::cast_unsigned(faults));
            Ok(Rated { key, predecessor, content, id, games, rated_games, elo, error, never_moved })
        })?;
        let places: HashMap<i64, usize> =
            (0..).zip(&versions).map(|(place, version)| (version.key, place)).collect();
        let place = |key: i64| places.get(&key).copied().context("a version that is not ready has games");
        let mut meetings = Vec::new();
        self.visit_encounters(|[version, opponent], encounter| {
            let pair = [place(version)?, place(opponent)?];
            meetings.extend(encounter.meeting(pair, pair.map(|place| versions[place].never_moved)));
            Ok(())
        })?;
        let anchored = |anchor: &Anchor| {
            Some((
                versions
                    .iter()
                    .position(|version| version.id == anchor.id && version.content == anchor.id)?,
                anchor.elo,
            ))
        };
        let background = |version: &Rated| {
            let predecessor = version.predecessor.and_then(|key| place(key).ok());
            let guess = version.elo.or(predecessor.and_then(|earlier| versions[earlier].elo));
            Background {
                predecessor,
                guessed_elo: guess.or(anchors.first().map(|anchor| anchor.elo)).unwrap_or(0.0),
            }
        };
        let players: Vec<Background> = versions.iter().map(background).collect();
        let ratings =
            fit_ratings(&players, &meetings, &anchors.iter().filter_map(anchored).collect::<Vec<_>>());
        self.atomically(|| {
            for (version, rating) in versions.iter().zip(ratings) {
                let has_played = version.games != version.rated_games;
                let has_moved = |was: Option<f64>, now: f64| was.is_none_or(|was| (was - now).abs() > SMALLEST_CHANGE);
                if has_played || has_moved(version.elo, rating.elo) || has_moved(version.error, rating.error) {
                    self.change(
                        "UPDATE versions SET elo = ?, error = ?, own_error = ?, rated_games = ? WHERE key = ?",
                        (rating.elo, rating.error, rating.own_error, version.games, version.key),
                    )?;
                }
                if has_played {
                    self.change(
                        "INSERT INTO history SELECT ?1, ?2, unixepoch(), ?3, ?4
                         WHERE NOT EXISTS (SELECT 1 FROM history WHERE version = ?1 AND games * ?5 > ?2)",
                        (version.key, version.games, rating.elo, rating.error, HISTORY_GROWTH),
                    )?;
                }
            }
            Ok(())
        })
    }
}
