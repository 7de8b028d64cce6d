//! The match loop. All of gridref's programs play their games with this loop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::clock::{CannotJudge, Turn, TurnTime};
use super::idle_seat::IdleSeat;
use super::pace::Pace;
use super::seated::Seated;
use super::{Fault, GameResult, GameSpec, MatchOptions, SeatResult, Variation};
use crate::games::drawing::Drawing;
use crate::games::protocol::SeatProtocol;
use crate::games::terms::Clock;
use crate::games::{BySeat, FaultKind, GameInProgress, Outcome, Remark, Seat, Status};
use crate::intake::WorkingCopy;
use crate::log::{End, Event, Note, Response, Sink, Start, judge};
use crate::process::os::{Scratch, shutdown};
use crate::process::{Ended, ExitingPlayer, pause};
use crate::text::milliseconds;

/// How long a player has to exit, in the test of whether it exits at the end of its input.
pub const TIME_TO_EXIT: Duration = Duration::from_secs(2);
const GESTURE_CHECK_EVERY: Duration = Duration::from_millis(10);
const FIRST_TURNS_SAMPLED: u32 = 8;
const SAMPLE_EVERY: u32 = 40;

pub struct Match {
    start: Start,
    game: GameInProgress,
    /// Turns that are copied from another log before anyone is asked.
    opening: Vec<Event>,
    /// `None` for an empty seat, and for one whose player has left.
    seated: BySeat<Option<Seated>>,
    leaving: BySeat<Option<ExitingPlayer>>,
    protocols: BySeat<SeatProtocol>,
    results: BySeat<SeatResult>,
    /// Whether each seat has sent a line before it was asked. This is allowed, but it can explain a later mistake.
    sent_extra_lines: BySeat<bool>,
    clock: Clock,
    pace: Pace,
    grace: Duration,
    can_be_repeated: bool,
    stop: Arc<AtomicBool>,
    notes_peak_memory: bool,
    variation: Option<(Seat, Variation)>,
    /// This field comes after `seated` so that it is dropped later: the files must exist until the players end.
    _files: TemporaryFiles,
}

/// The temporary files that a game's players run from.
#[derive(Default)]
pub struct TemporaryFiles {
    pub working_copies: BySeat<Option<WorkingCopy>>,
    /// The folder that holds the player's other file name, for `Variation::OtherName`.
    pub alias_folder: Option<Scratch>,
}

impl Match {
    pub(super) fn new(
        spec: &GameSpec,
        start: Start,
        game: GameInProgress,
        seated: BySeat<Option<Seated>>,
        match_options: &MatchOptions,
        files: TemporaryFiles,
    ) -> Match {
        Match {
            protocols: BySeat::from_fn(|seat| start.protocol(seat)),
            start,
            game,
            opening: Vec::new(),
            seated,
            leaving: BySeat::default(),
            results: BySeat::default(),
            sent_extra_lines: BySeat::default(),
            clock: spec.clock,
            pace: Pace::default(),
            grace: match_options.grace,
            can_be_repeated: match_options.can_be_repeated,
            stop: Arc::clone(&match_options.stop),
            // Skip this in a series: with small games, measuring the exact peak would take a tenth of the time.
            notes_peak_memory: match_options.reports_usage && !spec.in_series,
            variation: spec.variation,
            _files: files,
        }
    }

    pub(super) fn with_opening(self, opening: Vec<Event>) -> Match {
        Match { opening, ..self }
    }

    /// Plays one turn of `seat`, which must be the seat to move, and then shuts the players down.
    pub fn play_one_turn(mut self, seat: Seat, sink: &mut dyn Sink) -> Result<()> {
        self.greet();
        self.take_turn(seat, sink)?;
        self.dismiss(seat, self.grace);
        ExitingPlayer::wait_for_exit(&mut self.leaving.0);
        if let Some(leaving) = self.leaving[seat].take() {
            sink.record(&Event::Stderr { seat, text: leaving.into_ended().stderr }, &self.game)?;
        }
        Ok(())
    }

    /// Plays the game to the end. Fails if `sink` fails, or with [`CannotJudge`] if a turn cannot be timed. No clock
    /// runs while `sink` is called.
    pub fn play(self, sink: &mut dyn Sink) -> Result<GameResult> {
        self.play_turns(sink).map_err(|error| match error.is::<io::Error>() {
            true => error.context("cannot write the game's output"),
            false => error,
        })
    }

    fn greet(&mut self) {
        for seat in Seat::BOTH {
            if let Some(Seated::Program(program)) = &mut self.seated[seat] {
                program.splits_prompts = self.variation == Some((seat, Variation::PromptsInParts));
                program.send(|out| self.protocols[seat].write_greeting(&self.game, out));
            }
        }
    }

