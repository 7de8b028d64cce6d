//! Setting a game up, before any player is started.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::{FileCache, GameSpec};
use crate::games::outside::LIMITS_SETTING;
use crate::games::terms::PlayerLimits;
use crate::games::wire::cannot_resume;
use crate::games::{GameInProgress, Occupant, SeatList, Setup};
use crate::intake::PlayerSpec;
use crate::text::counted;

/// A game before its first move.
pub struct FirstPosition {
    pub game: GameInProgress,
    pub settings: Value,
    /// The replies of each `files:` seat.
    pub(super) scripts: SeatList<Option<Vec<String>>>,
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
            occupants: spec.players.map(PlayerSpec::occupant),
            files,
            scripts: SeatList::filled(spec.seats(), None),
        };
        let mut settings = match &spec.settings {
            Some(settings) => settings.clone(),
            None => {
                let (_, options) = entry.info().split_opening(&spec.options);
                let settings = entry.rules.configure(&options, &mut setup).map_err(anyhow::Error::msg)?;
                let is_unread = |seat| {
                    matches!(setup.occupants[seat], Occupant::Files(_)) && setup.scripts[seat].is_none()
                };
                if spec.players.seats().any(is_unread) {
                    bail!("{name} has no `files:` players; name a program");
                }
                settings
            }
        };
        if let Some((wire, settings)) = entry.info().wire.as_ref().zip(settings.as_object_mut()) {
            let has_opening = entry.info().split_opening(&spec.options).0 > 0;
            ensure!(
                wire.resumes || !has_opening && spec.from.as_ref().is_none_or(|(_, moves)| *moves == 0),
                "{}",
                cannot_resume(name)
            );
            settings.insert(LIMITS_SETTING.to_owned(), json!(PlayerLimits::of(spec.clock, spec.sandbox)));
        }
        let game = entry.rules.begin(&settings, spec.seed).map_err(anyhow::Error::msg)?;
        ensure!(
            game.seats() == spec.seats(),
            "with these options, {name} is for {}, not {}",
            counted(game.seats(), "player"),
            spec.seats()
        );
        Ok(FirstPosition { game, settings, scripts: setup.scripts })
    }
}
