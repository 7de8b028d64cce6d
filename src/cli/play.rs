//! `referee play`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::args::{MatchArgs, painter};
use super::diagnostics::Stderr;
use super::exit::usage_error;
use super::game_args::GameChoice;
use super::player_args::{PlayerArgs, seated, seats_to_hold};
use super::rematch;
use super::web::WebArgs;
use crate::games::registry::Registry;
use crate::games::{GameInProgress, Options, Seat, SeatList};
use crate::intake::{PlayerSpec, Source};
use crate::log::{Event, JsonLines, Opening, Reader, Replay, Sink};
use crate::process::StderrMode;
use crate::referee::{
    Authors, Console, GameSpec, Lineup, MatchOptions, People, RemoteInput, RemoteSeat, Span,
};
use crate::text::{OsText, shell_command};
use crate::visualizer::web::{Guest, Rematch};
use crate::visualizer::{Narrator, SharedTimeline};

const AFTER_HELP: &str = "\
Each game has options of its own: see `referee play GAME --help`.

A PLAYER is one of:
  ./bot, \"python3 bot.py\"   a command that speaks the text protocol
  FOLDER                    a project (Make, Cargo, Go, npm, or plain sources), or a folder with a bot.toml
  bot.zip, bot.py, bot.c    the same packed, or one source file
  git:REV                   the working folder as it is at that revision
  \"mybot --depth 3\"         any of those three, with arguments
  json:COMMAND              a command that speaks the JSON protocol
  builtin:NAME              see `referee list`
  files:SHIPS[,ATTACKS]     Battleship, from the course's files
  replay:LOG                repeats that seat's side of a recorded game
  human                     you

Examples:
  referee play battleship --p1 ./mine.py --p2 builtin:hunter | visualizer
  referee play filler --map map01 --p1 ./mine.filler --log game.jsonl
  referee play reversi --p1 human --web
  referee play lightcycles --seats 4 --p3 ./mine.py";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Play {
    #[command(flatten)]
    players: PlayerArgs,
    /// A map or settings file, or a built-in one from `referee list`
    #[arg(long, short = 'f')]
    map: Option<OsText>,
    #[command(flatten)]
    shared: MatchArgs,
    /// Play on from a position of this log, with the same pieces and secrets
    #[arg(long, value_name = "LOG", requires = "move")]
    from: Option<OsText>,
    /// With --from: how many of its moves to keep, as the visualizer counts them
    #[arg(long = "move", id = "move", value_name = "N", requires = "from")]
    moves: Option<u32>,
    /// Write the log to this file as well; - is stdout
    #[arg(long, value_name = "FILE")]
    log: Option<OsText>,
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
    /// A log holds one game, so a later one is kept off stdout.
    #[arg(skip)]
    is_rematch: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

