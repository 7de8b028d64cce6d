//! The `visualizer` command.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use clap::Parser;

use super::play::painter;
use crate::games::Showing;
use crate::log::{self, Event, Reader, Sink};
use crate::visualizer::{Narrator, SharedTimeline, terminal};

const AFTER_HELP: &str = "\
Keys: space pauses; left and right step; + and - change the speed; g and G go to the start and the end;
f goes to the next fault; v changes whose view is shown; m marks the legal moves; q quits.

Examples:
  referee play battleship | visualizer
  visualizer game.jsonl";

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
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|speed| (0.01..=1e6).contains(speed)).ok_or("give a number from 0.01 to 1000000")
}

pub fn run(arguments: Vec<String>) -> Result<ExitCode> {
    let options = Visualizer::parse_from(arguments);
    let reader = super::logs::open(&options.log)?;
    let has_screen = io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if options.plain || !has_screen || File::open("/dev/tty").is_err() {
        print(reader)?;
    } else {
        watch(reader, options.speed)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print(reader: Reader) -> Result<()> {
    let mut narrator = Narrator::whole_game(io::stdout(), painter(false));
    let mut ended = false;
    log::play_back(reader, &mut |event: &Event, position: &dyn Showing| {
        ended |= matches!(event, Event::End(_));
        narrator.record(event, position)
    })?;
    if !ended {
        writeln!(io::stdout(), "{}", crate::visualizer::CUT_OFF)?;
    }
    Ok(())
}

fn watch(reader: Reader, speed: Option<f64>) -> Result<()> {
    let (timeline, reading) = read_in_background(reader)?;
    // A person who is playing has the keyboard, and must not see the other side.
    let person_playing = timeline.lock().start.as_ref().is_some_and(|start| start.has_person());
    let outcome =
        |reading: JoinHandle<Result<()>>| reading.join().map_err(|_| anyhow!("the reader failed"))?;
    let mut reading = Some(reading);
    let waited = reading.take_if(|_| person_playing).map_or(Ok(()), outcome);
    terminal::show(&timeline, speed)?;
    waited.and(reading.filter(JoinHandle::is_finished).map_or(Ok(()), outcome))
}

/// Returns once the game has begun, so that a referee's errors appear on the ordinary screen.
fn read_in_background(reader: Reader) -> Result<(SharedTimeline, JoinHandle<Result<()>>)> {
    let timeline = SharedTimeline::default();
    let (begun, has_begun) = mpsc::sync_channel(1);
    let mut filling = timeline.clone();
    let reading = thread::spawn(move || {
        let read = log::play_back(reader, &mut |event: &Event, position: &dyn Showing| {
            filling.record(event, position)?;
            begun.try_send(()).ok();
            Ok(())
        });
        filling.lock().close(&read);
        read
    });
    if has_begun.recv().is_ok() {
        return Ok((timeline, reading));
    }
    Err(reading.join().ok().and_then(Result::err).unwrap_or_else(|| anyhow!("the log holds no game")))
}
