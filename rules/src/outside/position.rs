//! What a rules program answers, and the checks that an answer must pass.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::picture::{Picture, Symbol};
use crate::text::quoted;
use crate::{BySeat, Outcome, Seat, Status};

const LONGEST_REPLY: usize = 1000;
const MOST_CLICKS: usize = 2;
const PROMPTS_OWN_WORDS: [&str; 4] = ["bank", "end", "go", "legal"];

/// An error that means that the rules program has a bug. No player is to blame, and the game has no result.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub String);

/// A position as a rules program states it. Values for the seats are lists with an entry for each seat, so that a later
/// version can have more seats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Position {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_move: Option<Seat>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub legal: Vec<LegalMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<Ending>,
    pub scores: BySeat<u32>,
    /// The result of the move that led to this position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub views: Option<BySeat<Map<String, Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draw: Option<Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<BySeat<Picture>>,
    /// How each character of the board is drawn. Only the legend of the first position is used.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub legend: BTreeMap<char, Symbol>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = r#"a legal move is a string, or {"reply": "...", "cells": [[row, column]]}"#)]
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
}

impl Position {
    pub fn replies(&self) -> impl Iterator<Item = &str> {
        self.legal.iter().map(LegalMove::reply)
    }

    pub fn status(&self) -> Status {
        match (&self.end, self.to_move) {
            (Some(end), _) => Status::Over(Outcome::new(end.winner, self.scores, end.reason.clone())),
            (None, seat) => Status::ToMove(seat.unwrap_or(Seat::One)),
        }
    }

    /// Checks that the position is valid. The error says what is wrong, such as how the position contradicts itself or
    /// the game's `secrets` setting.
    pub fn check(&self, has_secrets: bool) -> Result<(), String> {
        let require = |holds: bool, problem: &str| if holds { Ok(()) } else { Err(problem.to_owned()) };
        require(
            self.to_move.is_some() != self.end.is_some(),
            "a position has `to_move` or `end`, and not both",
        )?;
        require(
            self.end.is_some() || !self.legal.is_empty(),
            "the seat to move has no `legal` move; end the game, or give it one such as `pass`",
        )?;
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
        if let Some(name) = views.flat_map(Map::keys).find(is_unfit) {
            return Err(format!(
                "a view's field cannot be named {}: it must be one word, and none of {}, which the prompt uses",
                quoted(name),
                PROMPTS_OWN_WORDS.join(", ")
            ));
        }
        for legal in &self.legal {
            let reply = legal.reply();
            let is_a_line = !reply.is_empty() && reply.trim() == reply && !reply.contains(char::is_control);
            if !is_a_line || reply.len() > LONGEST_REPLY || legal.cells().len() > MOST_CLICKS {
                return Err(format!(
                    "the legal move {} must be one line of at most {LONGEST_REPLY} bytes, with no space at its ends, and at most {MOST_CLICKS} cells",
                    quoted(reply)
                ));
            }
        }
        self.draw.iter().chain(self.draws.iter().flat_map(|draws| &draws.0)).try_for_each(Picture::check)
    }
}
