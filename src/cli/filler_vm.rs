//! The `filler_vm` command: the flags and exit codes of 42's referee.

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::exit::{ErrorWithCode, is_closed_pipe, with_code};
use super::stand_in::{StandIn, map_text};
use crate::games::filler::{Dialect, Filler, Map, MapError, RuleChanges, Settings};
use crate::games::registry::Registry;
use crate::games::{BySeat, Conventions, Game, Seat, Seed};
use crate::intake::{CommandStyle, PlayerSpec};
use crate::log::schools::VmOutput;
use crate::process::os::raw_stdout;
use crate::referee;
use crate::text::{OsText, parse_duration};

const TRACE: &str = "filler.trace";

const USAGE: u8 = 42;
const MAP_TOO_SMALL: u8 = 21;
const MAP_RAGGED: u8 = 251;
const TRACE_UNWRITABLE: u8 = 252;
const BAD_PLAYER: u8 = 253;
const MAP_UNREADABLE: u8 = 255;
/// The original's exit code for any other failure. gridref's usual code, 1, would mean that O won.
const ABORTED: u8 = 214;

const HELP: &str = "\
filler_vm: gridref's stand-in for 42's Filler referee

Usage: filler_vm -f MAP [-i | -p1 PLAYER [-p2 PLAYER]] [-s SEED] [-t SECONDS] [-q]

  -f, --file MAP         the map (required): a file, or map00, map01 or map02
  -p1, --player1 PLAYER  plays O: a command, or builtin:NAME
  -p2, --player2 PLAYER  plays X; without it, O plays alone
  -i, --interactive      you play alone on stdin (the default with no player)
  -s, --seed SEED        decides the pieces
  -t, --time SECONDS     for each move (default 10; 0 for no limit)
  -q, --quiet            print no boards
  --log FILE             also write a gridref log, for `referee explain`
  --trim-pieces, --no-negative, --same-pieces, --show-last-move
                         the usual rule changes; see `referee play filler --help`
";

#[derive(Default)]
struct Flags {
    map: Option<OsText>,
    players: BySeat<Option<OsText>>,
    seed: Option<OsText>,
    time: Option<OsText>,
    log: Option<OsText>,
    quiet: bool,
    interactive: bool,
    patches: RuleChanges,
}

impl Flags {
    /// Parses the command line as the original does. If a flag is repeated, the last one counts. An unknown word is
    /// skipped.
    fn parse(arguments: Vec<OsText>) -> Flags {
        let mut flags = Flags::default();
        let mut words = arguments.into_iter().skip(1).peekable();
        while let Some(word) = words.next() {
            let is_flag =
                |next: &OsText| next.bytes().starts_with(b"-") && next.to_string().parse::<f64>().is_err();
            let mut value = || words.next_if(|next| !is_flag(next));
            match &*word.to_string() {
                "-f" | "--file" => flags.map = value(),
                "-p1" | "--player1" | "--p1" => flags.players[Seat::One] = value(),
                "-p2" | "--player2" | "--p2" => flags.players[Seat::Two] = value(),
                "-s" | "--seed" => flags.seed = value(),
                "-t" | "--time" => flags.time = value(),
                "--log" => flags.log = value(),
                "-q" | "--quiet" => flags.quiet = true,
                "-i" | "--interactive" => flags.interactive = true,
                "--trim-pieces" => flags.patches.trim_pieces = true,
                "--no-negative" => flags.patches.no_negative = true,
                "--same-pieces" => flags.patches.same_pieces = true,
                "--show-last-move" => flags.patches.show_last_move = true,
                "-h" | "--help" => {}
                _ => logging::warn!("ignoring `{word}`, which is not a flag of filler_vm"),
            }
        }
        flags
    }

