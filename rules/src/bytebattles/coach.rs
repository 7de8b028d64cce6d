//! The mistakes that ByteBattles players make.

use super::ByteBattles;
use super::link::Square;
use super::notation::{Action, Target};
use super::rules::Move;
use crate::{Coach, Game, Mistake};

impl Coach for ByteBattles {
    fn diagnose(&self, reply: &str) -> Option<Mistake> {
        let Ok(Move::Act(action)) = self.parse(reply) else { return None };
        let is_legal = |action| { self.state }.apply(action).is_ok();
        let (name, advice) = match action {
            Action::Card(usize::MAX, _) => {
                ("counts-from-zero", "Cards count from 1 here. Is the player counting from 0?")
            }
            Action::Card(slot, Target::Square(Square(row, column)))
                if is_legal(Action::Card(slot, Target::Square(Square(column, row)))) =>
            {
                ("swapped-coordinates", "With row and column swapped it would be legal. The row comes first.")
            }
            Action::Step(link, direction)
                if link.owner == self.state.mover && direction != link.forward() =>
            {
                (
                    "wrong-direction",
                    "Directions are the screen's for both players: `down` is toward row 7. If the player sees the link elsewhere, it may have swapped row and column.",
                )
            }
            Action::Step(..) | Action::Card(..) => return None,
        };
        Some(Mistake::of_game(name, advice))
    }
}
