//! A tournament as the user asks for it, and how that becomes a plan.

use anyhow::{Result, ensure};

use super::Field;
use super::entry::Entry;
use super::plan::{self, Plan, System};
use super::stale::Changes;
use super::update::{Earlier, Update};
use crate::bots;
use crate::games::Seed;
use crate::intake::{Environment, PlayerSpec, Source};
use crate::referee::{GameSpec, Lineup, secret_seed};
use crate::stats::Anchor;
use crate::text::{OsText, joined};

pub struct Draft {
    /// Its seed is used only for a new tournament for which none was given.
    pub template: GameSpec,
    pub seed: Option<Seed>,
    pub same_seeds: bool,
    pub maps: Vec<OsText>,
    pub system: System,
    pub rounds: Option<u64>,
    pub stages: Option<u32>,
    pub players: Vec<PlayerSpec>,
    /// With none, those of the stored plan stand.
    pub anchors: Vec<Anchor>,
    /// The players and the rounds may differ from those of the stored plan.
    pub updates: bool,
    /// Submissions are not built, and are taken to work.
    pub is_dry_run: bool,
}

pub struct Realized {
    pub plan: Plan,
    pub field: Field,
    /// How it differs from the stored plan, if it does.
    pub update: Option<Update>,
    pub changes: Changes,
}

impl Draft {
    /// A round robin, with every default.
    pub fn new(template: GameSpec, players: Vec<PlayerSpec>) -> Draft {
        Draft {
            template,
            seed: None,
            same_seeds: false,
            maps: Vec::new(),
            system: System::default(),
            rounds: None,
            stages: None,
            players,
            anchors: Vec::new(),
            updates: false,
            is_dry_run: false,
        }
    }

    /// Builds the players. With a `stored` plan, it is an error for anything to differ that an update cannot take.
    pub fn realize(mut self, mut stored: Option<Plan>, lineup: &mut Lineup) -> Result<Realized> {
        self.updates &= stored.is_some();
        let mut changes = Changes::default();
        if let (Some(stored), Some(rules)) = (&mut stored, self.template.entry()?.rules.description()) {
            changes.rules =
                !stored.rules.replace(rules.digest.clone()).is_some_and(|was| rules.has_digest(&was));
        }
        let places = self.places_in(stored.as_ref());
        let before = |index: usize| stored.as_ref()?.entries.get(places[index]?);
        for (index, player) in self.players.iter_mut().enumerate() {
            *player = Entry::spelling(player.clone(), before(index));
        }
        let mut plan = self.plan(stored.as_ref())?;
        let mut earlier = Vec::new();
        for (index, player) in self.players.iter().enumerate() {
            let (mut entry, is_unchanged) = self.enter(player, before(index), lineup)?;
            let same = before(index).filter(|_| is_unchanged);
            if self.note_environment(&mut entry, player, same, lineup) {
                changes.environments.push(entry.name.clone());
            }
            if is_unchanged && stored.as_ref().is_some_and(Plan::predates_default_sandbox) {
                lineup.note_played_unconfined(player);
            }
            plan.entries[index] = entry;
            earlier.push(places[index].map(|index| Earlier { index, is_unchanged }));
        }
        if stored.is_none() || self.updates {
            self.take_back_borrowed_names(&mut plan)?;
        }
        plan.make_names_distinct();
        let field = self.field(&plan)?;
        lineup.check_setup(&self.template, &self.maps)?;
        plan.files = lineup.files.texts().into_iter().map(|(path, text)| (path.to_string(), text)).collect();
        let update = stored.map(|stored| self.reconcile(stored, earlier, &mut plan)).transpose()?.flatten();
        plan.with_ids().anchored().map_err(anyhow::Error::msg)?;
        Ok(Realized { plan, field, update, changes })
    }

