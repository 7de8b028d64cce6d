//! `referee play`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::args::{GameChoice, MatchArgs};
use super::diagnostics::Stderr;
use super::usage_error;
use crate::bots;
use crate::games::scene::Scene;
use crate::games::{BySeat, Seat, Showing};
use crate::log::{Event, JsonLines, Reader, Replay, Sink, Start};
use crate::player::{CommandStyle, Console, Entrant, Kind, StderrMode};
use crate::referee::{self, Arena, Fixture, People, TimeLimit};
use crate::visualizer::{self, Narrator};

const AFTER_HELP: &str = "\
A PLAYER is one of:
  ./bot, \"python3 bot.py\"   a command that speaks the text protocol
  FOLDER                    a folder with a bot.toml
  json:COMMAND              a command that speaks the JSON protocol
  builtin:NAME              see `referee list`
  files:SHIPS[,ATTACKS]     Battleship, from the course's files
  replay:LOG                repeats that seat's side of a recorded game
  human                     you

Examples:
  referee play battleship --p1 ./mine.py --p2 builtin:hunter | visualizer
  referee play filler --map map01 --p1 ./mine.filler --log game.jsonl
  referee play reversi --p1 human --web";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Play {
    /// Player 1, who moves first [default: a built-in]
    #[arg(long, value_name = "PLAYER", alias = "player1")]
    p1: Option<String>,
    /// Player 2 [default: a built-in]
    #[arg(long, value_name = "PLAYER", alias = "player2")]
    p2: Option<String>,
    /// A map or settings file, or a built-in one from `referee list`
    #[arg(long, short = 'f')]
    map: Option<String>,
    #[command(flatten)]
    shared: MatchArgs,
    /// Write the log to this file as well
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// What to print [default: text on a terminal, otherwise jsonl]
    #[arg(long)]
    format: Option<Format>,
    /// Print only the result
    #[arg(long, short)]
    quiet: bool,
    /// Show the players' stderr as it comes, besides logging it
    #[arg(long)]
    show_stderr: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

impl Play {
    pub fn run(mut self, game: GameChoice) -> Result<ExitCode> {
        let named = self.named_players(&game)?;
        let game_name = game.rules.info.name;
        let mut entrants = BySeat::try_from_fn(|seat| {
            let spec = named[seat].clone().unwrap_or_else(|| bots::default_player(game_name));
            Entrant::parse(&spec, game_name, CommandStyle::Words).with_context(|| format!("player {seat}"))
        })?;
        let recorded = recorded_game(&entrants, game_name)?;
        if let Some(start) = &recorded {
            self.shared.seed.get_or_insert(start.seed);
            self.shared.time.get_or_insert(TimeLimit(start.time_ms.map(Duration::from_millis)));
            self.shared.startup.get_or_insert(Duration::from_millis(start.startup_ms));
        }
        let mut conditions = self.shared.conditions();
        if self.show_stderr {
            conditions.stderr = StderrMode::Labelled;
        }
        for seat in Seat::BOTH {
            entrants[seat].make_ready().with_context(|| format!("player {seat}"))?;
        }
        let seed = self.shared.seed.map_or_else(referee::random_seed, Ok)?;
        let seats = BySeat::from_fn(|seat| &entrants[seat]);
        let fixture = match recorded.filter(|_| game.options.is_empty() && self.map.is_none()) {
            Some(start) => Fixture::new(game.rules, start.settings, seed, seats)?,
            None => Arena::new(game.rules, game.options, false)?.fixture(seed, self.map.as_deref(), seats)?,
        };
        if named[Seat::Two].is_some() && !fixture.table.is_seated(Seat::Two) {
            return Err(usage_error("this is a solo game, so it has no player 2"));
        }
        referee::runtime()?.block_on(async {
            let started = fixture.seat(&conditions, People::AtConsole(self.console()))?;
            // The log is opened last: a game that cannot start must not replace an older one's.
            started.play(&mut self.outputs()?).await.context("cannot write the game's output")?;
            Ok(ExitCode::SUCCESS)
        })
    }

    fn named_players(&self, game: &GameChoice) -> Result<BySeat<Option<String>>> {
        let mut listed = (game.rules.players_from)(&game.words).map_err(usage_error)?.into_iter();
        let named = BySeat([&self.p1, &self.p2].map(|flag| flag.clone().or_else(|| listed.next())));
        match listed.next() {
            Some(extra) => Err(usage_error(format!(
                "`{extra}` would be a third player; put a command with arguments in quotes"
            ))),
            None => Ok(named),
        }
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(if io::stdout().is_terminal() { Format::Text } else { Format::Jsonl })
    }

    fn console(&self) -> Console {
        let (screen, is_terminal): (Box<dyn Write + Send>, _) = match self.format() {
            Format::Text => (Box::new(io::stdout()), io::stdout().is_terminal()),
            Format::Jsonl => (Box::new(io::stderr()), io::stderr().is_terminal()),
        };
        Console::new(screen, Some(painter(is_terminal)))
    }

    fn outputs(&self) -> Result<Vec<Box<dyn Sink + '_>>> {
        let mut sinks: Vec<Box<dyn Sink>> = Vec::new();
        if let Some(path) = &self.log {
            sinks.push(Box::new(JsonLines::create(path)?));
        }
        let (stdout, told) = (io::stdout(), self.format() == Format::Text && !self.quiet);
        if !told {
            sinks.push(Box::new(Narrator::faults_only(Stderr, !self.show_stderr)));
        }
        sinks.push(match self.format() {
            Format::Text if self.quiet => Box::new(Narrator::result_only(stdout)),
            Format::Text => Box::new(Narrator::whole_game(io::stdout(), painter(stdout.is_terminal()))),
            Format::Jsonl => {
                let mut log = JsonLines::new(stdout);
                Box::new(move |event: &Event, position: &dyn Showing| match event {
                    Event::End(_) => log.record(event, position),
                    _ if self.quiet => Ok(()),
                    _ => log.record(event, position),
                })
            }
        });
        Ok(sinks)
    }
}

pub fn painter(is_terminal: bool) -> fn(&Scene) -> String {
    if is_terminal && visualizer::wants_colour() { visualizer::coloured } else { visualizer::plain }
}

/// The start of the game that a `replay:` seat repeats. Its seed and settings become the defaults.
fn recorded_game(entrants: &BySeat<Entrant>, game: &str) -> Result<Option<Start>> {
    let log = entrants.0.iter().find_map(|entrant| match &entrant.kind {
        Kind::Replay(log) => Some(log),
        _ => None,
    });
    let Some(log) = log else { return Ok(None) };
    let start = Replay::new(Reader::open(log)?)?.start;
    if start.game != game {
        bail!("{} is a game of {}, not of {game}", log.display(), start.game);
    }
    Ok(Some(start))
}
