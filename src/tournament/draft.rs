//! A tournament as the user asks for it, and how that becomes a plan.

use anyhow::{Result, ensure};

use super::Field;
use super::entry::Entry;
use super::plan::{self, Plan, System};
use super::update::{Earlier, Update};
use crate::bots;
use crate::games::Seed;
use crate::intake::{PlayerSpec, Source};
use crate::referee::{GameSpec, Referee};
use crate::series::Runner;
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
    pub fn realize(mut self, stored: Option<Plan>, referee: &mut Referee) -> Result<Realized> {
        self.updates &= stored.is_some();
        let places = self.places_in(stored.as_ref());
        let before = |index: usize| stored.as_ref()?.entries.get(places[index]?);
        for (index, player) in self.players.iter_mut().enumerate() {
            *player = Entry::spelling(player.clone(), before(index));
        }
        let mut plan = self.plan(stored.as_ref())?;
        referee.sandbox(&self.template)?;
        let mut earlier = Vec::new();
        for (index, player) in self.players.iter().enumerate() {
            let (entry, is_unchanged) = self.enter(player, before(index), referee)?;
            plan.entries[index] = entry;
            earlier.push(places[index].map(|index| Earlier { index, is_unchanged }));
        }
        if stored.is_none() || self.updates {
            self.take_back_borrowed_names(&mut plan)?;
        }
        plan.make_names_distinct();
        let field = self.field(&plan)?;
        Runner::check_setup(referee, &self.template, &self.maps)?;
        plan.files = referee.files.texts().into_iter().map(|(path, text)| (path.to_string(), text)).collect();
        let mut update = None;
        if let Some(stored) = stored {
            let is_same = |(index, earlier): (usize, &Option<Earlier>)| {
                *earlier == Some(Earlier { index, is_unchanged: true })
            };
            if self.updates && !(stored.check_same(&plan).is_ok() && earlier.iter().enumerate().all(is_same))
            {
                stored.check_same_files(&plan)?;
                update = Some(Update::new(stored, earlier, &mut plan));
            } else {
                stored.check_same(&plan)?;
                // Its record of the players' files stands, since that is what the games so far were played with.
                plan = Plan { anchors: plan.anchors, ..stored };
            }
        }
        plan.with_ids().anchored().map_err(anyhow::Error::msg)?;
        Ok(Realized { plan, field, update })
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
        // Mending a bug in the rules must not cost the games so far, so this is no error.
        if stored.is_some_and(|stored| stored.rules != plan.rules) {
            tracing::warn!(
                "the rules have changed since the first games were played. `referee verify --game DIR` re-judges their logs, and a new --out plays them again"
            );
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
        referee: &mut Referee,
    ) -> Result<(Entry, bool)> {
        let same = match before {
            Some(before) if self.updates => before.change(player).is_none().then_some(before),
            Some(before) => before.check_unchanged(player).map(|()| Some(before))?,
            None => None,
        };
        let needs_build =
            !matches!(player.source, Source::Command { .. } | Source::Builtin(_) | Source::Files(_));
        let has_failed = same.is_some_and(|before| before.error.is_some());
        if self.system == System::Comparison {
            // It has only two players, so the reason that one cannot play is the whole answer.
            referee.admit_as(player, &self.template, same.is_some())?;
        }
        // An update tries a failed build again, since the teacher may have mended its cause.
        let mut entry = if self.is_dry_run && needs_build || has_failed && !self.updates {
            same.map_or_else(|| Entry::unbuilt(player), |before| Entry { id: player.id(), ..before.clone() })
        } else {
            Entry::admit(player, same.is_some() && !has_failed, referee, &self.template)?
        };
        let same = same.filter(|_| has_failed == entry.error.is_some());
        if let Some(before) = same {
            entry.name.clone_from(&before.name);
            entry.lenient_build = before.lenient_build;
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
