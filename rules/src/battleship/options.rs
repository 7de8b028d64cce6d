//! Battleship's options and maps, and how they become settings.

use serde::{Deserialize, Deserializer};

use super::files;
use super::settings::{Class, RuleSet, Settings};
use crate::notation::words;
use crate::text::{parse_toml, quoted};
use crate::{BySeat, Choice, Occupant, OptionInfo, OptionKind, Seat, Setup, typed_form};

const CLASSIC_FLEET: &str = "Carrier:5,Battleship:4,Destroyer:3,Submarine:3,Patrol Boat:2";

pub const MAPS: &[(&str, &str)] = &[
    ("classic", "10x10, five ships (the default)"),
    ("course", "10x10, any five ships, the course rules"),
    ("pond", "6x6, three ships"),
    ("strait", "7x16, five ships"),
    ("ocean", "20x20, ten ships"),
];

pub fn options() -> Vec<OptionInfo> {
    vec![
        OptionInfo::new(
            "rules",
            "The rule set [default: classic, or course with a files player]",
            OptionKind::Choice(vec![
                Choice::new(
                    "classic",
                    &[],
                    "A fixed fleet; sunk ships are announced; a shot off the board is illegal",
                ),
                Choice::new(
                    "course",
                    &[],
                    "Any five ships of size 1 to 5; only hit or miss; a tie goes to player 1",
                ),
            ]),
        ),
        OptionInfo::new("size", "The board [default: 10x10]", OptionKind::Text { shown: "ROWSxCOLUMNS" }),
        OptionInfo::new(
            "fleet",
            "Ship sizes, each with an optional name: 4,3,2 or Cruiser:4,Sloop:2",
            OptionKind::Text { shown: "SHIPS" },
        ),
        OptionInfo::new(
            "shots",
            "The most shots that each side may fire [default: one for each cell]",
            OptionKind::Number { shown: "N", expected: "give a whole number of shots" },
        ),
    ]
}

/// Battleship's options. A map is a TOML file with these same keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    rules: Option<RuleSet>,
    #[serde(deserialize_with = "size_from")]
    size: Option<(u32, u32)>,
    #[serde(deserialize_with = "fleet_from")]
    fleet: Option<Vec<Class>>,
    shots: Option<u32>,
}

pub fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
    let stored: Options = match setup.map {
        Some(name) => parse_toml(name, &setup.read_map(name, MAPS.iter().map(|(name, _)| *name), built_in)?)?,
        None => Options::default(),
    };
    let from_files = BySeat::from_fn(|seat| matches!(setup.occupants[seat], Occupant::Files(_)));
    let usual_rules = if from_files.0.contains(&true) { RuleSet::Course } else { RuleSet::Classic };
    let rules = options.rules.or(stored.rules).unwrap_or(usual_rules);
    let (rows, columns) = options.size.or(stored.size).unwrap_or((10, 10));
    let fleet = options.fleet.or(stored.fleet);
    let mut settings = Settings {
        rules,
        rows,
        columns,
        free_sizes: rules == RuleSet::Course && fleet.is_none(),
        fleet: fleet.map_or_else(|| parse_fleet(CLASSIC_FLEET), Ok)?,
        shots: options.shots.or(stored.shots).unwrap_or(rows.saturating_mul(columns)),
        from_files,
    };
    // Players may choose any sizes, so the default sizes can shrink until they fit a small board.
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
        "classic" => include_str!("../../maps/battleship/classic.toml"),
        "course" => include_str!("../../maps/battleship/course.toml"),
        "pond" => include_str!("../../maps/battleship/pond.toml"),
        "strait" => include_str!("../../maps/battleship/strait.toml"),
        "ocean" => include_str!("../../maps/battleship/ocean.toml"),
        _ => return None,
    };
    Some(text.to_owned())
}

fn size_from<'de, D: Deserializer<'de>>(from: D) -> Result<Option<(u32, u32)>, D::Error> {
    parse_size(&typed_form(&Deserialize::deserialize(from)?)).map(Some).map_err(serde::de::Error::custom)
}

fn fleet_from<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Class>>, D::Error> {
    parse_fleet(&typed_form(&Deserialize::deserialize(from)?)).map(Some).map_err(serde::de::Error::custom)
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
