//! What a rules program answers, and the checks that an answer must pass.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::picture::{Picture, Symbol};
use crate::text::{counted, quoted};
use crate::{Outcome, Ranking, Score, Seat, SeatList, SeatSet, Status};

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

    fn check(&self) -> Result<(), String> {
        let reply = self.reply();
        let is_a_line = !reply.is_empty() && reply.trim() == reply && !reply.contains(char::is_control);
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
        match &self.legals {
            _ if !self.movers().contains(seat) => &[],
            Some(legals) => legals[seat].as_deref().unwrap_or_default(),
            None => &self.legal,
        }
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
    /// number of seats or the game's `secrets` setting.
    pub fn check(&self, seats: usize, has_secrets: bool) -> Result<(), String> {
        self.check_lengths(seats)?;
        match (&self.to_move, &self.end) {
            (Some(to_move), None) => self.check_movers(to_move, seats)?,
            (None, Some(end)) => end.check(seats)?,
            _ => return Err("a position has `to_move` or `end`, and not both".to_owned()),
        }
        self.check_views(has_secrets)?;
        self.draw.iter().chain(self.draws.iter().flat_map(|draws| &draws.0)).try_for_each(Picture::check)
    }

    fn check_lengths(&self, seats: usize) -> Result<(), String> {
        let lengths = [
            ("scores", Some(self.scores.count())),
            ("legals", self.legals.as_ref().map(SeatList::count)),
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

    fn check_movers(&self, to_move: &ToMove, seats: usize) -> Result<(), String> {
        for seat in self.movers().iter() {
            seat.check_among(seats).map_err(|problem| format!("`to_move`: {problem}"))?;
            if self.legal_moves(seat).is_empty() {
                return Err(format!(
                    "seat {seat} is to move, and has no `legal` move; end the game, or give it one such as `pass`"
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
        require(
            self.legal.is_empty() || self.legals.is_none(),
            "a position has `legal` or `legals`, and not both",
        )?;
        let of_each_seat = self.legals.iter().flat_map(|legals| &legals.0).flatten().flatten();
        self.legal.iter().chain(of_each_seat).try_for_each(LegalMove::check)
    }

    fn check_views(&self, has_secrets: bool) -> Result<(), String> {
        if has_secrets {
            require(
                self.views.is_some() && self.view.is_none(),
                "game.toml says `secrets = true`, so a position has `views` in place of `view`",
            )?;
            require(
                self.draws.is_some() || self.draw.is_none(),
                "game.toml says `secrets = true`, so `draw` needs `draws` beside it, for the seats' own pictures",
            )?;
        } else {
            require(self.view.is_some() || self.views.is_some(), "a position needs a `view`")?;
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

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}
