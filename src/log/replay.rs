//! Re-judges a log by the rules. Code that reads a gridref log gets its positions from here.

use anyhow::{Result, bail, ensure};

use super::stated::{SharedVerdicts, StatedVerdicts};
use super::{End, Event, Reader, Response, Start, judge};
use crate::games::outside::Position;
use crate::games::{FaultKind, GameInProgress, Outcome, Ranking, Status};
use crate::text::{counted, joined, lock, printable, quoted, warn_once};

/// The log cannot be judged, because the user did not name its rules program. The log itself may be valid.
#[derive(Debug, thiserror::Error)]
#[error(
    "{log}: the rules of {game} are a program, which a log never starts; name its folder with --game DIR"
)]
pub struct RulesNotNamed {
    log: String,
    game: String,
}

pub struct Replay {
    reader: Reader,
    pub start: Start,
    pub game: GameInProgress,
    /// The `end` event, once it has been read and checked against the rules.
    pub end: Option<End>,
    stated: Option<SharedVerdicts>,
    /// Turns that have been read, and that wait for the other seats that move at once with them.
    waiting: Vec<Event>,
}

impl Replay {
    /// Reads the log's first event and sets up its game. If the rules are another program, that program is not run: the
    /// positions and verdicts in the log are trusted.
    pub fn new(mut reader: Reader) -> Result<Replay> {
        let start = reader.start()?;
        let Some(rules) = &start.rules else { return Replay::judged(reader, start) };
        let (game, stated) = StatedVerdicts::begin(&start, rules).map_err(|problem| reader.error(problem))?;
        Ok(Replay { reader, start, game, end: None, stated: Some(stated), waiting: Vec::new() })
    }

    /// Sets up a replay that uses the registered rules with the game's name. Only the user can register a rules
    /// program. A log never can.
    fn judged(reader: Reader, start: Start) -> Result<Replay> {
        let entry = start.game_among(&reader.games);
        let is_program = entry.as_ref().is_ok_and(|entry| entry.folder().is_some());
        ensure!(
            is_program || start.rules.is_none(),
            RulesNotNamed { log: reader.name, game: printable(&start.game).into_owned() }
        );
        let game = entry.and_then(|entry| entry.rules.begin(&start.settings, start.seed));
        let game = game.map_err(|problem| reader.error(problem))?;
        if !Position::are_same(game.stated_position().as_ref(), start.position.as_ref()) {
            return Err(reader.error("the rules give another first position than the log has"));
        }
        if game.seats() != start.players.len() {
            return Err(
                reader.error(format!("`players` does not fit a game of {}", counted(game.seats(), "seat")))
            );
        }
        Ok(Replay { reader, start, game, end: None, stated: None, waiting: Vec::new() })
    }

    /// Reads one event and plays it. Moves that are made at once are played when the last of them is read.
    pub fn advance(&mut self) -> Result<Option<Event>> {
        self.advance_with(|_, _| {})
    }

    /// Works like [`Self::advance`], but first calls `before` with the event and the position before that event.
    pub fn advance_with(&mut self, before: impl FnOnce(&Event, &GameInProgress)) -> Result<Option<Event>> {
        let Some(mut event) = self.reader.next_event()? else { return Ok(None) };
        if let Event::End(End { outcome, .. }) = &mut event
            && self.game.seats() == 1
            && outcome.ranking == Ranking::Drawn
        {
            // Before games had a number of seats, a solo game was logged as a draw against an empty seat.
            *outcome = Outcome::solo(outcome.scores.0[0], outcome.reason.clone());
        }
        self.check_order(&event).map_err(|problem| self.reader.error(problem))?;
        before(&event, &self.game);
        self.apply(&event).map_err(|problem| self.reader.error(problem))?;
        Ok(Some(event))
    }

    fn check_order(&self, event: &Event) -> Result<(), String> {
        let Some((seat, turn)) = event.turn() else { return Ok(()) };
        seat.check_among(self.game.seats())?;
        let movers = match self.game.status() {
            Status::ToMove(movers) => movers,
            Status::Over(outcome) => return Err(format!("the game was already over: {}", outcome.reason)),
        };
        let mover = movers.iter().nth(self.waiting.len()).unwrap_or(seat);
        let is_in_order = match event {
            // A person may resign while the opponent thinks, if that ends the game.
            Event::Resign { .. } if !self.game.rules_hear_of_faults() => true,
            Event::Abandon { .. } => movers.contains(seat),
            _ => seat == mover,
        };
        if !is_in_order {
            return Err(format!("it is player {mover}'s turn, not player {seat}'s"));
        }
        if turn != self.game.turn(seat) {
            return Err(format!(
                "this is player {seat}'s turn {}, not its turn {turn}",
                self.game.turn(seat)
            ));
        }
        Ok(())
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Start(_) => Err("a second game starts here; a log holds one".to_owned()),
            Event::End(end) => self.apply_end(end),
            Event::Stderr { .. } | Event::Note(_) | Event::Unknown => Ok(()),
            Event::Abandon { .. } => self.apply_step(&[event]),
            _ if self.waiting.len() + 1 < self.game.status().movers().count() => {
                self.waiting.push(event.clone());
                Ok(())
            }
            _ => {
                let earlier = std::mem::take(&mut self.waiting);
                self.apply_step(&earlier.iter().chain([event]).collect::<Vec<_>>())
            }
        }
    }

    /// Plays the turns of one step again, and checks that the rules make the same of them.
    fn apply_step(&mut self, step: &[&Event]) -> Result<(), String> {
        if let Some(stated) = &self.stated {
            lock(stated).expect(step, &self.game)?;
        }
        let responses = step.iter().filter_map(|event| Some((event.turn()?.0, Response::repeating(event))));
        let judged = judge(&mut self.game, responses).map_err(|error| error.0)?;
        step.iter().zip(judged).try_for_each(|(logged, judged)| check_turn(logged, &judged.event))
    }

    fn apply_end(&mut self, end: &End) -> Result<(), String> {
        let (Status::Over(outcome), None) = (self.game.status(), &self.end) else {
            return Err("by the rules the game does not end here".to_owned());
        };
        if (&outcome.ranking, &outcome.scores) != (&end.outcome.ranking, &end.outcome.scores) {
            let result = |outcome: &Outcome| {
                let ranks = outcome.ranks().map_or("none".to_owned(), |ranks| joined(ranks.0, ", "));
                format!("ranks {ranks} and scores {}", joined(&outcome.scores.0, ", "))
            };
            return Err(format!(
                "the rules give {}, but the log says {}",
                result(&outcome),
                result(&end.outcome)
            ));
        }
        if self.game.digest() != end.digest {
            return Err("a move was changed: the replies do not match the digest".to_owned());
        }
        // Use the outcome from the rules, because the log's wording of the reason has not been checked.
        self.end = Some(End { outcome, ..end.clone() });
        Ok(())
    }
}

