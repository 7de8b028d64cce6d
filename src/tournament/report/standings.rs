//! The table of a tournament, in order of rank.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::games::FaultKind;
use crate::pages::{Measure, ShownRating};
use crate::stats::{Prior, fit_ratings};
use crate::tally::Results;
use crate::text::{csv_writer, rounded, spreadsheet_text};
use crate::tournament::System;
use crate::tournament::entry::Entry;
use crate::tournament::state::TournamentState;

const FAULT_KINDS: [FaultKind; 5] =
    [FaultKind::Timeout, FaultKind::Crash, FaultKind::Malformed, FaultKind::Illegal, FaultKind::Limit];

pub struct Standings<'a> {
    pub state: &'a TournamentState,
    pub rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    /// The rank, from 1. Tied players share a rank.
    pub rank: usize,
    pub id: &'a str,
    pub name: &'a str,
    pub player: &'a str,
    pub games: u64,
    /// The player's results. A solo game has none.
    #[serde(flatten)]
    pub results: Option<Results>,
    /// The player's points, except in a solo game. In a Swiss tournament, they include points for byes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(flatten)]
    pub rating: ShownRating,
    pub faults: &'a BTreeMap<FaultKind, u64>,
    pub mean_ms: f64,
    pub slowest_ms: f64,
    pub lenient_build: bool,
    /// The part of `points` that came from byes.
    #[serde(skip)]
    pub for_byes: u64,
    /// In a knockout, how many stages the player has won.
    #[serde(skip)]
    pub stages_won: Option<u32>,
    #[serde(skip)]
    pub index: usize,
    #[serde(skip)]
    pub entry: &'a Entry,
}

impl<'a> Standings<'a> {
    pub fn new(state: &'a TournamentState) -> Standings<'a> {
        let (players, system) = (state.names.len(), state.plan.system);
        let ratings = fit_ratings(
            &vec![Prior::default(); players],
            &state.evidence(),
            &state.plan.anchored().unwrap_or_default(),
        );
        let mut byes = vec![0; players];
        // A bye's points are added only when the other players have finished that stage.
        let paid = state.stages.iter().filter(|stage| system == System::Swiss && stage.is_complete());
        for bye in paid.flat_map(|stage| &stage.pairings).filter(|pairing| pairing.second.is_none()) {
            if !state.totals[bye.first].never_moved() {
                byes[bye.first] += bye.half_points[0] / 2;
            }
        }
        let mut stages_won = vec![0; players];
        for stage in state.stages.iter().filter(|stage| system == System::Knockout && stage.is_complete()) {
            (0..stage.pairings.len()).for_each(|at| stages_won[stage.winner(at)] += 1);
        }
        let row = |(index, entry): (usize, &'a Entry)| {
            let totals = &state.totals[index];
            let is_solo = state.plan.seats == 1;
            let rating = match is_solo {
                true => ShownRating::new(Measure::MeanScore, totals.scores.value(), totals.scores.error()),
                false => ShownRating::new(Measure::Elo, ratings[index].value, ratings[index].error),
            };
            Row {
                entry,
                rank: 0,
                id: &entry.id,
                lenient_build: entry.lenient_build,
                name: &entry.name,
                player: &entry.player,
                games: totals.results().games(),
                results: (!is_solo).then(|| totals.results()),
                points: (!is_solo).then(|| rounded(totals.points() + byes[index] as f64, 2)),
                rating,
                faults: &totals.faults,
                mean_ms: totals.mean_ms(),
                slowest_ms: totals.slowest_ms(),
                for_byes: byes[index],
                stages_won: (system == System::Knockout).then_some(stages_won[index]),
                index,
            }
        };
        let mut rows: Vec<Row> = state.plan.players().enumerate().map(row).collect();
        // A pending player with no games yet gets no row. Swiss and knockout are exceptions, because their pages of
        // stages need a row for every player.
        rows.retain(|row| {
            row.entry.pending.is_none() || row.games > 0 || !system.is_round_robin_or_gauntlet()
        });
        let is_by_points = state.plan.seats == 2 && matches!(system, System::Swiss | System::RoundRobin);
        let merit = |row: &Row| {
            // Players that never moved share the last rank, even if byes or lots took them to a later stage.
            let has_moved = !state.never_moved(row.index);
            has_moved.then_some((row.stages_won, row.points.filter(|_| is_by_points), row.rating.value))
        };
        rows.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).unwrap_or(Ordering::Equal));
        for place in 0..rows.len() {
            rows[place].rank = 1 + rows.partition_point(|row| merit(row) > merit(&rows[place]));
        }
        Standings { state, rows }
    }

    /// Whether to show each player's results against each other player, if there is room for `most` players.
    pub(super) fn has_cross_table(&self, most: usize) -> bool {
        self.state.plan.seats > 1 && self.state.plan.system != System::Knockout && self.rows.len() <= most
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(&self.rows)?)
    }

    pub fn csv(&self) -> Result<String> {
        let mut csv = csv_writer();
        let results = if self.state.plan.seats == 1 { "games" } else { "wins draws losses points" };
        let rating = Measure::of(self.state.plan.seats).fields().join(" ");
        let mut header: Vec<String> = format!("rank name {results} {rating} mean_ms slowest_ms")
            .split(' ')
            .map(str::to_owned)
            .collect();
        header.extend(FAULT_KINDS.map(|kind| kind.to_string()));
        // New columns go last, since scripts may count them.
        header.extend(["id".to_owned(), "lenient_build".to_owned()]);
        csv.write_record(header)?;
        for row in &self.rows {
            let mut cells = vec![row.rank.to_string(), spreadsheet_text(row.name)];
            let counts = row.results.map_or(vec![row.games], |it| vec![it.wins, it.draws, it.losses]);
            cells.extend(counts.iter().map(u64::to_string));
            let ShownRating { value, low, high, .. } = row.rating;
            let figures = row.points.into_iter().chain([value, low, high, row.mean_ms, row.slowest_ms]);
            cells.extend(figures.map(|figure| figure.to_string()));
            cells.extend(FAULT_KINDS.map(|kind| row.faults.get(&kind).unwrap_or(&0).to_string()));
            cells.extend([spreadsheet_text(row.id), row.lenient_build.to_string()]);
            csv.write_record(cells)?;
        }
        Ok(String::from_utf8(csv.into_inner()?)?)
    }
}
