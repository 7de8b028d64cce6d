//! A next step for a bot that works: the costliest move of one example game.

use std::io::Cursor;

use serde::{Deserialize, Serialize};

use super::evidence::KeptGame;
use crate::games::registry::Registry;
use crate::log::Reader;
use crate::text::sha256;
use crate::workshop::Review;

#[derive(Clone, Serialize, Deserialize)]
pub struct Advice {
    /// The hash of the log that was reviewed.
    game: String,
    /// The costliest move and a better one, in words. `None` if the game has no reviewer, or no move was a mistake.
    pub costliest_move: Option<String>,
}

impl Advice {
    pub fn of(game: &KeptGame, games: &Registry) -> Advice {
        let review =
            Review::read(Reader::new("a kept game", Cursor::new(game.log.clone()), games), game.seat, true);
        Advice {
            game: sha256(&game.log),
            costliest_move: review.ok().and_then(|review| review.costliest_move()),
        }
    }

    pub fn is_of(&self, game: &KeptGame) -> bool {
        self.game == sha256(&game.log)
    }
}
