//! What the pages, the API and `ladder show` say.

use anyhow::{Result, bail};

use super::ratings::settling;
use super::store::{RatedVersion, StoredVersion};
use super::{Ladder, UserError};
use crate::pages::ladder::{EntryReport, PrivateReport, QueueReport, Standing};
use crate::pages::{Measure, RatingIfAny, ShownRating};
use crate::text::{aligned, csv_writer, spreadsheet_text};

const RIVALS_LISTED: u32 = 20;
const GAMES_LISTED: u32 = 10;
const VERSIONS_LISTED: u32 = 100;
const POINTS_CHARTED: u32 = 200;

impl Ladder {
    pub fn standings(&self) -> Result<Vec<Standing>> {
        Ok(ranked(self.store.current_ratings()?, self.measure()?))
    }

    /// Lists the entries that have no version that passed its checks, and so are not in the standings.
    pub fn not_playing(&self) -> Result<Vec<String>> {
        self.store.ids_not_playing()
    }

    /// Describes each version that is due to be checked or to play, but that this machine cannot run.
    pub fn troubles(&self) -> Result<Vec<String>> {
        let describe = |StoredVersion { id, number, report, .. }| format!("{id}, version {number}: {report}");
        Ok(self.store.troubled_versions(VERSIONS_LISTED)?.into_iter().map(describe).collect())
    }

    /// Reports on one entry. The caller passes the `standings`, which saves ranking everyone again.
    pub(super) fn entry_report(
        &self,
        id: &str,
        standings: &[Standing],
        is_private: bool,
    ) -> Result<EntryReport> {
        let store = &self.store;
        // An entry with no version in play is hidden from the public, who need not know who has been invited.
        let Some(entry) = store.entry(id)?.filter(|entry| is_private || entry.current.is_some()) else {
            bail!(UserError::Missing("There is no such entry.".to_owned()))
        };
        let private_report = || -> Result<PrivateReport> {
            Ok(PrivateReport {
                versions: store.version_lines_of(entry.key)?,
                losses: store.watchable_games(entry.current, true, GAMES_LISTED)?,
                games_asked_for: store.count_open_challenges(entry.current)?,
            })
        };
        Ok(EntryReport {
            id: id.to_owned(),
            retired: entry.is_retired,
            standing: standings.iter().find(|standing| standing.id == id).cloned(),
            history: store.rating_history(entry.key, self.measure()?, POINTS_CHARTED)?,
            head_to_head: store.head_to_head(entry.current, RIVALS_LISTED)?,
            games: store.watchable_games(entry.current, false, GAMES_LISTED)?,
            private: is_private.then(private_report).transpose()?,
        })
    }

    /// Reports what the teacher may need to act on. `troubles` are those of the server's own jobs.
    pub(super) fn queue_report(&self, mut troubles: Vec<String>) -> Result<QueueReport> {
        troubles.extend(self.troubles()?);
        Ok(QueueReport {
            trouble: (!troubles.is_empty()).then(|| troubles.join("\n\n")),
            waiting: self.store.unchecked_version_lines(VERSIONS_LISTED)?,
            failures: self.store.failed_version_lines(VERSIONS_LISTED)?,
            not_submitted: self.store.ids_not_submitted()?,
            not_playing: self.not_playing()?,
        })
    }
}

/// Ranks the versions by rating. After them come any that have played no game yet, and last any that never moved.
fn ranked(mut versions: Vec<RatedVersion>, measure: Measure) -> Vec<Standing> {
    // An anchor's rating has no error, and is shown even before its first game.
    let shown = |version: &RatedVersion| {
        version
            .rating
            .filter(|rating| version.games_in_last_fit > 0 || measure == Measure::Elo && rating.error == 0.0)
    };
    let value = |version: &RatedVersion| shown(version).map_or(f64::NEG_INFINITY, |rating| rating.value);
    versions.sort_by(|one, other| {
        let by_rating = || value(other).total_cmp(&value(one));
        one.never_moved.cmp(&other.never_moved).then_with(by_rating).then_with(|| one.id.cmp(&other.id))
    });
    let standing = |(rank, version): (u32, RatedVersion)| {
        let rating = shown(&version).map(|it| ShownRating::new(measure, it.value, it.error));
        Standing {
            rank,
            version: version.number,
            rating: RatingIfAny(measure, rating),
            games: version.games_in_last_fit,
            faults: version.faults,
            settled: version
                .rating
                .is_some_and(|it| settling(measure).is_settled(it.own_error, version.games_in_last_fit)),
            id: version.id,
        }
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
        [it.rank.to_string(), it.id.clone()].into_iter().chain(figures).chain([state.to_owned()]).collect()
    };
    aligned(&[header].into_iter().chain(standings.iter().map(row)).collect(), &[1, 7])
}

pub fn standings_csv(standings: &[Standing], not_playing: &[String]) -> Result<String> {
    let mut csv = csv_writer();
    let [value, low, high] = Standing::measure_of(standings).fields();
    csv.write_record(["rank", "id", "version", value, low, high, "games", "faults", "settled"])?;
    for it in standings {
        let figures =
            it.rating().map_or([None; 3], |rating| [rating.value, rating.low, rating.high].map(Some));
        csv.serialize((
            it.rank,
            spreadsheet_text(&it.id),
            it.version,
            figures,
            it.games,
            it.faults,
            it.settled,
        ))?;
    }
    for id in not_playing {
        csv.write_record(["", &spreadsheet_text(id), "", "", "", "", "", "", ""])?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

#[cfg(test)]
mod tests {
    use super::super::store::VersionKey;
    use super::*;
    use crate::stats::Rating;

    fn version(id: &str, elo: f64, error: f64, games: u32) -> RatedVersion {
        RatedVersion {
            key: VersionKey(1),
            id: id.to_owned(),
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
            standings.iter().map(|it| (it.rank, &*it.id, it.rating().map(|it| it.value))).collect();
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
            &["@absent".to_owned()],
        )
        .unwrap();
        assert!(csv.contains("\n1,'=1+1,1,1000.0,") && csv.ends_with("\n,'@absent,,,,,,,\n"), "{csv}");
    }
}
