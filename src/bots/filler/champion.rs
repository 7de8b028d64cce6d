//! The Filler champion. It plays for territory, which means the cells that it can reach before the opponent does.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::field::{FAR, Field};
use crate::games::filler::{EMPTY, Point, View};

/// How many cells may be visited for each unit of effort, in each of the two passes.
const WORK: usize = 20_000;
/// A cell is safely ours once we are this many steps nearer to it.
const SAFE_LEAD: i64 = 4;
/// The value of one step of lead on one cell. The next two weights are much smaller, so they only break near ties.
const LEAD: i64 = 100;
const SNUG: i64 = 10;
const CLOSING_IN: i64 = 15;

struct Survey<'a> {
    view: &'a View,
    field: Field,
    own: Vec<u16>,
    enemy: Vec<u16>,
    visited: usize,
}

/// Ranks the placements with the quick pass alone, best first. Those that the budget does not reach are left out.
pub fn shortlist(view: &View, placements: Vec<Point>, effort: usize) -> Vec<Point> {
    quick_pass(&mut Survey::new(view, Field::new(view)), placements, effort)
        .into_iter()
        .map(|(_, at, _)| at)
        .collect()
}

/// Rates placements quickly until the budget runs out. Returns the value, place and new cells of each, best first.
fn quick_pass(survey: &mut Survey, placements: Vec<Point>, effort: usize) -> Vec<(i64, Point, Vec<usize>)> {
    let solid = survey.view.piece.solid();
    let fresh_cells = |at: Point| -> Vec<usize> {
        solid
            .iter()
            .map(|&offset| survey.field.index(at + offset))
            .filter(|&cell| survey.field.cells[cell] == EMPTY)
            .collect()
    };
    let mut candidates: Vec<(Point, Vec<usize>)> =
        placements.into_iter().map(|at| (at, fresh_cells(at))).collect();
    // The placements nearest to the opponent are tried first, in case the budget runs out.
    candidates.sort_by_cached_key(|(_, cells)| cells.iter().map(|&cell| survey.enemy[cell]).min());
    let mut rated = Vec::new();
    for (at, cells) in candidates {
        if survey.visited < effort * WORK {
            rated.push((survey.quick_gain(&cells) + survey.lesser_aims(&cells), at, cells));
        }
    }
    rated.sort_by_key(|(worth, ..)| Reverse(*worth));
    rated
}

pub fn choose(view: &View, placements: Vec<Point>, effort: usize) -> Option<Point> {
    let mut survey = Survey::new(view, Field::new(view));
    let mut rated = quick_pass(&mut survey, placements, effort);
    // The quick pass cannot see that a piece blocks the opponent's way. So the distances are computed again in full for
    // the best placements.
    let second_looks = if view.retired[view.seat.other()] {
        1
    } else {
        (effort * WORK / survey.field.cells.len()).clamp(1, 2 * effort)
    };
    rated.truncate(second_looks);
    rated
        .into_iter()
        .min_by_key(|(_, _, cells)| Reverse(survey.after(cells).territory() + survey.lesser_aims(cells)))
        .map(|(_, at, _)| at)
}

fn claim(own: u16, enemy: u16) -> i64 {
    let lead = if own == 0 { SAFE_LEAD } else { i64::from(enemy) - i64::from(own) };
    LEAD * lead.clamp(-SAFE_LEAD, SAFE_LEAD)
}

impl<'a> Survey<'a> {
    fn new(view: &'a View, field: Field) -> Survey<'a> {
        let own = field.distances(view, view.seat);
        let enemy = match view.retired[view.seat.other()] {
            true => vec![FAR; own.len()],
            false => field.distances(view, view.seat.other()),
        };
        Survey { view, field, own, enemy, visited: 0 }
    }

    fn after(&self, cells: &[usize]) -> Survey<'a> {
        let mut field = self.field.clone();
        cells.iter().for_each(|&cell| field.cells[cell] = self.view.dialect.symbol(self.view.seat));
        Survey::new(self.view, field)
    }

    fn territory(&self) -> i64 {
        self.own.iter().zip(&self.enemy).map(|(&own, &enemy)| claim(own, enemy)).sum()
    }

    /// Returns the territory that taking `cells` gains by bringing us nearer to other cells. Only the cells whose
    /// distance changes are visited.
    fn quick_gain(&mut self, cells: &[usize]) -> i64 {
        let mut changed: Vec<(usize, u16)> =
            cells.iter().map(|&cell| (cell, std::mem::replace(&mut self.own[cell], 0))).collect();
        let mut queue: VecDeque<usize> = cells.iter().copied().collect();
        while let Some(from) = queue.pop_front() {
            let distance = self.own[from] + 1;
            for to in self.field.neighbours(from) {
                let is_contested =
                    self.enemy[to] != FAR && claim(distance, self.enemy[to]) > -LEAD * SAFE_LEAD;
                if distance < self.own[to] && self.field.cells[to] == EMPTY && is_contested {
                    changed.push((to, std::mem::replace(&mut self.own[to], distance)));
                    queue.push_back(to);
                }
            }
        }
        self.visited += changed.len();
        let undo = |(cell, before): (usize, u16)| {
            claim(std::mem::replace(&mut self.own[cell], before), self.enemy[cell])
                - claim(before, self.enemy[cell])
        };
        changed.into_iter().map(undo).sum()
    }

    /// Scores the two minor aims: getting close to the opponent, and packing tightly so that later pieces still have
    /// room.
    fn lesser_aims(&self, cells: &[usize]) -> i64 {
        let touching = cells
            .iter()
            .flat_map(|&cell| self.field.neighbours(cell))
            .filter(|&to| self.field.cells[to] != EMPTY);
        let distance: i64 = cells.iter().map(|&cell| i64::from(self.enemy[cell].min(200))).sum();
        SNUG * touching.count() as i64 - CLOSING_IN * distance
    }
}
