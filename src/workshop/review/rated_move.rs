//! One move of a game, with what the strongest built-in player makes of it.

use serde_json::{Value, json};

use crate::games::registry::{Rating, Reviewer};
use crate::games::scene::{Highlight, Scene};
use crate::games::{GameInProgress, Seat, Seed};
use crate::text::{indented, printable, rounded};

pub const LEGEND: &str = "! marks the move that was played, + the better one, and = a cell of both.";

pub struct Turn {
    /// The move's number as the visualizer counts it. The position after this many moves is the first to show it.
    pub number: usize,
    pub seat: Seat,
    /// The number of the turn among those of its seat.
    pub own_number: u32,
    pub reply: String,
    pub before: GameInProgress,
}

pub struct RatedMove {
    pub turn: Turn,
    pub rating: Rating,
    pub reviewer: Reviewer,
}

/// Rates `reply` in a view. Each move has its own seed, so the same reply always gets the same rating.
pub fn rate(reviewer: &Reviewer, view: &str, number: usize, reply: &str) -> Option<Rating> {
    (reviewer.rate)(view, reply, &mut Seed::from(number as u64).derive("review").rng())
}

impl Turn {
    /// The seat's view before the move, as JSON.
    pub fn view(&self) -> String {
        let mut view = Vec::new();
        self.before.view(self.seat).write_json(&mut view);
        String::from_utf8_lossy(&view).into_owned()
    }
}

impl RatedMove {
    /// Whether the move was clearly worse than the built-in player's choice.
    pub fn is_mistake(&self) -> bool {
        self.rating.loss > self.reviewer.small_loss
    }

    pub fn sentence(&self) -> String {
        let played = printable(&self.turn.reply);
        match self.is_mistake() {
            true => format!(
                "You played {played}. Better was {}, which {}.",
                self.rating.better, self.rating.reason
            ),
            false => format!("You played {played}, which is about as good as any."),
        }
    }

    /// The command that puts a bot in the position where this move was chosen. `log` is the log's name in it.
    pub fn ask_command(&self, log: &str) -> String {
        format!("referee ask YOUR_BOT {log} --move {}", self.turn.number - 1)
    }

    /// Describes the move and draws its position. `whose` is added to its number, as in "Move 7 of game.jsonl".
    pub fn text(&self, whose: &str, log: &str, draw: fn(&Scene) -> String) -> String {
        let Turn { number, own_number, .. } = self.turn;
        let advice = format!("{}\nTo try it again: {}", self.sentence(), self.ask_command(log));
        format!(
            "Move {number}{whose}, its turn {own_number}, cost {:.2} {}.\n{}\n{}",
            self.rating.loss,
            self.reviewer.unit,
            indented(&advice, "   "),
            draw(&self.scene())
        )
    }

    /// Returns the position as the seat saw it, with the played move and the better move marked.
    fn scene(&self) -> Scene {
        let RatedMove { turn, rating, .. } = self;
        let mut scene =
            Scene { caption: String::new(), panels: Vec::new(), ..turn.before.scene(Some(turn.seat)) };
        scene
            .boards
            .iter_mut()
            .flat_map(|board| &mut board.cells)
            .for_each(|cell| cell.highlight = Highlight::None);
        for spot in rating.played_cells.iter().chain(&rating.better_cells) {
            if let Some(cell) =
                scene.boards.get_mut(spot.board).and_then(|board| board.cell_mut(spot.row, spot.column))
            {
                (cell.glyph, cell.highlight) =
                    match (rating.played_cells.contains(spot), rating.better_cells.contains(spot)) {
                        (true, true) => ('=', Highlight::Marked),
                        (true, false) => ('!', Highlight::Fault),
                        (false, _) => ('+', Highlight::Marked),
                    };
            }
        }
        scene
    }

    pub fn json(&self, log: &str) -> Value {
        let RatedMove { turn, rating, .. } = self;
        json!({
            "move": turn.number, "turn": turn.own_number, "played": turn.reply, "better": rating.better,
            "loss": rounded(rating.loss, 2), "advantage": rounded(rating.advantage, 2), "text": self.sentence(),
            "is_mistake": self.is_mistake(), "command": self.ask_command(log),
            "played_cells": rating.played_cells, "better_cells": rating.better_cells,
        })
    }
}
