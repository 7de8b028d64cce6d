//! A rating that is fixed in advance, so that ratings from different runs share a scale.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::unknown_name;

const HIGHEST: f64 = 10_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub id: String,
    pub elo: f64,
}

impl FromStr for Anchor {
    type Err = String;

    fn from_str(text: &str) -> Result<Anchor, String> {
        let parsed = text.rsplit_once('=').and_then(|(id, elo)| Some((id, elo.trim().parse::<f64>().ok()?)));
        match parsed {
            Some((id, elo)) if elo.abs() <= HIGHEST => Ok(Anchor { id: id.trim().to_owned(), elo }),
            _ => Err(format!("write ID=ELO, with ELO within {HIGHEST} of 0, such as builtin:random=1000")),
        }
    }
}

impl Anchor {
    /// Finds the anchor's index in `ids`. A built-in player may be named without its `builtin:`.
    pub fn place_in(&self, ids: &[&str]) -> Result<usize, String> {
        let place_of = |wanted: &str| ids.iter().position(|id| *id == wanted);
        place_of(&self.id)
            .or_else(|| place_of(&format!("builtin:{}", self.id)))
            .ok_or_else(|| format!("--anchor: {}", unknown_name("player", &self.id, ids.iter().copied())))
    }
}
