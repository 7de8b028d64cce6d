//! The standings, as a list, as text and as CSV.

use anyhow::Result;

use super::Ladder;
use super::ratings::settling;
use super::store::RatedVersion;
use crate::pages::ladder::{Absence, Name, Standing};
use crate::pages::{Measure, RatingIfAny, ShownRating};
use crate::text::{aligned, csv_writer, spreadsheet_text};

impl Ladder {
    /// The standings of a season. `None` means the present one.
    pub fn standings(&self, season: Option<u32>) -> Result<Vec<Standing>> {
        let present = self.store.season()?;
        let season = season.unwrap_or(present);
        let measure = Measure::of(self.seats_in(season)?.into());
        let versions =
            if season == present { self.store.current_ratings() } else { self.store.past_ratings(season) };
        Ok(ranked(versions?, measure))
    }

    /// Lists the entries that are not in the standings, each with the reason.
    pub fn not_playing(&self) -> Result<Vec<(Name, Absence)>> {
        self.store.not_playing()
    }
}

/// A version's rating, once it has played. An anchor's rating has no error, and is shown even before its first game.
pub fn shown_rating(version: &RatedVersion, measure: Measure) -> RatingIfAny {
    let rating = version
        .rating
        .filter(|it| version.games_in_last_fit > 0 || measure == Measure::Elo && it.error == 0.0);
    RatingIfAny(measure, rating.map(|it| ShownRating::new(measure, it.value, it.error)))
}

/// Ranks the versions by rating. After them come any that have played no game yet, and last any that never moved.
fn ranked(mut versions: Vec<RatedVersion>, measure: Measure) -> Vec<Standing> {
    let value = |version: &RatedVersion| {
        shown_rating(version, measure).1.and(version.rating).map_or(f64::NEG_INFINITY, |rating| rating.value)
    };
    versions.sort_by(|one, other| {
        let by_rating = || value(other).total_cmp(&value(one));
        one.never_moved
            .cmp(&other.never_moved)
            .then_with(by_rating)
            .then_with(|| one.name.public().cmp(other.name.public()))
    });
    let standing = |(rank, version): (u32, RatedVersion)| Standing {
        rank,
        version: version.number,
        rating: shown_rating(&version, measure),
        games: version.games_in_last_fit,
        faults: version.faults,
        settled: version
            .rating
            .is_some_and(|it| settling(measure).is_settled(it.own_error, version.games_in_last_fit)),
        name: version.name,
    };
    (1..).zip(versions).map(standing).collect()
}

pub fn standings_text(standings: &[Standing]) -> String {
    let header = [
        "#",
        "Id",
        "Version",
        Standing::measure_of(standings).heading(),
        "95% interval",
        "Games",
        "Faults",
        "",
    ]
    .map(str::to_owned)
    .to_vec();
    let row = |it: &Standing| {
        let state = if it.is_firm() { "" } else { "not settled" };
        let figures = [
            it.version.to_string(),
            it.rating_text(),
            it.interval_text(),
            it.games.to_string(),
            it.faults.to_string(),
        ];
        [it.rank.to_string(), it.name.label()].into_iter().chain(figures).chain([state.to_owned()]).collect()
    };
    aligned(&[header].into_iter().chain(standings.iter().map(row)).collect(), &[1, 7])
}

/// Writes the standings, and then a row for each entry that is not in them.
pub fn standings_csv(standings: &[Standing], not_playing: &[(Name, Absence)]) -> Result<String> {
    let mut csv = csv_writer();
    let [value, low, high] = Standing::measure_of(standings).fields();
    csv.write_record([
        "rank", "id", "version", value, low, high, "games", "faults", "settled", "status", "alias",
    ])?;
    for it in standings {
        let figures =
            it.rating().map_or([None; 3], |rating| [rating.value, rating.low, rating.high].map(Some));
        let id = spreadsheet_text(&it.name.id);
        csv.serialize((
            it.rank,
            id,
            it.version,
            figures,
            it.games,
            it.faults,
            it.settled,
            "playing",
            &it.name.alias,
        ))?;
    }
    for (name, absence) in not_playing {
        csv.serialize(("", spreadsheet_text(&name.id), [""; 7], absence.words(), &name.alias))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

#[cfg(test)]
mod tests {
    use super::super::store::VersionKey;
    use super::*;
    use crate::stats::Rating;

    fn named(id: &str) -> Name {
        Name { entry: 1, id: id.to_owned(), alias: None, is_retired: false }
    }

    fn version(id: &str, elo: f64, error: f64, games: u32) -> RatedVersion {
        RatedVersion {
            key: VersionKey(1),
            name: named(id),
            seconds: 0.0,
            number: 1,
            content: String::new(),
            predecessor: None,
            games,
            faults: 0,
            never_moved: false,
            rating: Some(Rating { value: elo, error, own_error: error }),
            games_in_last_fit: games,
        }
    }

    #[test]
    fn new_versions_follow_the_rated_ones_and_those_that_never_moved_come_last() {
        let standings = ranked(
            vec![
                RatedVersion { never_moved: true, ..version("silent", 1500.0, 300.0, 4) },
                version("new", 2000.0, 500.0, 0),
                version("weak", -200.0, 30.0, 90),
                version("anchor", 1000.0, 0.0, 0),
            ],
            Measure::Elo,
        );
        let shown: Vec<_> =
            standings.iter().map(|it| (it.rank, &*it.name.id, it.rating().map(|it| it.value))).collect();
        assert_eq!(
            shown,
            [
                (1, "anchor", Some(1000.0)),
                (2, "weak", Some(-200.0)),
                (3, "new", None),
                (4, "silent", Some(1500.0))
            ]
        );
        assert_eq!([&standings[1], &standings[3]].map(|it| it.settled), [true, false]);
    }

    #[test]
    fn an_id_that_a_spreadsheet_would_run_stays_text() {
        let csv = standings_csv(
            &ranked(vec![version("=1+1", 1000.0, 30.0, 9)], Measure::Elo),
            &[(named("@absent"), Absence::NotSubmitted)],
        )
        .unwrap();
        assert!(
            csv.contains("\n1,'=1+1,1,1000.0,") && csv.ends_with("\n,'@absent,,,,,,,,not submitted,\n"),
            "{csv}"
        );
    }
}
