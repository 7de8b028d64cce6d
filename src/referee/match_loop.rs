//! The match loop. All of gridref's programs play their games with this loop.

use std::collections::VecDeque;
use std::io;
use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::asking::ask_program;
use super::clock::{CannotJudge, Turn};
use super::idle_seats::{Cancelled, IdleSeats};
use super::match_seat::{MatchSeat, may_be_out_of_control};
use super::pace::Pace;
use super::result::TurnTime;
use super::seated::Seated;
use super::{GameResult, GameSpec, MatchOptions, Variation};
use crate::games::outside::Position;
use crate::games::terms::Clock;
use crate::games::{GameInProgress, Outcome, Remark, Seat, SeatList, SeatSet, Status};
use crate::intake::WorkingCopy;
use crate::log::{End, Event, JudgedTurn, Note, Response, Sink, Start, judge};
use crate::process::os::{Scratch, shutdown};
use crate::process::{Ended, ExitingPlayer, pause};
use crate::text::format_duration;

/// How long a player has to exit, in the test of whether it exits at the end of its input.
pub const TIME_TO_EXIT: Duration = Duration::from_secs(2);
const GESTURE_CHECK_EVERY: Duration = Duration::from_millis(10);
const FIRST_TURNS_SAMPLED: u32 = 8;
const SAMPLE_EVERY: u32 = 40;

const OTHER_RULES: &str = "the rules have changed, and no longer give the positions of that log";

pub struct Match {
    start: Start,
    game: GameInProgress,
    /// Turns that are played before anyone is asked. They come from another log, or from `--opening`.
    opening: VecDeque<Event>,
    seats: SeatList<MatchSeat>,
    clock: Clock,
    pace: Pace,
    grace: Duration,
    notes_slow_exits: bool,
    can_be_repeated: bool,
    stop: Arc<AtomicBool>,
    variation: Option<(Seat, Variation)>,
    /// This field comes after `seats` so that it is dropped later: the files must exist until the players end.
    _files: TemporaryFiles,
}

/// The temporary files that a game's players run from.
#[derive(Default)]
pub struct TemporaryFiles {
    pub working_copies: Vec<WorkingCopy>,
    /// The folder that holds the player's other file name, for `Variation::OtherName`.
    pub alias_folder: Option<Scratch>,
}

/// Where the response for a turn came from.
enum Origin {
    Player(TurnTime),
    /// The turn is part of the opening, which has this event for it.
    Opening(Box<Event>),
    /// The referee played for the seat.
    Referee,
}

/// A player's answer to a prompt.
struct Answered {
    response: Response,
    remark: Option<Remark>,
    time: TurnTime,
}

impl Match {
    pub(super) fn new(
        spec: &GameSpec,
        start: Start,
        game: GameInProgress,
        seated: SeatList<Seated>,
        match_options: &MatchOptions,
        files: TemporaryFiles,
    ) -> Match {
        // Skip this in a series: with small games, measuring the exact peak would take a tenth of the time.
        let notes_peak_memory = match_options.reports_usage && !spec.in_series;
        let seat = |(seat, seated)| MatchSeat::new(seated, start.protocol(seat), notes_peak_memory);
        Match {
            seats: seated.seats().zip(seated.0).map(seat).collect(),
            start,
            game,
            opening: VecDeque::new(),
            clock: spec.clock,
            pace: Pace::default(),
            grace: spec.exit_time.unwrap_or(match_options.grace),
            notes_slow_exits: match_options.notes_slow_exits,
            can_be_repeated: match_options.can_be_repeated,
            stop: Arc::clone(&match_options.stop),
            variation: spec.variation,
            _files: files,
        }
    }

    pub(super) fn with_opening(mut self, opening: Vec<Event>) -> Match {
        self.start.from_move = Some(opening.len() as u32);
        Match { opening: opening.into(), ..self }
    }

    /// Gives the players the handshake of `first`, for a match that begins at a later position of the game.
    pub(super) fn with_handshake_of(mut self, first: Option<&Arc<Position>>) -> Match {
        for (seat, first) in self.seats.0.iter_mut().zip(first.into_iter().cycle()) {
            seat.protocol.begin_at(first);
        }
        self
    }

