//! What the pages, the API and `ladder show` say, read from the database.

use anyhow::{Result, bail};
use rusqlite::Row;

use super::ratings::SETTLING;
use super::{Ladder, Refusal};
use crate::pages::ladder::{
    EntryReport, GameLine, HeadToHead, Private, QueueReport, RatingPoint, Standing, State, VersionLine,
};
use crate::tally::never_moved;
use crate::text::{aligned, rounded, spreadsheet_text};

const RIVALS_LISTED: u32 = 20;
const GAMES_LISTED: u32 = 10;
const FAILURES_LISTED: u32 = 100;
const POINTS_CHARTED: u32 = 200;

impl Ladder {
    pub(super) fn state(&self) -> Result<State> {
        let sql = "SELECT settings ->> 'game', games, is_paused, deadline, deadline <= unixepoch(), trouble IS NOT NULL FROM ladder";
        Ok(self.db.prepare_cached(sql)?.query_row([], |row| {
            let (game, games, paused, deadline, closed, stopped): (_, _, _, _, Option<bool>, _) =
                row.try_into()?;
            Ok(State { game, games, paused, deadline, closed: closed == Some(true), stopped })
        })?)
    }

    /// Best first. After those with a rating come any that have played no game yet, and then any that never moved.
    pub fn standings(&self) -> Result<Vec<Standing>> {
        let sql = "SELECT id, number, iif(rated_games > 0 OR error = 0, elo, NULL) AS shown, error, own_error, rated_games, faults, sound_turns
                   FROM entries JOIN versions ON versions.key = current WHERE NOT is_retired ORDER BY shown DESC NULLS LAST, id";
        let mut rows = self.rows(sql, [], |row| {
            let (elo, error, own_error): (Option<f64>, Option<f64>, Option<f64>) =
                (row.get(2)?, row.get(3)?, row.get(4)?);
            let (error, games, faults) = (error.unwrap_or_default(), row.get(5)?, row.get(6)?);
            let standing = Standing {
                rank: 0,
                id: row.get(0)?,
                version: row.get(1)?,
                elo: elo.map(|elo| rounded(elo, 1)),
                elo_low: elo.map(|elo| rounded(elo - error, 1)),
                elo_high: elo.map(|elo| rounded(elo + error, 1)),
                games,
                faults,
                settled: own_error.is_some_and(|own_error| SETTLING.is_settled(own_error, games)),
            };
            Ok((never_moved(i64::cast_unsigned(row.get(7)?), faults.into()), standing))
        })?;
        rows.sort_by_key(|(never_moved, _)| *never_moved);
        Ok((1..).zip(rows).map(|(rank, (_, standing))| Standing { rank, ..standing }).collect())
    }

    /// A sentence on each version that is to be checked or to play, and that this machine cannot run.
    pub fn troubles(&self) -> Result<Vec<String>> {
        let sql = "SELECT id, number, trouble FROM versions JOIN entries ON entries.key = entry
                   WHERE trouble IS NOT NULL AND NOT is_retired AND (versions.key = current OR status IN ('waiting', 'checking'))
                   ORDER BY id, number LIMIT ?";
        self.rows(sql, [FAILURES_LISTED], |row| {
            let (id, number, trouble): (String, u32, String) = row.try_into()?;
            Ok(format!("{id}, version {number}: {trouble}"))
        })
    }

    /// Those who have no version that passed its checks, and so are not in the standings.
    pub fn not_playing(&self) -> Result<Vec<String>> {
        self.rows("SELECT id FROM entries WHERE current IS NULL AND NOT is_retired ORDER BY id", [], |row| {
            row.get(0)
        })
    }

    /// `standings` saves ranking everyone again.
    pub(super) fn entry_report(
        &self,
        id: &str,
        standings: &[Standing],
        is_private: bool,
    ) -> Result<EntryReport> {
        let sql = "SELECT key, current, is_retired FROM entries WHERE id = ?";
        let found: Option<(i64, Option<i64>, bool)> = self.row(sql, [id], |row| row.try_into())?;
        // Who has been invited is not public.
        let Some((entry, current, retired)) = found.filter(|(_, current, _)| is_private || current.is_some())
        else {
            bail!(Refusal::Missing("There is no such entry.".to_owned()))
        };
        let history = "SELECT number, history.games, at, history.elo, history.error FROM history JOIN versions ON versions.key = version
                       WHERE entry = ? ORDER BY at DESC, number DESC, history.games DESC LIMIT ?";
        let mut history = self.rows(history, (entry, POINTS_CHARTED), |row| {
            let (version, games, at, elo, error): (_, _, _, f64, f64) = row.try_into()?;
            Ok(RatingPoint {
                version,
                games,
                at,
                elo: rounded(elo, 1),
                elo_low: rounded(elo - error, 1),
                elo_high: rounded(elo + error, 1),
            })
        })?;
        history.reverse();
        let rivals = "SELECT id, number, wins, draws, losses
                      FROM (SELECT opponent, sum(wins) AS wins, sum(draws) AS draws, sum(losses) AS losses FROM meetings
                            WHERE version = ? GROUP BY opponent ORDER BY sum(wins + draws + losses) DESC LIMIT ?)
                      JOIN versions ON versions.key = opponent JOIN entries ON entries.key = entry";
        let head_to_head = self.rows(rivals, (current, RIVALS_LISTED), |row| {
            let (id, version, wins, draws, losses) = row.try_into()?;
            Ok(HeadToHead { id, version, wins, draws, losses })
        })?;
        Ok(EntryReport {
            id: id.to_owned(),
            retired,
            standing: standings.iter().find(|standing| standing.id == id).cloned(),
            history,
            head_to_head,
            games: self.kept_games(current, false)?,
            private: is_private.then(|| self.private_part(entry, current)).transpose()?,
        })
    }

