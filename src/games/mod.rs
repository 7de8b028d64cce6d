//! The rules of every game. Nothing here does I/O or reads a clock.

pub mod battleship;
pub mod bytebattles;
pub mod filler;
pub mod reversi;

mod direction;
mod game;
pub mod notation;
#[cfg(test)]
mod properties;
pub mod protocol;
mod registry;
pub mod scene;
mod seat;
mod seed;
mod setup;
mod table;
pub mod tool;

pub use direction::Direction;
pub use game::{
    FaultKind, Framing, Game, Illegal, Info, Lapse, Malformed, Outcome, Penalty, Status, ToJson, View,
};
pub use registry::Rules;
pub use seat::{BySeat, Seat};
pub use seed::{Rng, Seed};
pub use setup::{Files, Occupant, Setup, parse_toml, toml_as_option};
pub use table::{Playing, Showing, Table};

/// What a seat with no legal move replies. Only Filler asks such a seat, and takes this as giving up.
pub const GIVE_UP: &str = "0 0";

pub static GAMES: &[Rules] = &[
    Rules::of::<battleship::Battleship>(),
    Rules::of::<filler::Filler>(),
    Rules::of::<reversi::Reversi>(),
    Rules::of::<bytebattles::ByteBattles>(),
];