    /// Plays the opening and then one turn of `seat`, which must be to move then, and shuts its player down. The referee
    /// plays for any seat that moves at once with it. `has_missed_turns` says that the game began in mid-play.
    pub fn play_one_turn(mut self, seat: Seat, has_missed_turns: bool, sink: &mut dyn Sink) -> Result<()> {
        self.greet();
        if has_missed_turns {
            self.seats[seat].protocol.miss_turns();
        }
        while self.seats[seat].result.conduct.turns == 0 && self.game.status().first_mover().is_some() {
            self.play_step(self.game.status().movers(), |mover| mover == seat, sink)?;
        }
        self.say_farewell_on_the_wire(seat);
        self.seats[seat].dismiss(self.grace);
        self.wait_for_exits();
        if let Some(leaving) = self.seats[seat].leaving.take() {
            sink.record(&Event::Stderr { seat, text: leaving.into_ended().stderr }, &self.game)?;
        }
        Ok(())
    }

    /// Plays the game to the end. Fails if `sink` fails, or with [`CannotJudge`] if a turn cannot be timed. No clock
    /// runs while `sink` is called.
    pub fn play(self, sink: &mut dyn Sink) -> Result<GameResult> {
        self.play_steps(sink).map_err(|error| match error.is::<io::Error>() {
            true => error.context("cannot write the game's output"),
            false => error,
        })
    }

    fn greet(&mut self) {
        for seat in self.seats.seats() {
            if let Some(program) = self.seats[seat].program() {
                program.splits_prompts = self.variation == Some((seat, Variation::PromptsInParts));
            }
            self.seats[seat].protocol.observe(&self.game);
            self.seats[seat].send(|protocol, out| protocol.write_greeting(&self.game, out));
        }
    }

    /// Tells a player to exit before its game is over, if its wire has a way to say that.
    fn say_farewell_on_the_wire(&mut self, seat: Seat) {
        let farewell = self.seats[seat].protocol.wire_of(&self.game).map(|wire| wire.farewell.as_bytes());
        self.seats[seat].send(|_, out| out.extend(farewell.unwrap_or_default()));
    }

    fn play_steps(mut self, sink: &mut dyn Sink) -> Result<GameResult> {
        self.greet();
        sink.record(&Event::Start(self.start.clone().into()), &self.game)?;
        loop {
            match self.game.status() {
                Status::ToMove(movers) => self.play_step(movers, |_| true, sink)?,
                Status::Over(outcome) => return Ok(self.finish(outcome, sink)?),
            }
        }
    }

    /// Gets a response for each of the `movers`, and then plays them all. Nothing is played or logged until every mover
    /// has answered, so each is asked from the same position, and none can learn another's reply.
    fn play_step(
        &mut self,
        movers: SeatSet,
        is_asked: impl Fn(Seat) -> bool,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let clock = self.game.clock(self.clock);
        // An opening may end among moves that are made at once. The seats after it have then missed no position.
        if self.opening.len() >= movers.count() {
            self.seats.0.iter_mut().for_each(|seat| seat.protocol.miss_turns());
        }
        let mut responses = Vec::with_capacity(movers.count());
        let mut origins = [const { Origin::Referee }; Seat::MOST];
        for seat in movers.iter() {
            if let Some(event) = self.opening.pop_front() {
                ensure!(event.turn().is_some_and(|(mover, _)| mover == seat), OTHER_RULES);
                responses.push((seat, Response::repeating(&event)));
                origins[seat.index()] = Origin::Opening(event.into());
            } else if self.has_reached_thinking_limit(seat) {
                responses.push((seat, Response::Resigned));
            } else if let Some(reply) = self.reply_on_behalf_of(seat, is_asked(seat)) {
                self.seats[seat].result.turns_played_for_it += 1;
                responses.push((seat, reply.into()));
            } else {
                let Answered { response, remark, time } = match self.ask(seat, clock)? {
                    Ok(answered) => answered,
                    Err(Cancelled::GameStopped) => bail!("the game was stopped"),
                    Err(Cancelled::Resigned(other)) => {
                        responses = vec![(other, Response::Resigned)];
                        break;
                    }
                };
                shutdown::wait_if_underway();
                remark.map_or(Ok(()), |remark| self.note(seat, remark, sink))?;
                responses.push((seat, response));
                origins[seat.index()] = Origin::Player(time);
            }
        }
        // As when a log is read, the new position comes with the last of the turns that are played at once.
        let before = (responses.len() > 1).then(|| self.game.clone());
        if self.game.info().wire.is_some() {
            let time =
                |seat: Seat| if let Origin::Player(time) = origins[seat.index()] { Some(time) } else { None };
            self.game.set_banks(SeatList::from_fn(self.seats.count(), |seat| {
                self.seats[seat].bank_after(time(seat), clock)
            }));
        }
        let turns = judge(&mut self.game, responses)?;
        let count = turns.len();
        for (number, turn) in (1..).zip(turns) {
            let origin = std::mem::replace(&mut origins[turn.seat.index()], Origin::Referee);
            let event = self.complete(turn, origin, clock)?;
            sink.record(&event, before.as_ref().filter(|_| number < count).unwrap_or(&self.game))?;
        }
        self.seats.0.iter_mut().for_each(|seat| seat.protocol.observe(&self.game));
        Ok(())
    }

