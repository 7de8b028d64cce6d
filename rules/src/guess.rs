//! Going from a seat's view back to a whole position.

use super::{Game, Seed};

/// A game whose position can be guessed from one seat's view.
pub trait Guess: Game {
    /// Makes a position that fits `view`, and in which it is that seat's turn. Whatever the view hides is drawn at
    /// random from `seed`. `settings` supply only what the view does not say.
    ///
    /// The view comes from a user, so this function must check it. The error says what is wrong with it.
    fn guess(view: Self::View, settings: Self::Settings, seed: Seed) -> Result<Self, String>;
}
