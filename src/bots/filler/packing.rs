//! The master's later moves. A side stops at the first piece that has no place, so it keeps places for those to come.

use std::ops::RangeInclusive;

use super::bitboard::{Position, Row};
use super::features::Sample;

/// With fewer rows there may be no pieces to sample, and with more the sample takes too long to try.
pub const ROWS: RangeInclusive<usize> = 4..=128;
/// Until this much of the board is filled, nearly every piece has places to spare.
pub const FROM_PERCENT: usize = 35;
/// How many cells it would give up, to be sure of a place for a piece that otherwise has none.
const WORTH_OF_A_PLACE: f32 = 20.0;
/// How much a piece counts as having no place, by the number that it has. Few are soon used up.
const SCARCITY: [f32; 4] = [1.0, 0.25, 0.0625, 0.015625];

/// In cells, what the side that has just moved stands to lose for want of places.
pub fn cost_of_crowding<R: Row>(position: &Position<R>, sample: &Sample) -> f32 {
    let places = sample.0.iter().map(|piece| position.placements(0, piece).take(SCARCITY.len()).count());
    WORTH_OF_A_PLACE * places.filter_map(|count| SCARCITY.get(count)).sum::<f32>() / sample.0.len() as f32
}