    /// Counts a turn for its seat, and returns its whole event. A player whose turn failed is dismissed.
    fn complete(
        &mut self,
        JudgedTurn { seat, mut event, cause }: JudgedTurn,
        origin: Origin,
        clock: Clock,
    ) -> Result<Event> {
        match (origin, &mut event) {
            (Origin::Opening(logged), _) => {
                ensure!(Position::are_same(logged.position(), event.position()), OTHER_RULES);
                return Ok(*logged);
            }
            (Origin::Player(time), Event::Move(played)) => {
                self.seats[seat].complete_move(played, time, clock);
                if self.variation == Some((seat, Variation::InputEndsEarly)) {
                    self.say_farewell_on_the_wire(seat);
                    self.seats[seat].dismiss(TIME_TO_EXIT);
                }
            }
            (Origin::Player(time), Event::Fault(failed) | Event::Retire(failed)) => {
                self.seats[seat].complete_failure(failed, cause, time, &self.game, self.grace);
            }
            _ => {}
        }
        Ok(event)
    }

    fn has_reached_thinking_limit(&self, seat: Seat) -> bool {
        let thinking = Duration::from_micros(self.seats[seat].result.conduct.thinking_us);
        matches!(self.variation, Some((limited, Variation::ThinkingLimit(most))) if limited == seat && thinking >= most)
    }

    /// Returns a legal move for the referee to play in place of `seat`, or `None` if the player must play this turn
    /// itself. The referee plays for a seat that is not asked, and on most turns under `Variation::SampledTurns`.
    fn reply_on_behalf_of(&self, seat: Seat, is_asked: bool) -> Option<String> {
        let turn = self.game.turn(seat);
        let is_left_out_of_sample = self.variation == Some((seat, Variation::SampledTurns))
            && turn > FIRST_TURNS_SAMPLED
            && !turn.is_multiple_of(SAMPLE_EVERY);
        if is_asked && !is_left_out_of_sample { None } else { self.game.view(seat).any_legal_move() }
    }

    /// Asks `seat` for its move. The inner error says that the turn was cancelled.
    fn ask(&mut self, seat: Seat, clock: Clock) -> Result<Result<Answered, Cancelled>, CannotJudge> {
        if matches!(self.seats[seat].seated, Some(Seated::AtConsole(_))) {
            // Reading the console blocks this thread, so first wait for any program that is exiting.
            self.wait_for_exits();
        }
        let (earlier, from_mover) = self.seats.0.split_at_mut(seat.index());
        let (mover, later) = from_mover.split_first_mut().expect("the seat to move is one of the game's");
        let others = earlier.iter_mut().chain(later);
        let mut idle = IdleSeats::new(others, !self.game.rules_hear_of_faults(), &self.stop);
        if let Err(cancelled) = idle.check() {
            return Ok(Err(cancelled));
        }
        let limit = mover.time_limit(clock);
        let Some(Seated::Program(program)) = &mut mover.seated else {
            return Ok(ask_without_clock(&mut mover.seated, &self.game, seat, idle));
        };
        let turn = Turn {
            kind: self.clock.kind,
            limit,
            can_be_repeated: self.can_be_repeated,
            pace: &mut self.pace,
            idle,
        };
        Ok(ask_program(program, &mut mover.protocol, &self.game, turn)?.map(|(answer, time)| match answer {
            Ok(reply) => Answered { response: Response::Reply(reply.line), remark: reply.remark, time },
            Err(cause) => {
                // The program is dismissed only after the step, and must not slow the seats that are asked until then.
                if may_be_out_of_control(cause.kind()) {
                    program.group().set_paused(true);
                }
                Answered { response: Response::Failed(cause), remark: None, time }
            }
        }))
    }

