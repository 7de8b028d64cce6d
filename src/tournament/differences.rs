//! Whether two plans are the same tournament, and if not, where they first differ.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::entry::Mismatch;
use super::plan::{Plan, System};
use crate::games::{Options, registry};
use crate::referee::{Terms, first_difference};
use crate::text::OsText;

impl Plan {
    /// This plan's terms, as far as they can be compared with those of `other`.
    fn terms(&self, other: &Plan) -> Terms {
        let flags = || self.options.iter().map(String::as_str);
        // The first release stored options as they were typed, so they are read again. `merge` may not know the game.
        let options =
            registry::find(&self.game).and_then(|game| Options::from_flags(game.info().options, flags()));
        let compares_sandbox = !self.predates_default_sandbox() && !other.predates_default_sandbox();
        Terms {
            game: self.game.clone(),
            // An older plan may hold another kind of hash of the same rules.
            rules: self.rules.clone().filter(|_| self.version >= 3),
            options: options.unwrap_or_else(|_| Options::unchecked(flags())),
            maps: self.maps.iter().map(OsText::from).collect(),
            files: self.files_of_game(other).map(|(path, text)| (path.into(), Arc::clone(text))).collect(),
            clock: self.clock,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox.filter(|_| compares_sandbox),
            lenient_build: self.lenient_build,
        }
    }

    /// The maps and other files that the games read, apart from those that are a player in either plan.
    fn files_of_game<'a>(&'a self, other: &'a Plan) -> impl Iterator<Item = (&'a String, &'a Arc<str>)> {
        let is_player =
            |path: &String| self.entries.iter().chain(&other.entries).any(|it| it.files.contains_key(path));
        self.files.iter().filter(move |(path, _)| !is_player(path))
    }

    /// Compares all that decides a game between two given players.
    pub fn check_same_rules(&self, other: &Plan) -> Result<(), Mismatch> {
        let schedule = |plan: &Plan| {
            vec![
                ("--seed", plan.seed.to_string()),
                ("--same-seeds", plan.same_seeds.to_string()),
                ("--system", serde_json::json!(plan.system).as_str().unwrap_or_default().to_owned()),
                ("--stages", plan.stages.map(|stages| stages.to_string()).unwrap_or_default()),
            ]
        };
        let difference = self.terms(other).difference(&other.terms(self));
        as_mismatch(difference.or_else(|| first_difference(schedule(self), schedule(other))))
    }

    pub fn check_same_settings(&self, other: &Plan) -> Result<(), Mismatch> {
        self.check_same_rules(other)?;
        let field = |plan: &Plan| {
            let rounds =
                if plan.system == System::Comparison { "half the number of games" } else { "--rounds" };
            let mut field = vec![
                (rounds, plan.rounds.to_string()),
                ("--lenient-build", plan.lenient_build.to_string()),
                ("the number of players", plan.entries.len().to_string()),
            ];
            field.extend(plan.entries.iter().map(|entry| ("a player", entry.player.clone())));
            field
        };
        as_mismatch(first_difference(field(self), field(other)))
    }

    pub fn check_same(&self, other: &Plan) -> Result<()> {
        self.check_same_settings(other)?;
        if let Some(path) = self
            .files
            .keys()
            .chain(other.files.keys())
            .find(|&path| self.files.get(path) != other.files.get(path))
        {
            bail!(Mismatch(format!("the file {path} has changed")));
        }
        for (ours, theirs) in self.entries.iter().zip(&other.entries) {
            // A file that only one has may be something that the player wrote as it ran.
            let differs =
                |(path, hash): (&String, &String)| theirs.files.get(path).is_some_and(|other| other != hash);
            let is_renamed = ours.error.is_none() && ours.name != theirs.name;
            if ours.files.iter().any(differs) || is_renamed || ours.error.is_some() != theirs.error.is_some()
            {
                bail!(Mismatch(format!("the player {} has changed", ours.name)));
            }
        }
        Ok(())
    }
}

fn as_mismatch(difference: Option<String>) -> Result<(), Mismatch> {
    difference.map_or(Ok(()), |difference| Err(Mismatch(difference)))
}
