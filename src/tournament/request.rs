//! A tournament as the user asks for it, and how that becomes a plan.
//!
//! [`Request::resolve`] builds the plan, finds its [`Difference`] from any stored plan, and so decides whether this run
//! begins a tournament, resumes one or updates one.

use anyhow::{Result, bail, ensure};

use super::Field;
use super::difference::Difference;
use super::named_player::NamedPlayer;
use super::plan::{self, Plan, System};
use super::stale::Changes;
use super::update::Update;
use crate::bots;
use crate::games::Seed;
use crate::intake::PlayerSpec;
use crate::referee::{GameSpec, Lineup, secret_seed};
use crate::stats::Anchor;
use crate::text::{OsText, counted, joined};

const SOLO_ROUNDS: u64 = 20;

pub struct Request {
    /// The settings that all games share. Its seed is used only for a new tournament for which no `seed` was given.
    pub template: GameSpec,
    pub seed: Option<Seed>,
    pub same_seeds: bool,
    pub maps: Vec<OsText>,
    pub system: System,
    pub rounds: Option<u64>,
    pub stages: Option<u32>,
    pub players: Vec<PlayerSpec>,
    /// The ratings to fix. If the list is empty, the stored plan's anchors are kept.
    pub anchors: Vec<Anchor>,
    /// Whether the players and the rounds may differ from those of the stored plan.
    pub may_update: bool,
    /// Whether this is a dry run, in which submissions are not built and are assumed to work.
    pub is_dry_run: bool,
}

/// What a run is to do.
pub struct Resolved {
    pub plan: Plan,
    pub field: Field,
    pub action: Action,
    /// Changes that may make stored games out of date, even though the plan is the same.
    pub changes: Changes,
}

pub enum Action {
    Begin,
    Resume,
    Update(Box<Update>),
}

impl Request {
    /// A round robin, with every default.
    pub fn new(template: GameSpec, players: Vec<PlayerSpec>) -> Request {
        Request {
            template,
            seed: None,
            same_seeds: false,
            maps: Vec::new(),
            system: System::default(),
            rounds: None,
            stages: None,
            players,
            anchors: Vec::new(),
            may_update: false,
            is_dry_run: false,
        }
    }

    /// Builds the players and the plan. If the `stored` plan differs in a way that this run does not allow, the error
    /// is that [`Difference`].
    pub fn resolve(mut self, mut stored: Option<Plan>, lineup: &mut Lineup) -> Result<Resolved> {
        self.may_update &= stored.is_some();
        let has_new_rules = match &mut stored {
            Some(stored) => self.give_rules_to(stored)?,
            None => false,
        };
        let mut named_players = NamedPlayer::match_all(&self.players, stored.as_ref(), self.may_update);
        let mut plan = self.plan_before_builds(stored.as_ref(), &named_players)?;
        if let Some(stored) = &stored {
            // Builds can take minutes, so first check everything that needs no build.
            self.allow(
                Difference::of_request(stored, &plan, &named_players, &self.template.registry()),
                false,
            )?;
        }
        let changes = Changes {
            rules: has_new_rules,
            environments: self.admit(&mut named_players, stored.as_ref(), lineup)?,
        };
        self.complete(&mut plan, &named_players, stored.is_none(), lineup)?;
        let field = self.field(&plan, &named_players)?;

        let has_late_failure = named_players.iter().any(NamedPlayer::has_failed_late);
        let (plan, action) = match stored {
            None => (plan, Action::Begin),
            Some(stored) => {
                match self.allow(
                    Difference::of_request(&stored, &plan, &named_players, &self.template.registry()),
                    has_late_failure,
                )? {
                    None => (stored.resumed_as(plan), Action::Resume),
                    Some(_) => {
                        let new_seed = self.seed_for_update(&stored)?;
                        let earlier = named_players.iter().map(NamedPlayer::earlier).collect();
                        let update = Update::new(stored, earlier, new_seed, &mut plan);
                        (plan, Action::Update(Box::new(update)))
                    }
                }
            }
        };
        plan.with_ids().anchored().map_err(anyhow::Error::msg)?;
        Ok(Resolved { plan, field, action, changes })
    }

