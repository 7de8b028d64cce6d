//! The `master` player. It ranks its placements by races for the free cells (see `race`), and then examines the best
//! few more closely.

use super::bitboard::{Position, Row, Shape};
use super::features::BoardKind;
use super::network::{OPENING_PERCENT, SIDES};
use super::race::{OPEN_CELL, RaceEvaluator};
use super::{champion, opening, packing};
use crate::games::filler::{Point, View};
use crate::games::{Rng, Seed};

const CHAMPIONS_EFFORT: usize = 10;
/// The budget for one turn's races. Racing one placement costs the number of 64-bit words in the board, times the steps
/// that a race across the board may take.
const WORK_ON_RACES: usize = 800_000;
/// How many placements are examined more closely.
const CANDIDATES: usize = 8;

pub fn choose(view: &View, placements: Vec<Point>, rng: &mut Rng) -> Option<Point> {
    let (rows, columns) = (view.board.rows, view.board.columns);
    let (setting, seed) = (BoardKind { rows, columns, dialect: view.dialect }, Seed::from(rng.next_u64()));
    if SIDES.contains(&rows)
        && SIDES.contains(&columns)
        && opponent_plays(view)
        && position::<u64>(view).percent_filled() < OPENING_PERCENT
    {
        opening_choice(view, placements, setting, seed)
    } else if columns <= u64::WIDTH {
        later_choice::<u64>(view, placements, setting, seed)
    } else if columns <= u128::WIDTH {
        later_choice::<u128>(view, placements, setting, seed)
    } else {
        champion::choose(view, placements, CHAMPIONS_EFFORT)
    }
}

/// Returns the seat's lead, in cells within reach, after each of these legal placements. Also returns whether there is
/// still a cell that both sides can reach.
pub fn leads_after(view: &View, placements: [Point; 2]) -> Option<([f64; 2], bool)> {
    let position = (view.board.columns <= u128::WIDTH).then(|| position::<u128>(view))?;
    let (piece, mut track) =
        (Shape::new(view.piece.solid()), RaceEvaluator::new(&position, opponent_plays(view)));
    let leads = placements.map(|at| f64::from(track.value(&piece, piece.corner(at))) / f64::from(OPEN_CELL));
    Some((leads, track.is_contested))
}

fn position<R: Row>(view: &View) -> Position<R> {
    Position::new(&view.board, view.dialect, view.seat)
}

fn opponent_plays(view: &View) -> bool {
    !view.retired[view.seat.other()]
}

/// Returns the best few placements, best first. On a large board, only those at the top of the champion's shortlist are
/// raced.
fn candidates<R: Row>(
    view: &View,
    mut placements: Vec<Point>,
    track: &mut RaceEvaluator<R>,
    piece: &Shape,
) -> Vec<Point> {
    let (rows, columns) = (view.board.rows, view.board.columns);
    let affordable = (WORK_ON_RACES / (rows * size_of::<R>().div_ceil(8) * (rows + columns))).max(1);
    if placements.len() > affordable {
        placements = champion::shortlist(view, placements, CHAMPIONS_EFFORT);
        placements.truncate(affordable);
    }
    track.sort(piece, &mut placements, |&at| piece.corner(at));
    placements.truncate(CANDIDATES);
    placements
}

fn opening_choice(view: &View, placements: Vec<Point>, setting: BoardKind, seed: Seed) -> Option<Point> {
    let (position, piece) = (position(view), Shape::new(view.piece.solid()));
    let candidates = candidates(view, placements, &mut RaceEvaluator::new(&position, true), &piece);
    let positions = candidates.iter().map(|&at| position.after(&piece, piece.corner(at))).collect();
    Some(candidates[opening::choose(setting, positions, &setting.sample(seed))?])
}

fn later_choice<R: Row>(
    view: &View,
    placements: Vec<Point>,
    setting: BoardKind,
    seed: Seed,
) -> Option<Point> {
    let (position, piece) = (position::<R>(view), Shape::new(view.piece.solid()));
    let mut track = RaceEvaluator::new(&position, opponent_plays(view));
    let candidates = candidates(view, placements, &mut track, &piece);
    if position.percent_filled() < packing::FROM_PERCENT || !packing::ROWS.contains(&setting.rows) {
        return candidates.first().copied();
    }
    let sample = setting.sample(seed);
    let judged = candidates.into_iter().map(|at| {
        let corner = piece.corner(at);
        let cells = track.value(&piece, corner) as f32 / OPEN_CELL as f32;
        (cells - packing::cost_of_crowding(&position.after(&piece, corner), &sample), at)
    });
    judged.min_by(|(one, _), (other, _)| other.total_cmp(one)).map(|(_, at)| at)
}
