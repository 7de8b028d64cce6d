//! How far a link has advanced. Both built-in players use this measure.

use crate::games::Seat;
use crate::games::bytebattles::link::{LinkId, SIDE};
use crate::games::bytebattles::state::BoardState;

/// How many rows a link has come from its own back edge, if it is still on the board.
pub fn progress(state: &BoardState, link: LinkId) -> Option<i32> {
    let row = state[link].at?.0;
    Some(i32::from(if link.owner == Seat::One { row } else { SIDE - 1 - row }))
}
