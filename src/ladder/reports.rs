//! What the pages and the API say of one entry, and of the queue.

use anyhow::Result;

use super::Ladder;
use super::standings::shown_rating;
use super::store::{EntryKey, StoredEntry, StoredVersion, VersionKey};
use super::viewer::Viewer;
use crate::pages::Measure;
use crate::pages::ladder::{
    Absence, EntryReport, GameLine, GamesQuery, GamesReport, PrivateReport, QueueReport, RatingPoint,
    Standing, VersionLine,
};
use crate::text::without_our_paths;

const RIVALS_LISTED: u32 = 20;
const GAMES_LISTED: u32 = 10;
const GAMES_PER_PAGE: u32 = 50;
const CHALLENGES_LISTED: u32 = 5;
const VERSIONS_LISTED: u32 = 100;
const POINTS_CHARTED: u32 = 200;

impl Ladder {
    /// Describes each version that is due to be checked or to play, but that this machine cannot run.
    pub fn troubles(&self) -> Result<Vec<String>> {
        let describe = |StoredVersion { id, number, report, .. }| format!("{id}, version {number}: {report}");
        Ok(self.store.troubled_versions(VERSIONS_LISTED)?.into_iter().map(describe).collect())
    }

    /// Reports on one entry. The caller passes the `standings`, which saves ranking everyone again.
    pub(super) fn entry_report(
        &self,
        entry: &StoredEntry,
        standings: &[Standing],
        viewer: Viewer,
    ) -> Result<EntryReport> {
        let (store, season) = (&self.store, self.store.season()?);
        let measure = Measure::of(self.seats_in(season)?.into());
        let standing = standings.iter().find(|standing| standing.name.entry == entry.key.0).cloned();
        let mut report = EntryReport {
            name: entry.name.clone(),
            retired: entry.name.is_retired,
            history: self.history(entry.key, season, measure, standing.as_ref())?,
            standing,
            head_to_head: store.head_to_head(entry.current, RIVALS_LISTED)?,
            games: concealed(store.watchable_games(entry.current, false, GAMES_LISTED)?, viewer),
            private: viewer
                .may_look_into(&entry.name)
                .then(|| self.private_report(entry, measure, viewer))
                .transpose()?,
        };
        let rivals = report.head_to_head.iter_mut().map(|rival| &mut rival.name);
        let own = report.standing.iter_mut().map(|standing| &mut standing.name).chain([&mut report.name]);
        own.chain(rivals).for_each(|name| viewer.conceal(name));
        Ok(report)
    }

    /// An entry's rating over a season. It ends on the rating in the standings, which moves even between its points.
    fn history(
        &self,
        entry: EntryKey,
        season: u32,
        measure: Measure,
        standing: Option<&Standing>,
    ) -> Result<Vec<RatingPoint>> {
        let mut history = self.store.rating_history(entry, season, measure, POINTS_CHARTED)?;
        if let Some((standing, rating)) = standing.and_then(|standing| Some((standing, standing.rating()?))) {
            let at = history.last().map_or(0, |last| last.at);
            history.retain(|point| point.version != standing.version || point.games < standing.games);
            history.push(RatingPoint { version: standing.version, games: standing.games, at, rating });
        }
        Ok(history)
    }