/// Checks that a turn in a log is the one that the rules make of the same response.
fn check_turn(logged: &Event, judged: &Event) -> Result<(), String> {
    use Event::{Fault, Move, Retire};
    let reply = || quoted(logged.reply().unwrap_or_default());
    Err(match (logged, judged) {
        (Move(_), Fault(failed) | Retire(failed)) => failed.message.clone(),
        (Fault(said) | Retire(said), Move(_)) => {
            format!("the log calls this reply {}, but it is legal", said.kind)
        }
        (Fault(said) | Retire(said), _) if said.kind == FaultKind::Illegal && said.reply.is_none() => {
            "the illegal reply is missing".to_owned()
        }
        (Fault(said) | Retire(said), Fault(failed) | Retire(failed)) if said.kind != failed.kind => {
            format!("the log calls this reply {}, but {}", said.kind, failed.message)
        }
        (Fault(said), Retire(_)) => format!("player {} had no move, so this is not a fault", said.seat),
        (Retire(said), Fault(_)) => {
            format!("this is a fault by player {}, but the log excuses it", said.seat)
        }
        _ if !Position::are_same(logged.position(), judged.position()) => {
            format!("by the rules {} leads to another position than the log has", reply())
        }
        (Move(said), Move(played)) if said.result != played.result => {
            format!(
                "by the rules {} gives {:?}, but the log says {}",
                reply(),
                played.result,
                quoted(&said.result)
            )
        }
        _ => return Ok(()),
    })
}

/// Re-judges a whole log.
pub fn verify(mut reader: Reader) -> Result<(Start, End)> {
    let start = reader.start()?;
    let game = start.game_among(&reader.games).ok();
    let now = game.as_ref().and_then(|entry| entry.rules.description());
    if now.zip(start.rules.as_ref()).is_some_and(|(now, then)| !now.has_digest(&then.digest)) {
        warn_once(format!(
            "the rules of {} have changed since some of these games were played",
            printable(&start.game)
        ));
    }
    let mut replay = Replay::judged(reader, start)?;
    while replay.advance()?.is_some() {}
    match replay.end {
        Some(end) => Ok((replay.start, end)),
        None => bail!(
            "{} has no `end` event: the game was not finished, or the log is cut off",
            replay.reader.name
        ),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use serde_json::Value;

    use super::*;
    use crate::catalog::built_in_games;

    /// Verifies a stored log after `change` has edited its events, and returns the complaint, if there is one.
    fn complaint(change: impl FnOnce(&mut Vec<Value>)) -> Option<String> {
        let log = include_str!("../../tests/fixtures/v1/reversi.jsonl");
        let mut events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        change(&mut events);
        let text = joined(events, "\n") + "\n";
        verify(Reader::new("log", Cursor::new(text), &built_in_games())).err().map(|error| error.to_string())
    }

    #[test]
    fn an_event_from_a_later_release_is_passed_over() {
        assert_eq!(complaint(|events| events.insert(2, serde_json::json!({"event": "applause"}))), None);
    }

    #[test]
    fn each_kind_of_tampering_is_named() {
        type Change = fn(&mut Vec<Value>);
        let changes: [(Change, &str); 5] = [
            (|events| drop(events.remove(1)), "line 2: it is player 1's turn"),
            (|events| events[1]["result"] = "a triumph".into(), "but the log says \"a triumph\""),
            (|events| events.last_mut().unwrap()["scores"] = vec![0, 0].into(), "scores 0, 0"),
            (|events| events.last_mut().unwrap()["digest"] = "0".into(), "do not match the digest"),
            (|events| drop(events.pop()), "has no `end` event"),
        ];
        for (change, expected) in changes {
            let complaint = complaint(change).unwrap();
            assert!(complaint.contains(expected), "{complaint}");
        }
    }
}
