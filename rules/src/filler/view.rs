//! What a Filler seat knows, which is everything but the pieces to come.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Board, Dialect, Piece, Point, RuleChanges};
use crate::{BySeat, Seat};

/// One seat's view of the game. The large parts are shared with the game, so making a view copies almost nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub seat: Seat,
    pub dialect: Dialect,
    pub score: [u32; 2],
    pub board: Arc<Board>,
    pub piece: Arc<Piece>,
    /// The cells of each seat's last piece.
    #[serde(rename = "last")]
    pub fresh: BySeat<Arc<Vec<Point>>>,
    pub retired: BySeat<bool>,
    #[serde(rename = "options")]
    pub patches: RuleChanges,
    #[serde(skip)]
    pub(super) to_move: Option<Seat>,
    #[serde(skip)]
    pub(super) last_move: Option<(Seat, Point)>,
}

impl View {
    pub(super) fn first(dialect: Dialect, patches: RuleChanges, board: Board, solo: bool) -> View {
        View {
            seat: Seat::One,
            dialect,
            score: [0, 0],
            board: Arc::new(board),
            piece: Arc::default(),
            fresh: BySeat::default(),
            retired: BySeat([false, solo]),
            patches,
            to_move: Some(Seat::One),
            last_move: None,
        }
    }

    /// Where this seat could put the piece.
    pub fn placements(&self) -> impl Iterator<Item = Point> {
        let allowed = |at: &Point| !self.patches.no_negative || at.row.min(at.column) >= 0;
        self.board.placements(&self.piece, self.dialect.symbol(self.seat)).filter(allowed)
    }

    /// Writes the board. If `latest` is true, the latest move is in lower case. In the 01-edu dialect, each seat's last
    /// piece is always in lower case.
    pub fn write_board(&self, latest: bool, out: &mut Vec<u8>) {
        let moved_last = |seat| latest && self.last_move.is_some_and(|(mover, _)| mover == seat);
        let shown =
            Seat::BOTH.into_iter().filter(|&seat| self.dialect == Dialect::ZeroOne || moved_last(seat));
        self.board.write(
            self.dialect,
            shown.map(|seat| (&self.fresh[seat][..], self.dialect.fresh_symbol(seat))),
            out,
        );
    }
}
