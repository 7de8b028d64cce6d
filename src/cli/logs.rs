//! The commands that read a log.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::TypedValueParser;

use super::args::painter;
use super::exit::{print, usage_error};
use crate::games::Seat;
use crate::games::registry::Registry;
use crate::log::Reader;
use crate::workshop::{Explanation, Extent, extract};

#[derive(clap::Args)]
pub struct Explain {
    /// The log, or - for stdin. It may be an original Filler referee's output
    #[arg(default_value = "-")]
    log: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        let name = if self.log.as_os_str() == "-" { "LOG".into() } else { (&self.log).into() };
        let explanation = Explanation::read(open(&self.log, games)?, name)?;
        print(&if self.json {
            format!("{}\n", explanation.json()?)
        } else {
            explanation.text(painter(&io::stdout()))?
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  referee extract game.jsonl --seat 1 --turn 30 > input.txt\n  gdb -ex 'run < input.txt' ./bot"
)]
pub struct Extract {
    /// The log, or - for stdin
    log: PathBuf,
    /// Whose input to print: a seat, from 1
    #[arg(long, value_name = "N", value_parser = seat_parser())]
    seat: Seat,
    /// Stop at this turn of that seat, counted from 1
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..))]
    turn: Option<u32>,
    /// Print only the greeting and that turn
    #[arg(long, requires = "turn")]
    only: bool,
}

impl Extract {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        let extent =
            self.turn.map_or(Extent::WholeGame, if self.only { Extent::OnlyTurn } else { Extent::UpToTurn });
        extract(open(&self.log, games)?, self.seat, extent, &mut io::BufWriter::new(io::stdout()))?;
        Ok(ExitCode::SUCCESS)
    }
}

pub fn seat_parser() -> impl TypedValueParser<Value = Seat> {
    clap::value_parser!(u8).try_map(Seat::try_from)
}

pub fn open(path: &Path, games: &Registry) -> Result<Reader> {
    refuse_terminal(path)?;
    Reader::open(path, games)
}

/// Fails if a log is stdin and stdin is a terminal, because the command would seem to hang.
pub fn refuse_terminal(path: &Path) -> Result<()> {
    if path.as_os_str() == "-" && io::stdin().is_terminal() {
        return Err(usage_error("name a log file, or pipe one in: referee play battleship | visualizer"));
    }
    Ok(())
}