    /// Returns the difference if an update can apply it. Any other difference is an error.
    ///
    /// A late failure needs no `--update`. It means that an entry whose build was put off has now failed to build, and
    /// so must leave the schedule.
    fn allow(&self, difference: Option<Difference>, has_late_failure: bool) -> Result<Option<Difference>> {
        match difference {
            Some(Difference::Field(_)) if self.may_update || has_late_failure => Ok(difference),
            Some(difference) => bail!(difference),
            None => Ok(None),
        }
    }

    /// Puts the hash of the current rules in the `stored` plan, and returns whether the hash has changed. Changed rules
    /// are no reason to refuse a run, because [`Changes`] has the stored games judged again.
    fn give_rules_to(&self, stored: &mut Plan) -> Result<bool> {
        let Some(rules) = self.template.game.rules.description() else { return Ok(false) };
        Ok(!stored.rules.replace(rules.digest.clone()).is_some_and(|was| rules.has_digest(&was)))
    }

    /// Makes the plan as far as it is known before any build. Parts that are not known yet are copied from `stored`.
    fn plan_before_builds(&self, stored: Option<&Plan>, named_players: &[NamedPlayer]) -> Result<Plan> {
        let stored_rounds = stored.filter(|_| self.may_update).map(|plan| plan.rounds);
        let stored_anchors = stored.filter(|_| self.anchors.is_empty()).map(|plan| &plan.anchors);
        let plan = Plan {
            version: plan::VERSION,
            game: self.template.game.name().to_owned(),
            rules: self.template.game.rules.description().map(|rules| rules.digest.clone()),
            seats: self.template.seats(),
            options: self.template.options.flags().iter().map(OsText::to_string).collect(),
            maps: self.maps.iter().map(OsText::to_string).collect(),
            seed: self.seed.or(stored.map(|plan| plan.seed)).unwrap_or(self.template.seed),
            system: self.system,
            rounds: self.rounds.or(stored_rounds).unwrap_or_else(|| self.usual_rounds()),
            stages: self.stages,
            same_seeds: self.same_seeds,
            first_players: None,
            update_seeds: Vec::new(),
            is_published: false,
            anchors: stored_anchors.unwrap_or(&self.anchors).clone(),
            clock: self.template.clock,
            legal_moves: self.template.legal_moves,
            sandbox: self.template.sandbox,
            lenient_build: self.template.lenient_build,
            requirements: self.template.requirements.clone(),
            entries: named_players.iter().map(|named| named.entry.clone()).collect(),
            files: stored.map(|plan| plan.files.clone()).unwrap_or_default(),
            played_pairings: Default::default(),
        };
        plan.check_size()?;
        ensure!(plan.seats > 1 || plan.anchors.is_empty(), "--anchor fixes an Elo, and a solo game has none");
        ensure!(
            !self.may_update || stored.is_some_and(|stored| stored.system.is_round_robin_or_gauntlet()),
            "--update is for a round robin or a gauntlet. In Swiss and knockout, who meets whom depends on \
             earlier results, so no later game would still count; choose a new --out"
        );
        if plan.rounds < plan.maps.len() as u64 && plan.system.is_round_robin_or_gauntlet() {
            let unused = joined(&plan.maps[plan.rounds as usize..], ", ");
            logging::warn!(
                "rounds take the maps in turn, so --rounds {} leaves these unused: {unused}",
                plan.rounds
            );
        }
        Ok(plan)
    }

    /// Returns the number of rounds that plays every map equally often. A solo game needs many, since each round is
    /// only one game for each player.
    fn usual_rounds(&self) -> u64 {
        let fewest = if self.template.seats() == 1 { SOLO_ROUNDS } else { 1 };
        fewest.next_multiple_of(self.maps.len().max(1) as u64)
    }

