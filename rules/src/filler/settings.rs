//! Filler's options, and the settings made from them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Dialect, Map};
use crate::{Choice, OptionInfo, OptionKind, Seat, Setup};

pub const MAPS: &[(&str, &str)] = &[
    ("map00", "the schools' small map (the default)"),
    ("map01", "the schools' middle map"),
    ("map02", "the schools' large map, 100x99"),
    ("duel", "16x24, symmetric"),
    ("meadow", "40x60, symmetric"),
    ("pillars", "25x41, symmetric, with walls"),
    ("rooms", "31x45, symmetric, four rooms with doors"),
];

pub fn options() -> Vec<OptionInfo> {
    vec![
        OptionInfo::new(
            "dialect",
            "Whose rules and wire format [default: by the map's symbols, otherwise 42]",
            OptionKind::Choice(vec![
                Choice::new(
                    "42",
                    &[],
                    "`Plateau`, O and X, replies as ROW COLUMN; the score is pieces placed",
                ),
                Choice::new(
                    "01edu",
                    &["01-edu"],
                    "`Anfield`, @ and $, replies as X Y; the score is cells owned",
                ),
            ]),
        ),
        OptionInfo::new("solo", "Player 1 plays alone, as with --seats 1", OptionKind::Switch),
        OptionInfo::new("trim-pieces", "Deal pieces with no empty edges", OptionKind::Switch),
        OptionInfo::new("no-negative", "Make negative coordinates illegal", OptionKind::Switch),
        OptionInfo::new("same-pieces", "Deal both players the same piece in each round", OptionKind::Switch),
        OptionInfo::new(
            "show-last-move",
            "Show players the last move in lower case (01edu always does)",
            OptionKind::Switch,
        ),
    ]
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    dialect: Option<Dialect>,
    pub(super) solo: bool,
    #[serde(flatten)]
    patches: RuleChanges,
}

/// The changes that schools make to their referee. The function `options` describes each.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleChanges {
    pub trim_pieces: bool,
    pub no_negative: bool,
    pub same_pieces: bool,
    pub show_last_move: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub dialect: Dialect,
    pub solo: bool,
    #[serde(flatten)]
    pub patches: RuleChanges,
    pub map: Map,
}

pub fn configure(Options { dialect, solo, patches }: Options, setup: &Setup) -> Result<Settings, String> {
    let solo = solo || setup.occupants.count() == 1;
    let path = setup.map.unwrap_or(Path::new("map00"));
    let name = path.display();
    let text = setup.read_map(path, MAPS.iter().map(|(name, _)| *name), |name| {
        Map::built_in(name, dialect.unwrap_or(Dialect::FortyTwo))
    })?;
    let map = Map::parse(&text).map_err(|error| format!("{name}: {error}"))?;
    let dialect = dialect.unwrap_or_else(|| map.dialect());
    let map = map.translated(dialect);
    let seats = &Seat::BOTH[..if solo { 1 } else { 2 }];
    if let Some(&seat) = seats.iter().find(|&&seat| !map.has_start(dialect, seat)) {
        let symbol = char::from(dialect.symbol(seat));
        return Err(format!("{name}: player {seat} has nowhere to start; put a `{symbol}` on the map"));
    }
    Ok(Settings { dialect, solo, patches, map })
}
