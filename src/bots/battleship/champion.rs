//! The Battleship champion. It considers the enemy fleets that agree with its shots so far, and fires at the cell that
//! most of them cover.

use std::collections::BTreeMap;

use crate::games::Rng;
use crate::games::battleship::view::{HIT, View, WATER};
use crate::games::battleship::{Position, RuleSet};

/// How many random fleets are drawn for each unit of effort.
const FLEETS: usize = 300;
/// When ships are weighed one by one, each hit that a placement covers makes it this many times as likely.
const HIT_WEIGHT: f64 = 6.0;

/// A limit on the work, as estimated by [`Chart::work_on`]. Above the limit, whole fleets are not drawn, and ships of
/// the same size are weighed together. Below it, the sums are made ship by ship. The order of those sums decides ties,
/// so it must never change.
const MOST_WORK: usize = 30_000_000_000;

/// A ship's cells, as indices into the chart.
#[derive(Clone, Copy)]
struct ShipCells {
    first: usize,
    stride: usize,
    size: usize,
}

impl ShipCells {
    fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.size).map(move |step| self.first + step * self.stride)
    }

    fn covers(self, cell: usize) -> bool {
        cell.checked_sub(self.first)
            .is_some_and(|offset| offset % self.stride == 0 && offset / self.stride < self.size)
    }
}

struct Chart {
    cells: Vec<u8>,
    columns: usize,
}

impl Chart {
    /// Returns every place where a ship of this size could lie, if it is still afloat.
    fn berths(&self, size: usize) -> Vec<ShipCells> {
        let rows = self.cells.len() / self.columns;
        let across = (0..self.cells.len()).filter(|first| first % self.columns + size <= self.columns);
        let down = (0..self.cells.len()).filter(|first| size > 1 && first / self.columns + size <= rows);
        let all = across.map(|first| (first, 1)).chain(down.map(|first| (first, self.columns)));
        let possible = |berth: &ShipCells| {
            berth.cells().all(|cell| matches!(self.cells[cell], WATER | HIT)) && self.hits(*berth) < size
        };
        all.map(|(first, stride)| ShipCells { first, stride, size }).filter(possible).collect()
    }

    /// Estimates the work for one ship: its number of places on an empty board, times the square of its size.
    fn work_on(&self, size: usize) -> usize {
        let (rows, columns) = (self.cells.len() / self.columns, self.columns);
        (rows * (columns + 1).saturating_sub(size) + columns * (rows + 1).saturating_sub(size)) * size * size
    }

    fn hits(&self, berth: ShipCells) -> usize {
        berth.cells().filter(|&cell| self.cells[cell] == HIT).count()
    }
}

/// How likely each cell is to hold a ship, row by row.
pub struct Odds {
    chart: Chart,
    weights: Vec<f64>,
    /// The factor that turns a cell's weight into its share of the ship cells that have not been found yet.
    scale: f64,
}

impl Odds {
    pub fn best(&self, rng: &mut Rng) -> Option<Position> {
        let Odds { chart, weights, .. } = self;
        let mut open: Vec<usize> =
            (0..chart.cells.len()).filter(|&cell| chart.cells[cell] == WATER).collect();
        rng.shuffle(&mut open);
        let best = open.into_iter().max_by(|&a, &b| weights[a].total_cmp(&weights[b]))?;
        Some(Position::new((best / chart.columns) as i64 + 1, (best % chart.columns) as i64 + 1))
    }

    /// Returns the expected hits from a shot at each cell, row by row. A cell that has already been fired at is `None`.
    pub fn rows(&self) -> Vec<Vec<Option<f64>>> {
        let hits = |(cell, weight): (&u8, &f64)| (*cell == WATER).then_some((weight * self.scale).min(1.0));
        let all: Vec<_> = self.chart.cells.iter().zip(&self.weights).map(hits).collect();
        all.chunks(self.chart.columns).map(<[_]>::to_vec).collect()
    }
}

