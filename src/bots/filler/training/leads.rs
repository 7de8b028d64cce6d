//! The network's outputs as a grid, with one for each block of the board.

use ndarray::Array2;

use crate::bots::filler::bitboard::Corner;
use crate::bots::filler::features::BoardKind;

const BLOCK: usize = 4;

pub type Leads = Array2<f32>;

pub fn none(setting: BoardKind) -> Leads {
    Leads::zeros((setting.rows.div_ceil(BLOCK), setting.columns.div_ceil(BLOCK)))
}

pub fn from_blocks(setting: BoardKind, blocks: &[Corner], outputs: &[f32]) -> Leads {
    let mut leads = none(setting);
    for (&(row, column), &output) in blocks.iter().zip(outputs) {
        leads[(row, column as usize)] = output;
    }
    leads
}

/// Shares `worth` equally among `cells`, and returns the total for each block.
pub fn spread(setting: BoardKind, worth: f32, cells: impl Iterator<Item = Corner>) -> Leads {
    let mut counts = none(setting);
    for (row, column) in cells {
        counts[((row - 1) / BLOCK, column as usize / BLOCK)] += 1.0;
    }
    let share = worth / counts.sum().max(1.0);
    counts * share
}
