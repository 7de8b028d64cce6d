//! The master's opening. The network judges the placements that the races rank best. Placements with close values are
//! then searched one move deeper.

use std::sync::LazyLock;

use super::bitboard::{Corner, Position, Shape};
use super::features::{BoardKind, Sample, Situation};
use super::network::Network;
use super::race::RaceEvaluator;

/// The network's first judgment of a placement counts as much as the replies to this many pieces.
const FIRST_JUDGMENT: f32 = 8.0;
/// A placement is dropped once the sum of its judgments is this many cells behind the best.
const HOPELESS: f32 = 20.0;
const MOST_PIECES: usize = 32;
/// How many placements of each piece the opponent is assumed to choose from.
const REPLIES: usize = 2;
/// The budget for looking ahead, counted as replies times free cells. The network's time depends on the number of free
/// cells.
const WORK: usize = 30_000;
/// The most cells that a board may have for looking ahead. On a larger board each reply costs more, and `WORK` would
/// allow only a few pieces.
const LARGEST_BOARD_TO_LOOK_AHEAD: usize = 500;

/// The trained network. The `training` module produces its weights.
static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));

/// A placement that is still being considered.
struct Line {
    index: usize,
    after: Situation,
    sum: f32,
}

/// Returns the index of the best of the `candidates`. Each candidate is the position that one placement leads to.
pub fn choose(setting: BoardKind, candidates: Vec<Position<u64>>, sample: &Sample) -> Option<usize> {
    let line = |(index, position)| {
        let after = Situation::new(setting, position, true, sample);
        Line { index, sum: FIRST_JUDGMENT * NETWORK.lead(&after), after }
    };
    let mut lines: Vec<Line> = candidates.into_iter().enumerate().map(line).collect();
    let free_cells = lines.first()?.after.position.free_cells().count();
    let mut replies_left = match setting.rows * setting.columns {
        ..=LARGEST_BOARD_TO_LOOK_AHEAD => WORK / free_cells.max(1),
        _ => 0,
    };
    keep_the_hopeful(&mut lines);
    for piece in sample.0.iter().take(MOST_PIECES) {
        if lines.len() == 1 || lines.len() > replies_left {
            break;
        }
        replies_left -= lines.len();
        // Skip a piece that the opponent cannot place in some line. That is too rare to sample fairly, and the first
        // judgment already allows for its chance.
        let leads: Option<Vec<f32>> =
            lines.iter().map(|line| best_reply(&line.after, piece, sample)).collect();
        for (line, opponents_lead) in lines.iter_mut().zip(leads.unwrap_or_default()) {
            line.sum -= opponents_lead;
        }
        keep_the_hopeful(&mut lines);
    }
    Some(lines[0].index)
}

/// Sorts the lines with the best first, and drops those that are `HOPELESS` or more behind it.
fn keep_the_hopeful(lines: &mut Vec<Line>) {
    lines.sort_by(|one, other| other.sum.total_cmp(&one.sum));
    let least = lines[0].sum - HOPELESS;
    lines.retain(|line| line.sum > least);
}

/// Returns the opponent's predicted lead after its best placement of `piece`, or `None` if the piece does not fit.
fn best_reply(now: &Situation, piece: &Shape, sample: &Sample) -> Option<f32> {
    let mut position = now.position.clone();
    position.held.swap(0, 1);
    let mut corners: Vec<Corner> = position.placements(0, piece).collect();
    RaceEvaluator::new(&position, true).sort(piece, &mut corners, |&corner| corner);
    let lead =
        |corner| NETWORK.lead(&Situation::new(now.setting, position.after(piece, corner), true, sample));
    corners.into_iter().take(REPLIES).map(lead).max_by(f32::total_cmp)
}
