//! Writes the stdout of 01-edu's referee, and the line on stderr that scripts look for.

use std::io::{self, Write};
use std::time::Duration;

use super::game_copy::{GameCopy, padding};
use crate::games::filler::{Dialect, Filler};
use crate::games::{FaultKind, GameInProgress, Outcome, Seat, Seed, View};
use crate::log::{Event, FailedTurn, Sink};

pub struct EngineOutput<O, E> {
    stdout: O,
    stderr: E,
    /// The game whose boards are printed. `None` in quiet mode, which prints no board.
    copy: Option<GameCopy>,
    /// How long to wait after each turn. No clock runs during this wait.
    pause: Duration,
    paths: Vec<String>,
    seed: Option<Seed>,
    stopped_by_fault: bool,
    text: Vec<u8>,
}

impl<O: Write, E: Write> EngineOutput<O, E> {
    /// `game` is the first position, or `None` for the quiet form.
    pub fn new(stdout: O, stderr: E, game: Option<Filler>, pause: Duration) -> Self {
        let copy = game.map(GameCopy);
        EngineOutput {
            stdout,
            stderr,
            copy,
            pause,
            paths: Vec::new(),
            seed: None,
            stopped_by_fault: false,
            text: Vec::new(),
        }
    }

    /// Prints a turn that has a reply. The reply contains its own line feed only if the player sent more output after
    /// it. Otherwise a line feed is added here.
    fn answer(&mut self, seat: Seat, reply: &str) -> io::Result<()> {
        self.turn(seat, reply, if reply.contains('\n') { "" } else { "\n" })
    }

    fn turn(&mut self, seat: Seat, sent: &str, ending: &str) -> io::Result<()> {
        let Some(view) = self.copy.as_ref().map(GameCopy::view) else { return Ok(()) };
        view.write_prompt(&mut self.text);
        writeln!(self.text, "-> Answer ({}): {sent}{ending}", char::from(Dialect::ZeroOne.symbol(seat)))?;
        self.text.extend(std::iter::repeat_n(b'\n', padding(&view)));
        Ok(())
    }

    fn failed_turn(&mut self, failed: &FailedTurn) -> io::Result<()> {
        let seat = &failed.seat;
        match &failed.reply {
            Some(reply) => self.answer(*seat, reply)?,
            None if failed.kind != FaultKind::Timeout => self.turn(*seat, &failed.received, "")?,
            None => {}
        }
        self.stopped_by_fault = failed.kind != FaultKind::Illegal;
        let error = match failed.kind {
            FaultKind::Illegal => return Ok(()),
            FaultKind::Timeout => "Timeout",
            _ => "Unexpected error",
        };
        self.stderr.write_all(format!("Error: {error} for player{seat}\n").as_bytes())
    }

    fn end(&mut self, outcome: &Outcome) -> io::Result<()> {
        if let Some(seed) = self.seed {
            writeln!(self.text, "seed: {seed}")?;
        }
        if self.stopped_by_fault {
            return Ok(());
        }
        for (seat, path) in Seat::BOTH.into_iter().zip(&self.paths) {
            writeln!(self.text, "Player{seat} ({path:>40}): {}", outcome.scores[seat])?;
        }
        match outcome.winner {
            Some(seat) => writeln!(self.text, "Player{seat} won!"),
            None => writeln!(self.text, "Player1 and Player2 have the same score, it's a draw!"),
        }
    }
}

impl<O: Write, E: Write> Sink for EngineOutput<O, E> {
    fn record(&mut self, event: &Event, _: &GameInProgress) -> io::Result<()> {
        self.text.clear();
        match event {
            Event::Start(start) => {
                self.seed = Some(start.seed);
                self.paths = Seat::BOTH.map(|seat| start.protocol(seat).path).into();
                for (seat, path) in Seat::BOTH.into_iter().zip(&self.paths) {
                    writeln!(self.text, "$$$ exec p{seat} : [{path}]")?;
                }
            }
            Event::Move(played) => self.answer(played.seat, &played.reply)?,
            Event::Fault(failed) | Event::Retire(failed) => self.failed_turn(failed)?,
            Event::End(end) => self.end(&end.outcome)?,
            _ => {}
        }
        if let Some(copy) = &mut self.copy {
            copy.follow(event);
        }
        if !self.text.is_empty() {
            self.stdout.write_all(&self.text)?;
        }
        if event.turn().is_some() && !self.pause.is_zero() {
            std::thread::sleep(self.pause);
        }
        Ok(())
    }
}