    fn play_turns(mut self, sink: &mut dyn Sink) -> Result<GameResult> {
        self.greet();
        sink.record(&Event::Start(self.start.clone().into()), &self.game)?;
        for event in std::mem::take(&mut self.opening) {
            if let Some((seat, _)) = event.turn() {
                judge(&mut self.game, seat, Response::repeating(&event))?;
                ensure!(
                    !matches!(&event, Event::Move(played) if played.position != self.game.stated_position()),
                    "the rules have changed, and no longer give the positions of that log"
                );
                sink.record(&event, &self.game)?;
            }
        }
        loop {
            match self.game.status() {
                Status::ToMove(seat) => self.take_turn(seat, sink)?,
                Status::Over(outcome) => return Ok(self.finish(outcome, sink)?),
            }
        }
    }

    fn take_turn(&mut self, seat: Seat, sink: &mut dyn Sink) -> Result<()> {
        if let Some(reply) = self.reply_on_behalf_of(seat) {
            self.results[seat].turns_played_for_it += 1;
            let (event, _) = judge(&mut self.game, seat, reply.into())?;
            return Ok(sink.record(&event, &self.game)?);
        }
        let Some((response, remark, time)) = self.ask(seat)? else {
            ensure!(!self.stop.load(Ordering::Relaxed), "the game was stopped");
            let (event, _) = judge(&mut self.game, seat.other(), Response::Resigned)?;
            return Ok(sink.record(&event, &self.game)?);
        };
        let time_ms = milliseconds(time.charged);
        let wall_ms = (time.wall > time.charged).then(|| milliseconds(time.wall));
        self.results[seat].withheld += time.wall.saturating_sub(time.charged);
        shutdown::wait_if_underway();
        if let Some(remark) = remark {
            self.note(seat, remark, sink)?;
        }
        let (mut event, cause) = judge(&mut self.game, seat, response)?;
        match &mut event {
            Event::Move(played) => {
                played.time_ms = time_ms;
                played.wall_ms = wall_ms;
                let bank_ms = &mut self.protocols[seat].bank_ms;
                *bank_ms = self.clock.bank_after(*bank_ms, self.results[seat].conduct.turns + 1, time_ms);
                self.results[seat].add_turn(time_ms);
                if let Some(Seated::Program(program)) = &mut self.seated[seat] {
                    played.stderr = program.stderr_of_move();
                    played.drawings = program.drawings();
                    self.sent_extra_lines[seat] |= program.has_sent_extra();
                }
                if self.variation == Some((seat, Variation::InputEndsEarly)) {
                    self.dismiss(seat, TIME_TO_EXIT);
                }
            }
            Event::Fault(failed) | Event::Retire(failed) => {
                failed.time_ms = time_ms;
                failed.wall_ms = wall_ms;
                (failed.stderr, failed.drawings) = self.remove_player(seat, failed.kind);
                self.results[seat].add_turn(time_ms);
                if let Some(cause) = cause {
                    let legal = failed.legal.clone();
                    let stderr = failed.stderr.clone();
                    self.results[seat].conduct.fault = Some(failed.kind);
                    self.results[seat].fault = Some(Fault { turn: failed.turn, cause, legal, stderr });
                }
            }
            _ => {}
        }
        Ok(sink.record(&event, &self.game)?)
    }

    /// Returns a legal move for the referee to play in place of `seat`, under `Variation::SampledTurns`. Returns `None`
    /// on the turns that the player must play itself.
    fn reply_on_behalf_of(&self, seat: Seat) -> Option<String> {
        if self.variation != Some((seat, Variation::SampledTurns)) {
            return None;
        }
        let turn = self.game.turn(seat);
        if turn <= FIRST_TURNS_SAMPLED || turn.is_multiple_of(SAMPLE_EVERY) {
            return None;
        }
        self.game.view(seat).any_legal_move()
    }

    /// Asks `seat` for its move. Returns `None` if the turn is cancelled.
    fn ask(&mut self, seat: Seat) -> Result<Option<(Response, Option<Remark>, TurnTime)>, CannotJudge> {
        if matches!(self.seated[seat], Some(Seated::AtConsole(_))) {
            // Reading the console blocks this thread, so first wait for any program that is exiting.
            ExitingPlayer::wait_for_exit(&mut self.leaving.0);
        }
        let (mover, opponent) = self.seated.split_mut(seat);
        let mut idle_seat = IdleSeat::new(opponent, &mut self.leaving[seat.other()], &self.stop);
        if idle_seat.is_turn_cancelled() {
            return Ok(None);
        }
        let Some(Seated::Program(program)) = mover else {
            return Ok(ask_without_clock(mover, &self.game, seat, idle_seat));
        };
        let turn = Turn {
            kind: self.clock.kind,
            // The player gets its start-up time on the first turn that it is asked, even in the middle of a game.
            limit: self.clock.limit(self.results[seat].conduct.turns + 1, self.protocols[seat].bank_ms),
            can_be_repeated: self.can_be_repeated,
            pace: &mut self.pace,
            idle_seat,
        };
        program.queue(|out| self.protocols[seat].write_turn(&self.game, out));
        Ok(turn.time(program)?.map(|(answer, time)| match answer {
            Ok(reply) => {
                let after_extra_lines = self.sent_extra_lines[seat];
                (Response::Reply { line: reply.line, after_extra_lines }, reply.remark, time)
            }
            Err(cause) => (Response::Failed(cause), None, time),
        }))
    }

