//! `referee play`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::args::{GameChoice, MatchArgs};
use super::diagnostics::Stderr;
use super::usage_error;
use super::web::WebArgs;
use crate::bots;
use crate::games::scene::Scene;
use crate::games::{BySeat, Seat, Showing};
use crate::log::{Event, JsonLines, Reader, Replay, Sink, Start};
use crate::player::{CommandStyle, Console, Entrant, Kind, Remote, StderrMode, runtime};
use crate::referee::{self, Arena, Fixture, People, TimeLimit};
use crate::text::shell_command;
use crate::visualizer::web::{Guest, Server};
use crate::visualizer::{self, Narrator, SharedTimeline};

const AFTER_HELP: &str = "\
Each game has options of its own: see `referee play GAME --help`.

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
    /// Set the game up as `compare` and `tournament` do, such as with a random opening
    #[arg(long)]
    series: bool,
    #[command(flatten)]
    web: WebArgs,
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
        let mut conditions = self.shared.terms()?.conditions()?;
        if self.show_stderr {
            conditions.stderr = StderrMode::Labelled;
        }
        for seat in Seat::BOTH {
            entrants[seat]
                .make_ready(conditions.sandbox.as_deref())
                .with_context(|| format!("player {seat}"))?;
        }
        let seed = self.shared.seed.map_or_else(referee::random_seed, Ok)?;
        let seats = BySeat::from_fn(|seat| &entrants[seat]);
        let has_options = !game.options.is_empty() || self.map.is_some();
        let arena = Arena::new(game.rules, game.options, self.series)?;
        let fixture = match recorded.filter(|_| !has_options) {
            Some(start) => Fixture::new(game.rules, start.settings, seed, seats)?,
            None => arena.fixture(seed, self.map.as_deref(), seats)?,
        };
        conditions.check_secrets(&entrants.0, &arena, self.log.as_deref())?;
        if named[Seat::Two].as_ref().is_some_and(|spec| !spec.starts_with("replay:"))
            && !fixture.table.is_seated(Seat::Two)
        {
            return Err(usage_error("this is a solo game, so it has no player 2"));
        }
        let timeline = SharedTimeline::default();
        let (people, server) = match self.web.web {
            true => {
                self.invite(&entrants, timeline.clone()).map(|(people, server)| (people, Some(server)))?
            }
            false => (People::AtConsole(self.console()), None),
        };
        runtime()?.block_on(async {
            let started = fixture.seat(&conditions, people)?;
            // The log is opened last: a game that cannot start must not replace an older one's.
            let mut outputs = self.outputs()?;
            outputs.extend(server.as_ref().map(|_| Box::new(timeline) as Box<dyn Sink>));
            started.play(&mut outputs).await.context("cannot write the game's output")?;
            if let Some(server) = server {
                tracing::info!("The game is over. Close its page, or press Ctrl-C.");
                server.wait_until_left().await;
            }
            Ok(ExitCode::SUCCESS)
        })
    }

    /// Gives each person an address. With no person playing, there is one for watching.
    fn invite(&self, entrants: &BySeat<Entrant>, timeline: SharedTimeline) -> Result<(People, Arc<Server>)> {
        let (mut remotes, mut guests) = (BySeat::default(), Vec::new());
        for seat in Seat::BOTH.into_iter().filter(|&seat| matches!(entrants[seat].kind, Kind::Person)) {
            let (remote, handset) = Remote::pair();
            remotes[seat] = Some(remote);
            guests.push(Guest::new(Some((seat, handset)))?);
        }
        if guests.is_empty() {
            guests.push(Guest::new(None)?);
        }
        Ok((People::Remote(remotes), self.web.serve(timeline, guests)?))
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
        sinks.push(Box::new(|event: &Event, _: &dyn Showing| {
            if let (Event::Fault(_), Some(log)) = (event, &self.log) {
                tracing::info!(
                    "  For the board and a way to reproduce it: {}",
                    shell_command(["referee", "explain", &log.to_string_lossy()])
                );
            }
            Ok(())
        }));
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
