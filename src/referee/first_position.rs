//! Setting a game up, before any player is started.

use anyhow::{Result, bail};
use serde_json::Value;

use super::{FileCache, GameSpec};
use crate::games::{BySeat, GameInProgress, Occupant, Seat, Setup};

/// A game before its first move.
pub struct FirstPosition {
    pub game: GameInProgress,
    pub settings: Value,
    /// The replies of each `files:` seat.
    pub(super) scripts: BySeat<Option<Vec<String>>>,
}

impl FirstPosition {
    pub fn of(spec: &GameSpec, files: &FileCache) -> Result<FirstPosition> {
        let (entry, name) = (&spec.game, spec.game.name());
        if spec.map.is_some() && entry.info().maps.is_empty() {
            bail!("{name} has no maps; see `referee play {name} --help` for its options");
        }
        let mut setup = Setup {
            seed: spec.seed,
            series: spec.in_series,
            map: spec.map.as_deref(),
            occupants: BySeat::from_fn(|seat| spec.players[seat].occupant()),
            files,
            scripts: BySeat::default(),
        };
        let settings = match &spec.settings {
            Some(settings) => settings.clone(),
            None => {
                let settings =
                    entry.rules.configure(&spec.options, &mut setup).map_err(anyhow::Error::msg)?;
                let is_unread = |seat| {
                    matches!(setup.occupants[seat], Occupant::Files(_)) && setup.scripts[seat].is_none()
                };
                if Seat::BOTH.into_iter().any(is_unread) {
                    bail!("{name} has no `files:` players; name a program");
                }
                settings
            }
        };
        let game = entry.rules.begin(&settings, spec.seed).map_err(anyhow::Error::msg)?;
        Ok(FirstPosition { game, settings, scripts: setup.scripts })
    }
}
