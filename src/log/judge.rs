//! Turns a seat's response into the event that records it, playing it on the way.

use super::{Event, Move, Setback};
use crate::games::{FaultKind, Penalty, Seat, Table};
use crate::player::{Failure, Response};

const DEBUG_HINT: &str = "Everything on stdout is read as a reply. Print debug output to stderr.";

/// `seat` must be the one to move. The event's stderr is left for the caller to fill in.
pub fn judge(table: &mut dyn Table, seat: Seat, response: Response, time_ms: f64) -> Event {
    let turn = table.turn(seat);
    let setback = |failure, reply, marks| Setback {
        seat,
        turn,
        failure,
        reply,
        marks,
        legal: None,
        time_ms,
        stderr: String::new(),
    };
    match response {
        Response::Reply(reply) => match table.play(seat, &reply.line) {
            Ok(result) => {
                Event::Move(Move { seat, turn, reply: reply.line, result, time_ms, stderr: String::new() })
            }
            Err(refusal) => {
                let mut failure = Failure::new(refusal.kind, refusal.message);
                let is_prose =
                    reply.line.contains(char::is_alphabetic) || !reply.line.contains(char::is_numeric);
                failure.hint =
                    (refusal.kind == FaultKind::Malformed && is_prose).then(|| DEBUG_HINT.to_owned());
                drop_out(table, setback(failure, Some(reply.line), refusal.spots))
            }
        },
        Response::Failed(failure) => drop_out(table, setback(failure, None, Vec::new())),
        Response::Resigned => {
            table.resign(seat);
            Event::Resign { seat, turn }
        }
    }
}

fn drop_out(table: &mut dyn Table, mut setback: Setback) -> Event {
    setback.legal = table.view(setback.seat).legal_moves().into_iter().next();
    let hints: Vec<String> =
        setback.failure.hint.take().into_iter().chain(table.diagnose(setback.reply.as_deref())).collect();
    if table.drop_out(setback.seat, setback.lapse()) == Penalty::Excused {
        return Event::Retire(setback);
    }
    setback.failure.hint = (!hints.is_empty()).then(|| hints.join(" "));
    Event::Fault(setback)
}
