//! A game with its options, from which any number of fixtures can be made.

use anyhow::{Result, anyhow, bail};
use clap::ArgMatches;

use super::Fixture;
use crate::games::{BySeat, Occupant, Rules, Seat, Seed, Setup};
use crate::player::Entrant;
use crate::text::FileCache;

pub struct Arena {
    pub rules: &'static Rules,
    /// The game's own options, each as `--name` or `--name=value`.
    pub options: Vec<String>,
    pub files: FileCache,
    parsed: ArgMatches,
    series: bool,
}

impl Arena {
    /// In a `series`, games that have no chance in them are made to vary with the seed.
    pub fn new(rules: &'static Rules, options: Vec<String>, series: bool) -> Result<Arena> {
        let parsed = rules.options().try_get_matches_from(&options).map_err(|error| {
            let message = error.to_string();
            anyhow!("{}", message.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
        Ok(Arena { rules, options, files: FileCache::default(), parsed, series })
    }

    /// Whether a single game with these options would be set up otherwise than one of a series.
    pub fn differs_in_series(&self, seed: Seed, map: Option<&str>, entrant: &Entrant) -> bool {
        let settings = |series| {
            self.fixture_as(series, seed, map, BySeat([entrant; 2])).ok().map(|fixture| fixture.settings)
        };
        settings(true) != settings(false)
    }

    pub fn fixture<'a>(
        &self,
        seed: Seed,
        map: Option<&str>,
        entrants: BySeat<&'a Entrant>,
    ) -> Result<Fixture<'a>> {
        self.fixture_as(self.series, seed, map, entrants)
    }

    fn fixture_as<'a>(
        &self,
        series: bool,
        seed: Seed,
        map: Option<&str>,
        entrants: BySeat<&'a Entrant>,
    ) -> Result<Fixture<'a>> {
        let info = self.rules.info;
        if map.is_some() && info.maps.is_empty() {
            bail!("{} has no maps; see `referee play {0} --help` for its options", info.name);
        }
        let mut setup = Setup {
            seed,
            series,
            map,
            occupants: BySeat::from_fn(|seat| entrants[seat].occupant()),
            files: &self.files,
            scripts: BySeat::default(),
        };
        let settings = (self.rules.configure)(&self.parsed, &mut setup).map_err(anyhow::Error::msg)?;
        let unread =
            |seat| matches!(setup.occupants[seat], Occupant::Files(_)) && setup.scripts[seat].is_none();
        if Seat::BOTH.into_iter().any(unread) {
            bail!("{} has no `files:` players; name a program", info.name);
        }
        Ok(Fixture { scripts: setup.scripts, ..Fixture::new(self.rules, settings, seed, entrants)? })
    }
}
