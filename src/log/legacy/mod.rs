//! The two older Filler logs: the stdout of 42's `filler_vm` and of 01-edu's `game_engine`.
//!
//! Other people's visualizers read these bytes, so nothing is ever added to them.

mod filler_vm;
mod game_engine;
pub(super) mod read;

pub use filler_vm::VmOutput;
pub use game_engine::EngineOutput;

use super::Event;
use crate::games::filler::{Filler, View};
use crate::games::{Game, Seat, Status};

/// A copy of the game that follows the events, for a writer that prints whole boards.
struct Shadow(Filler);

impl Shadow {
    fn follow(&mut self, event: &Event) {
        match event {
            Event::Move(played) => drop(self.0.parse(&played.reply).map(|at| self.0.play(at))),
            Event::Fault(setback) | Event::Retire(setback) => drop(self.0.drop_out(setback.lapse())),
            _ => {}
        }
    }

    fn view(&self) -> View {
        self.0.view(Seat::One)
    }

    fn is_over(&self) -> bool {
        matches!(self.0.status(), Status::Over(_))
    }
}

/// The empty lines that 01-edu's referee prints to make every turn as tall.
fn padding(view: &View) -> usize {
    (view.board.rows / 5 + 1).saturating_sub(view.piece.rows)
}
