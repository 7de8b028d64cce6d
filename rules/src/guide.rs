//! A game's help, for a person who plays by pointing at the board.

use serde::Serialize;

use super::scene::Cell;

/// The help for one game. It describes the game as it has been set up, and holds no secret.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Guide {
    /// How to win under the settings of this game.
    pub goal: String,
    pub rules: Vec<String>,
    /// Each symbol that is drawn on the board, with its meaning.
    pub symbols: Vec<(Cell, String)>,
    /// Each card's name, and what it does.
    pub cards: Vec<(String, String)>,
    pub gestures: Vec<String>,
}

impl Guide {
    pub fn new<'a>(
        goal: impl Into<String>,
        rules: impl IntoIterator<Item = &'a str>,
        symbols: impl IntoIterator<Item = (Cell, impl Into<String>)>,
        gestures: impl IntoIterator<Item = &'a str>,
    ) -> Guide {
        Guide {
            goal: goal.into(),
            rules: rules.into_iter().map(str::to_owned).collect(),
            symbols: symbols.into_iter().map(|(cell, meaning)| (cell, meaning.into())).collect(),
            cards: Vec::new(),
            gestures: gestures.into_iter().map(str::to_owned).collect(),
        }
    }
}