    /// Records a remark about `seat`, unless the same remark was already recorded.
    fn note(&mut self, seat: Seat, remark: Remark, sink: &mut dyn Sink) -> io::Result<()> {
        if self.results[seat].remarks.contains(&remark) {
            return Ok(());
        }
        let message = remark.to_string();
        self.results[seat].remarks.push(remark);
        sink.record(&Event::Note(Note { seat, message }), &self.game)
    }

    /// Dismisses a program whose turn has failed, and returns that turn's stderr and drawings.
    fn remove_player(&mut self, seat: Seat, kind: FaultKind) -> (String, Vec<Drawing>) {
        let Some(Seated::Program(program)) = &mut self.seated[seat] else { return Default::default() };
        let said = (program.stderr_of_failure(), program.drawings());
        if matches!(self.game.status(), Status::ToMove(_)) {
            program.lower_priority();
        }
        // A program that passed its time limit or a resource limit may be out of control, so it gets no time to exit.
        let is_wild = matches!(kind, FaultKind::Timeout | FaultKind::Limit);
        self.dismiss(seat, if is_wild { Duration::ZERO } else { self.grace });
        said
    }

    /// Starts to shut down the seat's program, which has `grace` to exit. The game does not wait for it.
    fn dismiss(&mut self, seat: Seat, grace: Duration) {
        if let Some(Seated::Program(mut program)) = self.seated[seat].take() {
            if self.notes_peak_memory {
                program.note_peak_memory();
            }
            self.leaving[seat] = Some(program.dismiss(grace));
        }
    }

    fn finish(mut self, outcome: Outcome, sink: &mut dyn Sink) -> io::Result<GameResult> {
        for seat in Seat::BOTH {
            if let Some(Seated::Program(program)) = &mut self.seated[seat] {
                program.send(|out| self.protocols[seat].write_farewell(&self.game, &outcome, out));
            }
            self.dismiss(seat, self.grace);
        }
        // Wait for both programs to exit before calling `sink`, because `sink` may block for any length of time.
        ExitingPlayer::wait_for_exit(&mut self.leaving.0);
        let ended = std::mem::take(&mut self.leaving).0.map(|leaving| leaving.map(ExitingPlayer::into_ended));
        let mut usage = Vec::new();
        for (seat, ended) in Seat::BOTH.into_iter().zip(ended).take(self.start.players.len()) {
            usage.push(ended.as_ref().map(|ended| ended.usage));
            let Some(Ended { stderr: text, exit, .. }) = ended else { continue };
            self.results[seat].exit = exit;
            if !text.is_empty() {
                sink.record(&Event::Stderr { seat, text }, &self.game)?;
            }
            match self.game.coach().remark(seat) {
                Some(Remark::PoorPlay { problem }) if self.sent_extra_lines[seat] => {
                    self.note(seat, Remark::AfterExtraLines { problem }, sink)?;
                }
                Some(remark) => self.note(seat, remark, sink)?,
                None => {}
            }
        }
        let digest = self.game.digest();
        sink.record(
            &Event::End(End { outcome: outcome.clone(), digest: digest.clone(), usage }),
            &self.game,
        )?;
        Ok(GameResult { outcome, digest, seats: self.results, log: None })
    }
}

/// Asks a seat that is not a program for its move. Returns `None` if the turn is cancelled.
fn ask_without_clock(
    mover: &mut Option<Seated>,
    game: &GameInProgress,
    seat: Seat,
    mut idle_seat: IdleSeat,
) -> Option<(Response, Option<Remark>, TurnTime)> {
    let asked = Instant::now();
    let (response, remark) = match mover {
        Some(Seated::AtConsole(console)) => (console.ask(game, seat), None),
        Some(Seated::Remote(remote)) => {
            let keeps_waiting = || {
                pause(GESTURE_CHECK_EVERY, idle_seat.program.as_deref_mut());
                !idle_seat.is_turn_cancelled()
            };
            (remote.ask(game, seat, keeps_waiting)?, None)
        }
        Some(Seated::Script(responses)) => match responses.pop_front() {
            Some(response) => (response, None),
            None => (Response::Resigned, Some(Remark::RecordingRanOut)),
        },
        Some(Seated::Recording(recording)) => (recording.respond(game, seat), None),
        Some(Seated::Program(_)) | None => (Response::Resigned, None),
    };
    let wall = asked.elapsed();
    Some((response, remark, TurnTime { charged: wall, wall }))
}