    /// Makes the players ready to play. Returns the names of those whose interpreter or packages have changed.
    fn admit(
        &self,
        named_players: &mut [NamedPlayer],
        stored: Option<&Plan>,
        lineup: &mut Lineup,
    ) -> Result<Vec<String>> {
        let mut with_new_environments = Vec::new();
        for named in named_players {
            if self.system == System::Comparison {
                // A comparison needs each of its players, so it stops with an error if one cannot play.
                lineup.admit_as(&named.player, &self.template, named.rebuild())?;
            }
            // An update tries a failed build again, since the teacher may have mended its cause.
            let skips_build =
                self.is_dry_run && named.needs_build() || named.has_failed_before() && !self.may_update;
            if !skips_build {
                named.admit(lineup, &self.template)?;
            }
            if self.system != System::Comparison
                && !self.is_dry_run
                && named.note_environment(lineup, self.may_update)
            {
                with_new_environments.push(named.entry.name.clone());
            }
            if named.is_unchanged() && stored.is_some_and(Plan::predates_default_sandbox) {
                lineup.note_played_unconfined(&named.player);
            }
        }
        Ok(with_new_environments)
    }

    /// Adds to the plan what the builds and a first set-up of the game have shown.
    fn complete(
        &self,
        plan: &mut Plan,
        named_players: &[NamedPlayer],
        is_new: bool,
        lineup: &Lineup,
    ) -> Result<()> {
        plan.entries = named_players.iter().map(|named| named.entry.clone()).collect();
        if is_new || self.may_update {
            self.take_back_borrowed_names(plan)?;
        }
        plan.make_names_distinct();
        lineup.check_setup(&self.template, &self.maps)?;
        plan.files = lineup.files.texts().into_iter().map(|(path, text)| (path.to_string(), text)).collect();
        Ok(())
    }

    /// Returns a new seed for the games of changed and new entries, if their authors could have memorised the old
    /// games.
    fn seed_for_update(&self, stored: &Plan) -> Result<Option<Seed>> {
        if !stored.may_be_public() && !self.template.game.info().has_secrets {
            return Ok(None);
        }
        // A given seed should lead to the same games each time, and the shards of one tournament must agree.
        let given = self.seed.filter(|_| stored.version >= 3);
        let derived = given.map(|seed| seed.derive(format_args!("update {}", stored.update_seeds.len())));
        derived.map_or_else(secret_seed, Ok).map(Some)
    }

    /// Resets a submission's name to its id, if the name is another entry's id or a built-in player's name.
    fn take_back_borrowed_names(&self, plan: &mut Plan) -> Result<()> {
        let mut taken: Vec<String> = plan.entries.iter().map(|entry| entry.id.to_lowercase()).collect();
        taken.extend(bots::players(&self.template.game).map(|(name, _)| name.to_owned()));
        for entry in &mut plan.entries {
            let name = entry.chosen_name().unwrap_or_default().trim().to_lowercase();
            let is_borrowed =
                taken.contains(&name) || name.starts_with("builtin:") || name.starts_with("champion:");
            if is_borrowed && name != entry.id.to_lowercase() {
                logging::warn!("{} calls itself `{}`, which is another player's name", entry.id, entry.name);
                entry.name.clone_from(&entry.id);
            }
        }
        Ok(())
    }

    fn field(&self, plan: &Plan, named_players: &[NamedPlayer]) -> Result<Field> {
        let first = &plan.entries[0];
        ensure!(
            plan.system != System::Gauntlet || first.error.is_none(),
            "a gauntlet is its first player's, and {} cannot play",
            first.name
        );
        let playing = plan.entries.iter().zip(named_players).filter(|(entry, _)| entry.error.is_none());
        let players: Vec<_> =
            playing.map(|(entry, named)| (entry.name.clone(), named.player.clone())).collect();
        ensure!(
            players.len() >= plan.fewest_players(),
            "a tournament needs {} that can start, and this has {}",
            counted(plan.fewest_players(), "player"),
            players.len()
        );
        Ok(Field {
            template: GameSpec { seed: plan.seed, ..self.template.clone() },
            players,
            maps: self.maps.clone(),
        })
    }
}
