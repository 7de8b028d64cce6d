//! Writes the stdout and the `filler.trace` of 42's referee.

use std::io::{self, Write};

use super::Shadow;
use crate::games::filler::{Dialect, Filler, tokens_42};
use crate::games::{BySeat, FaultKind, Outcome, Seat, Showing};
use crate::log::{Event, Setback, Sink, Start};

/// Five lines that start with `#`: visualizers skip them by count, and scripts look for `fin`.
const BANNER: &str = "\
# ------------- gridref filler_vm ------------ #
#                                              #
#    A stand-in for 42's Filler referee 1.1    #
#                                              #
# -------------------------------------------- #
";

pub struct VmOutput<O, T> {
    stdout: O,
    trace: T,
    /// `None` when quiet, since no board is printed then.
    shadow: Option<Shadow>,
    paths: Vec<String>,
    deaths: BySeat<Option<&'static str>>,
    text: Vec<u8>,
}

impl<O: Write, T: Write> VmOutput<O, T> {
    /// `game` is the first position, or `None` for the quiet form.
    pub fn new(stdout: O, trace: T, game: Option<Filler>) -> Self {
        VmOutput {
            stdout,
            trace,
            shadow: game.map(Shadow),
            paths: Vec::new(),
            deaths: BySeat::default(),
            text: Vec::new(),
        }
    }

    fn start(&mut self, start: &Start) -> io::Result<()> {
        writeln!(self.trace, "seed = {}", start.seed)?;
        self.text.extend(BANNER.bytes());
        for (seat, player) in Seat::BOTH.into_iter().zip(&start.players) {
            let path = start.wire(seat).path;
            if player.command.is_some() {
                writeln!(self.text, "launched {path}")?;
                if self.shadow.is_some() {
                    writeln!(self.text, "$$$ exec p{seat} : [{path}]")?;
                }
            }
            self.paths.push(path);
        }
        Ok(())
    }

    fn got(&mut self, seat: Seat, reply: &str) -> io::Result<()> {
        match self.shadow.as_ref().and_then(|_| tokens_42(reply)) {
            Some([row, column]) => writeln!(self.text, "<got ({}): [{row}, {column}]", letter(seat)),
            None => Ok(()),
        }
    }

    fn setback(&mut self, Setback { seat, failure, reply, .. }: &Setback, score: u32) -> io::Result<()> {
        let problem = match failure.kind {
            FaultKind::Illegal => return self.got(*seat, reply.as_deref().unwrap_or_default()),
            FaultKind::Timeout => "timedout",
            _ => "error on input",
        };
        writeln!(self.text, "Player with {}: {problem}", letter(*seat))?;
        writeln!(self.trace, "{}: {problem}", letter(*seat))?;
        let death = match failure.signal.as_deref() {
            Some("SIGSEGV") => "Segfault",
            Some("SIGBUS") => "Bus error",
            _ => return Ok(()),
        };
        self.deaths[*seat] = Some(death);
        let line = format!("{}: {death} at {score}\n", self.paths[seat.index()]);
        self.text.extend(line.bytes());
        self.trace.write_all(line.as_bytes())
    }

    fn end(&mut self, outcome: &Outcome) -> io::Result<()> {
        for (seat, path) in Seat::BOTH.into_iter().zip(&self.paths) {
            writeln!(self.text, "== {} fin: {}", letter(seat), outcome.scores[seat])?;
            if let Some(death) = self.deaths[seat] {
                writeln!(self.text, "{path} {death}")?;
            }
        }
        if self.paths.len() < 2 {
            return Ok(());
        }
        let verdict =
            outcome.winner.map_or("draw".to_owned(), |seat| format!("{} won", self.paths[seat.index()]));
        let BySeat([one, two]) = outcome.scores;
        self.trace.write_all(format!("{verdict}\nScore:\n{one}AGAINST{two}\n").as_bytes())
    }
}

fn letter(seat: Seat) -> char {
    Dialect::FortyTwo.symbol(seat).into()
}

impl<O: Write, T: Write> Sink for VmOutput<O, T> {
    fn record(&mut self, event: &Event, position: &dyn Showing) -> io::Result<()> {
        self.text.clear();
        match event {
            Event::Start(start) => self.start(start)?,
            Event::Move(played) => self.got(played.seat, &played.reply)?,
            Event::Fault(setback) | Event::Retire(setback) => {
                self.setback(setback, position.scores()[setback.seat])?
            }
            Event::End(end) => self.end(&end.outcome)?,
            _ => {}
        }
        if let Some(shadow) = &mut self.shadow
            && (event.turn().is_some() || matches!(event, Event::Start(_)))
        {
            shadow.follow(event);
            let view = shadow.view();
            if matches!(event, Event::Start(_) | Event::Move(_)) {
                view.write_board(true, &mut self.text);
            }
            // The next piece is printed before its player answers, so a person can play from stdout.
            if !shadow.is_over() {
                view.piece.write(view.dialect, &mut self.text);
            }
        }
        if self.text.is_empty() { Ok(()) } else { self.stdout.write_all(&self.text) }
    }
}
