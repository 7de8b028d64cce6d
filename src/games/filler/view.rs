//! What a Filler seat knows, which is everything but the pieces to come.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Board, Dialect, Patches, Piece, Point, scene};
use crate::games::scene::Scene;
use crate::games::tool::{Manner, Tool};
use crate::games::{self, BySeat, Seat};

/// The large parts are shared with the game, so making a view copies almost nothing.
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
    pub patches: Patches,
    #[serde(skip)]
    pub(super) to_move: Option<Seat>,
    #[serde(skip)]
    pub(super) last_move: Option<(Seat, Point)>,
}

impl View {
    pub(super) fn first(dialect: Dialect, patches: Patches, board: Board, solo: bool) -> View {
        View {
            seat: Seat::One,
            dialect,
            score: [0, 0],
            board: Arc::new(board),
            piece: Arc::new(Piece::blank(0, 0)),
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

    /// Writes the board. With `latest`, the latest move is in lower case, as it always is for 01-edu.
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

impl games::View for View {
    fn settings(&self) -> Value {
        let symbols = [self.seat, self.seat.other()].map(|seat| char::from(self.dialect.symbol(seat)));
        json!({"dialect": self.dialect, "size": [self.board.rows, self.board.columns], "symbols": symbols})
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        self.write_board(self.patches.show_last_move, out);
        self.piece.write(self.dialect, out);
    }

    fn legal_moves(&self) -> Vec<String> {
        self.placements().map(|at| self.dialect.reply(at)).collect()
    }

    fn any_legal_move(&self) -> Option<String> {
        self.placements().next().map(|at| self.dialect.reply(at))
    }

    fn scene(&self) -> Scene {
        scene::of(self)
    }

    fn request(&self) -> String {
        let symbol = char::from(self.dialect.symbol(self.seat));
        format!("You are {symbol}. Place the piece's top left corner at {}", self.dialect.reply_order())
    }

    fn tools(&self) -> Vec<Tool> {
        // The piece is held by a solid cell, since its corner may have to hang off the board.
        let (solid, dialect) = (self.piece.solid(), self.dialect);
        let Some(&grip) = solid.get(solid.len() / 2) else { return Vec::new() };
        let hint = "Cover exactly one cell of yours. The piece turns green where it fits.";
        let place = Tool::new("Place the piece", hint, 1, move |cells| {
            Ok(dialect.reply(Point::from(cells[0]) - grip))
        });
        let stamp = solid.iter().map(|&cell| (cell - grip).into()).collect();
        vec![
            place
                .with_stamp(stamp)
                .with_choices(Manner::Free, self.placements().map(|at| vec![(at + grip).into()])),
        ]
    }

    fn native_greeting(&self, path: &str) -> Option<String> {
        Some(format!("$$$ exec p{} : [{path}]", self.seat))
    }
}
