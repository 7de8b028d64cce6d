//! How a Filler seat is asked for its move, whether the player is a program or a person.

use serde_json::{Value, json};

use super::{Dialect, Point, View, scene};
use crate::scene::{Cell, Highlight, Scene, Sprite};
use crate::tool::{PickMode, Tool};
use crate::{Encoding, Guide, Seat};

impl crate::View for View {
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

    fn encoding(&self) -> Option<&dyn Encoding> {
        Some(self)
    }

    fn scene(&self) -> Scene {
        scene::of(self)
    }

    fn request(&self) -> String {
        let symbol = char::from(self.dialect.symbol(self.seat));
        format!("You are {symbol}. Place the piece's top left corner at {}", self.dialect.reply_order())
    }

    fn tools(&self) -> Vec<Tool> {
        // The pointer holds the piece by a solid cell, because the piece's corner may have to lie off the board.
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
                .with_choices(PickMode::Free, self.placements().map(|at| vec![(at + grip).into()])),
        ]
    }

    fn is_sure_to_win(&self) -> bool {
        self.retired[self.seat.other()] && self.score[0] > self.score[1]
    }

    fn guide(&self) -> Option<Guide> {
        let goal = match self.dialect {
            Dialect::FortyTwo => "Place more pieces than the opponent. Their size does not count.",
            Dialect::ZeroOne => "Cover more cells than the opponent.",
        };
        let rules = [
            "Each turn you are dealt a piece, which cannot be turned. Place it so that exactly one of its cells covers \
             a cell of yours, and all the others cover empty cells.",
            "A player who cannot place the piece stops for good, and the other plays on.",
        ];
        let held = |seat| Cell::new(Sprite::Territory, ' ').of(seat);
        let symbols = [
            (held(Seat::One), "A cell of player 1"),
            (held(Seat::Two), "A cell of player 2"),
            (Cell { highlight: Highlight::Last, ..held(Seat::One) }, "Paler: the latest piece"),
            (Cell::new(Sprite::Wall, ' '), "A wall, on some maps"),
        ];
        let gestures =
            ["The piece follows the pointer. It is green where it fits, and red where it does not."];
        Some(Guide::new(goal, rules, symbols, gestures))
    }

    fn native_greeting(&self, path: &str) -> Option<String> {
        Some(format!("$$$ exec p{} : [{path}]", self.seat))
    }
}
