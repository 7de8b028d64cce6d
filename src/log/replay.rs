//! Re-judges a log by the rules. Every reader gets its positions this way.

use anyhow::{Result, bail};

use super::{End, Event, Reader, Setback, Sink, Start, legacy};
use crate::games::notation::{joined, quoted};
use crate::games::{FaultKind, Outcome, Penalty, Rules, Seat, Status, Table};

pub struct Replay {
    reader: Reader,
    pub start: Start,
    pub table: Box<dyn Table>,
    /// Set once the `end` event has been read and found true.
    pub end: Option<End>,
}

impl Replay {
    pub fn new(mut reader: Reader) -> Result<Replay> {
        let start = reader.start()?;
        let table = Rules::named(&start.game).and_then(|rules| (rules.open)(&start.settings, start.seed));
        let table = table.map_err(|problem| reader.error(problem))?;
        Ok(Replay { reader, start, table, end: None })
    }

    /// Reads one event and plays it.
    pub fn advance(&mut self) -> Result<Option<Event>> {
        self.advance_with(|_, _| {})
    }

    /// As [`Self::advance`], but first shows the event to `before`, with the position that it met.
    pub fn advance_with(&mut self, before: impl FnOnce(&Event, &dyn Table)) -> Result<Option<Event>> {
        let Some(event) = self.reader.next_event()? else { return Ok(None) };
        self.check_order(&event).map_err(|problem| self.reader.error(problem))?;
        before(&event, &*self.table);
        self.apply(&event).map_err(|problem| self.reader.error(problem))?;
        Ok(Some(event))
    }

    fn check_order(&self, event: &Event) -> Result<(), String> {
        let Some((seat, turn)) = event.turn() else { return Ok(()) };
        match self.table.status() {
            Status::Over(outcome) => Err(format!("the game was already over: {}", outcome.reason)),
            Status::ToMove(mover) if mover != seat => {
                Err(format!("it is player {mover}'s turn, not player {seat}'s"))
            }
            _ if turn != self.table.turn(seat) => {
                Err(format!("this is player {seat}'s turn {}, not its turn {turn}", self.table.turn(seat)))
            }
            _ => Ok(()),
        }
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Start(_) => return Err("a second game starts here; a log holds one".to_owned()),
            Event::Move(played) => {
                let result =
                    self.table.play(played.seat, &played.reply).map_err(|refusal| refusal.message)?;
                if result != played.result {
                    let (reply, logged) = (quoted(&played.reply), quoted(&played.result));
                    return Err(format!("by the rules {reply} gives {result:?}, but the log says {logged}"));
                }
            }
            Event::Fault(setback) => self.apply_setback(setback, false)?,
            Event::Retire(setback) => self.apply_setback(setback, true)?,
            Event::Resign { seat, .. } => self.table.resign(*seat),
            Event::End(end) => self.apply_end(end)?,
            Event::Stderr { .. } | Event::Note(_) | Event::Unknown => {}
        }
        Ok(())
    }

    fn apply_setback(&mut self, setback: &Setback, excused: bool) -> Result<(), String> {
        let Setback { seat, failure, reply, .. } = setback;
        match reply.as_ref().map(|reply| self.table.play(*seat, reply)) {
            Some(Ok(_)) => return Err(format!("the log calls this reply {}, but it is legal", failure.kind)),
            Some(Err(refusal)) if refusal.kind != failure.kind => {
                return Err(format!("the log calls this reply {}, but {}", failure.kind, refusal.message));
            }
            None if failure.kind == FaultKind::Illegal => {
                return Err("the illegal reply is missing".to_owned());
            }
            _ => {}
        }
        match (self.table.drop_out(*seat, setback.lapse()) == Penalty::Excused, excused) {
            (true, false) => Err(format!("player {seat} had no move, so this is not a fault")),
            (false, true) => Err(format!("this is a fault by player {seat}, but the log excuses it")),
            _ => Ok(()),
        }
    }

    fn apply_end(&mut self, end: &End) -> Result<(), String> {
        let (Status::Over(outcome), None) = (self.table.status(), &self.end) else {
            return Err("by the rules the game does not end here".to_owned());
        };
        let result = |outcome: &Outcome| {
            let winner = outcome.winner.as_ref().map_or("none".to_owned(), Seat::to_string);
            format!("winner {winner} and scores {}", joined(outcome.scores.0, "-"))
        };
        if result(&outcome) != result(&end.outcome) {
            return Err(format!(
                "the rules give {}, but the log says {}",
                result(&outcome),
                result(&end.outcome)
            ));
        }
        if self.table.digest() != end.digest {
            return Err("a move was changed: the replies do not match the digest".to_owned());
        }
        // The log's own wording of the reason has not been checked, so it is not passed on.
        self.end = Some(End { outcome, ..end.clone() });
        Ok(())
    }
}

/// Feeds a log to `sink`, as far as the log goes. It may be an original Filler referee's.
pub fn play_back(mut reader: Reader, sink: &mut dyn Sink) -> Result<()> {
    if reader.peek()?.is_some_and(legacy::read::recognizes) {
        return legacy::read::play_back(reader, sink);
    }
    let mut replay = Replay::new(reader)?;
    sink.record(&Event::Start(replay.start.clone()), &*replay.table)?;
    while let Some(event) = replay.advance()? {
        sink.record(&event, &*replay.table)?;
    }
    Ok(())
}

/// Re-judges a whole log.
pub fn verify(reader: Reader) -> Result<(Start, End)> {
    let mut replay = Replay::new(reader)?;
    while replay.advance()?.is_some() {}
    match replay.end {
        Some(end) => Ok((replay.start, end)),
        None => bail!(
            "{} has no `end` event: the game was not finished, or the log is cut off",
            replay.reader.name
        ),
    }
}
