//! The table of a tournament, in order of rank.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::games::FaultKind;
use crate::stats::{Prior, Rating, fit_ratings};
use crate::tally::Results;
use crate::text::{rounded, spreadsheet_text};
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
    #[serde(flatten)]
    pub results: Results,
    /// The player's points. In a Swiss tournament, they include points for byes.
    pub points: f64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub faults: &'a BTreeMap<FaultKind, u64>,
    pub mean_ms: f64,
    pub slowest_ms: f64,
    pub lenient_build: bool,
    /// The part of `points` that came from byes.
    #[serde(skip)]
    pub for_byes: u64,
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
        let row = |(index, entry): (usize, &'a Entry)| {
            let (totals, Rating { elo, error, .. }) = (&state.totals[index], ratings[index]);
            let results = totals.results();
            Row {
                entry,
                rank: 0,
                id: &entry.id,
                lenient_build: entry.lenient_build,
                name: &entry.name,
                player: &entry.player,
                results,
                points: results.points() + byes[index] as f64,
                elo: rounded(elo, 1),
                elo_low: rounded(elo - error, 1),
                elo_high: rounded(elo + error, 1),
                faults: &totals.faults,
                mean_ms: totals.mean_ms(),
                slowest_ms: totals.slowest_ms(),
                for_byes: byes[index],
                index,
            }
        };
        let mut rows: Vec<Row> = state.plan.players().enumerate().map(row).collect();
        // A pending player with no games yet gets no row. Swiss and knockout are exceptions, because their pages of
        // stages need a row for every player.
        rows.retain(|row| {
            row.entry.pending.is_none() || row.results.games() > 0 || !system.is_round_robin_or_gauntlet()
        });
        let mut stages_won = vec![0; players];
        for stage in state.stages.iter().filter(|stage| system == System::Knockout && stage.is_complete()) {
            (0..stage.pairings.len()).for_each(|at| stages_won[stage.winner(at)] += 1);
        }
        let merit = |row: &Row| {
            let points = if matches!(system, System::Swiss | System::RoundRobin) {
                (2.0 * row.points) as u64
            } else {
                0
            };
            // Players that never moved share the last rank, even if byes or lots took them to a later stage.
            let has_moved = !state.never_moved(row.index);
            std::cmp::Reverse(has_moved.then_some((stages_won[row.index], points, (10.0 * row.elo) as i64)))
        };
        rows.sort_by_key(merit);
        for place in 0..rows.len() {
            rows[place].rank = 1 + rows.partition_point(|row| merit(row) < merit(&rows[place]));
        }
        Standings { state, rows }
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(&self.rows)?)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let mut header: Vec<String> =
            "rank name wins draws losses points elo elo_low elo_high mean_ms slowest_ms"
                .split(' ')
                .map(str::to_owned)
                .collect();
        header.extend(FAULT_KINDS.map(|kind| kind.to_string()));
        // New columns go last, since scripts may count them.
        header.extend(["id".to_owned(), "lenient_build".to_owned()]);
        csv.write_record(header)?;
        for row in &self.rows {
            let mut cells = vec![row.rank.to_string(), spreadsheet_text(row.name)];
            cells.extend(
                [row.results.wins, row.results.draws, row.results.losses].map(|count| count.to_string()),
            );
            cells.extend(
                [row.points, row.elo, row.elo_low, row.elo_high, row.mean_ms, row.slowest_ms]
                    .map(|figure| figure.to_string()),
            );
            cells.extend(FAULT_KINDS.map(|kind| row.faults.get(&kind).unwrap_or(&0).to_string()));
            cells.extend([spreadsheet_text(row.id), row.lenient_build.to_string()]);
            csv.write_record(cells)?;
        }
        Ok(csv.flush()?)
    }
}