    fn seed(&self) -> Result<Seed> {
        match self.seed.as_ref().map(OsText::to_string).filter(|seed| !seed.starts_with('-')) {
            Some(seed) => seed.parse().map_err(|error| with_code(USAGE, format!("-s {seed}: {error}"))),
            None => Ok(Seed::from(referee::random_seed()?.bits() % 10_000)),
        }
    }

    fn time(&self) -> Result<Option<Duration>> {
        let Some(time) = &self.time else { return Ok(None) };
        parse_duration(&time.to_string())
            .map(Some)
            .map_err(|error| with_code(USAGE, format!("-t {time}: {error}")))
    }
}

pub fn run(arguments: Vec<OsText>, games: Registry) -> Result<ExitCode> {
    play(Flags::parse(arguments), &games).map_err(|error| {
        match error.is::<ErrorWithCode>() || is_closed_pipe(&error) {
            true => error,
            false => with_code(ABORTED, error),
        }
    })
}

/// Prints `summary` on stdout, and returns an error whose cause goes to stderr. The original prints its errors on
/// stdout, so scripts look for them there.
fn failure(code: u8, summary: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    writeln!(io::stdout(), "{summary}").ok();
    with_code(code, cause)
}

/// Creates an empty `filler.trace` and opens it a second time for writing.
///
/// When a truncated file is first closed, ext4 writes it to the disk, which takes as long as fifty turns. Closing the
/// first handle while the file is still empty avoids that cost.
fn create_trace() -> io::Result<File> {
    let _emptied = File::create(TRACE)?;
    File::options().write(true).open(TRACE)
}

fn play(flags: Flags, games: &Registry) -> Result<ExitCode> {
    let BySeat([first, second]) = &flags.players;
    let Some(map_name) = &flags.map else { return Err(failure(USAGE, HELP, "give the map with -f")) };
    if (flags.interactive && first.is_some()) || (first.is_none() && second.is_some()) {
        return Err(failure(USAGE, HELP, "give either -i, or -p1 with or without -p2"));
    }
    let seed = flags.seed()?;
    let time = flags.time()?;
    let trace = create_trace().map_err(|error| {
        failure(TRACE_UNWRITABLE, "error:\ncan not write in filler.trace", format!("{TRACE}: {error}"))
    })?;
    let too_small = |cause: &dyn std::fmt::Display| {
        failure(MAP_TOO_SMALL, "filler_vm: the map is too small", format!("{map_name}: {cause}"))
    };
    let text = map_text(map_name, Dialect::FortyTwo);
    let text = text.map_err(|error| failure(MAP_UNREADABLE, "error:\ncan not read the file", error))?;
    let map = Map::parse(&text).map_err(|error| match error {
        MapError::Empty => too_small(&error),
        _ => failure(MAP_RAGGED, "error:\nwrong map file", format!("{map_name}: {error}")),
    })?;
    if map.dialect() != Dialect::FortyTwo {
        logging::warn!("{map_name} is a map in the 01-edu dialect, which game_engine plays");
    }
    let settings =
        Settings { dialect: Dialect::FortyTwo, solo: second.is_none(), patches: flags.patches, map };
    let game = Filler::new(settings.clone(), seed).map_err(|error| too_small(&error))?;
    let mut stand_in = StandIn::new(games, &settings, seed, time)?;
    for seat in Seat::first(game.seats()) {
        let player = match &flags.players[seat] {
            Some(typed) => PlayerSpec::parse_as(typed.clone(), CommandStyle::ShellIfNeeded),
            None => PlayerSpec::person(),
        };
        stand_in.admit(seat, player).map_err(|error| failure(BAD_PLAYER, "error:\nbad player", error))?;
    }
    // Ignore `-q` when a person plays, because the person needs the boards on stdout.
    let output = VmOutput::new(raw_stdout()?, trace, Some(game).filter(|_| !flags.quiet || first.is_none()));
    let outcome = stand_in.play(output, flags.log.as_deref())?;
    Ok(ExitCode::from(outcome.winner.map_or(0, u8::from)))
}