    fn private_part(&self, entry: i64, current: Option<i64>) -> Result<Private> {
        let asked = "SELECT count(*) FROM challenges WHERE game IS NULL AND version = ?";
        Ok(Private {
            versions: self.versions("entry = ?1 ORDER BY sequence DESC", entry)?,
            losses: self.kept_games(current, true)?,
            games_asked_for: self.number(asked, [current])?,
        })
    }

    /// `condition` is always a literal of ours.
    fn versions(&self, condition: &str, value: i64) -> Result<Vec<VersionLine>> {
        let sql = format!(
            "SELECT id, number, name, handed_in_at, iif(versions.key IS current, 'playing', status), coalesce(trouble, report), bytes, games,
                    trouble IS NOT NULL
             FROM versions JOIN entries ON entries.key = entry WHERE {condition}"
        );
        self.rows(&sql, [value], |row| {
            let (id, version, name, at, status, report, bytes, games, has_trouble) = row.try_into()?;
            Ok(VersionLine { id, version, name, at, status, report, bytes, games, has_trouble })
        })
    }

    /// The latest that can be watched.
    fn kept_games(&self, version: Option<i64>, only_losses: bool) -> Result<Vec<GameLine>> {
        let latest = "SELECT key FROM games WHERE first = ?1 AND log_bytes IS NOT NULL AND (NOT ?2 OR winner = 2)
                      UNION SELECT key FROM games WHERE second = ?1 AND log_bytes IS NOT NULL AND (NOT ?2 OR winner = 1)
                      ORDER BY 1 DESC LIMIT ?3";
        self.rows(
            &games_where(&format!("games.key IN ({latest})")),
            (version, only_losses, GAMES_LISTED),
            game_line,
        )
    }

    pub(super) fn game(&self, game: i64) -> Result<Option<GameLine>> {
        self.row(&games_where("games.key = ?"), [game], game_line)
    }

    pub(super) fn queue(&self) -> Result<QueueReport> {
        let latest_failed =
            "status = 'failed' AND sequence = (SELECT max(sequence) FROM versions WHERE entry = entries.key)
                             ORDER BY handed_in_at DESC LIMIT ?1";
        let silent = "SELECT id FROM entries WHERE NOT is_retired AND NOT EXISTS (SELECT 1 FROM versions WHERE entry = entries.key) ORDER BY id";
        let of_jobs: Option<String> = self.row("SELECT trouble FROM ladder", [], |row| row.get(0))?.flatten();
        let troubles: Vec<String> = of_jobs.into_iter().chain(self.troubles()?).collect();
        Ok(QueueReport {
            trouble: (!troubles.is_empty()).then(|| troubles.join("\n\n")),
            waiting: self.versions(
                "status IN ('waiting', 'checking') ORDER BY last_checked LIMIT ?1",
                FAILURES_LISTED.into(),
            )?,
            failures: self.versions(latest_failed, FAILURES_LISTED.into())?,
            not_submitted: self.rows(silent, [], |row| row.get(0))?,
            not_playing: self.not_playing()?,
        })
    }
}

fn games_where(condition: &str) -> String {
    format!(
        "SELECT games.key, played_at, kind != 'unrated', map, winner, one.id, two.id, a.number, b.number, first_score, second_score,
                first_fault, second_fault
         FROM games JOIN versions a ON a.key = first JOIN versions b ON b.key = second
         JOIN entries one ON one.key = a.entry JOIN entries two ON two.key = b.entry
         WHERE {condition} ORDER BY games.key DESC"
    )
}

fn game_line(row: &Row) -> rusqlite::Result<GameLine> {
    Ok(GameLine {
        game: row.get(0)?,
        at: row.get(1)?,
        rated: row.get(2)?,
        map: row.get(3)?,
        winner: row.get(4)?,
        players: [row.get(5)?, row.get(6)?],
        versions: [row.get(7)?, row.get(8)?],
        scores: [row.get(9)?, row.get(10)?],
        faults: [row.get(11)?, row.get(12)?],
    })
}

pub fn standings_text(standings: &[Standing]) -> String {
    let header =
        ["#", "Id", "Version", "Elo", "95% interval", "Games", "Faults", ""].map(str::to_owned).to_vec();
    let row = |it: &Standing| {
        let state = if it.is_firm() { "" } else { "not settled" };
        let figures = [
            it.version.to_string(),
            it.elo_text(),
            it.interval_text(),
            it.games.to_string(),
            it.faults.to_string(),
        ];
        [it.rank.to_string(), it.id.clone()].into_iter().chain(figures).chain([state.to_owned()]).collect()
    };
    aligned(&[header].into_iter().chain(standings.iter().map(row)).collect(), &[1, 7])
}

pub fn standings_csv(standings: &[Standing], not_playing: &[String]) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for standing in standings {
        csv.serialize(Standing { id: spreadsheet_text(&standing.id), ..standing.clone() })?;
    }
    for id in not_playing {
        csv.write_record(["", &spreadsheet_text(id), "", "", "", "", "", "", ""])?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}
