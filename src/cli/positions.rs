//! `referee positions`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::exit::{is_closed_pipe, usage_error};
use super::game_args::GameChoice;
use super::log_sources::find_logs;
use super::setup_args::SetupArgs;
use crate::games::Seed;
use crate::games::registry::Registry;
use crate::referee::{FileCache, FirstPosition, GameSpec, random_seed};
use crate::text::counted;
use crate::workshop::positions::{print_log, print_random_game};

#[derive(clap::Args)]
#[command(
    after_help = "Each line has game, seat, view, legal, reply, next_view, ends_game, rank, final_score, player, source and move.

Examples:
  referee positions results game.jsonl > positions.jsonl
  referee positions reversi --size 4 --games 1000 --seed 1"
)]
pub struct Positions {
    /// Logs, folders of logs, or - for stdin. In their place, name a game to play it at random
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// How many random games to play [default: 1]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Decides the random games [default: random]
    #[arg(long, short, value_name = "N", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    setup: SetupArgs,
}

impl Positions {
    pub fn run(self, game: Option<GameChoice>, games: &Registry) -> Result<ExitCode> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let has_game_options = self.games.is_some() || self.seed.is_some() || self.setup.is_given();
        let printed = match (game, self.sources.is_empty()) {
            (Some(game), true) => self.print_random_games(&game, &mut out),
            (None, false) if !has_game_options => self.print_logs(games, &mut out),
            _ => Err(usage_error(
                "name logs, or else one game from `referee list`. --games, --seed, --map and --seats go with a game",
            )),
        };
        match out.flush().map_err(anyhow::Error::from).and(printed) {
            Err(error) if !is_closed_pipe(&error) => Err(error),
            _ => Ok(ExitCode::SUCCESS),
        }
    }

    fn print_random_games(&self, game: &GameChoice, out: &mut dyn Write) -> Result<()> {
        let (template, files) =
            (self.setup.spec(game, self.seed.map_or_else(random_seed, Ok)?)?, FileCache::default());
        for number in 1..=self.games.unwrap_or(1) {
            let spec =
                GameSpec { seed: template.seed.derive(format_args!("game {number}")), ..template.clone() };
            let first = FirstPosition::of(&spec, &files)?.game;
            print_random_game(&first, format!("random game {number}"), spec.seed, out)?;
        }
        Ok(())
    }

    /// A log that cannot be read is named and left out, so that it does not cost the others.
    fn print_logs(&self, games: &Registry, out: &mut dyn Write) -> Result<()> {
        let (logs, mut failed) = (find_logs(&self.sources)?, 0);
        for log in &logs {
            match print_log(log, games, out) {
                Err(error) if logs.len() > 1 && !is_closed_pipe(&error) => {
                    logging::warn!("{error:#}");
                    failed += 1;
                }
                printed => printed?,
            }
        }
        ensure!(failed == 0, "{failed} of {} could not be read", counted(logs.len(), "log"));
        Ok(())
    }
}
