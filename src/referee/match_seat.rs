//! One seat of a game that is being played: its player, and what that player has done so far.

use std::time::Duration;

use super::result::TurnTime;
use super::seated::Seated;
use super::{Fault, SeatResult};
use crate::games::cause::Cause;
use crate::games::protocol::SeatProtocol;
use crate::games::terms::Clock;
use crate::games::{FaultKind, GameInProgress, Mistake};
use crate::log::{FailedTurn, Move};
use crate::process::{Conversation, ExitingPlayer};
use crate::text::milliseconds;

pub struct MatchSeat {
    /// The player, or `None` once it has left.
    pub seated: Option<Seated>,
    pub leaving: Option<ExitingPlayer>,
    pub protocol: SeatProtocol,
    pub result: SeatResult,
    /// Whether the player has sent a line before it was asked. This is allowed, but it can explain a later mistake.
    pub sent_extra_lines: bool,
    notes_peak_memory: bool,
}

impl MatchSeat {
    pub fn new(seated: Seated, protocol: SeatProtocol, notes_peak_memory: bool) -> MatchSeat {
        MatchSeat {
            seated: Some(seated),
            leaving: None,
            protocol,
            result: SeatResult::default(),
            sent_extra_lines: false,
            notes_peak_memory,
        }
    }

    pub fn program(&mut self) -> Option<&mut Conversation> {
        match &mut self.seated {
            Some(Seated::Program(program)) => Some(program),
            _ => None,
        }
    }

    /// Sends the seat's program what `write` appends.
    pub fn send(&mut self, write: impl FnOnce(&SeatProtocol, &mut Vec<u8>)) {
        if let Some(Seated::Program(program)) = &mut self.seated {
            program.send(|out| write(&self.protocol, out));
        }
    }

    /// The time allowed for the next turn. A player gets its start-up time on the first turn that it is asked, even in
    /// the middle of a game.
    pub fn time_limit(&self, clock: Clock) -> Option<Duration> {
        clock.limit(self.result.conduct.turns + 1, self.protocol.bank_ms)
    }

    /// What the seat has left in its bank, once a turn that took `time` has been counted. `None` means no such turn.
    pub fn bank_after(&self, time: Option<TurnTime>, clock: Clock) -> u64 {
        let charged_ms = time.map_or(0.0, |time| milliseconds(time.charged));
        clock.bank_after(self.protocol.bank_ms, self.result.conduct.turns + 1, charged_ms).unwrap_or(0)
    }

    /// Counts a turn. Returns its time and wall time, as the log has them.
    fn add_turn(&mut self, time: TurnTime) -> (f64, Option<f64>) {
        let time_ms = milliseconds(time.charged);
        self.result.withheld += time.wall.saturating_sub(time.charged);
        self.result.add_turn(time_ms);
        (time_ms, (time.wall > time.charged).then(|| milliseconds(time.wall)))
    }

    /// Counts a legal move, and adds its time and stderr to the event.
    pub fn complete_move(&mut self, played: &mut Move, time: TurnTime, clock: Clock) {
        (played.time_ms, played.wall_ms) = self.add_turn(time);
        self.result.first_reply.get_or_insert_with(|| played.reply.clone());
        self.protocol.bank_ms =
            clock.bank_after(self.protocol.bank_ms, self.result.conduct.turns, played.time_ms);
        if let Some(program) = self.program() {
            played.stderr = program.stderr_of_move();
            played.drawings = program.drawings();
            self.sent_extra_lines |= program.has_sent_extra();
        }
    }

    /// Counts a turn with no legal move, adds its time and stderr to the event, and dismisses the player.
    pub fn complete_failure(
        &mut self,
        failed: &mut FailedTurn,
        mut cause: Option<Box<Cause>>,
        time: TurnTime,
        game: &GameInProgress,
        grace: Duration,
    ) {
        (failed.time_ms, failed.wall_ms) = self.add_turn(time);
        if let Some(program) = self.program() {
            (failed.stderr, failed.drawings) = (program.stderr_of_failure(), program.drawings());
        }
        if let Some(cause) = &mut cause
            && self.diagnose_extra_lines(cause, game)
        {
            (failed.cause, failed.hint) = (Some(cause.name().to_owned()), cause.hint());
        }
        if let Some(program) = self.program() {
            if game.status().first_mover().is_some() {
                program.lower_priority();
            }
            self.dismiss(if may_be_out_of_control(failed.kind) { Duration::ZERO } else { grace });
        }
        if let Some(cause) = cause {
            let (legal, stderr) = (failed.legal.clone(), failed.stderr.clone());
            self.result.conduct.fault = Some(failed.kind);
            self.result.fault = Some(Fault { turn: failed.turn, cause: *cause, legal, stderr });
        }
    }

    /// Blames a refused reply on extra lines, if the player has printed more replies than it had prompts. Returns
    /// whether it did. The game's own guess would mislead then, because the reply was meant for another position.
    fn diagnose_extra_lines(&mut self, cause: &mut Cause, game: &GameInProgress) -> bool {
        let Cause::Refused { mistake: mistake @ (None | Some(Mistake::OfGame { .. })), .. } = cause else {
            return false;
        };
        // On a wire, output that follows a reply may be chatter.
        let was_ahead = self.sent_extra_lines && self.protocol.wire_of(game).is_none();
        let is_ahead = was_ahead || self.program().is_some_and(Conversation::gives_another_reply);
        if is_ahead {
            *mistake = Some(Mistake::ExtraLines);
        }
        is_ahead
    }

    /// Starts to shut down the seat's program, which has `grace` to exit. The game does not wait for it.
    pub fn dismiss(&mut self, grace: Duration) {
        if let Some(Seated::Program(mut program)) = self.seated.take() {
            if self.notes_peak_memory {
                program.note_peak_memory();
            }
            self.leaving = Some(program.dismiss(grace));
        }
    }
}

/// Whether a program with this fault may be out of control, because it passed its time limit or a resource limit. Such a
/// program gets no time to exit.
pub fn may_be_out_of_control(kind: FaultKind) -> bool {
    matches!(kind, FaultKind::Timeout | FaultKind::Limit)
}
