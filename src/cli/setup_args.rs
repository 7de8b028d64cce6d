//! The options that set a game up, for the commands that start no player.

use anyhow::Result;

use super::exit::usage_error;
use super::game_args::GameChoice;
use crate::games::Seed;
use crate::referee::GameSpec;
use crate::text::OsText;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// A map, from `referee list` or a file
    #[arg(long)]
    map: Option<OsText>,
    /// The number of players, if the game lets you choose [default: its usual number]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,
}

impl SetupArgs {
    pub fn is_given(&self) -> bool {
        self.map.is_some() || self.seats.is_some()
    }

    pub fn spec(&self, game: &GameChoice, seed: Seed) -> Result<GameSpec> {
        let spec = GameSpec {
            options: game.options.clone(),
            map: self.map.clone(),
            ..GameSpec::new(&game.entry, seed)
        };
        spec.with_seats(self.seats).map_err(|problem| usage_error(format!("--seats: {problem}")))
    }
}
