//! `referee states`, through which the Python module plays a game folder. It is no part of the manual.
//!
//! Each line of stdin is a request, `{"seed": N}` to begin a game or `{"play": "MOVE"}`. Each answer is a line with the
//! whole state, or with `illegal`. Any other failure ends the program.

use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::exit::print;
use super::game_args::GameChoice;
use super::setup_args::SetupArgs;
use crate::games::play::{Error, State};
use crate::games::{Seat, Seed};
use crate::referee::{FileCache, FirstPosition};

#[derive(clap::Args)]
pub struct States {
    #[command(flatten)]
    setup: SetupArgs,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Seed(Seed),
    Play(String),
}

impl States {
    pub fn run(self, game: GameChoice) -> Result<ExitCode> {
        let (opening, _) = game.entry.info().split_opening(&game.options);
        ensure!(opening == 0, "a game folder takes no `opening` here; play random moves from `legal`");
        let (mut state, files) = (None::<State>, FileCache::default());
        for line in io::stdin().lines() {
            let answer = match serde_json::from_str(&line?)? {
                Request::Seed(seed) => {
                    // The last game ends first, so that the next can take over its rules' process.
                    drop(state.take());
                    describe(
                        state.insert(FirstPosition::of(&self.setup.spec(&game, seed)?, &files)?.game.into()),
                    )?
                }
                Request::Play(reply) => {
                    let state = state.as_mut().context("a move came before a seed")?;
                    match state.play(&reply) {
                        Err(Error::IllegalMove(rule)) => json!({"illegal": rule}),
                        played => played.and_then(|()| describe(state))?,
                    }
                }
            };
            print(&format!("{answer}\n"))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(state: &State) -> Result<Value, Error> {
    let views =
        Seat::first(state.seats()).map(|seat| state.view_text(seat)).collect::<Result<Vec<_>, _>>()?;
    Ok(json!({
        "to_move": state.to_move(), "legal": state.legal(), "views": views, "scores": state.scores(), "ranks": state.ranks(),
    }))
}
