//! What a rules program answers, and the checks that an answer must pass.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::picture::{Picture, Symbol};
use crate::text::{counted, quoted, require};
use crate::wire::Exchange;
use crate::{Info, Outcome, Ranking, Score, Seat, SeatList, SeatSet, Status};

const LONGEST_REPLY: usize = 1000;
const MOST_CLICKS: usize = 2;
const PROMPTS_OWN_WORDS: [&str; 4] = ["bank", "end", "go", "legal"];

/// An error that means that the rules program has a bug. No player is to blame, and the game has no result.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub String);

/// A position as a rules program states it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Position {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_move: Option<ToMove>,
    /// The legal moves of every seat that is to move, unless `legals` gives each seat its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub legal: Vec<LegalMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legals: Option<SeatList<Option<Vec<LegalMove>>>>,
    /// Some of the legal moves, from rules that cannot list them all. These two stand in place of `legal` and `legals`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sample: Vec<LegalMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<SeatList<Option<Vec<LegalMove>>>>,
    /// The text for each seat, in a game with a wire. For a seat that is to move, it ends with its prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send: Option<SeatList<Option<String>>>,
    /// The text in place of `send` for a seat that has missed the turns so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<SeatList<Option<String>>>,
    /// What each player goes through before its first turn. Only the first position's is used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub handshake: Vec<Exchange>,
    /// The number of lines in a reply, if the wire's usual form does not hold here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<NonZero<u16>>,
    /// The time limit that the rules set for this position's replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<NonZero<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Ending>,
    pub scores: SeatList<Score>,
    /// The result of the move that led to this position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub views: Option<SeatList<Map<String, Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw: Option<Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<SeatList<Picture>>,
    /// How each character of the board is drawn. Only the legend of the first position is used.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub legend: BTreeMap<char, Symbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a seat from 1 to 8, or a list of such seats")]
pub enum ToMove {
    /// One seat of a two-seat game. If it makes no move, it loses, and the rules are not told.
    Seat(Seat),
    /// Seats that move at once. The rules are told of each one's reply or fault.
    List(Vec<Seat>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = r#"a legal move is a string, or {"reply": "...", "cells": [[row, column]]}. A list for each seat goes in `legals`"#
)]
pub enum LegalMove {
    Reply(String),
    /// A move that a person makes by clicking `cells` in order. A null row or column matches any row or column.
    Clickable {
        reply: String,
        cells: Vec<[Option<u16>; 2]>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub winner: Option<Seat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranks: Option<SeatList<u8>>,
    pub reason: String,
}

impl LegalMove {
    pub fn reply(&self) -> &str {
        match self {
            LegalMove::Reply(reply) | LegalMove::Clickable { reply, .. } => reply,
        }
    }

    pub fn cells(&self) -> &[[Option<u16>; 2]] {
        match self {
            LegalMove::Reply(_) => &[],
            LegalMove::Clickable { cells, .. } => cells,
        }
    }

    fn check(&self, has_wire: bool) -> Result<(), String> {
        let reply = self.reply();
        let is_unfit = |c: char| c.is_control() && !(has_wire && c == '\n');
        let is_a_line = !reply.is_empty() && reply.trim() == reply && !reply.contains(is_unfit);
        if !is_a_line || reply.len() > LONGEST_REPLY || self.cells().len() > MOST_CLICKS {
            return Err(format!(
                "the legal move {} must be one line of at most {LONGEST_REPLY} bytes, with no space at its ends, and at most {MOST_CLICKS} cells",
                quoted(reply)
            ));
        }
        Ok(())
    }
}

impl Position {
    pub fn movers(&self) -> SeatSet {
        match &self.to_move {
            Some(ToMove::Seat(seat)) => SeatSet::from_iter([*seat]),
            Some(ToMove::List(seats)) => seats.iter().copied().collect(),
            None => SeatSet::default(),
        }
    }

    /// Whether the rules are told when a seat that is to move makes no move.
    pub fn hears_of_faults(&self) -> bool {
        matches!(self.to_move, Some(ToMove::List(_)))
    }