    /// Records a remark about `seat`, unless one of the same kind was already recorded.
    fn note(&mut self, seat: Seat, remark: Remark, sink: &mut dyn Sink) -> io::Result<()> {
        let remarks = &mut self.seats[seat].result.remarks;
        if remarks.iter().any(|earlier| discriminant(earlier) == discriminant(&remark)) {
            return Ok(());
        }
        let message = remark.to_string();
        remarks.push(remark);
        sink.record(&Event::Note(Note { seat, message }), &self.game)
    }

    fn wait_for_exits(&mut self) {
        ExitingPlayer::wait_for_exit(self.seats.0.iter_mut().filter_map(|seat| seat.leaving.as_mut()));
    }

    fn finish(mut self, outcome: Outcome, sink: &mut dyn Sink) -> io::Result<GameResult> {
        for seat in &mut self.seats.0 {
            seat.send(|protocol, out| protocol.write_farewell(&self.game, &outcome, out));
            seat.dismiss(self.grace);
        }
        // Wait for every program to exit before calling `sink`, because `sink` may block for any length of time.
        self.wait_for_exits();
        let mut usage = Vec::new();
        for seat in self.seats.seats() {
            let ended = self.seats[seat].leaving.take().map(ExitingPlayer::into_ended);
            usage.push(ended.as_ref().map(|ended| ended.usage));
            let Some(Ended { stderr: text, exit, .. }) = ended else { continue };
            let result = &mut self.seats[seat].result;
            let was_killed = exit.is_none() && result.fault.is_none();
            result.exit = exit;
            if !text.is_empty() {
                sink.record(&Event::Stderr { seat, text }, &self.game)?;
            }
            if was_killed && self.notes_slow_exits {
                let message = format!(
                    "it was still running {} after its input ended, so it was killed. If it needs longer, such as to save a file, give --exit-time",
                    format_duration(self.grace)
                );
                sink.record(&Event::Note(Note { seat, message }), &self.game)?;
            }
            match self.game.coach().remark(seat) {
                Some(Remark::PoorPlay { problem }) if self.seats[seat].sent_extra_lines => {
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
        let seats = self.seats.0.into_iter().map(|seat| seat.result).collect();
        Ok(GameResult { outcome, digest, seats, log: None })
    }
}

/// Asks a seat that is not a program for its move.
fn ask_without_clock(
    mover: &mut Option<Seated>,
    game: &GameInProgress,
    seat: Seat,
    mut idle: IdleSeats,
) -> Result<Answered, Cancelled> {
    let asked = Instant::now();
    let (response, remark) = match mover {
        Some(Seated::AtConsole(console)) => (console.ask(game, seat), None),
        Some(Seated::Remote(remote)) => {
            let wait_briefly = || {
                pause(GESTURE_CHECK_EVERY, &mut idle.programs);
                idle.check()
            };
            (remote.ask(game, seat, wait_briefly)?, None)
        }
        Some(Seated::Script(responses)) => match responses.pop_front() {
            Some(response) => (response, None),
            None => (Response::Resigned, Some(Remark::RecordingRanOut)),
        },
        Some(Seated::Recording(recording)) => (recording.respond(game, seat), None),
        Some(Seated::Program(_)) | None => (Response::Resigned, None),
    };
    let wall = asked.elapsed();
    Ok(Answered { response, remark, time: TurnTime { charged: wall, wall } })
}
