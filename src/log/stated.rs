//! Stands in for a rules program, by giving back what the log says that it stated.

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
    /// The game's first position, and the judge that must be shown each event before it is played.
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
    /// Of a reply that is not the log's, all that is known is whether it was listed. The game cannot go on after it.
    fn judge(&mut self, _moves: usize, position: &Arc<Position>, reply: &str) -> Result<Verdict, RulesError> {
        Ok(self.next.take().unwrap_or_else(|| match position.replies().any(|legal| legal == reply) {
            true => Verdict::Played(Arc::new(Position { result: None, ..(**position).clone() })),
            false => {
                Verdict::Refused(MoveError::illegal("it is not one of the legal moves that the log lists"))
            }
        }))
    }
}
