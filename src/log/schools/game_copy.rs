//! Code that is shared by the writers of the two original formats.

use crate::games::filler::{Filler, View};
use crate::games::{Conventions, Game, Seat, Status};
use crate::log::Event;

/// A copy of the game that follows the events, for a writer that prints whole boards.
pub struct GameCopy(pub Filler);

impl GameCopy {
    pub fn follow(&mut self, event: &Event) {
        match event {
            Event::Move(played) => drop(self.0.parse(&played.reply).map(|at| self.0.play(at))),
            Event::Fault(failed) | Event::Retire(failed) => {
                self.0.penalize(failed.kind, failed.reply.as_deref(), failed.signal.is_some());
            }
            _ => {}
        }
    }

    pub fn view(&self) -> View {
        self.0.view(Seat::One)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.0.status(), Status::Over(_))
    }
}

/// Returns the number of empty lines that 01-edu's referee prints so that every turn has the same height.
pub fn padding(view: &View) -> usize {
    (view.board.rows / 5 + 1).saturating_sub(view.piece.rows)
}