    /// Makes `plan` go on from the `stored` one. Returns the update that this takes, if it takes one.
    fn reconcile(
        &self,
        mut stored: Plan,
        earlier: Vec<Option<Earlier>>,
        plan: &mut Plan,
    ) -> Result<Option<Update>> {
        let is_same = |(index, earlier): (usize, &Option<Earlier>)| {
            *earlier == Some(Earlier { index, is_unchanged: true })
        };
        let is_resumed = stored.check_same(plan).is_ok() && earlier.iter().enumerate().all(is_same);
        // An entry that waited for its build, and has now failed it, leaves the schedule without being asked to.
        let has_late_failure = stored
            .entries
            .iter()
            .zip(&plan.entries)
            .any(|(was, now)| was.awaits_build && now.error.is_some());
        if !is_resumed && (self.updates || has_late_failure) {
            stored.check_same_rules(plan)?;
            let new_seed = self.seed_for_update(&stored)?;
            return Ok(Some(Update::new(stored, earlier, new_seed, plan)));
        }
        stored.check_same(plan)?;
        // Its record of the players' files stands, since that is what the games so far were played with.
        stored.entries.iter_mut().zip(&plan.entries).for_each(|(was, now)| was.refresh(now));
        *plan = Plan { anchors: std::mem::take(&mut plan.anchors), ..stored };
        Ok(None)
    }

    /// A new seed for the games of changed and new entries, if they could have learnt the old games by heart.
    fn seed_for_update(&self, stored: &Plan) -> Result<Option<Seed>> {
        if !stored.may_be_public() && !self.template.entry()?.info().has_secrets {
            return Ok(None);
        }
        // Whoever gives a seed expects the same games each time, and the shards of one tournament must agree.
        let given = self.seed.filter(|_| stored.version >= 3);
        let derived = given.map(|seed| seed.derive(format_args!("update {}", stored.update_seeds.len())));
        derived.map_or_else(secret_seed, Ok).map(Some)
    }

    /// Records the programs that the player uses, and returns whether they have changed since the `same` entry played.
    fn note_environment(
        &self,
        entry: &mut Entry,
        player: &PlayerSpec,
        same: Option<&Entry>,
        lineup: &Lineup,
    ) -> bool {
        if self.system == System::Comparison || self.is_dry_run {
            return false;
        }
        let before = same.and_then(|same| same.environment.as_ref());
        // An older plan has no record, and may hold crashes that a missing package caused. An update plays those again.
        let is_unknown = same.is_some_and(|same| !same.awaits_build) && before.is_none();
        if is_unknown && !self.updates {
            return false;
        }
        // If the machine cannot tell, the games stand.
        let has_changed =
            before.is_some_and(|it| it.changed_program(lineup.sandbox()).is_ok_and(|name| name.is_some()));
        let kept = before.filter(|_| !has_changed && !same.is_some_and(|same| same.awaits_build)).cloned();
        entry.environment = kept.or_else(|| Environment::of_player(player, lineup.sandbox()).ok());
        has_changed || is_unknown
    }

    /// Where each player is among the stored entries. An update finds it by name, and otherwise order matters.
    fn places_in(&self, stored: Option<&Plan>) -> Vec<Option<usize>> {
        let entries = stored.map_or(&[][..], |plan| &plan.entries);
        let mut places = Vec::new();
        for (index, player) in self.players.iter().enumerate() {
            let is_match = |at: &usize| entries[*at].is_named_by(player) && !places.contains(&Some(*at));
            let place = if self.updates { (0..entries.len()).find(is_match) } else { Some(index) };
            places.push(place);
        }
        places
    }

    /// The plan, before any player has been looked at.
    fn plan(&self, stored: Option<&Plan>) -> Result<Plan> {
        let stored_rounds = stored.filter(|_| self.updates).map(|plan| plan.rounds);
        let stored_anchors = stored.filter(|_| self.anchors.is_empty()).map(|plan| &plan.anchors);
        let plan = Plan {
            version: plan::VERSION,
            game: self.template.game.clone(),
            rules: self.template.entry()?.rules.description().map(|rules| rules.digest.clone()),
            options: self.template.options.flags().iter().map(OsText::to_string).collect(),
            maps: self.maps.iter().map(OsText::to_string).collect(),
            seed: self.seed.or(stored.map(|plan| plan.seed)).unwrap_or(self.template.seed),
            system: self.system,
            rounds: self.rounds.or(stored_rounds).unwrap_or(self.maps.len().max(1) as u64),
            stages: self.stages,
            fewest_rematches: true,
            same_seeds: self.same_seeds,
            first_players: None,
            update_seeds: Vec::new(),
            is_published: false,
            anchors: stored_anchors.unwrap_or(&self.anchors).clone(),
            clock: self.template.clock,
            legal_moves: self.template.legal_moves,
            sandbox: self.template.sandbox,
            lenient_build: self.template.lenient_build,
            entries: self.players.iter().map(Entry::unbuilt).collect(),
            files: Default::default(),
        };
        plan.check_size()?;
        match stored {
            Some(stored) if self.updates => {
                ensure!(
                    stored.system.has_fixed_pairings(),
                    "--update is for a round robin or a gauntlet. In Swiss and knockout, who meets whom depends on \
                     earlier results, so no later game would still count; choose a new --out"
                );
                stored.check_same_rules(&plan)?;
            }
            Some(stored) => stored.check_same_settings(&plan)?,
            None => {}
        }
        if plan.rounds < plan.maps.len() as u64 && plan.system.has_fixed_pairings() {
            let unused = joined(&plan.maps[plan.rounds as usize..], ", ");
            tracing::warn!(
                "pairs take the maps in turn, so --rounds {} leaves these unused: {unused}",
                plan.rounds
            );
        }
        Ok(plan)
    }

