//! Writes the stdout and the `filler.trace` of 42's referee.

use std::io::{self, Write};

use super::game_copy::GameCopy;
use crate::games::filler::{Dialect, Filler, tokens_42};
use crate::games::{BySeat, FaultKind, GameInProgress, Outcome, Score, Seat};
use crate::log::{Event, FailedTurn, Sink, Start};

/// The banner must be five lines that start with `#`. Visualizers skip that many lines, and scripts search the output
/// for `fin`.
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
    /// The game whose boards are printed. `None` in quiet mode, which prints no board.
    copy: Option<GameCopy>,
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
            copy: game.map(GameCopy),
            paths: Vec::new(),
            deaths: BySeat::default(),
            text: Vec::new(),
        }
    }

    fn start(&mut self, start: &Start) -> io::Result<()> {
        writeln!(self.trace, "seed = {}", start.seed)?;
        self.text.extend(BANNER.bytes());
        for (seat, player) in Seat::BOTH.into_iter().zip(&start.players) {
            let path = start.protocol(seat).path;
            if player.command.is_some() {
                writeln!(self.text, "launched {path}")?;
                if self.copy.is_some() {
                    writeln!(self.text, "$$$ exec p{seat} : [{path}]")?;
                }
            }
            self.paths.push(path);
        }
        Ok(())
    }

    fn got(&mut self, seat: Seat, reply: &str) -> io::Result<()> {
        match self.copy.as_ref().and_then(|_| tokens_42(reply)) {
            Some([row, column]) => writeln!(self.text, "<got ({}): [{row}, {column}]", letter(seat)),
            None => Ok(()),
        }
    }

    fn failed_turn(&mut self, failed: &FailedTurn, score: Score) -> io::Result<()> {
        let FailedTurn { seat, reply, .. } = failed;
        let problem = match failed.kind {
            FaultKind::Illegal => return self.got(*seat, reply.as_deref().unwrap_or_default()),
            FaultKind::Timeout => "timedout",
            _ => "error on input",
        };
        writeln!(self.text, "Player with {}: {problem}", letter(*seat))?;
        writeln!(self.trace, "{}: {problem}", letter(*seat))?;
        let death = match failed.signal.as_deref() {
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
        let [one, two] = Seat::BOTH.map(|seat| outcome.scores[seat]);
        self.trace.write_all(format!("{verdict}\nScore:\n{one}AGAINST{two}\n").as_bytes())
    }
}

fn letter(seat: Seat) -> char {
    Dialect::FortyTwo.symbol(seat).into()
}

impl<O: Write, T: Write> Sink for VmOutput<O, T> {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        self.text.clear();
        match event {
            Event::Start(start) => self.start(start)?,
            Event::Move(played) => self.got(played.seat, &played.reply)?,
            Event::Fault(failed) | Event::Retire(failed) => {
                self.failed_turn(failed, position.scores()[failed.seat])?
            }
            Event::End(end) => self.end(&end.outcome)?,
            _ => {}
        }
        if let Some(copy) = &mut self.copy
            && (event.turn().is_some() || matches!(event, Event::Start(_)))
        {
            copy.follow(event);
            let view = copy.view();
            if matches!(event, Event::Start(_) | Event::Move(_)) {
                view.write_board(true, &mut self.text);
            }
            // The next piece is printed before its player answers, so a person can play from stdout.
            if !copy.is_over() {
                view.piece.write(view.dialect, &mut self.text);
            }
        }
        if self.text.is_empty() { Ok(()) } else { self.stdout.write_all(&self.text) }
    }
}
