//! One fit of every version's rating, over all the rated games.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::store::{RatedVersion, VersionKey};
use super::{Ladder, Settings};
use crate::pages::Measure;
use crate::stats::{Anchor, Prior, Rating, Settling, fit_ratings};

/// A version's history gets a new point each time its number of games has grown by this factor.
const HISTORY_GROWTH: f64 = 1.25;
/// If a version has no new games, its stored rating is updated only when it has moved by more than this many Elo.
const SMALLEST_CHANGE: f64 = 0.05;

/// Says when a rating needs no more games. Scores have no common scale, so a mean score always gets the same number.
pub fn settling(measure: Measure) -> Settling {
    match measure {
        Measure::Elo => Settling { error: 40.0, most_games: 400 },
        Measure::MeanScore => Settling { error: f64::NEG_INFINITY, most_games: 200 },
    }
}

impl Ladder {
    /// Rates all the versions that have passed their checks, and stores the ratings that have moved.
    pub(super) fn update_ratings(&self, settings: &Settings) -> Result<()> {
        let versions = self.store.ready_versions()?;
        let ratings = match Measure::of(settings.terms.seats) {
            Measure::Elo => self.fit(&versions, &settings.anchors, settings.terms.seats)?,
            Measure::MeanScore => versions.iter().map(|it| self.mean_score(it.key)).collect::<Result<_>>()?,
        };
        self.store.atomically(|| {
            if self.store.season()? != settings.season {
                return Ok(());
            }
            versions.iter().zip(ratings).try_for_each(|(version, rating)| self.store_rating(version, rating))
        })
    }

    fn mean_score(&self, version: VersionKey) -> Result<Rating> {
        let scores = self.store.scores_of(version)?;
        Ok(Rating { value: scores.value(), error: scores.error(), own_error: scores.error() })
    }

    fn fit(&self, versions: &[RatedVersion], anchors: &[Anchor], seats: usize) -> Result<Vec<Rating>> {
        let places: HashMap<VersionKey, usize> =
            (0..).zip(versions).map(|(place, version)| (version.key, place)).collect();
        let place = |key| places.get(&key).copied().context("a version that is not ready has games");
        let mut meetings = Vec::new();
        self.store.visit_encounters(|[version, opponent], encounter| {
            let pair = [place(version)?, place(opponent)?];
            meetings.extend(encounter.meeting(pair, pair.map(|place| versions[place].never_moved), seats));
            Ok(())
        })?;
        let anchored = |anchor: &Anchor| {
            let place = versions
                .iter()
                .position(|version| version.name.id == anchor.id && version.content == anchor.id)?;
            Some((place, anchor.elo))
        };
        let background = |version: &RatedVersion| {
            let predecessor = version.predecessor.and_then(|key| place(key).ok());
            let last_rating = version.rating.or(predecessor.and_then(|earlier| versions[earlier].rating));
            let guess = last_rating.map(|rating| rating.value).or(anchors.first().map(|anchor| anchor.elo));
            Prior { predecessor, guessed_elo: guess.unwrap_or(0.0) }
        };
        let players: Vec<Prior> = versions.iter().map(background).collect();
        Ok(fit_ratings(&players, &meetings, &anchors.iter().filter_map(anchored).collect::<Vec<_>>()))
    }

    fn store_rating(&self, version: &RatedVersion, rating: Rating) -> Result<()> {
        let has_played = version.games != version.games_in_last_fit;
        let has_moved = version.rating.is_none_or(|was| {
            (was.value - rating.value).abs() > SMALLEST_CHANGE
                || (was.error - rating.error).abs() > SMALLEST_CHANGE
        });
        if has_played || has_moved {
            self.store.set_rating(version.key, rating, version.games)?;
        }
        if has_played {
            self.store.add_history_point(version.key, rating, version.games, HISTORY_GROWTH)?;
        }
        Ok(())
    }
}
