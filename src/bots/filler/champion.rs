//! Plays for territory: the cells that it can reach before the opponent does.

use std::collections::VecDeque;

use super::field::{FAR, Field};
use crate::games::filler::{EMPTY, Point, View};

fn knob(name: &str, default: i64) -> i64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

/// Cells visited for each unit of effort.
const WORK: usize = 60_000;

struct Survey {
    field: Field,
    own: Vec<u16>,
    enemy: Vec<u16>,
    band: i64,
    diag: bool,
    hug: i64,
    near: i64,
    bias: i64,
    take: i64,
    work: usize,
}

pub fn choose(view: &View, mut placements: Vec<Point>, effort: usize) -> Option<Point> {
    let field = Field::new(view);
    let diag = knob("DIAG", 1) == 1;
    let own = field.distances(view, view.seat, diag);
    let enemy = match view.retired[view.seat.other()] {
        true => vec![FAR; own.len()],
        false => field.distances(view, view.seat.other(), diag),
    };
    let solid = view.piece.solid();
    let mut survey = Survey {
        field,
        own,
        enemy,
        band: knob("BAND", 3),
        diag,
        hug: knob("HUG", 1),
        near: knob("NEAR", 0),
        bias: knob("BIAS", 0),
        take: knob("TAKE", 0),
        work: 0,
    };
    let cells = |field: &Field, at: Point| -> Vec<usize> {
        solid
            .iter()
            .map(|&offset| field.index(at + offset))
            .filter(|&cell| field.cells[cell] == EMPTY)
            .collect()
    };
    // Those nearest the opponent are tried first, in case the budget runs out.
    placements
        .sort_by_cached_key(|&at| cells(&survey.field, at).into_iter().map(|cell| survey.enemy[cell]).min());
    let mut best = None;
    for at in placements {
        let worth = survey.worth(&cells(&survey.field, at));
        if best.is_none_or(|(most, _)| worth > most) {
            best = Some((worth, at));
        }
        if survey.work > effort * WORK {
            break;
        }
    }
    best.map(|(_, at)| at)
}

impl Survey {
    fn claim(&self, cell: usize, distance: u16) -> i64 {
        if distance == 0 {
            return self.band + if self.enemy[cell] < 4 { self.take } else { 0 };
        }
        (i64::from(self.enemy[cell]) - i64::from(distance) - self.bias).clamp(-self.band, self.band)
    }

    fn worth(&mut self, cells: &[usize]) -> i64 {
        let mut changed: Vec<(usize, u16)> = Vec::new();
        let mut queue: VecDeque<usize> = cells.iter().copied().collect();
        for &cell in cells {
            changed.push((cell, std::mem::replace(&mut self.own[cell], 0)));
        }
        while let Some(from) = queue.pop_front() {
            let distance = self.own[from] + 1;
            for to in self.field.neighbours(from, self.diag) {
                if distance < self.own[to]
                    && self.field.cells[to] == EMPTY
                    && self.enemy[to] != FAR
                    && self.claim(to, distance) > -self.band
                {
                    changed.push((to, std::mem::replace(&mut self.own[to], distance)));
                    queue.push_back(to);
                }
            }
        }
        self.work += changed.len();
        let gain: i64 = changed
            .iter()
            .map(|&(cell, before)| self.claim(cell, self.own[cell]) - self.claim(cell, before))
            .sum();
        changed.iter().for_each(|&(cell, before)| self.own[cell] = before);
        let hug: i64 = cells
            .iter()
            .flat_map(|&cell| self.field.neighbours(cell, false))
            .filter(|&to| self.field.cells[to] != EMPTY)
            .count() as i64;
        let near: i64 = cells.iter().map(|&cell| i64::from(self.enemy[cell].min(200))).sum();
        gain * 100 + hug * self.hug - near * self.near
    }
}
