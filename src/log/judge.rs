//! Turns a seat's response into the event that records it, playing it on the way.

use super::{Event, Move, Setback};
use crate::games::{FaultKind, Penalty, Seat, Table};
use crate::player::{Failure, Response};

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
                failure.hint = stray_output(table, &reply.line, refusal.kind).map(str::to_owned);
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

/// Advice for a line that does not look like an attempt at a move.
fn stray_output(table: &dyn Table, line: &str, kind: FaultKind) -> Option<&'static str> {
    let first = line.split_whitespace().next().unwrap_or_default();
    let has_verb = table.info().verbs.iter().any(|verb| verb.eq_ignore_ascii_case(first));
    // 42's Filler reads any two words as numbers, so there such a line is merely illegal.
    let is_prose = match kind {
        FaultKind::Malformed => line.contains(char::is_alphabetic) || !line.contains(char::is_numeric),
        _ => first.starts_with(char::is_alphabetic),
    };
    if first.starts_with(['{', '"']) {
        return Some(
            "A reply is a plain line of text, under the JSON protocol too. Print debug output to stderr.",
        );
    }
    (is_prose && !has_verb)
        .then_some("Everything on stdout is read as a reply. Print debug output to stderr.")
}

fn drop_out(table: &mut dyn Table, mut setback: Setback) -> Event {
    setback.legal = table.view(setback.seat).any_legal_move();
    // The game's guess matters only where the player's own output has not shown the cause.
    let failure = &setback.failure;
    let is_explained = failure.kind == FaultKind::Limit
        || failure.hint.is_some() && (setback.reply.is_some() || failure.kind == FaultKind::Timeout);
    let guess = table.diagnose(setback.reply.as_deref()).filter(|_| !is_explained);
    if table.drop_out(setback.seat, setback.lapse()) == Penalty::Excused {
        return Event::Retire(setback);
    }
    setback.failure.hint = guess.or(setback.failure.hint);
    Event::Fault(setback)
}
