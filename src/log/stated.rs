//! Replaces a rules program while a log is read, by returning the verdicts that the log recorded.

use std::sync::{Arc, Mutex};

use super::{Event, Start};
use crate::games::outside::{self, Description, Judge, Position, Replies, RulesError, Verdict};
use crate::games::{FaultKind, GameInProgress, Info, MoveError, Seat};

pub type SharedVerdicts = Arc<Mutex<StatedVerdicts>>;

pub struct StatedVerdicts {
    seats: usize,
    info: Arc<Info>,
    /// The verdicts that the log has for the step that is being played, with the first to be given last.
    expected: Vec<Verdict>,
}

impl StatedVerdicts {
    /// Returns the game's first position and its judge. Call `expect` on the judge with each step before playing it.
    pub fn begin(start: &Start, rules: &Description) -> Result<(GameInProgress, SharedVerdicts), String> {
        let (seats, info) = (start.players.len(), Arc::new(rules.info(&start.game, start.players.len())));
        let judge = StatedVerdicts { seats, info: Arc::clone(&info), expected: Vec::new() };
        let first = judge.checked(start.position.as_ref())?;
        let judge = Arc::new(Mutex::new(judge));
        Ok((outside::begin(info, start.settings.clone(), first, judge.clone()), judge))
    }

    /// Takes the verdicts from the turns of one step, which is played in the position `before`.
    pub fn expect(&mut self, step: &[&Event], before: &GameInProgress) -> Result<(), String> {
        self.expected.clear();
        match step.last() {
            Some(Event::Abandon { .. }) | None => {}
            Some(last) if matches!(last, Event::Move(_)) || before.rules_hear_of_faults() => {
                self.expected.push(Verdict::Played(self.checked(last.position())?));
            }
            Some(_) => {}
        }
        for event in step {
            if let Event::Fault(failed) = event
                && failed.reply.is_some()
            {
                let error = match failed.kind {
                    FaultKind::Illegal => MoveError::illegal(&failed.message),
                    _ => MoveError::malformed(&failed.message),
                };
                self.expected.push(Verdict::Refused(failed.seat, error));
            }
        }
        Ok(())
    }

    fn checked(&self, position: Option<&Arc<Position>>) -> Result<Arc<Position>, String> {
        let position = position.ok_or("the position is missing")?;
        position.check(self.seats, &self.info).map(|()| Arc::clone(position))
    }
}

impl Judge for StatedVerdicts {
    /// Returns the verdict that the log recorded. For a reply that is not in the log, the judge knows only whether the
    /// position lists it as legal, and accepts any that the list cannot rule out. The game cannot continue after such a reply.
    fn judge(
        &mut self,
        _steps: usize,
        position: &Arc<Position>,
        replies: Replies,
    ) -> Result<Verdict, RulesError> {
        let is_list_final = position.lists_all_moves() && self.info.wire.is_none();
        let is_unlisted = |&(seat, reply): &(Seat, &str)| is_list_final && !position.lists(seat, reply);
        Ok(self.expected.pop().unwrap_or_else(|| match replies.given().find(is_unlisted) {
            Some((seat, _)) => Verdict::Refused(
                seat,
                MoveError::illegal("it is not one of the legal moves that the log lists"),
            ),
            None => Verdict::Played(Arc::new(Position { result: None, ..(**position).clone() })),
        }))
    }
}
