//! The built-in players. Each runs as a child process and knows only what the JSON protocol tells it.

mod battleship;
mod bytebattles;
mod filler;
mod reversi;

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::games::notation::unknown_name;
use crate::games::{GIVE_UP, Rng, Seed};

/// Every game has this player, because it needs only the list of legal moves.
pub const RANDOM: &str = "random";

const DEFAULT_EFFORT: usize = 10;
const MAX_EFFORT: usize = 1000;

/// Answers one `turn` message.
type Strategy = Box<dyn FnMut(&str, &mut Rng) -> serde_json::Result<String>>;

/// A game's own built-in players.
struct Roster {
    game: &'static str,
    /// Names and descriptions, weakest first.
    players: &'static [(&'static str, &'static str)],
    /// Takes any seat that the user leaves unnamed.
    default: &'static str,
    strategy: fn(&str) -> Option<Strategy>,
}

static ROSTERS: &[Roster] = &[battleship::ROSTER, filler::ROSTER, reversi::ROSTER, bytebattles::ROSTER];

fn roster(game: &str) -> Option<&'static Roster> {
    ROSTERS.iter().find(|roster| roster.game == game)
}

pub fn players(game: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let own = roster(game).map_or(&[][..], |roster| roster.players);
    [(RANDOM, "any legal move")].into_iter().chain(own.iter().copied())
}

pub fn default_player(game: &str) -> String {
    format!("builtin:{}", roster(game).map_or(RANDOM, |roster| roster.default))
}

pub fn check_name(game: &str, name: &str) -> Result<(), String> {
    strategy(game, name).map(drop)
}

fn strategy(game: &str, name: &str) -> Result<Strategy, String> {
    if name == RANDOM {
        return Ok(Box::new(random));
    }
    roster(game).and_then(|roster| (roster.strategy)(name)).ok_or_else(|| {
        if name.starts_with("champion:") {
            return format!(
                "a champion's effort is from 1 to {MAX_EFFORT}, as in builtin:champion:{DEFAULT_EFFORT}"
            );
        }
        unknown_name(&format!("built-in {game} player"), name, players(game).map(|(name, _)| name))
    })
}

/// The effort in `champion` or `champion:EFFORT`. It scales the work done for a move, never the time.
fn champion_effort(name: &str) -> Option<usize> {
    match name.strip_prefix("champion")? {
        "" => Some(DEFAULT_EFFORT),
        effort => effort.strip_prefix(':')?.parse().ok().filter(|effort| (1..=MAX_EFFORT).contains(effort)),
    }
}

fn random(turn: &str, rng: &mut Rng) -> serde_json::Result<String> {
    #[derive(Deserialize)]
    struct Turn<'a> {
        #[serde(borrow)]
        legal: Vec<&'a str>,
    }
    Ok(rng.pick(&serde_json::from_str::<Turn>(turn)?.legal).unwrap_or(&GIVE_UP).to_string())
}

/// A strategy that sees each turn as the game's own view type.
fn from_view<V: DeserializeOwned>(mut choose: impl FnMut(&V, &mut Rng) -> String + 'static) -> Strategy {
    #[derive(Deserialize)]
    struct Turn<V> {
        view: V,
    }
    Box::new(move |turn, rng| Ok(choose(&serde_json::from_str::<Turn<V>>(turn)?.view, rng)))
}

/// Plays one game on stdin and stdout.
pub fn serve(game: &str, name: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Message<'a> {
        r#type: &'a str,
        seed: Option<Seed>,
    }
    let mut choose = strategy(game, name).map_err(anyhow::Error::msg)?;
    let mut rng = None;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let message: Message = serde_json::from_str(&line).context("expected the JSON protocol")?;
        match message.r#type {
            "start" => rng = message.seed.map(Seed::rng),
            "turn" => {
                let reply = choose(&line, rng.as_mut().context("a turn came before the greeting")?)?;
                // One write for the whole line, which the 01-edu dialect asks for.
                io::stdout().write_all((reply + "\n").as_bytes())?;
            }
            _ => {}
        }
    }
    Ok(())
}