pub fn odds(view: &View, rng: &mut Rng, effort: usize) -> Option<Odds> {
    let chart = Chart { cells: view.enemy.concat().into_bytes(), columns: view.enemy.first()?.len() };
    let mut sizes: Vec<usize> = view.fleet.iter().map(|class| class.size as usize).collect();
    for wreck in &view.sunk {
        sizes.iter().position(|&size| size == wreck.size as usize).map(|index| sizes.swap_remove(index));
    }
    let mut by_size = BTreeMap::<usize, (Vec<ShipCells>, f64)>::new();
    for &size in &sizes {
        by_size.entry(size).or_insert_with(|| (chart.berths(size), 0.0)).1 += 1.0;
    }
    let ships: Vec<&[ShipCells]> = sizes.iter().map(|size| &*by_size[size].0).collect();
    let is_vast =
        view.fleet.iter().map(|class| chart.work_on(class.size as usize)).sum::<usize>() > MOST_WORK;
    // Whole fleets cannot be drawn under the course rules, which neither announce sunk ships nor fix the ships' sizes.
    let is_chasing = view.rules == RuleSet::Classic && chart.cells.contains(&HIT);
    let drawn = (is_chasing && !is_vast).then(|| draw_fleets(&chart, &ships, effort * FLEETS, rng));
    let weights = drawn.filter(|odds| odds.iter().any(|&odds| odds > 0.0)).unwrap_or_else(|| match is_vast {
        true => weigh_singly(&chart, by_size.values().map(|(berths, count)| (&**berths, *count))),
        false => weigh_singly(&chart, ships.iter().map(|berths| (*berths, 1.0))),
    });
    let total: f64 =
        chart.cells.iter().zip(&weights).filter(|(cell, _)| **cell == WATER).map(|(_, weight)| weight).sum();
    let unfound =
        sizes.iter().sum::<usize>().saturating_sub(chart.cells.iter().filter(|&&cell| cell == HIT).count());
    Some(Odds { chart, weights, scale: unfound.max(1) as f64 / total.max(f64::MIN_POSITIVE) })
}

/// Computes each cell's odds one ship at a time, as if ships could overlap. Each item of `ships` holds the possible
/// places of one kind of ship, and the number of ships of that kind.
fn weigh_singly<'a>(chart: &Chart, ships: impl Iterator<Item = (&'a [ShipCells], f64)>) -> Vec<f64> {
    let mut odds = vec![0.0; chart.cells.len()];
    for (berths, count) in ships {
        let weight = |berth: ShipCells| HIT_WEIGHT.powi(chart.hits(berth).min(8) as i32);
        let total: f64 = berths.iter().map(|&berth| weight(berth)).sum();
        for &berth in berths {
            let share = count * weight(berth) / total;
            berth.cells().for_each(|cell| odds[cell] += share);
        }
    }
    odds
}

/// Estimates each cell's odds by drawing whole fleets at random. Each draw first places ships over the known hits. The
/// fleet is then weighted by the number of choices that led to it, so that all consistent fleets count equally.
fn draw_fleets(chart: &Chart, ships: &[&[ShipCells]], draws: usize, rng: &mut Rng) -> Vec<f64> {
    let hits: Vec<usize> = (0..chart.cells.len()).filter(|&cell| chart.cells[cell] == HIT).collect();
    let through = |hit: usize| -> Vec<(usize, ShipCells)> {
        let all = ships
            .iter()
            .enumerate()
            .flat_map(|(ship, berths)| berths.iter().map(move |&berth| (ship, berth)));
        all.filter(|(_, berth)| berth.covers(hit)).collect()
    };
    let covering: Vec<Vec<(usize, ShipCells)>> = hits.iter().map(|&hit| through(hit)).collect();
    let unhit: Vec<Vec<ShipCells>> = ships
        .iter()
        .map(|berths| berths.iter().copied().filter(|&berth| chart.hits(berth) == 0).collect())
        .collect();
    let mut odds = vec![0.0; chart.cells.len()];
    // For each cell, the number of the latest draw that covered it. This avoids clearing the list between draws.
    let mut covered = vec![0; chart.cells.len()];
    for draw in 1..=draws {
        let mut fleet: Vec<Option<ShipCells>> = vec![None; ships.len()];
        let mut weight = 1.0;
        let is_free = |covered: &[usize], berth: ShipCells| berth.cells().all(|cell| covered[cell] != draw);
        for (&hit, choices) in hits.iter().zip(&covering) {
            if covered[hit] != draw && weight > 0.0 {
                let open: Vec<_> = choices
                    .iter()
                    .filter(|(ship, berth)| fleet[*ship].is_none() && is_free(&covered, *berth))
                    .collect();
                weight *= open.len() as f64;
                if let Some(&&(ship, berth)) = rng.pick(&open) {
                    berth.cells().for_each(|cell| covered[cell] = draw);
                    fleet[ship] = Some(berth);
                    // The weight is relative to a ship that covers no hit, so that a large fleet's weight stays finite.
                    weight /= unhit[ship].len().max(1) as f64;
                }
            }
        }
        for (slot, berths) in fleet.iter_mut().zip(&unhit).filter(|(slot, _)| slot.is_none()) {
            *slot = rng.pick(berths).copied().filter(|&berth| is_free(&covered, berth));
            slot.iter().flat_map(|berth| berth.cells()).for_each(|cell| covered[cell] = draw);
        }
        if fleet.iter().all(Option::is_some) {
            fleet.iter().flatten().flat_map(|berth| berth.cells()).for_each(|cell| odds[cell] += weight);
        }
    }
    odds
}
