//! The master's later moves. A side must stop at the first piece that it cannot place, so the master keeps room for
//! future pieces.

use std::ops::RangeInclusive;

use super::bitboard::{Position, Row};
use super::features::Sample;

/// The numbers of rows for which packing is used. With fewer rows there may be no pieces to sample, and with more the
/// sample takes too long to try.
pub const ROWS: RangeInclusive<usize> = 4..=128;
/// Packing starts when this percentage of the board is filled. Before that, nearly every piece has many places.
pub const FROM_PERCENT: usize = 35;
/// How many cells the master would give up to be sure of a place for a piece that otherwise has none.
const WORTH_OF_A_PLACE: f32 = 20.0;
/// The share of `WORTH_OF_A_PLACE` that a piece costs when it has 0, 1, 2 or 3 places. A piece with only a few places
/// costs something too, because those places are soon used up.
const SCARCITY: [f32; 4] = [1.0, 0.25, 0.0625, 0.015625];

/// Estimates how many cells the side that has just moved will lose because its future pieces have too few places.
pub fn cost_of_crowding<R: Row>(position: &Position<R>, sample: &Sample) -> f32 {
    let places = sample.0.iter().map(|piece| position.placements(0, piece).take(SCARCITY.len()).count());
    WORTH_OF_A_PLACE * places.filter_map(|count| SCARCITY.get(count)).sum::<f32>() / sample.0.len() as f32
}
