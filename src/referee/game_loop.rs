//! The match loop. Every game, in every binary, is played here.

use std::io;
use std::time::{Duration, Instant};

use tokio::task::JoinHandle;

use super::Clock;
use crate::games::protocol::{Protocol, Wire};
use crate::games::{BySeat, FaultKind, Outcome, Seat, Status, Table};
use crate::log::{End, Event, Note, Setback, Sink, Start, judge};
use crate::milliseconds;
use crate::player::{Departure, Player, Reply, Response, shutdown};

pub const RAN_AHEAD: &str = "It sent more than one line on a turn, and each line answers a later prompt; print debug output to stderr.";

pub struct Match {
    start: Start,
    table: Box<dyn Table>,
    /// `None` for an empty seat, and for one whose player has left.
    players: BySeat<Option<Player>>,
    leaving: BySeat<Option<JoinHandle<Departure>>>,
    wires: BySeat<Wire>,
    warned: Vec<(Seat, &'static str)>,
    /// The seat has sent a line early. That is allowed, but explains a later mistake.
    ran_ahead: BySeat<bool>,
    clock: Clock,
}

impl Match {
    pub(super) fn new(
        start: Start,
        table: Box<dyn Table>,
        players: BySeat<Option<Player>>,
        clock: Clock,
    ) -> Match {
        let wires = BySeat::from_fn(|seat| start.wire(seat));
        Match {
            start,
            table,
            players,
            leaving: BySeat::default(),
            wires,
            warned: Vec::new(),
            ran_ahead: BySeat::default(),
            clock,
        }
    }

    /// Sends one seat its prompts in parts.
    pub fn trickle_to(&mut self, seat: Seat) {
        if let Some(Player::Program(program)) = &mut self.players[seat] {
            program.trickle();
        }
    }

    /// Plays to the end. Only `sink` can fail, and no clock runs while it is called.
    pub async fn play(mut self, sink: &mut dyn Sink) -> io::Result<End> {
        for seat in Seat::BOTH {
            if let Some(Player::Program(program)) = &mut self.players[seat] {
                program.send(|out| self.wires[seat].write_greeting(&*self.table, out));
            }
        }
        sink.record(&Event::Start(self.start.clone()), &*self.table)?;
        loop {
            match self.table.status() {
                Status::ToMove(seat) => self.take_turn(seat, sink).await?,
                Status::Over(outcome) => return self.finish(outcome, sink).await,
            }
        }
    }

    async fn take_turn(&mut self, seat: Seat, sink: &mut dyn Sink) -> io::Result<()> {
        if matches!(&self.players[seat], Some(Player::Script(replies)) if replies.is_empty()) {
            let message = "its recorded replies have run out, so it resigns".to_owned();
            sink.record(&Event::Note(Note { seat, message }), &*self.table)?;
        }
        let asked = Instant::now();
        let response = self.ask(seat, self.clock.limit(self.table.turn(seat))).await;
        let time_ms = milliseconds(asked.elapsed());
        shutdown::wait_if_underway();
        if let Response::Reply(Reply { warning: Some(warning), .. }) = response
            && !self.warned.contains(&(seat, warning))
        {
            self.warned.push((seat, warning));
            sink.record(&Event::Note(Note { seat, message: warning.to_owned() }), &*self.table)?;
        }
        let mut event = judge(&mut *self.table, seat, response, time_ms);
        match (&mut event, &mut self.players[seat]) {
            (Event::Move(played), Some(Player::Program(program))) => {
                played.stderr = program.stderr_of_move();
                self.ran_ahead[seat] |= program.is_ahead();
            }
            (Event::Fault(setback) | Event::Retire(setback), Some(Player::Program(program))) => {
                setback.stderr = program.stderr_of_failure(&mut setback.failure);
                let extra = match setback.failure.kind {
                    FaultKind::Illegal if self.ran_ahead[seat] => Some(RAN_AHEAD),
                    FaultKind::Illegal => None,
                    _ => wrong_protocol(&self.wires[seat], setback),
                };
                if let Some(extra) = extra {
                    let hint = setback.failure.hint.take();
                    setback.failure.hint =
                        Some(hint.map_or(extra.to_owned(), |hint| format!("{extra} {hint}")));
                }
                if matches!(self.table.status(), Status::ToMove(_)) {
                    program.yield_cpu();
                }
                // One that timed out may be spinning, and is not waited for.
                let spinning = setback.failure.kind == FaultKind::Timeout;
                self.dismiss(seat, if spinning { Duration::ZERO } else { self.clock.grace });
            }
            _ => {}
        }
        sink.record(&event, &*self.table)
    }

