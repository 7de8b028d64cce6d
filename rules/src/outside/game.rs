//! A game whose positions are stated by a [`Judge`]. It holds the current position, and asks the judge for the next.

use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::position::{Position, RulesError};
use super::view::{Opening, SeatView};
use crate::drawing::{Canvas, CellNotation};
use crate::notation::words;
use crate::scene::Scene;
use crate::state::GameState;
use crate::text::lock;
use crate::{
    BySeat, Coach, Conventions, Draw, GameInProgress, Info, MoveError, PlayError, Seat, Status, View,
};

pub enum Verdict {
    Played(Arc<Position>),
    Refused(MoveError),
}

/// Decides what each reply does. A judge is either a rules program, or a log of what such a program said.
pub trait Judge: Send {
    /// Judges `reply` in `position`, which came after the first `moves` moves of the game.
    /// Clones of a game share one judge, so the judge may be asked about an earlier position again.
    fn judge(&mut self, moves: usize, position: &Arc<Position>, reply: &str) -> Result<Verdict, RulesError>;
}

/// Begins a game whose rules are a program. `first` must have passed [`Position::check`], as must every position that
/// `judge` gives.
pub fn begin(
    info: Arc<Info>,
    options: Value,
    first: Arc<Position>,
    judge: Arc<Mutex<dyn Judge>>,
) -> GameInProgress {
    let opening = Arc::new(Opening { info: Arc::clone(&info), options, position: Arc::clone(&first) });
    GameInProgress::new(info, StatedGame { opening, position: first, moves: 0, judge })
}

#[derive(Clone)]
struct StatedGame {
    opening: Arc<Opening>,
    position: Arc<Position>,
    moves: usize,
    judge: Arc<Mutex<dyn Judge>>,
}

impl StatedGame {
    /// Returns the listed move that `reply` stands for, or the trimmed reply if no single move matches. As in our own
    /// games, commas, brackets and spaces all separate words, and case does not matter.
    fn as_listed<'a>(&'a self, reply: &'a str) -> &'a str {
        let reply = reply.trim();
        if self.position.replies().any(|legal| legal == reply) {
            return reply;
        }
        let lower_case = reply.to_lowercase();
        let own = words(&lower_case);
        let mut alike =
            self.position.replies().filter(|legal| !own.is_empty() && words(&legal.to_lowercase()) == own);
        alike.next().filter(|first| alike.all(|other| other == *first)).unwrap_or(reply)
    }
}

impl GameState for StatedGame {
    fn status(&self) -> Status {
        self.position.status()
    }

    fn scores(&self) -> BySeat<u32> {
        self.position.scores
    }

    fn view(&self, seat: Seat) -> Box<dyn View> {
        Box::new(SeatView { seat, opening: Arc::clone(&self.opening), position: Arc::clone(&self.position) })
    }

    fn play(&mut self, reply: &str) -> Result<String, PlayError> {
        let verdict = lock(&self.judge).judge(self.moves, &self.position, self.as_listed(reply));
        match verdict.map_err(PlayError::RulesFailed)? {
            Verdict::Refused(error) => Err(PlayError::Refused(error)),
            Verdict::Played(position) => {
                self.position = position;
                self.moves += 1;
                Ok(self.position.result.clone().unwrap_or_else(|| reply.trim().to_owned()))
            }
        }
    }

    fn boxed_clone(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn stated_position(&self) -> Option<Arc<Position>> {
        Some(Arc::clone(&self.position))
    }
}

impl Conventions for StatedGame {}

impl Coach for StatedGame {}

impl Draw for StatedGame {
    fn overview(&self) -> Option<Scene> {
        Some(match &self.position.draw {
            Some(picture) if self.position.draws.is_some() => picture.scene(&self.opening.position.legend),
            _ => self.view(self.position.to_move.unwrap_or(Seat::One)).scene(),
        })
    }

    fn canvas(&self, seat: Seat) -> Option<Canvas> {
        let scene = self.view(seat).scene();
        let layout = &scene.boards.first()?.layout;
        let notation = CellNotation::RowColumn { origin: 0 };
        Some(Canvas { board: 0, rows: layout.rows, columns: layout.columns, notation })
    }
}
