//! A game whose positions are stated by a [`Judge`]. It holds the current position, and asks the judge for the next.

use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::Value;

use super::position::{Position, RulesError};
use super::view::{Opening, SeatView};
use crate::drawing::{Canvas, CellNotation};
use crate::notation::words;
use crate::scene::Scene;
use crate::state::GameState;
use crate::text::lock;
use crate::wire::ReplyEnd;
use crate::{
    Action, Coach, Conventions, Draw, GameInProgress, Info, MoveError, PlayError, Ruling, Score, Seat,
    SeatList, Status, View,
};

/// The setting that holds the text of the map. Players are not told it, because a map may be large or secret.
pub const MAP_SETTING: &str = "map";
/// The setting that tells rules with a wire what the players may use, so that the rules can tell them.
pub const LIMITS_SETTING: &str = "$limits";

/// One step of a game, as the rules are told it. A seat that was not to move has neither a reply nor a fault.
#[derive(Clone, PartialEq, Serialize)]
pub struct Replies {
    pub replies: SeatList<Option<String>>,
    /// For each seat that made no move, the kind of its fault, or `resign`.
    pub faults: SeatList<Option<String>>,
    /// What each seat has left in its time bank after this step, in a game that has a wire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank_ms: Option<SeatList<u64>>,
}

impl Replies {
    /// Lists each seat that replied, with its reply.
    pub fn given(&self) -> impl Iterator<Item = (Seat, &str)> {
        self.replies.iter().filter_map(|(seat, reply)| Some((seat, reply.as_deref()?)))
    }
}

pub enum Verdict {
    Played(Arc<Position>),
    Refused(Seat, MoveError),
}

/// Decides what each step does. A judge is either a rules program, or a log of what such a program said.
pub trait Judge: Send {
    /// Judges `replies` in `position`, which came after the first `steps` steps of the game.
    /// Clones of a game share one judge, so the judge may be asked about an earlier position again.
    fn judge(
        &mut self,
        steps: usize,
        position: &Arc<Position>,
        replies: Replies,
    ) -> Result<Verdict, RulesError>;
}

/// Begins a game whose rules are a program. `first` must have passed [`Position::check`], as must every position that
/// `judge` gives.
pub fn begin(
    info: Arc<Info>,
    mut settings: Value,
    first: Arc<Position>,
    judge: Arc<Mutex<dyn Judge>>,
) -> GameInProgress {
    if let Some(settings) = settings.as_object_mut() {
        settings.shift_remove(MAP_SETTING);
        settings.shift_remove(LIMITS_SETTING);
    }
    let opening = Arc::new(Opening { info: Arc::clone(&info), settings, position: Arc::clone(&first) });
    GameInProgress::new(info, StatedGame { opening, position: first, steps: 0, bank_ms: None, judge })
}

#[derive(Clone)]
struct StatedGame {
    opening: Arc<Opening>,
    position: Arc<Position>,
    steps: usize,
    bank_ms: Option<SeatList<u64>>,
    judge: Arc<Mutex<dyn Judge>>,
}

impl StatedGame {
    /// Returns the listed move that `reply` stands for, or the trimmed reply if no single move matches. As in our own
    /// games, commas, brackets and spaces all separate words, and case does not matter.
    fn as_listed<'a>(&'a self, seat: Seat, reply: &'a str) -> &'a str {
        let reply = reply.trim();
        if self.position.lists(seat, reply) {
            return reply;
        }
        let lower_case = reply.to_lowercase();
        let own = words(&lower_case);
        let mut alike = self
            .position
            .replies(seat)
            .filter(|legal| !own.is_empty() && words(&legal.to_lowercase()) == own);
        alike.next().filter(|first| alike.all(|other| other == *first)).unwrap_or(reply)
    }

    /// Returns a reply as the rules get it. A wire's replies are not corrected, because its own referees would not
    /// correct them either. But a person and a JSON player have only one line, and write `\n` between a reply's lines.
    fn for_rules(&self, seat: Seat, reply: &str) -> String {
        let Some(wire) = &self.opening.info.wire else { return self.as_listed(seat, reply).to_owned() };
        let is_one_line = matches!(
            wire.form(self.position.lines.map(Into::into)).end,
            ReplyEnd::Lines(1) | ReplyEnd::Starts(_) | ReplyEnd::Like(_)
        );
        if is_one_line || reply.contains('\n') { reply.to_owned() } else { reply.replace("\\n", "\n") }
    }

    fn replies_in(&self, step: &[(Seat, Action)]) -> Replies {
        let nothing = || SeatList::filled(self.seats(), None);
        let (mut replies, mut faults) = (nothing(), nothing());
        for &(seat, action) in step {
            match action {
                Action::Reply(reply) => replies[seat] = Some(self.for_rules(seat, reply)),
                Action::Fault { kind, .. } => faults[seat] = Some(kind.to_string()),
                Action::Resign => faults[seat] = Some("resign".to_owned()),
            }
        }
        Replies { replies, faults, bank_ms: self.bank_ms.clone() }
    }
}

impl GameState for StatedGame {
    fn status(&self) -> Status {
        self.position.status()
    }

    fn scores(&self) -> SeatList<Score> {
        self.position.scores.clone()
    }

    fn view(&self, seat: Seat) -> Box<dyn View> {
        Box::new(SeatView { seat, opening: Arc::clone(&self.opening), position: Arc::clone(&self.position) })
    }

    fn play(&mut self, step: &[(Seat, Action)]) -> Result<Ruling, PlayError> {
        let replies = self.replies_in(step);
        if replies.given().count() < step.len() && !self.position.hears_of_faults() {
            return Ok(Ruling::Forfeit);
        }
        let verdict = lock(&self.judge).judge(self.steps, &self.position, replies);
        match verdict.map_err(PlayError::RulesFailed)? {
            Verdict::Refused(seat, error) => Err(PlayError::Refused(seat, error)),
            Verdict::Played(position) => {
                self.position = position;
                self.steps += 1;
                Ok(Ruling::Played(self.position.result.clone()))
            }
        }
    }

    fn set_banks(&mut self, bank_ms: SeatList<u64>) {
        self.bank_ms = Some(bank_ms);
    }

    fn boxed_clone(&self) -> Box<dyn GameState> {
        Box::new(self.clone())
    }

    fn stated_position(&self) -> Option<Arc<Position>> {
        Some(Arc::clone(&self.position))
    }
}

impl Conventions for StatedGame {
    fn seats(&self) -> usize {
        self.position.scores.count()
    }
}

impl Coach for StatedGame {}

impl Draw for StatedGame {
    fn overview(&self) -> Option<Scene> {
        Some(match &self.position.draw {
            Some(picture) if self.position.draws.is_some() => picture.scene(&self.opening.position.legend),
            _ => self.view(self.position.movers().iter().next().unwrap_or(Seat::One)).scene(),
        })
    }

    fn canvas(&self, seat: Seat) -> Option<Canvas> {
        let scene = self.view(seat).scene();
        let layout = &scene.boards.first()?.layout;
        let notation = CellNotation::RowColumn { origin: 0 };
        Some(Canvas { board: 0, rows: layout.rows, columns: layout.columns, notation })
    }
}