    async fn ask(&mut self, seat: Seat, limit: Option<Duration>) -> Response {
        let (mover, waiter) = self.players.split_mut(seat);
        let thinking = async {
            match mover {
                Some(Player::Program(program)) => {
                    program.send(|out| self.wires[seat].write_turn(&*self.table, out));
                    program.reply(limit).await.map_or_else(Response::Failed, Response::Reply)
                }
                Some(Player::Person(console)) => console.ask(&*self.table, seat),
                Some(Player::Remote(remote)) => Box::pin(remote.ask(&*self.table, seat)).await,
                Some(Player::Script(replies)) => replies.pop_front().unwrap_or(Response::Resigned),
                None => Response::Resigned,
            }
        };
        let Some(Player::Program(waiter)) = waiter else { return thinking.await };
        tokio::select! {
            biased;
            response = thinking => response,
            never = waiter.idle() => match never {},
        }
    }

    /// The player leaves in the background, so that the game need not wait for it.
    fn dismiss(&mut self, seat: Seat, grace: Duration) {
        if let Some(Player::Program(program)) = self.players[seat].take() {
            self.leaving[seat] = Some(tokio::spawn(program.dismiss(grace)));
        }
    }

    async fn finish(mut self, outcome: Outcome, sink: &mut dyn Sink) -> io::Result<End> {
        for seat in Seat::BOTH {
            if let Some(Player::Program(program)) = &mut self.players[seat] {
                program.send(|out| self.wires[seat].write_farewell(&*self.table, &outcome, out));
            }
            self.dismiss(seat, self.clock.grace);
        }
        let mut departures = Vec::new();
        for leaving in self.leaving.0.into_iter().take(self.start.players.len()) {
            departures.push(match leaving {
                Some(task) => Some(task.await?),
                None => None,
            });
        }
        let mut usage = Vec::new();
        for (seat, departure) in Seat::BOTH.into_iter().zip(departures) {
            usage.push(departure.as_ref().map(|departure| departure.usage));
            let Some(Departure { stderr: text, .. }) = departure else { continue };
            if !text.is_empty() {
                sink.record(&Event::Stderr { seat, text }, &*self.table)?;
            }
            if let Some(mut message) = self.table.remark(seat) {
                if self.ran_ahead[seat] {
                    message = format!("{message} {RAN_AHEAD}");
                }
                sink.record(&Event::Note(Note { seat, message }), &*self.table)?;
            }
        }
        let end = End { outcome, digest: self.table.digest(), usage };
        sink.record(&Event::End(end.clone()), &*self.table)?;
        Ok(end)
    }
}

/// A hint for a player whose very first turn suggests that it expected the other protocol.
fn wrong_protocol(wire: &Wire, setback: &Setback) -> Option<&'static str> {
    match wire.protocol {
        _ if setback.turn > 1 || setback.reply.is_some() => None,
        Protocol::Text if !setback.stderr.to_lowercase().contains("json") => None,
        Protocol::Text => Some("It was sent the text protocol. For JSON, name it as json:COMMAND."),
        Protocol::Json => Some("It was sent the JSON protocol; is that what it reads?"),
    }
}