    /// Returns the legal moves of `seat`. A seat that is not to move gets none, because the list could reveal a mover's
    /// secrets.
    pub fn legal_moves(&self, seat: Seat) -> &[LegalMove] {
        match self.legals.as_ref().or(self.samples.as_ref()) {
            _ if !self.movers().contains(seat) => &[],
            Some(lists) => lists[seat].as_deref().unwrap_or_default(),
            None if self.legal.is_empty() => &self.sample,
            None => &self.legal,
        }
    }

    /// Whether [`Self::legal_moves`] gives every legal move, and not a sample.
    pub fn lists_all_moves(&self) -> bool {
        self.sample.is_empty() && self.samples.is_none()
    }

    /// Returns the text for `seat`. A seat that `has_missed_turns` gets the text that brings it up to date.
    pub fn text_for(&self, seat: Seat, has_missed_turns: bool) -> &str {
        let resume = self.resume.as_ref().filter(|_| has_missed_turns);
        resume.into_iter().chain(&self.send).find_map(|texts| texts[seat].as_deref()).unwrap_or_default()
    }

    /// Whether two positions, if there are any, are the same point of a game. The texts and time limits may differ,
    /// because they can depend on the players' clocks.
    pub fn are_same(one: Option<&Arc<Position>>, other: Option<&Arc<Position>>) -> bool {
        let untimed = |position: &Arc<Position>| Position {
            send: None,
            resume: None,
            handshake: Vec::new(),
            time_ms: None,
            ..Position::clone(position)
        };
        one == other || one.map(untimed) == other.map(untimed)
    }

    pub fn replies(&self, seat: Seat) -> impl Iterator<Item = &str> {
        self.legal_moves(seat).iter().map(LegalMove::reply)
    }

    /// Whether `reply` is one of the legal moves of `seat`.
    pub fn lists(&self, seat: Seat, reply: &str) -> bool {
        self.replies(seat).any(|legal| legal == reply)
    }

    /// Returns the status of a position that has passed [`Self::check`].
    pub fn status(&self) -> Status {
        let Some(end) = &self.end else { return Status::ToMove(self.movers()) };
        let ranking = Ranking::stated(self.scores.count(), end.ranks.as_ref(), end.winner);
        Status::Over(Outcome::new(
            ranking.unwrap_or(Ranking::Abandoned),
            self.scores.clone(),
            end.reason.clone(),
        ))
    }

    /// Gives each seat a score of 0, if the rules stated no scores. A solo game must state its own, since nothing else
    /// tells its players apart.
    pub fn fill_in_scores(&mut self, seats: usize) {
        if self.scores.count() == 0 && seats > 1 {
            self.scores = SeatList::filled(seats, Score::default());
        }
    }

    /// Checks that the position is valid. The error names the field that is wrong, such as one that contradicts the
    /// number of seats or its `game.toml`.
    pub fn check(&self, seats: usize, game: &Info) -> Result<(), String> {
        let has_wire = game.wire.is_some();
        self.check_lengths(seats)?;
        match (&self.to_move, &self.end) {
            (Some(to_move), None) => self.check_movers(to_move, seats, has_wire)?,
            (None, Some(end)) => end.check(seats)?,
            _ => return Err("a position has `to_move` or `end`, and not both".to_owned()),
        }
        self.check_texts(has_wire)?;
        self.check_views(game.has_secrets, has_wire)?;
        self.draw.iter().chain(self.draws.iter().flat_map(|draws| &draws.0)).try_for_each(Picture::check)
    }

    fn check_lengths(&self, seats: usize) -> Result<(), String> {
        let lengths = [
            ("scores", Some(self.scores.count())),
            ("legals", self.legals.as_ref().map(SeatList::count)),
            ("samples", self.samples.as_ref().map(SeatList::count)),
            ("send", self.send.as_ref().map(SeatList::count)),
            ("resume", self.resume.as_ref().map(SeatList::count)),
            ("views", self.views.as_ref().map(SeatList::count)),
            ("draws", self.draws.as_ref().map(SeatList::count)),
        ];
        match lengths.into_iter().find_map(|(name, length)| Some((name, length.filter(|&it| it != seats)?))) {
            Some((name, length)) => Err(format!(
                "`{name}` has {}, but it needs one for each seat, and the game has {}",
                counted(length, "item"),
                counted(seats, "seat")
            )),
            None => Ok(()),
        }
    }

