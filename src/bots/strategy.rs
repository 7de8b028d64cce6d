//! Finds a built-in player by its name, and holds the helpers that the players of all games share.

use std::borrow::Cow;
use std::io::Write;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::games::Rng;
use crate::games::registry::{GameEntry, Strategy};
use crate::text::{joined, rounded, unknown_name};

/// Every game has this player, because it needs only the list of legal moves.
pub const RANDOM: &str = "random";

const DEFAULT_EFFORT: usize = 10;
const MAX_EFFORT: usize = 1000;

/// Returns the names and descriptions of the game's `builtin:` players, weakest first.
pub fn players(game: &GameEntry) -> impl Iterator<Item = (&str, &str)> {
    let in_folder = game.opponents.iter().map(|opponent| (&*opponent.name, &*opponent.about));
    [(RANDOM, "any legal move")].into_iter().chain(game.builtins.players.iter().copied()).chain(in_folder)
}

/// Returns up to three players that range from weak to strong, weakest first.
pub fn usual_opponents(game: &GameEntry) -> Vec<&str> {
    let mut opponents = vec![RANDOM, game.default_player()];
    // A game's folder brings in its strongest opponent only if it names a default one.
    opponents
        .extend(game.default_opponent.as_ref().and(game.opponents.last()).map(|strongest| &*strongest.name));
    opponents.extend(players(game).map(|(name, _)| name).find(|name| *name == "champion"));
    opponents.dedup();
    opponents.truncate(3);
    opponents
}

pub fn strategy(game: &GameEntry, name: &str) -> Result<Strategy, String> {
    if name == RANDOM {
        return Ok(random(game.info().give_up.unwrap_or_default()));
    }
    if let Some(strategy) = (game.builtins.strategy)(name) {
        return Ok(strategy);
    }
    if name.starts_with("champion:") && game.folder().is_none() {
        return Err(format!(
            "a champion's effort is from 1 to {MAX_EFFORT}, as in builtin:champion:{DEFAULT_EFFORT}"
        ));
    }
    let what = format!("built-in {} player", game.info().name);
    Err(unknown_name(&what, name, players(game).map(|(name, _)| name)))
}

pub(super) fn random(give_up: &'static str) -> Strategy {
    #[derive(Deserialize)]
    struct Turn<'a> {
        #[serde(borrow)]
        legal: Vec<Reply<'a>>,
    }
    /// One legal reply. The text is borrowed from the message unless it holds an escape.
    #[derive(Deserialize)]
    struct Reply<'a>(#[serde(borrow)] Cow<'a, str>);
    Box::new(move |turn, rng| {
        let legal = serde_json::from_str::<Turn>(turn)?.legal;
        Ok(rng.pick(&legal).map_or(give_up, |reply| &reply.0).to_owned())
    })
}

/// Parses the effort from the name `champion` or `champion:EFFORT`. The effort sets the amount of work for a move, and
/// is never a time limit.
pub(super) fn champion_effort(name: &str) -> Option<usize> {
    match name.strip_prefix("champion")? {
        "" => Some(DEFAULT_EFFORT),
        effort => effort.strip_prefix(':')?.parse().ok().filter(|effort| (1..=MAX_EFFORT).contains(effort)),
    }
}

/// Builds a strategy that parses each turn's view as the game's own view type `V`, and passes it to `choose`.
pub(super) fn from_view<V: DeserializeOwned>(
    mut choose: impl FnMut(&V, &mut Rng) -> String + 'static,
) -> Strategy {
    #[derive(Deserialize)]
    struct Turn<V> {
        view: V,
    }
    Box::new(move |turn, rng| Ok(choose(&serde_json::from_str::<Turn<V>>(turn)?.view, rng)))
}

/// Removes a `:draw` suffix from a player's name, and returns whether it was there. The suffix asks the player to draw
/// its analysis on the board.
pub(super) fn drawing(name: &str) -> (&str, bool) {
    name.strip_suffix(":draw").map_or((name, false), |name| (name, true))
}

/// Writes a heat layer to stderr, where the referee reads it as a drawing.
pub(super) fn draw_heat(name: &str, rows: impl Iterator<Item = Vec<Option<f64>>>) {
    let word = |value: &Option<f64>| value.map_or(".".to_owned(), |value| rounded(value, 1).to_string());
    let lines = joined(rows.map(|row| joined(row.iter().map(word), " ")), "\n");
    std::io::stderr().write_all(format!("@heat {name}\n{lines}\n").as_bytes()).ok();
}
