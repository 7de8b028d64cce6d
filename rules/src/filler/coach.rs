//! The mistakes that Filler players make.

use super::dialect::is_two_numbers;
use super::{Dialect, Filler, Point};
use crate::{Checklist, Coach, DialectInfo, Game, Mistake, OriginalChecks, Remark, Seat};

const OWN_SEAT: &str =
    "Take the seat from the p1 or p2 in the greeting, and not by looking for a name in its path.";
const GIVE_UP_PROPERLY: &str =
    "It had no legal move. In the 01edu dialect, give up by answering `0 0`: anything else loses.";

const CHECKLIST: Checklist = Checklist {
    boards: &[&[("map", "map00")], &[("map", "map02")]],
    varied_maps: &["map00", "duel", "map01", "pillars"],
    fair_map: Some("rooms"),
    dialects: &[
        DialectInfo { option: "dialect", value: "42", signs: &["Plateau", "'X'", "\"X\"", "Xx", "xX"] },
        DialectInfo { option: "dialect", value: "01edu", signs: &["Anfield"] },
    ],
    original: Some(OriginalChecks {
        plays_on: "Try every position: a piece's empty cells may hang over any edge, so start below 0.",
        any_name: "Read the p1 or p2 in the greeting, and ignore the path.",
        original_accepts: "Send each reply in time, as one line in one write.",
    }),
};

impl Coach for Filler {
    fn checklist() -> &'static Checklist {
        &CHECKLIST
    }

    fn caution(&self, reply: &str) -> Option<String> {
        // 42's referee reads any word as 0.
        (self.parse(reply).is_ok() && !is_two_numbers(reply)).then(|| self.state.dialect.complaint(reply))
    }

    fn plain_reply(&self, reply: &str) -> Option<String> {
        let dialect = self.state.dialect;
        dialect.parse(reply).ok().filter(|_| !is_two_numbers(reply)).map(|at| dialect.reply(at))
    }

    fn diagnose(&self, reply: &str) -> Option<Mistake> {
        let seat = self.state.to_move?;
        let dialect = self.state.dialect;
        // In the 01-edu dialect, lines that arrive together are one reply. Here the player moved, and gave up at once.
        if reply.lines().nth(1).is_some_and(|extra| extra.trim() == "0 0") {
            let advice = "It printed `0 0` right after its move. Print one line each turn, and play on until no piece fits.";
            return Some(Mistake::GaveUpEarly { advice: Some(advice.to_owned()) });
        }
        let Ok(at) = dialect.parse(reply) else {
            if is_two_numbers(reply) {
                return Some(Mistake::Layout);
            }
            return self.gives_up_wrongly(seat);
        };
        if !is_two_numbers(reply.lines().next().unwrap_or_default()) {
            // 42's referee reads any two words as numbers, so such a line is merely illegal.
            return reply.trim_start().starts_with(char::is_alphabetic).then_some(Mistake::DebugOutput);
        }
        let solid = self.state.piece.solid();
        let is_legal = |seat, at| self.check(seat, solid, at).is_ok();
        let is_first_move = self.state.fresh[seat].is_empty();
        let gave_up = at.row == at.column && matches!(at.row, 0 | -1);
        let other = dialect.other().name();
        if is_legal(seat, Point { row: at.column, column: at.row }) {
            let advice = format!(
                "With row and column swapped it would be legal. The {} dialect wants {}; was it written for the other (`--dialect {other}`)?",
                dialect.name(),
                dialect.reply_order()
            );
            Some(Mistake::of_game("swapped-coordinates", advice))
        } else if is_first_move && is_legal(seat.other(), at) {
            let advice = format!(
                "It would be legal for the other seat, so the player is wrong about which seat it has. {OWN_SEAT}"
            );
            Some(Mistake::of_game("wrong-seat", advice))
        } else if gave_up && self.fits_only_by_overhang(seat) {
            let advice = "The piece fits only with its empty cells over the top or left edge. Try coordinates below 0 too.";
            Some(Mistake::GaveUpEarly { advice: Some(advice.to_owned()) })
        } else if !gave_up && is_legal(seat, at - Point { row: 1, column: 1 }) {
            let advice = "One up and one to the left it would be legal. Rows and columns count from 0 here.";
            Some(Mistake::of_game("counts-from-one", advice))
        } else if is_first_move {
            let advice = format!(
                "Two mistakes often lose the first move. It may be written for the other dialect: try `--dialect {other}`. Or it may mistake its seat. {OWN_SEAT}"
            );
            Some(Mistake::of_game("lost-on-first-move", advice))
        } else {
            gave_up.then_some(Mistake::GaveUpEarly { advice: None })
        }
    }

    fn diagnose_silence(&self) -> Option<Mistake> {
        let seat = self.state.to_move?;
        if self.is_stuck(seat) || !self.state.fresh[seat].is_empty() {
            return self.gives_up_wrongly(seat);
        }
        let other = self.state.dialect.other().name();
        let advice = format!(
            "It read its first board and made no move. It may read more lines than a prompt has. Or it may want the other dialect: try `--dialect {other}`."
        );
        Some(Mistake::of_game("other-dialect", advice))
    }

    fn remark(&self, seat: Seat) -> Option<Remark> {
        self.stopped_over_edge[seat].then(|| Remark::OriginalDiffers {
            problem: "its last reply put a solid cell off the board. That is illegal here, but 42's own referee may wrap the piece around or abort the game.".to_owned(),
            advice: "Give up with `0 0` instead.".to_owned(),
        })
    }
}

impl Filler {
    fn gives_up_wrongly(&self, seat: Seat) -> Option<Mistake> {
        let must_answer = self.state.dialect == Dialect::ZeroOne && self.is_stuck(seat);
        must_answer.then(|| Mistake::of_game("gives-up-wrongly", GIVE_UP_PROPERLY))
    }

    fn fits_only_by_overhang(&self, seat: Seat) -> bool {
        !self.is_stuck(seat) && self.view(seat).placements().all(|at| at.row.min(at.column) < 0)
    }
}
