//! The Reversi position that a view shows. Nothing is hidden, so nothing is drawn at random.

use super::rules::{Settings, check_radius};
use super::{Reversi, View};
use crate::text::require;
use crate::{BySeat, Game, Guess, Seed};

impl Guess for Reversi {
    fn guess(view: View, _: Settings, _: Seed) -> Result<Reversi, String> {
        view.seat.check_among(2)?;
        check_radius(view.radius)?;
        let last = BySeat::from_fn(|seat| if seat == view.seat { view.you } else { view.opponent });
        let game = Reversi::of(view.radius, view.board_for(view.seat), view.seat, last);
        require(game.view(view.seat).board == view.board, "`board` is not a board of that `radius`")?;
        Ok(game)
    }
}
