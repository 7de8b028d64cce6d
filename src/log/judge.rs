//! Plays the seats' responses in the game, and makes the events that record them.

use super::{Event, FailedTurn, Move};
use crate::games::cause::{Cause, Exit, TimeoutState};
use crate::games::outside::RulesError;
use crate::games::{Action, GameInProgress, Mistake, MoveError, PlayError, Ruling, Seat};

/// The result of asking a seat for a move.
pub enum Response {
    /// A line from the player.
    Reply(String),
    Failed(Box<Cause>),
    Resigned,
    /// A recording has no reply that fits.
    Abandoned,
}

impl From<String> for Response {
    fn from(line: String) -> Response {
        Response::Reply(line)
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

/// A turn that has been played. The caller must fill in the event's time and stderr.
pub struct JudgedTurn {
    pub seat: Seat,
    pub event: Event,
    /// The cause, if the turn was a fault.
    pub cause: Option<Box<Cause>>,
}

/// A turn that the rules have yet to play.
struct OpenTurn {
    seat: Seat,
    number: u32,
    attempt: Attempt,
}

enum Attempt {
    Reply(String),
    Failed(Box<FailedTurn>, Box<Cause>),
    Resigned,
}

/// Plays one step of the game, given the response of each seat that is to move, in seat order.
///
/// A reply that the rules refuse becomes a fault, and the rules then get the whole step again. If a recording has no
/// reply that fits, the game ends there, and only that seat's turn is returned.
pub fn judge(
    game: &mut GameInProgress,
    responses: impl IntoIterator<Item = (Seat, Response)>,
) -> Result<Vec<JudgedTurn>, RulesError> {
    let mut turns = Vec::new();
    for (seat, response) in responses {
        let number = game.turn(seat);
        let attempt = match response {
            Response::Reply(line) => Attempt::Reply(line),
            Response::Failed(cause) => Attempt::failed(game, seat, with_mistake(game, *cause)),
            Response::Resigned => Attempt::Resigned,
            Response::Abandoned => {
                game.abandon(seat);
                return Ok(vec![JudgedTurn {
                    seat,
                    event: Event::Abandon { seat, turn: number },
                    cause: None,
                }]);
            }
        };
        turns.push(OpenTurn { seat, number, attempt });
    }
    let ruling = loop {
        let step: Vec<_> = turns.iter().map(|turn| (turn.seat, turn.attempt.action())).collect();
        match game.play_step(&step) {
            Ok(ruling) => break ruling,
            Err(PlayError::RulesFailed(error)) => return Err(error),
            Err(PlayError::Refused(seat, error)) => refuse(&mut turns, game, seat, error)?,
        }
    };
    let mut judged: Vec<JudgedTurn> = turns.into_iter().map(|turn| turn.judged(&ruling)).collect();
    if let (Ruling::Played(_), Some(last)) = (ruling, judged.last_mut()) {
        last.event.set_position(game.stated_position());
    }
    Ok(judged)
}

/// Turns the reply of `seat` into a fault.
fn refuse(
    turns: &mut [OpenTurn],
    game: &GameInProgress,
    seat: Seat,
    error: MoveError,
) -> Result<(), RulesError> {
    for turn in turns.iter_mut().filter(|turn| turn.seat == seat) {
        if let Attempt::Reply(line) = &turn.attempt {
            let mistake = mistake_in(game, seat, line, &error);
            turn.attempt =
                Attempt::failed(game, seat, Cause::Refused { reply: line.clone(), error, mistake });
            return Ok(());
        }
    }
    Err(RulesError(format!("the rules refused a reply of player {seat}, who gave none")))
}

impl Attempt {
    fn failed(game: &GameInProgress, seat: Seat, cause: Cause) -> Attempt {
        let failed = FailedTurn::new(seat, game.turn(seat), &cause, game.view(seat).any_legal_move());
        Attempt::Failed(failed.into(), cause.into())
    }

    fn action(&self) -> Action<'_> {
        match self {
            Attempt::Reply(line) => Action::Reply(line),
            Attempt::Failed(failed, _) => failed.as_action(),
            Attempt::Resigned => Action::Resign,
        }
    }
}

impl OpenTurn {
    fn judged(self, ruling: &Ruling) -> JudgedTurn {
        let OpenTurn { seat, number: turn, attempt } = self;
        let (event, cause) = match (attempt, ruling) {
            (Attempt::Reply(line), _) => {
                let result = match ruling {
                    Ruling::Played(Some(result)) => result.clone(),
                    _ => line.trim().to_owned(),
                };
                (Event::Move(Move::new(seat, turn, line, result)), None)
            }
            (Attempt::Failed(failed, _), Ruling::Excused) => {
                (Event::Retire(FailedTurn { cause: None, hint: None, ..*failed }), None)
            }
            (Attempt::Failed(failed, cause), _) => (Event::Fault(*failed), Some(cause)),
            (Attempt::Resigned, _) => (Event::Resign { seat, turn, position: None }, None),
        };
        JudgedTurn { seat, event, cause }
    }
}

fn mistake_in(game: &GameInProgress, seat: Seat, line: &str, error: &MoveError) -> Option<Mistake> {
    match error {
        _ if line.trim_start().starts_with(['{', '"']) => Some(Mistake::JsonReply),
        _ if is_from_pdb(line) => Some(Mistake::Debugger),
        MoveError::Malformed { .. } if game.is_prose(seat, line) => Some(Mistake::DebugOutput),
        _ => game.coach().diagnose(line),
    }
}

/// Whether `line` is what pdb prints when it stops, such as `> /home/bot.py(12)choose()`.
fn is_from_pdb(line: &str) -> bool {
    line.starts_with("> ") && line.contains(".py(")
        || line.starts_with("--Return--")
        || line.starts_with("--Call--")
}

/// Adds the game's guess at the player's mistake to `cause`. The guess is used only if the player chose not to reply
/// and no other evidence shows why.
fn with_mistake(game: &GameInProgress, mut cause: Cause) -> Cause {
    match &mut cause {
        Cause::Timeout { stall: TimeoutState::WantsMoreInput, mistake, .. }
        | Cause::Crash { exit: Some(Exit::Status(0)), symptom: None, mistake, .. }
        | Cause::Crash { exit: Some(Exit::Status(_)), error_summary: None, symptom: None, mistake, .. } => {
            *mistake = mistake.take().or_else(|| game.coach().diagnose_silence());
        }
        _ => {}
    }
    cause
}
