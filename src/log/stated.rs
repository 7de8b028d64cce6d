//! Replaces a rules program while a log is read, by returning the verdicts that the log recorded.

use std::sync::{Arc, Mutex};

use super::{Event, Start};
use crate::games::outside::{self, Description, Judge, Position, RulesError, Verdict};
use crate::games::{FaultKind, GameInProgress, MoveError};

pub type SharedVerdicts = Arc<Mutex<StatedVerdicts>>;

pub struct StatedVerdicts {
    has_secrets: bool,
    next: Option<Verdict>,
}

impl StatedVerdicts {
    /// Returns the game's first position and its judge. Call `expect` on the judge with each event before playing it.
    pub fn begin(start: &Start, rules: &Description) -> Result<(GameInProgress, SharedVerdicts), String> {
        let first = checked(start.position.as_ref(), rules.secrets)?;
        let judge = Arc::new(Mutex::new(StatedVerdicts { has_secrets: rules.secrets, next: None }));
        let game =
            outside::begin(rules.info(&start.game).into(), start.settings.clone(), first, judge.clone());
        Ok((game, judge))
    }

    pub fn expect(&mut self, event: &Event) -> Result<(), String> {
        self.next = match event {
            Event::Move(played) => {
                Some(Verdict::Played(checked(played.position.as_ref(), self.has_secrets)?))
            }
            Event::Fault(failed) if failed.reply.is_some() => Some(Verdict::Refused(match failed.kind {
                FaultKind::Illegal => MoveError::illegal(&failed.message),
                _ => MoveError::malformed(&failed.message),
            })),
            _ => None,
        };
        Ok(())
    }
}

fn checked(position: Option<&Arc<Position>>, has_secrets: bool) -> Result<Arc<Position>, String> {
    let position = position.ok_or("the position is missing")?;
    position.check(has_secrets).map(|()| Arc::clone(position))
}

impl Judge for StatedVerdicts {
    /// Returns the verdict that the log recorded. For a reply that is not in the log, the judge knows only whether the
    /// position lists it as legal. The game cannot continue after such a reply.
    fn judge(&mut self, _moves: usize, position: &Arc<Position>, reply: &str) -> Result<Verdict, RulesError> {
        Ok(self.next.take().unwrap_or_else(|| match position.replies().any(|legal| legal == reply) {
            true => Verdict::Played(Arc::new(Position { result: None, ..(**position).clone() })),
            false => {
                Verdict::Refused(MoveError::illegal("it is not one of the legal moves that the log lists"))
            }
        }))
    }
}