    fn private_report(&self, entry: &StoredEntry, measure: Measure, viewer: Viewer) -> Result<PrivateReport> {
        let store = &self.store;
        let mut versions = store.version_lines_of(entry.key)?;
        let (rated, queue) = (store.rated_versions_of(entry.key)?, self.waiting_in_order()?);
        for line in &mut versions {
            let rated = rated.iter().find(|rated| rated.key.0 == line.key);
            line.rating = rated.map_or(line.rating, |rated| shown_rating(rated, measure));
            line.games = rated.map_or(line.games, |rated| rated.games_in_last_fit);
            line.place = place_in(&queue, line);
            if viewer != Viewer::Teacher {
                line.report =
                    without_our_paths(&line.report.replace(&format!("{}/", self.folder.display()), ""));
            }
        }
        let mut unrated = store.challenge_lines(entry.key, CHALLENGES_LISTED)?;
        for line in &mut unrated {
            let players = line.game.iter_mut().flat_map(|game| &mut game.players.0);
            players.chain([&mut line.opponent]).for_each(|name| viewer.conceal(name));
        }
        Ok(PrivateReport {
            members: store.students_of(entry.key)?,
            deadline: entry.deadline,
            closed: entry.is_past_deadline,
            versions,
            losses: concealed(store.watchable_games(entry.current, true, GAMES_LISTED)?, viewer),
            games_asked_for: store.open_challenges()?.iter().filter(|open| open.asker == entry.key).count(),
            unrated,
        })
    }

    /// Lists one page of an entry's games.
    pub(super) fn games_report(
        &self,
        entry: &StoredEntry,
        query: GamesQuery,
        viewer: Viewer,
    ) -> Result<GamesReport> {
        let (season, page) = (query.season.map_or_else(|| self.store.season(), Ok)?, query.page.max(1));
        let (seats, skipped) = (self.seats_in(season)?, (page - 1).saturating_mul(GAMES_PER_PAGE));
        let mut games = self.store.games_of(entry.key, season, query.show, skipped, GAMES_PER_PAGE + 1)?;
        let has_more = games.len() > GAMES_PER_PAGE as usize;
        games.truncate(GAMES_PER_PAGE as usize);
        let mut name = entry.name.clone();
        viewer.conceal(&mut name);
        let is_past = season != self.store.season()?;
        let history = if is_past {
            self.history(entry.key, season, Measure::of(seats.into()), None)?
        } else {
            Vec::new()
        };
        Ok(GamesReport {
            name,
            season,
            seats,
            show: query.show,
            page,
            has_more,
            games: concealed(games, viewer),
            history,
        })
    }

    fn waiting_in_order(&self) -> Result<Vec<VersionKey>> {
        let unchecked = self.store.unchecked_versions()?;
        Ok(unchecked.iter().filter(|version| !version.is_being_checked).map(|version| version.key).collect())
    }

    /// Reports what the teacher may need to act on. `troubles` are those of the server's own jobs.
    pub(super) fn queue_report(&self, mut troubles: Vec<String>) -> Result<QueueReport> {
        troubles.extend(self.troubles()?);
        let (mut unchecked, queue) = (self.store.unchecked_versions()?, self.waiting_in_order()?);
        unchecked.sort_by_key(|version| !version.is_being_checked);
        let mut waiting = Vec::new();
        for version in unchecked.iter().take(VERSIONS_LISTED as usize) {
            let line = self.store.version_line(version.key)?;
            waiting.extend(line.map(|line| VersionLine { place: place_in(&queue, &line), ..line }));
        }
        let absent = self.not_playing()?;
        let ids = |is_listed: fn(Absence) -> bool| {
            absent
                .iter()
                .filter(|(_, absence)| is_listed(*absence))
                .map(|(name, _)| name.id.clone())
                .collect()
        };
        Ok(QueueReport {
            trouble: (!troubles.is_empty()).then(|| troubles.join("\n\n")),
            waiting,
            failures: self.store.failed_version_lines(VERSIONS_LISTED)?,
            not_submitted: ids(|absence| absence == Absence::NotSubmitted),
            not_playing: ids(|_| true),
            extensions: self.store.extensions()?,
            absent,
        })
    }
}

/// A version's place in the queue, counted from 1.
fn place_in(queue: &[VersionKey], version: &VersionLine) -> Option<usize> {
    queue.iter().position(|key| key.0 == version.key).map(|place| place + 1)
}

fn concealed(mut games: Vec<GameLine>, viewer: Viewer) -> Vec<GameLine> {
    games.iter_mut().flat_map(|game| &mut game.players.0).for_each(|name| viewer.conceal(name));
    games
}
