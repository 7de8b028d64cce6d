//! The mistakes that Reversi players make.

use super::{Hex, Move, Reversi};
use crate::{Checklist, Coach, Mistake};

const CHECKLIST: Checklist = Checklist { boards: &[&[("size", "2")], &[("size", "10")]], ..Checklist::NONE };

impl Coach for Reversi {
    fn checklist() -> &'static Checklist {
        &CHECKLIST
    }

    fn diagnose(&self, reply: &str) -> Option<Mistake> {
        let Ok(Move::Place(Hex { q, r, s })) = Move::parse(reply) else { return None };
        let guesses = [
            (
                Hex { q: r, r: q, s },
                "swapped-coordinates",
                "With q and r swapped it would be legal. The order is q r s, and r is the row.",
            ),
            (
                Hex { q, r: s, s: r },
                "swapped-coordinates",
                "With r and s swapped it would be legal. The order is q r s, and r is the row.",
            ),
            (
                Hex::new(q - self.radius, r - self.radius),
                "counts-from-edge",
                "The player seems to count from 0 at the edge. Here, the centre is 0 0 0.",
            ),
            (Hex::new(q, r), "wrong-third-coordinate", "With s = -q - r it would be legal."),
        ];
        let (_, name, advice) = guesses.into_iter().find(|(hex, ..)| self.check(*hex).is_ok())?;
        Some(Mistake::of_game(name, advice))
    }
}
