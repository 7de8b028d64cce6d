//! The `visualizer` command.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use clap::Parser;

use super::web::WebArgs;
use crate::games::GameInProgress;
use crate::games::registry::Registry;
use crate::log::{self, Event, Reader, Sink};
use crate::text::{OsText, Output};
use crate::visualizer::web::{Guest, page};
use crate::visualizer::{CUT_OFF, Narrator, SharedTimeline, Timeline, plain, terminal, write_gif};

const AFTER_HELP: &str = "\
Keys: space pauses; left and right step; + and - change the speed; \
g and G go to the start and the end; f goes to the next fault; v changes whose view is shown; \
m marks the legal moves; o goes through the bots' drawings; q quits.

Examples:
  referee play battleship | visualizer
  filler_vm -f map00 -p1 ./mine.filler -p2 builtin:heatmap | visualizer
  visualizer game.jsonl --html game.html
  referee play reversi | visualizer --web";

/// Shows a game's log, live from a pipe or from a file
#[derive(Parser)]
#[command(name = "visualizer", version, after_help = AFTER_HELP)]
pub struct Visualizer {
    /// The log, or - for stdin
    #[arg(default_value = "-")]
    log: PathBuf,
    /// Moves a second [default: suited to the board]
    #[arg(long, value_name = "N", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Print plain text, as when stdout is not a terminal
    #[arg(long)]
    plain: bool,
    /// Write the game as one self-contained web page
    #[arg(long, value_name = "FILE", conflicts_with = "web")]
    html: Option<PathBuf>,
    /// Write the game as a short animation
    #[arg(long, value_name = "FILE", conflicts_with = "web")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    web: WebArgs,
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|speed| (0.01..=1e6).contains(speed)).ok_or("give a number from 0.01 to 1000000")
}

pub fn run(arguments: Vec<OsText>, games: Registry) -> Result<ExitCode> {
    let options = Visualizer::parse_from(arguments.iter().map(|word| word.as_os_str()));
    let reader = super::logs::open(&options.log, &games)?;
    let has_screen = io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if options.html.is_some() || options.gif.is_some() {
        export(reader, &options)?;
    } else if options.web.web {
        serve(reader, &options)?;
    } else if options.plain || !has_screen || File::open("/dev/tty").is_err() {
        print(reader)?;
    } else {
        watch(reader, options.speed)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn export(reader: Reader, options: &Visualizer) -> Result<()> {
    let (mut timeline, reading) = Timeline::read(reader)?;
    timeline.speed = options.speed;
    let failed = |path: &Path| format!("cannot write {}", path.display());
    if let Some(path) = &options.html {
        let html = page::standalone(&timeline);
        Output::PAGE.create(path)?.write_all(html.as_bytes()).with_context(|| failed(path))?;
    }
    if let Some(path) = &options.gif {
        write_gif(&timeline, BufWriter::new(Output::GIF.create(path)?)).with_context(|| failed(path))?;
    }
    if reading.is_ok() && timeline.ending.is_some_and(|ending| ending.headline == CUT_OFF) {
        logging::warn!("{CUT_OFF}");
    }
    reading.context("the game was written only up to here")
}

fn serve(reader: Reader, options: &Visualizer) -> Result<()> {
    let (timeline, reading) = read_in_background(reader, options.speed)?;
    let _server = options.web.serve(timeline, vec![Guest::new(None)?])?;
    logging::info!("Press Ctrl-C to stop.");
    if let Ok(Err(error)) = reading.join() {
        logging::error!("{error:#}");
    }
    loop {
        thread::park();
    }
}

fn print(reader: Reader) -> Result<()> {
    let mut narrator = Narrator::whole_game(io::stdout(), plain);
    let mut ended = false;
    log::play_back(reader, &mut |event: &Event, position: &GameInProgress| {
        ended |= matches!(event, Event::End(_));
        narrator.record(event, position)
    })?;
    if !ended {
        writeln!(io::stdout(), "{CUT_OFF}")?;
    }
    Ok(())
}

fn watch(reader: Reader, speed: Option<f64>) -> Result<()> {
    let (timeline, reading) = read_in_background(reader, speed)?;
    // If a person is playing, wait for the game to end first. The person needs the keyboard, and must not see the other
    // seat's secrets.
    let person_playing = timeline.lock().start.as_ref().is_some_and(|start| start.has_person());
    let outcome =
        |reading: JoinHandle<Result<()>>| reading.join().map_err(|_| anyhow!("the reader failed"))?;
    let mut reading = Some(reading);
    let waited = reading.take_if(|_| person_playing).map_or(Ok(()), outcome);
    terminal::show(&timeline)?;
    waited.and(reading.filter(JoinHandle::is_finished).map_or(Ok(()), outcome))
}

/// Reads the log into a timeline on a new thread. Returns only after the game has begun, so that a referee's start-up
/// errors appear on the ordinary screen.
fn read_in_background(
    reader: Reader,
    speed: Option<f64>,
) -> Result<(SharedTimeline, JoinHandle<Result<()>>)> {
    let timeline = SharedTimeline::default();
    timeline.lock().speed = speed;
    let (begun, has_begun) = mpsc::sync_channel(1);
    let mut filling = timeline.clone();
    let reading = thread::spawn(move || {
        let read = log::play_back(reader, &mut |event: &Event, position: &GameInProgress| {
            filling.record(event, position)?;
            begun.try_send(()).ok();
            Ok(())
        })
        .map(drop);
        filling.close(&read);
        read
    });
    if has_begun.recv().is_ok() {
        return Ok((timeline, reading));
    }
    Err(reading.join().ok().and_then(Result::err).unwrap_or_else(|| anyhow!("the log holds no game")))
}
