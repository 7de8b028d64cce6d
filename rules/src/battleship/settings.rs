//! All that a game of Battleship needs besides its seed.

use serde::{Deserialize, Serialize};

use super::{GameBoard, fleet};
use crate::BySeat;
use crate::text::joined;

const MAX_SIDE: u32 = 200;
const MAX_SHIPS: usize = 200;
const MAX_SHOTS: u32 = 1_000_000;
/// Under the course rules, this is both the number of ships and the largest size of a ship.
pub const COURSE_LIMIT: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleSet {
    Classic,
    Course,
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
    /// Whether each player may choose its own ship sizes. The sizes in `fleet` are then only defaults.
    pub free_sizes: bool,
    pub shots: u32,
    /// Whether each seat is a `files:` player. Such a seat fires until its file runs out, whatever `shots` says.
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