    fn check_movers(&self, to_move: &ToMove, seats: usize, has_wire: bool) -> Result<(), String> {
        for seat in self.movers().iter() {
            seat.check_among(seats).map_err(|problem| format!("`to_move`: {problem}"))?;
            if self.legal_moves(seat).is_empty() {
                return Err(format!(
                    "seat {seat} is to move, and has no `legal` move; end the game, or give it one such as `pass`. If the moves cannot all be listed, give a `sample`"
                ));
            }
        }
        match to_move {
            ToMove::Seat(seat) if seats != 2 => {
                return Err(format!(
                    "in a game of {}, `to_move` is a list, such as [{seat}], so that the rules hear of faults",
                    counted(seats, "seat")
                ));
            }
            ToMove::Seat(_) => {}
            ToMove::List(listed) => require(
                !listed.is_empty() && listed.len() == self.movers().count(),
                "`to_move` must list at least one seat, and no seat twice; when nobody is left, give `end`",
            )?,
        }
        let lists =
            [!self.legal.is_empty(), self.legals.is_some(), !self.sample.is_empty(), self.samples.is_some()];
        require(
            lists.into_iter().filter(|&is_given| is_given).count() == 1,
            "a position has only one of `legal`, `legals`, `sample` and `samples`",
        )?;
        let of_each_seat =
            self.legals.iter().chain(&self.samples).flat_map(|lists| &lists.0).flatten().flatten();
        self.legal.iter().chain(&self.sample).chain(of_each_seat).try_for_each(|legal| legal.check(has_wire))
    }

    fn check_texts(&self, has_wire: bool) -> Result<(), String> {
        if !has_wire {
            let has_text = self.send.is_some()
                || self.resume.is_some()
                || !self.handshake.is_empty()
                || self.lines.is_some();
            return require(
                !has_text,
                "`send`, `resume`, `handshake` and `lines` need a [wire] table in game.toml",
            );
        }
        let has_prompt = |seat| self.send.as_ref().is_some_and(|texts| texts[seat].is_some());
        match self.movers().iter().find(|&seat| !has_prompt(seat)) {
            Some(seat) => Err(format!("seat {seat} is to move, so `send` needs its prompt")),
            None => Ok(()),
        }
    }

    fn check_views(&self, has_secrets: bool, has_wire: bool) -> Result<(), String> {
        if has_secrets {
            require(
                (self.views.is_some() || has_wire) && self.view.is_none(),
                "game.toml says `secrets = true`, so a position has `views` in place of `view`",
            )?;
            require(
                self.draws.is_some() || self.draw.is_none(),
                "game.toml says `secrets = true`, so `draw` needs `draws` beside it, for the seats' own pictures",
            )?;
        } else {
            require(self.view.is_some() || self.views.is_some() || has_wire, "a position needs a `view`")?;
            require(
                self.draws.is_none(),
                "`draws` would not be kept apart; put `secrets = true` in game.toml",
            )?;
        }
        let views = self.view.iter().chain(self.views.iter().flat_map(|views| &views.0));
        let is_unfit = |name: &&String| {
            PROMPTS_OWN_WORDS.contains(&&***name) || name.is_empty() || name.contains(char::is_whitespace)
        };
        match views.flat_map(Map::keys).find(is_unfit) {
            Some(name) => Err(format!(
                "a view's field cannot be named {}: it must be one word, and none of {}, which the prompt uses",
                quoted(name),
                PROMPTS_OWN_WORDS.join(", ")
            )),
            None => Ok(()),
        }
    }
}

impl Ending {
    fn check(&self, seats: usize) -> Result<(), String> {
        // With more seats, a missing result must not pass for a draw.
        require(
            seats <= 2 || self.ranks.is_some(),
            "`end` needs `ranks` in a game of more than two seats, such as [2, 1, 3]",
        )?;
        Ranking::stated(seats, self.ranks.as_ref(), self.winner).map(drop)
    }
}
