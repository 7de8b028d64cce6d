//! Decides which check fails because of a fault or a remark.

use super::list::{Check, Finding};
use crate::games::cause::{BadLine, Cause, Exit, TimeoutState};
use crate::games::{Mistake, Remark};
use crate::referee::{Fault, GameSpec};

/// Returns the general check that a fault fails, whichever test game the fault came from. Returns `None` if the fault
/// points to no general check.
pub fn general_check_for(fault: &Fault, has_original: bool) -> Option<Check> {
    let could_move = has_original && fault.legal.is_some();
    match (&fault.cause, fault.cause.mistake()) {
        (_, Some(Mistake::GaveUpEarly { .. })) if could_move && fault.turn > 1 => Some(Check::PlaysOn),
        (_, Some(Mistake::DebugOutput | Mistake::Debugger | Mistake::JsonReply | Mistake::ExtraLines)) => {
            Some(Check::CleanStdout)
        }
        (_, Some(Mistake::Layout)) => Some(Check::OriginalAccepts),
        (_, Some(_)) => None,
        // Exiting with no error is a normal way to give up. But a player that exits after one move has no main loop, so
        // this case needs at least two replies.
        (Cause::Crash { exit: Some(Exit::Status(_)), error_summary: None, answered: 2.., .. }, _)
            if could_move =>
        {
            Some(Check::PlaysOn)
        }
        // A player that has answered before does flush, so it more likely waits for input that will not come.
        (Cause::Timeout { stall: TimeoutState::Unflushed, answered: 1.., .. }, _) => None,
        (Cause::Timeout { stall: TimeoutState::NoNewline | TimeoutState::Unflushed, .. }, _) => {
            Some(Check::Flushes)
        }
        (
            Cause::Timeout {
                stall:
                    TimeoutState::WantsMoreInput
                    | TimeoutState::NotReading { .. }
                    | TimeoutState::NoReply { .. }
                    | TimeoutState::Unfinished { .. }
                    | TimeoutState::OnlyChatter { .. },
                ..
            },
            _,
        ) => None,
        (Cause::Timeout { .. }, _) => Some(Check::InTime),
        (Cause::Garbled { flaw: BadLine::NotTheHandshake { .. } | BadLine::Refusal { .. }, .. }, _) => {
            Some(Check::Starts)
        }
        (Cause::Garbled { .. }, _) => Some(Check::CleanStdout),
        _ => None,
    }
}

/// Whether two faults look like one bug: they have the same cause, and the same error message if they are crashes.
pub fn is_same_bug(one: &Cause, other: &Cause) -> bool {
    let summary = |cause: &Cause| match cause {
        Cause::Crash { error_summary, .. } => error_summary.clone(),
        _ => None,
    };
    one.name() == other.name() && summary(one) == summary(other)
}

pub fn finding_of_fault(fault: &Fault, check: Check, command: Option<String>) -> Finding {
    let Fault { turn, cause, legal, stderr } = fault;
    let mut problem = format!("turn {turn}, {}: {}", cause.kind(), cause.message());
    if let Some(legal) = legal.as_ref().filter(|_| cause.reply().is_some() || check == Check::PlaysOn) {
        problem += &format!(". A legal reply was `{legal}`");
    }
    // The games for these checks differ in only one way from a game that passed. So the check's own fix is more likely
    // to be right than the cause's hint.
    let has_own_fix = matches!(check, Check::PromptInParts | Check::AnyName | Check::OfGame(_))
        || check == Check::PlaysOn && cause.reply().is_none();
    let fix = if has_own_fix { None } else { cause.hint() };
    Finding { problem, cause: Some(cause.name().to_owned()), fix, stderr: stderr.clone(), command }
}

/// Describes a fault for the student, with its fix and the command that plays the game again. The game must be one
/// in which the player was treated as usual.
pub fn finding_of_game(fault: &Fault, spec: &GameSpec) -> Finding {
    finding_of_fault(fault, Check::FirstSeat, command(spec))
}

/// The command that plays a game again.
pub fn command(spec: &GameSpec) -> Option<String> {
    Some(spec.command_line(Some("game.jsonl")))
}

/// Returns the check that a remark fails, and its finding. `own` is the check that the game was played for.
pub fn finding_of_remark(remark: &Remark, own: Check, command: Option<String>) -> (Check, Finding) {
    let (check, problem, fix) = match remark {
        Remark::OriginalDiffers { problem, advice } => {
            (Check::OriginalAccepts, problem.clone(), Some(advice.clone()))
        }
        Remark::SplitReply | Remark::SurplusAfterReply => (Check::OriginalAccepts, remark.to_string(), None),
        Remark::AfterExtraLines { .. } | Remark::StrayLine { .. } => {
            (Check::CleanStdout, remark.to_string(), None)
        }
        Remark::PoorPlay { .. } | Remark::RecordingRanOut => (own, remark.to_string(), None),
    };
    (check, Finding { fix, command, ..Finding::new(problem) })
}