    /// Makes one player ready, and tells whether it is as it was `before`.
    fn enter(
        &self,
        player: &PlayerSpec,
        before: Option<&Entry>,
        lineup: &mut Lineup,
    ) -> Result<(Entry, bool)> {
        let same = match before {
            Some(before) if self.updates => before.change(player).is_none().then_some(before),
            Some(before) => before.check_unchanged(player).map(|()| Some(before))?,
            None => None,
        };
        let needs_build =
            !matches!(player.source, Source::Command { .. } | Source::Builtin(_) | Source::Files(_));
        let has_failed = same.is_some_and(|before| before.error.is_some());
        let has_played = same.is_some_and(|before| !has_failed && !before.awaits_build);
        if self.system == System::Comparison {
            // It has only two players, so the reason that one cannot play is the whole answer.
            lineup.admit_as(player, &self.template, Entry::rebuild(has_played))?;
        }
        // An update tries a failed build again, since the teacher may have mended its cause.
        let mut entry = if self.is_dry_run && needs_build || has_failed && !self.updates {
            same.map_or_else(|| Entry::unbuilt(player), |before| Entry { id: player.id(), ..before.clone() })
        } else {
            Entry::admit(player, has_played, lineup, &self.template)?
        };
        let same = same.filter(|_| has_failed == entry.error.is_some());
        if let Some(before) = same {
            entry.name.clone_from(&before.name);
            entry.lenient_build = before.lenient_build || before.awaits_build && entry.lenient_build;
        }
        Ok((entry, same.is_some()))
    }

    /// A submission that calls itself by another entry's id, or as a built-in player, goes by its own id.
    fn take_back_borrowed_names(&self, plan: &mut Plan) -> Result<()> {
        let mut taken: Vec<String> = plan.entries.iter().map(|entry| entry.id.to_lowercase()).collect();
        taken.extend(bots::players(self.template.entry()?).map(|(name, _)| name.to_owned()));
        for entry in &mut plan.entries {
            let name = entry.chosen_name().unwrap_or_default().trim().to_lowercase();
            let is_borrowed =
                taken.contains(&name) || name.starts_with("builtin:") || name.starts_with("champion:");
            if is_borrowed && name != entry.id.to_lowercase() {
                tracing::warn!("{} calls itself `{}`, which is another player's name", entry.id, entry.name);
                entry.name.clone_from(&entry.id);
            }
        }
        Ok(())
    }

    fn field(&self, plan: &Plan) -> Result<Field> {
        let first = &plan.entries[0];
        ensure!(
            plan.system != System::Gauntlet || first.error.is_none(),
            "a gauntlet is its first player's, and {} cannot play",
            first.name
        );
        let playing = plan.entries.iter().zip(&self.players).filter(|(entry, _)| entry.error.is_none());
        let players: Vec<_> = playing.map(|(entry, player)| (entry.name.clone(), player.clone())).collect();
        ensure!(
            players.len() >= 2,
            "a tournament needs two players that can start, and this has {}",
            players.len()
        );
        Ok(Field {
            template: GameSpec { seed: plan.seed, ..self.template.clone() },
            players,
            maps: self.maps.clone(),
        })
    }
}