impl Play {
    pub fn run(mut self, game: GameChoice, games: &Registry) -> Result<ExitCode> {
        if self.log.take_if(|log| **log == *Path::new("-")).is_some() {
            self.format = Some(Format::Jsonl);
        }
        let named = self.players.named(&game)?;
        let spec = self.spec(&game, games, &named)?;
        let mut lineup =
            Lineup::new(&spec, Span::OneGame, Authors::of(&spec.players.0), self.log.as_deref())?;
        for seat in spec.players.seats() {
            lineup.admit(&spec.players[seat], &spec).with_context(|| format!("player {seat}"))?;
        }
        lineup.first_position(&spec)?;
        if self.web.web {
            self.play_in_browser(spec, lineup)?;
        } else {
            self.play(&lineup, &spec, People::AtConsole(self.console()), None)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn play(
        &self,
        lineup: &Lineup,
        spec: &GameSpec,
        people: People,
        page: Option<Box<dyn Sink + '_>>,
    ) -> Result<()> {
        let stderr = if self.show_stderr { StderrMode::Labelled } else { StderrMode::Hidden };
        let started = lineup.start(spec, MatchOptions::of_one_game(people, stderr))?;
        // Open the log last, so that a game that cannot start does not replace an older log.
        let mut outputs = self.outputs()?;
        outputs.extend(page);
        let result = started.play(&mut outputs)?;
        lineup.warn_if_sandbox_stopped_a_player(spec, &result);
        Ok(())
    }

    /// Plays the game and any rematches in a browser. Each person gets an address, which stays the same for the
    /// rematches. If no person plays, there is one address for watching.
    fn play_in_browser(mut self, mut spec: GameSpec, mut lineup: Lineup) -> Result<()> {
        let mut seats: Vec<Seat> =
            spec.players.seats().filter(|&seat| spec.players[seat].source == Source::Person).collect();
        let (mut remotes, mut inputs) = seat_people(&seats, spec.seats());
        let mut guests: Vec<_> = inputs.iter().cloned().map(Some).collect();
        guests.extend(guests.is_empty().then_some(None));
        let server = self
            .web
            .serve(SharedTimeline::default(), guests.into_iter().map(Guest::new).collect::<Result<_>>()?)?;
        let first_log = self.log.clone();
        loop {
            self.play(&lineup, &spec, People::Remote(remotes), Some(Box::new(server.sink(inputs))))
                .inspect_err(|_| server.announce_failure())?;
            logging::info!("The game is over. Close its page, or press Ctrl-C.");
            let Some(agreed) = server.wait_for_rematch(rematch::offers(&spec)?)? else {
                return Ok(());
            };
            spec = rematch::spec_of(agreed, spec)?;
            for seat in spec.players.seats() {
                lineup.admit(&spec.players[seat], &spec)?;
            }
            if agreed == Rematch::SwapSeats {
                seats = seats.into_iter().map(|seat| rematch::next_seat(seat, spec.seats())).collect();
            }
            (remotes, inputs) = seat_people(&seats, spec.seats());
            self.is_rematch = true;
            self.log = first_log.as_deref().and_then(rematch::next_log);
        }
    }

    fn continued_game(&self, game: &GameChoice, games: &Registry) -> Result<Option<GameSpec>> {
        let Some((log, moves)) = self.from.clone().zip(self.moves) else { return Ok(None) };
        let start = Opening::read(&log, moves, games)?.start;
        ensure!(
            start.has_seed(),
            "an original referee's output does not tell the pieces to come; `referee ask` can use it"
        );
        let is_changed = game.options != Options::default()
            || self.map.is_some()
            || self.shared.seed.is_some_and(|seed| seed != start.seed);
        if is_changed {
            return Err(usage_error(
                "--from takes the seed, the map and the game's options from its log, so leave them out",
            ));
        }
        if self.log.as_ref().is_some_and(|out| out.canonicalize().ok() == log.canonicalize().ok()) {
            return Err(usage_error("--log would replace the log that --from reads; give it another name"));
        }
        Ok(Some(GameSpec { from: Some((log.clone(), moves)), ..GameSpec::recorded(&start, &log, games)? }))
    }

    /// Builds the game's spec from the command line. With `--from` or a `replay:` seat, the recorded game's seed,
    /// settings, clock and sandbox are the defaults.
    fn spec(
        &self,
        game: &GameChoice,
        games: &Registry,
        named: &SeatList<Option<PlayerSpec>>,
    ) -> Result<GameSpec> {
        let authors = Authors::of(named.0.iter().flatten());
        let mut spec = match self
            .continued_game(game, games)?
            .map_or_else(|| recorded_game(named, games), |spec| Ok(Some(spec)))?
        {
            Some(recorded) if recorded.game.name() != game.entry.name() => {
                bail!("that log is a game of {}, not of {}", recorded.game.name(), game.entry.name())
            }
            Some(recorded) => self.shared.applied_to(recorded, authors)?,
            None => {
                MatchArgs { seats: self.shared.seats.or(seats_to_hold(named, game)), ..self.shared.clone() }
                    .spec(game, authors)?
            }
        };
        if game.options != Options::default() || self.map.is_some() {
            spec.settings = None;
            spec.from = None;
        }
        spec.options = game.options.clone();
        spec.map.clone_from(&self.map);
        spec.in_series = self.series;
        spec.players = seated(named, &spec)?;
        Ok(spec)
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(if io::stdout().is_terminal() { Format::Text } else { Format::Jsonl })
    }

    fn console(&self) -> Console {
        match self.format() {
            Format::Text => Console::new(Box::new(io::stdout()), Some(painter(&io::stdout()))),
            Format::Jsonl => Console::new(Box::new(io::stderr()), Some(painter(&io::stderr()))),
        }
    }

    fn outputs(&self) -> Result<Vec<Box<dyn Sink + '_>>> {
        let mut sinks: Vec<Box<dyn Sink>> = Vec::new();
        if let Some(path) = &self.log {
            sinks.push(Box::new(JsonLines::create(path)?));
        }
        if self.format() == Format::Jsonl || self.quiet {
            sinks.push(Box::new(Narrator::faults_only(Stderr, !self.show_stderr)));
        }
        sinks.push(match self.format() {
            Format::Text if self.quiet => Box::new(Narrator::result_only(io::stdout())),
            Format::Text => Box::new(Narrator::whole_game(io::stdout(), painter(&io::stdout()))),
            Format::Jsonl => {
                let mut log = JsonLines::new(io::stdout());
                Box::new(move |event: &Event, game: &GameInProgress| {
                    if self.is_rematch || self.quiet && !matches!(event, Event::End(_)) {
                        Ok(())
                    } else {
                        log.record(event, game)
                    }
                })
            }
        });
        sinks.push(Box::new(|event: &Event, _: &GameInProgress| {
            if let (Event::Fault(_), Some(log)) = (event, &self.log) {
                logging::info!(
                    "  For the board and a way to reproduce it: referee explain {}",
                    shell_command([log])
                );
            }
            Ok(())
        }));
        Ok(sinks)
    }
}

/// Creates the channels for the people in these seats, of a game that has `count`. Returns the match loop's ends and the web server's ends.
fn seat_people(seats: &[Seat], count: usize) -> (SeatList<Option<RemoteSeat>>, Vec<(Seat, RemoteInput)>) {
    let (mut remotes, mut inputs) = (SeatList::from_fn(count, |_| None), Vec::new());
    for &seat in seats {
        let (remote, input) = RemoteSeat::with_input();
        remotes[seat] = Some(remote);
        inputs.push((seat, input));
    }
    (remotes, inputs)
}

/// The game that a `replay:` seat repeats, if there is such a seat.
fn recorded_game(named: &SeatList<Option<PlayerSpec>>, games: &Registry) -> Result<Option<GameSpec>> {
    for player in named.0.iter().flatten() {
        if let Source::Replay(log) = &player.source {
            let start = Replay::new(Reader::open(log, games)?)?.start;
            return GameSpec::recorded(&start, log, games).map(Some);
        }
    }
    Ok(None)
}
