//! Plays a seat's response in the game, and makes the event that records it.

use super::{Event, FailedTurn, Move};
use crate::games::cause::{Cause, Exit, TimeoutState};
use crate::games::outside::RulesError;
use crate::games::{GameInProgress, Mistake, MoveError, Penalty, PlayError, Seat};

/// The result of asking a seat for a move.
pub enum Response {
    /// A line from the player. `after_extra_lines` is true if the player sent more than one line on an earlier turn.
    Reply {
        line: String,
        after_extra_lines: bool,
    },
    Failed(Box<Cause>),
    Resigned,
    /// A recording has no reply that fits.
    Abandoned,
}

impl From<String> for Response {
    fn from(line: String) -> Response {
        Response::Reply { line, after_extra_lines: false }
    }
}

impl From<Cause> for Response {
    fn from(cause: Cause) -> Response {
        Response::Failed(Box::new(cause))
    }
}

impl Response {
    /// Returns the response that produced `event`, which must be a turn.
    pub fn repeating(event: &Event) -> Response {
        match (event.reply(), event) {
            (Some(reply), _) => reply.to_owned().into(),
            (None, Event::Fault(failed) | Event::Retire(failed)) => failed.as_cause().into(),
            (None, Event::Abandon { .. }) => Response::Abandoned,
            (None, _) => Response::Resigned,
        }
    }
}

/// Plays the response of `seat`, which must be the seat to move. Returns the event and, for a fault, its cause. The
/// caller must fill in the event's time and stderr.
pub fn judge(
    game: &mut GameInProgress,
    seat: Seat,
    response: Response,
) -> Result<(Event, Option<Cause>), RulesError> {
    let turn = game.turn(seat);
    let cause = match response {
        Response::Reply { line, after_extra_lines } => match game.play(seat, &line) {
            Ok(result) => {
                let played = Move { position: game.stated_position(), ..Move::new(seat, turn, line, result) };
                return Ok((Event::Move(played), None));
            }
            Err(PlayError::RulesFailed(error)) => return Err(error),
            Err(PlayError::Refused(error)) => {
                let mistake = mistake_in(game, &line, &error, after_extra_lines);
                Cause::Refused { reply: line, error, mistake }
            }
        },
        Response::Failed(cause) => with_mistake(game, *cause),
        Response::Abandoned => {
            game.abandon(seat);
            return Ok((Event::Abandon { seat, turn }, None));
        }
        Response::Resigned => {
            game.resign(seat);
            return Ok((Event::Resign { seat, turn }, None));
        }
    };
    let failed = FailedTurn::new(seat, turn, &cause, game.view(seat).any_legal_move());
    Ok(match failed.penalize(game) {
        Penalty::Excused => (Event::Retire(FailedTurn { cause: None, hint: None, ..failed }), None),
        Penalty::Forfeit | Penalty::Retire => (Event::Fault(failed), Some(cause)),
    })
}

fn mistake_in(
    game: &GameInProgress,
    line: &str,
    error: &MoveError,
    after_extra_lines: bool,
) -> Option<Mistake> {
    match error {
        _ if line.trim_start().starts_with(['{', '"']) => Some(Mistake::JsonReply),
        MoveError::Malformed { .. } if game.is_prose(line) => Some(Mistake::DebugOutput),
        MoveError::Illegal { .. } if after_extra_lines => Some(Mistake::ExtraLines),
        _ => game.coach().diagnose(line),
    }
}

/// Adds the game's guess at the player's mistake to `cause`. The guess is used only if the player chose not to reply
/// and no other evidence shows why.
fn with_mistake(game: &GameInProgress, mut cause: Cause) -> Cause {
    match &mut cause {
        Cause::Timeout { stall: TimeoutState::WantsMoreInput, mistake, .. }
        | Cause::Crash { exit: Some(Exit::Status(0)), symptom: None, mistake, .. }
        | Cause::Crash { exit: Some(Exit::Status(_)), error_summary: None, symptom: None, mistake, .. } => {
            *mistake = game.coach().diagnose_silence();
        }
        _ => {}
    }
    cause
}
