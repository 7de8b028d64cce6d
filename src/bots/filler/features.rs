//! The network's inputs for each free cell.

use super::bitboard::{Corner, Position, Shape};
use crate::games::Seed;
use crate::games::filler::{Dealer, Dialect};

pub const FEATURES: usize = 16;
/// How many pieces are tried to estimate the chance that a side cannot place its next piece.
const SAMPLE: usize = 256;

/// The size of the board and the dialect, which together decide what pieces come.
#[derive(Clone, Copy)]
pub struct BoardKind {
    pub rows: usize,
    pub columns: usize,
    pub dialect: Dialect,
}

/// Typical pieces for a game. They come from a separate seed, so they reveal nothing about the pieces that will really
/// be dealt.
pub struct Sample(pub Vec<Shape>);

/// A position in which side 0 has just moved.
#[derive(Clone)]
pub struct Situation {
    pub setting: BoardKind,
    pub position: Position<u64>,
    pub opponent_plays: bool,
    /// For each side, the chance that a random piece cannot be placed.
    pub risks: [f32; 2],
}

impl BoardKind {
    pub fn pieces(self, seed: Seed) -> impl Iterator<Item = Shape> {
        Dealer::new(self.dialect, seed, self.rows, self.columns).map(|piece| Shape::new(piece.solid()))
    }

    pub fn sample(self, seed: Seed) -> Sample {
        Sample(self.pieces(seed).take(SAMPLE).collect())
    }
}

impl Situation {
    pub fn new(
        setting: BoardKind,
        position: Position<u64>,
        opponent_plays: bool,
        sample: &Sample,
    ) -> Situation {
        let risk = |side| {
            let misfits = sample.0.iter().filter(|piece| position.placements(side, piece).next().is_none());
            misfits.count() as f32 / SAMPLE as f32
        };
        let risks = [risk(0), if opponent_plays { risk(1) } else { 1.0 }];
        Situation { setting, position, opponent_plays, risks }
    }

    /// Returns the free cells that can be reached by a side that is still playing, and `FEATURES` numbers for each
    /// cell.
    pub fn features(&self) -> (Vec<Corner>, Vec<f32>) {
        let Situation { setting, position, .. } = self;
        let everywhere = [
            1.0,
            self.risks[0].sqrt(),
            self.risks[1].sqrt(),
            setting.rows as f32 / 16.0 - 1.25,
            setting.columns as f32 / 16.0 - 2.0,
            f32::from(setting.dialect == Dialect::ZeroOne),
        ];
        let distances = [false, true].map(|diagonally| {
            (
                position.distances(0, diagonally),
                self.opponent_plays.then(|| position.distances(1, diagonally)),
            )
        });
        let (mut cells, mut numbers) = (Vec::new(), Vec::new());
        for cell in position.free_cells() {
            let [straight, diagonal] = [&distances[0], &distances[1]]
                .map(|(own, other)| (own.to(cell), other.as_ref().and_then(|other| other.to(cell))));
            if diagonal != (None, None) {
                cells.push(cell);
                numbers.extend_from_slice(&everywhere);
                numbers.extend_from_slice(&race_to_cell(straight));
                numbers.extend_from_slice(&race_to_cell(diagonal));
            }
        }
        (cells, numbers)
    }
}

/// Returns five features of one cell: how near each side is, and three measures of our lead from -1 to 1.
fn race_to_cell(steps: (Option<u32>, Option<u32>)) -> [f32; 5] {
    match (steps.0.map(|steps| steps as f32), steps.1.map(|steps| steps as f32)) {
        (None, None) => [0.0; 5],
        (Some(own), None) => [1.0 / own, 0.0, 1.0, 1.0, 1.0],
        (None, Some(other)) => [0.0, 1.0 / other, -1.0, -1.0, -1.0],
        (Some(own), Some(other)) => {
            let lead = other - own;
            // The opponent moves next, which is worth about a step.
            let first_there = (lead / 2.0 - 0.5).clamp(-1.0, 1.0);
            [1.0 / own, 1.0 / other, lead / (lead.abs() + 6.0), lead / (own + other + 4.0), first_there]
        }
    }
}
