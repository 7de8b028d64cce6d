//! Battleship's options, and the settings made from them.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Battleship, GameBoard, files, fleet};
use crate::games::notation::{joined, quoted, words};
use crate::games::{BySeat, Game, Occupant, Seat, Setup, parse_toml, toml_as_option};

const MAX_SIDE: u32 = 200;
const MAX_SHIPS: usize = 200;
const MAX_SHOTS: u32 = 1_000_000;
/// Under the course rules, both the number of ships and the largest size.
pub const COURSE_LIMIT: u32 = 5;
const CLASSIC_FLEET: &str = "Carrier:5,Battleship:4,Destroyer:3,Submarine:3,Patrol Boat:2";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RuleSet {
    /// A fixed fleet; sunk ships are announced; a shot off the board is illegal
    Classic,
    /// Any five ships of size 1 to 5; only hit or miss; a tie goes to player 1
    Course,
}

// A settings file has the same keys as these options.
#[derive(clap::Args, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The rule set [default: classic, or course with a files player]
    #[arg(long)]
    rules: Option<RuleSet>,
    /// The board [default: 10x10]
    #[arg(long, value_name = "ROWSxCOLUMNS")]
    #[serde(default, deserialize_with = "stored_size")]
    size: Option<String>,
    /// Ship sizes, each with an optional name: 4,3,2 or Cruiser:4,Sloop:2
    #[arg(long, value_name = "SHIPS")]
    #[serde(default, deserialize_with = "stored_fleet")]
    fleet: Option<String>,
    /// The most shots that each side may fire [default: one for each cell]
    #[arg(long, value_name = "N")]
    shots: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub size: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub rules: RuleSet,
    pub rows: u32,
    pub columns: u32,
    pub fleet: Vec<Class>,
    /// The fleet's sizes are only defaults: each player may choose its own.
    pub free_sizes: bool,
    pub shots: u32,
    /// Seats that fire until their file runs out, whatever `shots` says.
    pub from_files: BySeat<bool>,
}

impl Settings {
    pub fn sizes(&self) -> Vec<u32> {
        self.fleet.iter().map(|class| class.size).collect()
    }

    /// Checks the limits, and returns an arrangement that proves that the fleet fits.
    pub fn validate(&self) -> Result<GameBoard, String> {
        let Settings { rows, columns, .. } = *self;
        if ![rows, columns].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(format!("a board has 1 to {MAX_SIDE} rows and columns, not {rows}x{columns}"));
        }
        if !(1..=MAX_SHOTS).contains(&self.shots) {
            return Err(format!("--shots must be from 1 to {MAX_SHOTS}"));
        }
        let sizes = self.sizes();
        if !(1..=MAX_SHIPS).contains(&sizes.len()) || sizes.iter().any(|s| !(1..=MAX_SIDE).contains(s)) {
            return Err(format!("a fleet has 1 to {MAX_SHIPS} ships, each of size 1 to {MAX_SIDE}"));
        }
        fleet::pack(rows, columns, &sizes).ok_or_else(|| {
            format!(
                "the fleet {} does not fit on a {rows}x{columns} board; give a larger --size or a smaller --fleet",
                joined(&sizes, ",")
            )
        })
    }
}

pub fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
    let stored: Options = match setup.map {
        Some(name) => parse_toml(name, &setup.read_map(Battleship::INFO, name, || built_in(name))?)?,
        None => Options::default(),
    };
    let from_files = BySeat::from_fn(|seat| matches!(setup.occupants[seat], Occupant::Files(_)));
    let usual_rules = if from_files.0.contains(&true) { RuleSet::Course } else { RuleSet::Classic };
    let rules = options.rules.or(stored.rules).unwrap_or(usual_rules);
    let (rows, columns) = parse_size(options.size.or(stored.size).as_deref().unwrap_or("10x10"))?;
    let fleet = options.fleet.or(stored.fleet);
    let mut settings = Settings {
        rules,
        rows,
        columns,
        free_sizes: rules == RuleSet::Course && fleet.is_none(),
        fleet: parse_fleet(fleet.as_deref().unwrap_or(CLASSIC_FLEET))?,
        shots: options.shots.or(stored.shots).unwrap_or(rows.saturating_mul(columns)),
        from_files,
    };
    // Any five ships will do, so the default sizes shrink to suit a small board.
    while settings.free_sizes && settings.validate().is_err() {
        match settings.fleet.iter_mut().max_by_key(|class| class.size) {
            Some(longest) if longest.size > 1 => longest.size -= 1,
            _ => break,
        }
    }
    settings.validate()?;
    for seat in Seat::BOTH {
        if let Occupant::Files(paths) = &setup.occupants[seat] {
            let mut rng = setup.seed.derive(format_args!("attacks {seat}")).rng();
            setup.scripts[seat] = Some(files::script(paths, &settings, setup.files, &mut rng)?);
        }
    }
    Ok(settings)
}

fn built_in(name: &str) -> Option<String> {
    let text = match name {
        "classic" => include_str!("../../../maps/battleship/classic.toml"),
        "course" => include_str!("../../../maps/battleship/course.toml"),
        "pond" => include_str!("../../../maps/battleship/pond.toml"),
        "strait" => include_str!("../../../maps/battleship/strait.toml"),
        "ocean" => include_str!("../../../maps/battleship/ocean.toml"),
        _ => return None,
    };
    Some(text.to_owned())
}

/// A settings file's value as its option would have it. Checking it here lets an error name its line.
fn stored<'de, D: Deserializer<'de>, T>(
    from: D,
    check: fn(&str) -> Result<T, String>,
) -> Result<Option<String>, D::Error> {
    let text = toml_as_option(&toml::Value::deserialize(from)?);
    check(&text).map(|_| Some(text)).map_err(serde::de::Error::custom)
}

fn stored_size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    stored(from, parse_size)
}

fn stored_fleet<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    stored(from, parse_fleet)
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let (rows, columns) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(rows).zip(side(columns)).ok_or_else(|| {
        format!("{} is not a board size; write rows, then columns, such as 10x12", quoted(text))
    })
}

fn parse_fleet(text: &str) -> Result<Vec<Class>, String> {
    let entries = if text.contains(':') { text.split(',').collect() } else { words(text) };
    let class = |(index, entry): (usize, &str)| {
        let unnamed = format!("Ship {}", index + 1);
        let (name, size) = entry.rsplit_once(':').unwrap_or((&unnamed, entry));
        let name = name.trim().to_owned();
        match size.trim().parse() {
            Ok(size) if (1..=40).contains(&name.len()) && !name.contains(char::is_control) => {
                Ok(Class { name, size })
            }
            _ => Err(format!(
                "{} is not a ship; write a size or NAME:SIZE, such as 5,4,3 or Cruiser:4,Sloop:2",
                quoted(entry)
            )),
        }
    };
    entries.into_iter().enumerate().map(class).collect()
}
