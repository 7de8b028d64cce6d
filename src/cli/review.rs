//! `referee review`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::args::painter;
use super::exit::{print, usage_error};
use super::log_sources::find_logs;
use super::logs::seat_parser;
use crate::games::Seat;
use crate::games::registry::Registry;
use crate::log::LogSource;
use crate::text::{Output, shell_command};
use crate::visualizer::Timeline;
use crate::visualizer::web::page;
use crate::workshop::{self, Suite, Survey, Whose};

const MOVES_OF_ONE_GAME: usize = 3;
const MOVES_OF_MANY_GAMES: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("whose").required(true), after_help = "Examples:
  referee review game.jsonl --seat 1 --html review.html
  referee review results --player mybot --save mistakes.json")]
pub struct Review {
    /// Logs, folders of logs, or - for stdin. A log may be an original Filler referee's output
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// Whose moves to rate: 1 or 2
    #[arg(long, value_name = "N", value_parser = seat_parser(), group = "whose")]
    seat: Option<Seat>,
    /// Whose moves to rate, by the player's name, in whichever seat it had
    #[arg(long, value_name = "ID", group = "whose")]
    player: Option<String>,
    /// How many of the costliest moves to show [default: 3 of one game, 10 of many]
    #[arg(long, value_name = "N")]
    top: Option<NonZero<usize>>,
    /// Add the positions of those moves to a suite, for `referee ask --suite`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// For one game: also write the replay, with those moves marked on a chart of the advantage
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the review as JSON
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl Review {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        self.html.as_deref().map_or(Ok(()), |path| Output::PAGE.check(path))?;
        self.save.as_deref().map(Suite::read_earlier).transpose()?;
        let logs = find_logs(&self.sources)?;
        let whose =
            self.seat.map_or_else(|| Whose::Player(self.player.clone().unwrap_or_default()), Whose::Seat);
        let seats = whose.find(&logs, games)?;
        let suite = match (&self.sources[..], &seats[..]) {
            ([source], [only]) if !source.is_dir() => self.review_one(only.log, only.seat, games)?,
            _ if self.html.is_some() => {
                return Err(usage_error("--html shows one game; name one log, and a --seat"));
            }
            _ => {
                let count = self.top.map_or(MOVES_OF_MANY_GAMES, NonZero::get);
                let survey = Survey::of(&seats, count, games, self.quiet)?;
                print(&if self.json {
                    format!("{}\n", survey.json())
                } else {
                    survey.text(painter(&io::stdout()))
                })?;
                Suite::of_survey(&survey)?
            }
        };
        if let Some(path) = &self.save {
            let added = suite.add_to(path)?;
            logging::info!(
                "{added} To test a bot on it: referee ask YOUR_BOT --suite {}",
                shell_command([path])
            );
        }
        Ok(ExitCode::SUCCESS)
    }

    fn review_one(&self, log: &LogSource, seat: Seat, games: &Registry) -> Result<Suite> {
        let (count, name) = (self.top.map_or(MOVES_OF_ONE_GAME, NonZero::get), log.in_a_command());
        let review = workshop::Review::read(log.open(games)?, seat, self.quiet)?;
        if let Some(path) = &self.html {
            let (mut timeline, _) = Timeline::read(log.open(games)?)?;
            timeline.review.insert(review.json(&name))["top"] = json!(count);
            write_page(path, &timeline)?;
        }
        print(&match self.json {
            true => format!("{}\n", review.json(&name)),
            false => review.text(count, &name, painter(&io::stdout())),
        })?;
        Suite::of_review(&review, count, &name)
    }
}

fn write_page(path: &Path, timeline: &Timeline) -> Result<()> {
    let written = Output::PAGE.create(path)?.write_all(page::standalone(timeline).as_bytes());
    written.with_context(|| format!("cannot write {}", path.display()))
}
