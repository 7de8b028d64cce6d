//! The `game_engine` command: the flags and exit codes of 01-edu's referee.

use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};

use super::diagnostics::Stderr;
use super::exit::usage_error;
use super::stand_in::{StandIn, map_text};
use crate::games::filler::{Dialect, Filler, Map, RuleChanges, Settings};
use crate::games::registry::Registry;
use crate::games::{BySeat, Game, Seat, Seed};
use crate::intake::{CommandStyle, PlayerSpec};
use crate::log::schools::EngineOutput;
use crate::process::os::{self, raw_stdout};
use crate::text::{OsText, parse_duration};

const REFRESH: Duration = Duration::from_millis(400);
const HELP: &str = "\
Usage of game_engine, gridref's stand-in for 01-edu's Filler referee:
  -f, -file MAP         the map (required): a file, or map00, map01 or map02
  -p1, -player1 PATH    plays @ (required): a program, or builtin:NAME
  -p2, -player2 PATH    plays $ (required)
  -q, -quiet            print no boards
  -r, -refresh          wait 400 ms between turns
  -s, -seed N           decides the pieces (default: the time)
  -t, -time SECONDS     for each move (default 10)
  -log FILE             also write a gridref log, for `referee explain`";

#[derive(Default)]
struct Flags {
    map: OsText,
    players: BySeat<OsText>,
    seed: Option<i64>,
    time: Option<Duration>,
    log: Option<OsText>,
    quiet: bool,
    refresh: bool,
    help: bool,
}

impl Flags {
    /// Parses the command line as Go's `flag` package does. A flag has one dash or two, and its value follows `=` or a
    /// space. Parsing stops at the first word that is not a flag.
    fn parse(arguments: Vec<OsText>) -> Result<Flags> {
        let mut flags = Flags::default();
        let mut words = arguments.into_iter().skip(1);
        while let Some(word) = words.next() {
            let text = word.to_string();
            let flag = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or_default();
            if flag.is_empty() {
                logging::warn!("ignoring `{word}` and all after it, since it is not a flag");
                break;
            }
            let (name, attached) =
                flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                text.find('=')
                    .and_then(|at| os::strip_prefix(&word, &text[..=at]))
                    .or_else(|| words.next())
                    .with_context(|| format!("flag needs an argument: -{name}"))
            };
            let invalid = |expected: &str| anyhow!("invalid value for flag -{name}: {expected}");
            let switch = || go_bool(attached.unwrap_or("true")).ok_or_else(|| invalid("give true or false"));
            match name {
                "f" | "file" => flags.map = value()?,
                "p1" | "player1" => flags.players[Seat::One] = value()?,
                "p2" | "player2" => flags.players[Seat::Two] = value()?,
                "s" | "seed" => {
                    flags.seed =
                        Some(go_int(&value()?.to_string()).ok_or_else(|| invalid("give a 64-bit integer"))?)
                }
                "t" | "time" => {
                    flags.time = Some(parse_duration(&value()?.to_string()).map_err(|error| invalid(&error))?)
                }
                "log" => flags.log = Some(value()?),
                "q" | "quiet" => flags.quiet = switch()?,
                "r" | "refresh" => flags.refresh = switch()?,
                "h" | "help" => flags.help = true,
                _ => bail!("flag provided but not defined: -{name}"),
            }
        }
        Ok(flags)
    }
}

fn go_bool(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "1" | "t" | "true" => Some(true),
        "0" | "f" | "false" => Some(false),
        _ => None,
    }
}

/// Parses an integer as Go does: a prefix sets the base, so `010` is eight. A script that pads its seeds with zeros
/// must get the same games as with the original.
fn go_int(text: &str) -> Option<i64> {
    let text = text.to_lowercase().replace('_', "");
    let (sign, number) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefixed =
        |(prefix, radix)| Some((number.strip_prefix(prefix).filter(|rest| !rest.is_empty())?, radix));
    let (digits, radix) =
        [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8)].into_iter().find_map(prefixed).unwrap_or((number, 10));
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok()
}

/// Prints the original's error line, for scripts that look for it, and returns `cause` to be printed after it.
fn failure(summary: &str, cause: anyhow::Error) -> anyhow::Error {
    writeln!(Stderr, "{summary}").ok();
    cause
}

fn read_map(name: &OsText) -> Result<Map> {
    let text = map_text(name, Dialect::ZeroOne).map_err(|error| failure("Error: file not valid", error))?;
    let checked = Map::parse(&text).map_err(anyhow::Error::from).and_then(|map| {
        let strange = |(row, cells): (usize, &String)| Some((row, cells.chars().find(|cell| !".@$".contains(*cell))?));
        if let Some((row, cell)) = (1..).zip(map.rows()).find_map(strange) {
            bail!("row {row} has `{cell}`, and game_engine takes only `.`, `@` and `$`; `referee play filler --dialect 01edu` takes any map");
        }
        Ok(map)
    });
    checked.map_err(|error| failure("Error: invalid map", error.context(name.to_string())))
}

pub fn run(arguments: Vec<OsText>, games: Registry) -> Result<ExitCode> {
    let flags = Flags::parse(arguments).map_err(|error| failure(HELP, usage_error(error)))?;
    if flags.help {
        writeln!(Stderr, "{HELP}")?;
        return Ok(ExitCode::SUCCESS);
    }
    if flags.players.0.iter().chain([&flags.map]).any(|word| word.bytes().is_empty()) {
        return Err(failure(HELP, anyhow!("-file, -player1 and -player2 flags are required")));
    }
    let map = read_map(&flags.map)?;
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i64;
    let seed = Seed::from(flags.seed.unwrap_or_else(now));
    let settings = Settings { dialect: Dialect::ZeroOne, solo: false, patches: RuleChanges::default(), map };
    let game = Filler::new(settings.clone(), seed).map_err(anyhow::Error::msg)?;
    let mut stand_in = StandIn::new(&games, &settings, seed, flags.time)?;
    for seat in Seat::BOTH {
        let player = PlayerSpec::parse_as(flags.players[seat].clone(), CommandStyle::PathOnly);
        stand_in.admit(seat, player).map_err(|error| failure("Error: file not valid", error))?;
    }
    let pause = if flags.refresh { REFRESH } else { Duration::ZERO };
    let output = EngineOutput::new(raw_stdout()?, Stderr, Some(game).filter(|_| !flags.quiet), pause);
    stand_in.play(output, flags.log.as_deref())?;
    Ok(ExitCode::SUCCESS)
}
