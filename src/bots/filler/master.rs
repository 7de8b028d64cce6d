//! Ranks its placements by races for the free cells, and lets a trained network choose among the best.

use std::sync::LazyLock;

use super::bitboard::{Position, Row, Shape};
use super::champion;
use super::features::{Setting, Situation};
use super::network::{Network, OPENING_PERCENT, SIDES};
use super::race::{OPEN_CELL, Racetrack};
use crate::games::filler::{Point, View};
use crate::games::{Rng, Seed};

const CHAMPIONS_EFFORT: usize = 10;
/// Counted in words of the board, times the steps that a race across it may take.
const WORK_ON_RACES: usize = 800_000;
/// How many placements the network is shown.
const CANDIDATES: usize = 8;

/// Made by the `training` module.
static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));

pub fn choose(view: &View, placements: Vec<Point>, rng: &mut Rng) -> Option<Point> {
    let (rows, columns) = (view.board.rows, view.board.columns);
    if SIDES.contains(&rows)
        && SIDES.contains(&columns)
        && opponent_plays(view)
        && position::<u64>(view).percent_filled() < OPENING_PERCENT
    {
        networks_choice(view, placements, rng)
    } else if columns <= u64::WIDTH {
        ranked::<u64>(view, placements).first().copied()
    } else if columns <= u128::WIDTH {
        ranked::<u128>(view, placements).first().copied()
    } else {
        champion::choose(view, placements, CHAMPIONS_EFFORT)
    }
}

/// The seat's lead in cells within reach after each of these legal placements, and whether both sides can still
/// reach any one cell.
pub fn leads_after(view: &View, placements: [Point; 2]) -> Option<([f64; 2], bool)> {
    let position = (view.board.columns <= u128::WIDTH).then(|| position::<u128>(view))?;
    let (piece, mut track) =
        (Shape::new(view.piece.solid()), Racetrack::new(&position, opponent_plays(view)));
    let leads = placements.map(|at| f64::from(track.value(&piece, piece.corner(at))) / f64::from(OPEN_CELL));
    Some((leads, track.is_contested))
}

fn position<R: Row>(view: &View) -> Position<R> {
    Position::new(&view.board, view.dialect, view.seat)
}

fn opponent_plays(view: &View) -> bool {
    !view.retired[view.seat.other()]
}

/// The best first. On a large board, only those that the champion likes at a glance are raced.
fn ranked<R: Row>(view: &View, mut placements: Vec<Point>) -> Vec<Point> {
    let (rows, columns) = (view.board.rows, view.board.columns);
    let affordable = (WORK_ON_RACES / (rows * size_of::<R>().div_ceil(8) * (rows + columns))).max(1);
    if placements.len() > affordable {
        placements = champion::shortlist(view, placements, CHAMPIONS_EFFORT);
        placements.truncate(affordable);
    }
    let piece = Shape::new(view.piece.solid());
    Racetrack::new(&position::<R>(view), opponent_plays(view))
        .sort(&piece, &mut placements, |&at| piece.corner(at));
    placements
}

fn networks_choice(view: &View, placements: Vec<Point>, rng: &mut Rng) -> Option<Point> {
    let setting = Setting { rows: view.board.rows, columns: view.board.columns, dialect: view.dialect };
    let sample = setting.sample(Seed::from(rng.next_u64()));
    let (position, piece) = (position(view), Shape::new(view.piece.solid()));
    let judged = ranked::<u64>(view, placements).into_iter().take(CANDIDATES).map(|at| {
        let after = position.after(&piece, piece.corner(at));
        (NETWORK.lead(&Situation::new(setting, after, true, &sample)), at)
    });
    judged.min_by(|(one, _), (other, _)| other.total_cmp(one)).map(|(_, at)| at)
}
