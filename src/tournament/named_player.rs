//! A player named in this run, matched with its entry in the stored plan.

use anyhow::{Result, bail};

use super::entry::{Entry, FileChange};
use super::plan::Plan;
use super::update::Earlier;
use crate::intake::{AdmissionError, Environment, PlayerSpec, Rebuild, Source, Version};
use crate::referee::{GameSpec, Lineup};

pub struct NamedPlayer {
    pub player: PlayerSpec,
    /// The player's entry for the new plan.
    pub entry: Entry,
    /// The stored entry, with its place in the stored plan.
    stored: Option<(usize, Entry)>,
    /// How the player differs from the stored entry, if it does.
    pub change: Option<String>,
}

impl NamedPlayer {
    /// Matches each player with its stored entry, and compares their files. In an update, the entry may be anywhere in
    /// the stored plan. Otherwise it must be at the same position as the player.
    pub fn match_all(players: &[PlayerSpec], stored: Option<&Plan>, is_update: bool) -> Vec<NamedPlayer> {
        let entries = stored.map_or(&[][..], |plan| &plan.entries);
        let mut taken = Vec::new();
        let named = |(index, player): (usize, &PlayerSpec)| {
            let is_match = |at: &usize| {
                !taken.contains(at) && (is_update || *at == index) && entries[*at].is_named_by(player)
            };
            let place = (0..entries.len()).find(is_match);
            taken.extend(place);
            match place {
                Some(place) => NamedPlayer::of_stored(place, &entries[place], player, is_update),
                None => NamedPlayer {
                    player: player.clone(),
                    entry: Entry::unbuilt(player),
                    stored: None,
                    change: None,
                },
            }
        };
        players.iter().enumerate().map(named).collect()
    }

    /// Compares a player with its stored entry. The player keeps the stored spelling of its path, so that `bots/a/`
    /// resumes `bots/a`.
    fn of_stored(place: usize, stored: &Entry, player: &PlayerSpec, is_update: bool) -> NamedPlayer {
        let player = stored.spelling_of(player);
        let change = match stored.file_change(&player) {
            Some(FileChange::Likely(how)) if !is_update => {
                logging::warn!(
                    "{how} since the tournament began. Unless {} wrote it, start again with a new --out",
                    stored.name
                );
                None
            }
            Some(FileChange::Likely(how) | FileChange::Certain(how)) => Some(how),
            None => None,
        };
        let entry = match change {
            Some(_) => Entry::unbuilt(&player),
            None => Entry { id: player.id(), ..stored.clone() },
        };
        NamedPlayer { player, entry, stored: Some((place, stored.clone())), change }
    }

    /// The stored entry, if the player is still as it was then.
    fn same_entry(&self) -> Option<&Entry> {
        self.stored.as_ref().filter(|_| self.change.is_none()).map(|(_, entry)| entry)
    }

    pub fn is_unchanged(&self) -> bool {
        self.same_entry().is_some()
    }

    pub fn earlier(&self) -> Option<Earlier> {
        self.stored.as_ref().map(|(index, _)| Earlier { index: *index, is_unchanged: self.is_unchanged() })
    }

    pub fn needs_build(&self) -> bool {
        !matches!(self.player.source, Source::Command { .. } | Source::Builtin(_) | Source::Files(_))
    }

    pub fn has_failed_before(&self) -> bool {
        self.same_entry().is_some_and(|entry| entry.error.is_some())
    }

    /// Whether the machine could not build the player before, and the build has now failed by the player's own fault.
    pub fn has_failed_late(&self) -> bool {
        self.entry.error.is_some() && self.stored.as_ref().is_some_and(|(_, entry)| entry.awaits_build)
    }

    fn was_built_before(&self) -> bool {
        self.same_entry().is_some_and(|entry| entry.error.is_none() && !entry.awaits_build)
    }

    /// Says when the player should be built again. A player with stored games keeps the build that played them.
    pub fn rebuild(&self) -> Rebuild {
        if self.was_built_before() { Rebuild::IfDamaged } else { Rebuild::IfChanged }
    }

    /// Makes the player ready to play. A failure is recorded in the entry, so that the other players can still play.
    pub fn admit(&mut self, lineup: &mut Lineup, template: &GameSpec) -> Result<()> {
        let mut entry = Entry::unbuilt(&self.player);
        match lineup.admit_as(&self.player, template, self.rebuild()) {
            Ok(ready) => {
                entry.lenient_build = ready.program.is_some_and(|program| program.lenient_build);
                entry.name = ready.name;
            }
            Err(AdmissionError::Usage(problem)) => bail!(problem),
            Err(AdmissionError::Entry(problem)) if !self.was_built_before() => {
                logging::warn!("{} does not play: {problem}", entry.id);
                entry.error = Some(problem);
            }
            // If the same files built before, a failure now is not the entry's fault.
            Err(AdmissionError::Entry(problem) | AdmissionError::Machine(problem)) => {
                logging::warn!("{} cannot play on this machine, so its games wait: {problem}", entry.id);
                entry.awaits_build = !self.was_built_before();
            }
        }
        entry.files = Version::of(&self.player).files;
        if self.is_unchanged() && self.has_failed_before() != entry.error.is_some() {
            self.change = Some("its build went another way".to_owned());
        }
        if let Some(same) = self.same_entry() {
            entry.name.clone_from(&same.name);
            entry.lenient_build = same.lenient_build || same.awaits_build && entry.lenient_build;
        }
        self.entry = entry;
        Ok(())
    }

    /// Records the installed programs that the player uses. Returns whether they may have changed since its games.
    pub fn note_environment(&mut self, lineup: &Lineup, is_update: bool) -> bool {
        let recorded =
            self.same_entry().filter(|entry| !entry.awaits_build).map(|entry| entry.environment.clone());
        let has_changed = match recorded {
            // The player is new, or has not played yet.
            None => false,
            // An older plan records no environment, and may hold crashes that a missing package caused. Only an update
            // plays those games again.
            Some(None) if !is_update => return false,
            Some(None) => true,
            Some(Some(environment))
                if environment.change(lineup.sandbox()).is_ok_and(|change| change.is_some()) =>
            {
                true
            }
            // Nothing has changed, or the machine cannot tell. Either way, the games stand.
            Some(Some(environment)) => {
                self.entry.environment = Some(environment);
                return false;
            }
        };
        let ready = lineup.admitted(&self.player);
        self.entry.environment = Environment::of_player(&self.player, ready.as_ref(), lineup.sandbox()).ok();
        has_changed
    }
}
