//! Filler's options, and the settings made from them.

use serde::{Deserialize, Serialize};

use super::{Dialect, Filler, Map};
use crate::games::{Game, Seat, Setup};

#[derive(clap::Args)]
pub struct Options {
    /// Whose rules and wire format [default: by the map's symbols, otherwise 42]
    #[arg(long)]
    dialect: Option<Dialect>,
    /// Player 1 plays alone
    #[arg(long)]
    solo: bool,
    #[command(flatten)]
    patches: Patches,
}

// The changes that schools make to their referee.
#[derive(clap::Args, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Patches {
    /// Deal pieces with no empty edges
    #[arg(long)]
    pub trim_pieces: bool,
    /// Make negative coordinates illegal
    #[arg(long)]
    pub no_negative: bool,
    /// Deal both players the same piece in each round
    #[arg(long)]
    pub same_pieces: bool,
    /// Show players the last move in lower case (01edu always does)
    #[arg(long)]
    pub show_last_move: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub dialect: Dialect,
    pub solo: bool,
    #[serde(flatten)]
    pub patches: Patches,
    pub map: Map,
}

pub fn configure(Options { dialect, solo, patches }: Options, setup: &Setup) -> Result<Settings, String> {
    let name = setup.map.unwrap_or("map00");
    let text =
        setup.read_map(Filler::INFO, name, || Map::built_in(name, dialect.unwrap_or(Dialect::FortyTwo)))?;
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
