//! A built-in player's side of the JSON protocol.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::strategy::{RANDOM, random, strategy};
use crate::games::Seed;
use crate::games::registry::Registry;

/// Plays one game on stdin and stdout.
pub fn serve(games: &Registry, game: &str, name: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Message<'a> {
        r#type: &'a str,
        seed: Option<Seed>,
    }
    let mut choose = match games.find(game) {
        Ok(game) => strategy(&game, name).map_err(anyhow::Error::msg)?,
        // An unknown game's rules are another program. The random player does not need to know them.
        Err(_) if name == RANDOM => random(""),
        Err(unknown) => bail!(unknown),
    };
    let mut rng = None;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let message: Message = serde_json::from_str(&line).context("expected the JSON protocol")?;
        match message.r#type {
            "start" => rng = message.seed.map(Seed::rng),
            "turn" => {
                let reply = choose(&line, rng.as_mut().context("a turn came before the greeting")?)?;
                // Write the whole line at once, as the 01-edu dialect requires.
                io::stdout().write_all((reply + "\n").as_bytes())?;
            }
            _ => {}
        }
    }
    Ok(())
}
