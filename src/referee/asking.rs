//! Asks a program for one reply. In a game with a wire, its first turn begins with the handshake.

use std::time::Duration;

use super::clock::{CannotJudge, Timed, Turn};
use super::result::TurnTime;
use crate::games::cause::{BadLine, Cause, TimeoutState};
use crate::games::protocol::SeatProtocol;
use crate::games::wire::Exchange;
use crate::games::{GameInProgress, Mistake};
use crate::process::{Answer, Conversation};

/// Sends the seat's prompt, and waits for its reply. The handshake and the reply share the turn's time limit.
pub fn ask_program(
    program: &mut Conversation,
    protocol: &mut SeatProtocol,
    game: &GameInProgress,
    mut turn: Turn,
) -> Result<Timed, CannotJudge> {
    let (mut used, limit) = (TurnTime::default(), turn.limit);
    if let Some(wire) = protocol.wire_of(game) {
        for exchange in protocol.take_handshake() {
            program.queue(|out| out.extend(exchange.send.bytes()));
            let Some(expected) = &exchange.expect else { continue };
            program.expect(wire.form_of_answer(&exchange));
            let answer = match turn.time(program)? {
                Ok((answer, time)) => {
                    used = used + time;
                    answer
                }
                cancelled => return Ok(cancelled),
            };
            if let Some(cause) = failure_of_handshake(answer, &exchange, expected) {
                return Ok(Ok((Err(cause), used)));
            }
            program.forget_answers();
            turn.limit = limit.map(|limit| limit.saturating_sub(used.charged).max(Duration::from_millis(1)));
        }
        program.expect(wire.form(game.stated_position().and_then(|position| position.lines).map(Into::into)));
    }
    program.queue(|out| protocol.write_turn(game, out));
    Ok(turn.time(program)?.map(|(mut answer, time)| {
        if let (Err(cause), Some(whole)) = (&mut answer, limit)
            && let Cause::Timeout { limit, .. } = &mut **cause
        {
            *limit = whole;
        }
        (answer, used + time)
    }))
}

fn failure_of_handshake(answer: Answer, exchange: &Exchange, expected: &str) -> Option<Box<Cause>> {
    let sent = exchange.send.trim_end().lines().last().unwrap_or_default();
    match answer {
        Ok(reply) if exchange.is_answered_by(&reply.line) => None,
        Ok(reply) => {
            let flaw = match reply.line.split_whitespace().next() {
                Some(word) if exchange.refusal.as_deref() == Some(word) => {
                    BadLine::Refusal { sent: sent.to_owned() }
                }
                _ => BadLine::NotTheHandshake { sent: sent.to_owned(), expected: expected.to_owned() },
            };
            Some(Box::new(Cause::Garbled { flaw, received: reply.line }))
        }
        Err(mut cause) => {
            if let Cause::Timeout {
                stall: TimeoutState::NoReply { .. } | TimeoutState::OnlyChatter { .. },
                mistake,
                ..
            } = &mut *cause
            {
                *mistake = Some(Mistake::of_game(
                    "no-handshake",
                    format!("It was sent `{sent}`, and must answer `{expected}`."),
                ));
            }
            Some(cause)
        }
    }
}
