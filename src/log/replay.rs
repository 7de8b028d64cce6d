//! Re-judges a log by the rules. Code that reads a gridref log gets its positions from here.

use anyhow::{Result, bail, ensure};

use super::stated::{SharedVerdicts, StatedVerdicts};
use super::{End, Event, FailedTurn, Reader, Start};
use crate::games::{FaultKind, GameInProgress, Outcome, Penalty, PlayError, Seat, Status};
use crate::text::{joined, lock, printable, quoted, warn_once};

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
}

impl Replay {
    /// Reads the log's first event and sets up its game. If the rules are another program, that program is not run: the
    /// positions and verdicts in the log are trusted.
    pub fn new(mut reader: Reader) -> Result<Replay> {
        let start = reader.start()?;
        let Some(rules) = &start.rules else { return Replay::judged(reader, start) };
        let (game, stated) = StatedVerdicts::begin(&start, rules).map_err(|problem| reader.error(problem))?;
        Ok(Replay { reader, start, game, end: None, stated: Some(stated) })
    }

    /// Sets up a replay that uses the registered rules with the game's name. Only the user can register a rules
    /// program. A log never can.
    fn judged(reader: Reader, start: Start) -> Result<Replay> {
        let entry = reader.games.find(&start.game);
        let is_program = entry.as_ref().is_ok_and(|entry| entry.folder().is_some());
        ensure!(
            is_program || start.rules.is_none(),
            RulesNotNamed { log: reader.name, game: printable(&start.game).into_owned() }
        );
        let game = entry.and_then(|entry| entry.rules.begin(&start.settings, start.seed));
        let game = game.map_err(|problem| reader.error(problem))?;
        if game.stated_position() != start.position {
            return Err(reader.error("the rules give another first position than the log has"));
        }
        Ok(Replay { reader, start, game, end: None, stated: None })
    }

    /// Reads one event and plays it.
    pub fn advance(&mut self) -> Result<Option<Event>> {
        self.advance_with(|_, _| {})
    }

    /// Works like [`Self::advance`], but first calls `before` with the event and the position before that event.
    pub fn advance_with(&mut self, before: impl FnOnce(&Event, &GameInProgress)) -> Result<Option<Event>> {
        let Some(event) = self.reader.next_event()? else { return Ok(None) };
        self.check_order(&event).map_err(|problem| self.reader.error(problem))?;
        before(&event, &self.game);
        self.apply(&event).map_err(|problem| self.reader.error(problem))?;
        Ok(Some(event))
    }

    fn check_order(&self, event: &Event) -> Result<(), String> {
        let Some((seat, turn)) = event.turn() else { return Ok(()) };
        match self.game.status() {
            Status::Over(outcome) => Err(format!("the game was already over: {}", outcome.reason)),
            // A person may resign while the opponent thinks.
            Status::ToMove(mover) if mover != seat && !matches!(event, Event::Resign { .. }) => {
                Err(format!("it is player {mover}'s turn, not player {seat}'s"))
            }
            _ if turn != self.game.turn(seat) => {
                Err(format!("this is player {seat}'s turn {}, not its turn {turn}", self.game.turn(seat)))
            }
            _ => Ok(()),
        }
    }

    fn apply(&mut self, event: &Event) -> Result<(), String> {
        if let Some(stated) = &self.stated {
            lock(stated).expect(event)?;
        }
        match event {
            Event::Start(_) => return Err("a second game starts here; a log holds one".to_owned()),
            Event::Move(played) => {
                let result = self.game.play(played.seat, &played.reply).map_err(|error| match error {
                    PlayError::Refused(error) => error.describe(&played.reply),
                    PlayError::RulesFailed(error) => error.0,
                })?;
                if self.game.stated_position() != played.position {
                    return Err(format!(
                        "by the rules {} leads to another position than the log has",
                        quoted(&played.reply)
                    ));
                }
                if result != played.result {
                    let (reply, logged) = (quoted(&played.reply), quoted(&played.result));
                    return Err(format!("by the rules {reply} gives {result:?}, but the log says {logged}"));
                }
            }
            Event::Fault(failed) => self.apply_failure(failed, false)?,
            Event::Retire(failed) => self.apply_failure(failed, true)?,
            Event::Resign { seat, .. } => self.game.resign(*seat),
            Event::Abandon { seat, .. } => self.game.abandon(*seat),
            Event::End(end) => self.apply_end(end)?,
            Event::Stderr { .. } | Event::Note(_) | Event::Unknown => {}
        }
        Ok(())
    }

    fn apply_failure(&mut self, failed: &FailedTurn, excused: bool) -> Result<(), String> {
        let FailedTurn { seat, kind, .. } = *failed;
        match &failed.reply {
            Some(reply) => match self.game.play(seat, reply) {
                Ok(_) => return Err(format!("the log calls this reply {kind}, but it is legal")),
                Err(PlayError::RulesFailed(error)) => return Err(error.0),
                Err(PlayError::Refused(error)) if error.kind() != kind => {
                    return Err(format!("the log calls this reply {kind}, but {}", error.describe(reply)));
                }
                Err(_) => {}
            },
            None if kind == FaultKind::Illegal => return Err("the illegal reply is missing".to_owned()),
            None => {}
        }
        match (failed.penalize(&mut self.game) == Penalty::Excused, excused) {
            (true, false) => Err(format!("player {seat} had no move, so this is not a fault")),
            (false, true) => Err(format!("this is a fault by player {seat}, but the log excuses it")),
            _ => Ok(()),
        }
    }

    fn apply_end(&mut self, end: &End) -> Result<(), String> {
        let (Status::Over(outcome), None) = (self.game.status(), &self.end) else {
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
        if self.game.digest() != end.digest {
            return Err("a move was changed: the replies do not match the digest".to_owned());
        }
        // Use the outcome from the rules, because the log's wording of the reason has not been checked.
        self.end = Some(End { outcome, ..end.clone() });
        Ok(())
    }
}

/// Re-judges a whole log.
pub fn verify(mut reader: Reader) -> Result<(Start, End)> {
    let start = reader.start()?;
    let game = reader.games.find(&start.game).ok();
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
            (|events| events.last_mut().unwrap()["scores"] = vec![0, 0].into(), "scores 0-0"),
            (|events| events.last_mut().unwrap()["digest"] = "0".into(), "do not match the digest"),
            (|events| drop(events.pop()), "has no `end` event"),
        ];
        for (change, expected) in changes {
            let complaint = complaint(change).unwrap();
            assert!(complaint.contains(expected), "{complaint}");
        }
    }
}
