//! Whether two plans are the same tournament, and if not, where they first differ.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::entry::Mismatch;
use super::plan::{Plan, System};
use crate::games::terms::running_flags;
use crate::games::{Options, registry};
use crate::text::joined;

impl Plan {
    /// The first release stored options as they were typed.
    fn options_in_one_spelling(&self) -> String {
        let flags = self.options.iter().map(String::as_str);
        match registry::find(&self.game).and_then(|game| Options::from_flags(game.info().options, flags)) {
            Ok(options) => joined(options.flags(), " "),
            Err(_) => self.options.join(" "),
        }
    }

    /// Compares all that decides a game between two given players.
    pub fn check_same_rules(&self, other: &Plan) -> Result<(), Mismatch> {
        let compares_sandbox = !self.predates_default_sandbox() && !other.predates_default_sandbox();
        let rules = |plan: &Plan| {
            vec![
                ("the game", plan.game.clone()),
                ("the game's options", plan.options_in_one_spelling()),
                ("--map", plan.maps.join(" ")),
                ("--seed", plan.seed.to_string()),
                ("--same-seeds", plan.same_seeds.to_string()),
                ("--system", serde_json::json!(plan.system).as_str().unwrap_or_default().to_owned()),
                ("--stages", plan.stages.map(|stages| stages.to_string()).unwrap_or_default()),
                (
                    "the time and sandbox options",
                    running_flags(plan.clock, plan.legal_moves, plan.sandbox.filter(|_| compares_sandbox))
                        .join(" "),
                ),
            ]
        };
        first_difference(rules(self), rules(other))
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
        first_difference(field(self), field(other))
    }

    /// Compares the maps and other files that both read, apart from those that are a player.
    pub fn check_same_files(&self, other: &Plan) -> Result<(), Mismatch> {
        let is_player = |path: &String| other.entries.iter().any(|entry| entry.files.contains_key(path));
        let differs =
            |(path, text): &(&String, &Arc<str>)| other.files.get(*path).is_some_and(|now| now != *text);
        match self.files.iter().filter(differs).find(|(path, _)| !is_player(path)) {
            Some((path, _)) => Err(Mismatch(format!("the file {path} has changed"))),
            None => Ok(()),
        }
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

/// Each list holds settings, by name.
fn first_difference(before: Vec<(&str, String)>, now: Vec<(&str, String)>) -> Result<(), Mismatch> {
    match before.into_iter().zip(now).find(|(before, now)| before != now) {
        Some(((what, before), (_, now))) => {
            let shown =
                |value: &str| if value.is_empty() { "not given".to_owned() } else { format!("`{value}`") };
            Err(Mismatch(format!("{what} was {} and is now {}", shown(&before), shown(&now))))
        }
        None => Ok(()),
    }
}
