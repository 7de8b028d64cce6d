//! The Reversi champion. It runs an alpha-beta search, deeper each time, until its budget of positions is spent. Near
//! the end of a game, the search reaches the last move.

use crate::games::reversi::bitboard::{Bits, Discs, Large, Medium, Small};
use crate::games::reversi::{Hex, Move, View};

/// How many positions are searched for each unit of effort, on a board that fits in 128 bits.
const POSITIONS: usize = 4000;
pub const WIN: i32 = 1 << 24;

/// Chooses the cell to play, or returns `None` to pass.
pub fn choose(view: &View, effort: usize) -> Option<Hex> {
    if view.opponent == Some(Move::Pass) && view.score[0] > view.score[1] {
        return None;
    }
    match view.radius as usize {
        ..=Small::MAX_RADIUS => best::<Small>(view, effort),
        radius if radius <= Medium::MAX_RADIUS => best::<Medium>(view, effort),
        _ => best::<Large>(view, effort),
    }
}

pub struct Search<B> {
    board: B,
    pub corners: B,
    budget: usize,
}

fn best<B: Bits>(view: &View, effort: usize) -> Option<Hex> {
    let discs = view.discs::<B>(view.seat);
    let mut search = Search::new(view, &discs, effort);
    let mut moves: Vec<usize> = discs.moves().indices().collect();
    'deepening: for depth in 0..discs.empty.count() {
        let mut alpha = -2 * WIN;
        for index in 0..moves.len() {
            let Some(value) = search.value(&discs.after(moves[index]), depth, -2 * WIN, -alpha) else {
                break 'deepening;
            };
            // The best move so far goes first, so that an unfinished round still leaves a good choice.
            if -value > alpha {
                alpha = -value;
                moves[..=index].rotate_right(1);
            }
        }
    }
    moves.first().map(|&bit| Hex::from_bit::<B>(view.radius, bit))
}

impl<B: Bits> Search<B> {
    pub fn new(view: &View, discs: &Discs<B>, effort: usize) -> Search<B> {
        let corners = Hex::corners(view.radius)
            .iter()
            .fold(B::NONE, |set, corner| set | B::only(corner.bit::<B>(view.radius)));
        let budget = effort * POSITIONS * size_of::<Small>() / size_of::<B>();
        Search { board: discs.own | discs.other | discs.empty, corners, budget }
    }

    /// Returns the position's value for the side to move, or `None` once the budget is spent.
    pub fn value(&mut self, discs: &Discs<B>, depth: u32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.budget = self.budget.checked_sub(1)?;
        let moves = discs.moves();
        if moves == B::NONE {
            if discs.passed().moves() != B::NONE {
                return Some(-self.value(&discs.passed(), depth, -beta, -alpha)?);
            }
            let lead = discs.own.count() as i32 - discs.other.count() as i32;
            return Some(lead.signum() * WIN + lead);
        }
        if depth == 0 {
            return Some(self.worth(discs, moves) - self.worth(&discs.passed(), discs.passed().moves()));
        }
        for bit in (moves & self.corners).indices().chain((moves & !self.corners).indices()) {
            alpha = alpha.max(-self.value(&discs.after(bit), depth - 1, -beta, -alpha)?);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    /// Scores the side to move. Legal moves, corners and stable discs add to the score. Discs next to an empty cell
    /// subtract from it, most of all next to an empty corner.
    fn worth(&self, discs: &Discs<B>, moves: B) -> i32 {
        let count = |set: B| set.count() as i32;
        let exposed = discs.own & around(discs.empty);
        let risky = discs.own & around(self.corners & discs.empty);
        10 * count(moves) + 60 * count(discs.own & self.corners) + 12 * count(self.stable(discs.own))
            - 3 * count(exposed)
            - 25 * count(risky)
    }

    /// Returns discs of `own` that can never flip. On each axis, such a disc is next to the edge or to another stable
    /// disc.
    fn stable(&self, own: B) -> B {
        let mut stable = own & self.corners;
        while stable != B::NONE {
            let loose = self.board & !stable;
            let grown = B::AXES.into_iter().fold(own, |safe, axis| safe & !(loose << axis & loose >> axis));
            if grown == stable {
                break;
            }
            stable = grown;
        }
        stable
    }
}

fn around<B: Bits>(set: B) -> B {
    B::AXES.into_iter().fold(B::NONE, |near, axis| near | set << axis | set >> axis)
}
