//! Whether two plans are the same tournament, and if not, where they first differ.

use std::sync::Arc;

use super::named_player::NamedPlayer;
use super::plan::{Plan, System};
use crate::games::Options;
use crate::games::registry::Registry;
use crate::referee::{Terms, first_difference};
use crate::text::OsText;

/// The first way in which two plans differ, in words for the user.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Difference {
    /// The terms of play differ. The same two players could now get another result, so no stored game can be kept.
    #[error("{0}")]
    Terms(String),
    /// Only the players or the number of rounds differ. `--update` accepts such a difference.
    #[error("{0}")]
    Field(String),
}

impl Difference {
    /// Returns the first difference between two plans, if any. No file is read.
    pub fn between(before: &Plan, now: &Plan, games: &Registry) -> Option<Difference> {
        let of_field = || before.difference_in_field(now).or_else(|| before.difference_in_files(now));
        before
            .difference_in_terms(now, games)
            .map(Difference::Terms)
            .or_else(|| of_field().map(Difference::Field))
    }

    /// Compares the `stored` plan with the `plan` that this run has made for `named_players`.
    pub fn of_request(
        stored: &Plan,
        plan: &Plan,
        named_players: &[NamedPlayer],
        games: &Registry,
    ) -> Option<Difference> {
        let changed_player = named_players.iter().zip(&stored.entries).find_map(|(named, entry)| {
            Some(format!("the player {} has changed ({})", entry.name, named.change.as_ref()?))
        });
        match Difference::between(stored, plan, games) {
            terms @ Some(Difference::Terms(_)) => terms,
            // Prefer `changed_player`, because it names the file that changed, which says more than the two plans can.
            other => stored.difference_in_field(plan).or(changed_player).map(Difference::Field).or(other),
        }
    }
}

impl Plan {
    /// This plan's terms, as far as they can be compared with those of `other`.
    fn terms(&self, other: &Plan, games: &Registry) -> Terms {
        let flags = || self.options.iter().map(String::as_str);
        // The first release stored options as they were typed, so they are parsed again. `merge` may not know the game,
        // and then the options are compared unchecked.
        let options =
            games.find(&self.game).and_then(|game| Options::from_flags(&game.info().options, flags()));
        let compares_sandbox = !self.predates_default_sandbox() && !other.predates_default_sandbox();
        Terms {
            game: self.game.clone(),
            // An older plan may hold another kind of hash of the same rules.
            rules: self.rules.clone().filter(|_| self.version >= 3),
            seats: self.seats,
            options: options.unwrap_or_else(|_| Options::unchecked(flags())),
            maps: self.maps.iter().map(OsText::from).collect(),
            files: self.files_of_game(other).map(|(path, text)| (path.into(), Arc::clone(text))).collect(),
            clock: self.clock,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox.filter(|_| compares_sandbox),
            lenient_build: self.lenient_build,
            requirements: self.requirements.clone(),
        }
    }

    /// The maps and other files that the games read, apart from those that are a player in either plan.
    fn files_of_game<'a>(&'a self, other: &'a Plan) -> impl Iterator<Item = (&'a String, &'a Arc<str>)> {
        let is_player =
            |path: &String| self.entries.iter().chain(&other.entries).any(|it| it.files.contains_key(path));
        self.files.iter().filter(move |(path, _)| !is_player(path))
    }

    /// Compares everything that decides a game between two given players.
    fn difference_in_terms(&self, other: &Plan, games: &Registry) -> Option<String> {
        let schedule = |plan: &Plan| {
            vec![
                ("--seed", plan.seed.to_string()),
                ("--same-seeds", plan.same_seeds.to_string()),
                ("--system", serde_json::json!(plan.system).as_str().unwrap_or_default().to_owned()),
                ("--stages", plan.stages.map(|stages| stages.to_string()).unwrap_or_default()),
            ]
        };
        let difference = self.terms(other, games).difference(&other.terms(self, games));
        difference.or_else(|| first_difference(schedule(self), schedule(other)))
    }

    /// Compares who plays, and how often.
    fn difference_in_field(&self, other: &Plan) -> Option<String> {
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

    /// Compares the players' files, in two plans that name the same players.
    fn difference_in_files(&self, other: &Plan) -> Option<String> {
        let mut paths = self.files.keys().chain(other.files.keys());
        if let Some(path) = paths.find(|&path| self.files.get(path) != other.files.get(path)) {
            return Some(format!("the file {path} has changed"));
        }
        let (changed, _) = self.entries.iter().zip(&other.entries).find(|(ours, theirs)| {
            // A file that only one plan has may be something that the player wrote as it ran.
            let differs =
                |(path, hash): (&String, &String)| theirs.files.get(path).is_some_and(|other| other != hash);
            let is_renamed = ours.error.is_none() && ours.name != theirs.name;
            ours.files.iter().any(differs) || is_renamed || ours.error.is_some() != theirs.error.is_some()
        })?;
        Some(format!("the player {} has changed", changed.name))
    }

    /// Returns an error if `other` is not a plan of the same tournament.
    pub fn check_same(&self, other: &Plan, games: &Registry) -> Result<(), Difference> {
        Difference::between(self, other, games).map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference_after(change: impl FnOnce(&mut Plan)) -> Option<Difference> {
        let mut before: Plan =
            serde_json::from_str(include_str!("../../tests/fixtures/tournament-3/tournament.json")).unwrap();
        before.entries[0].files.insert("bot.py".to_owned(), "old hash".to_owned());
        let mut now = before.clone();
        change(&mut now);
        Difference::between(&before, &now, &Registry::default())
    }

    #[test]
    fn what_changes_no_game_is_no_difference() {
        assert_eq!(difference_after(|plan| plan.is_published = true), None);
        assert_eq!(
            difference_after(|plan| drop(plan.entries[0].files.insert("notes".into(), "hash".into()))),
            None
        );
    }

    #[test]
    fn an_update_can_take_other_players_and_rounds() {
        let field = |words: &str| Some(Difference::Field(words.to_owned()));
        assert_eq!(difference_after(|plan| plan.rounds = 2), field("--rounds was `1` and is now `2`"));
        assert_eq!(
            difference_after(|plan| drop(plan.entries.pop())),
            field("the number of players was `2` and is now `1`")
        );
        let edit = |plan: &mut Plan| drop(plan.entries[0].files.insert("bot.py".into(), "new hash".into()));
        assert_eq!(difference_after(edit), field("the player corners has changed"));
    }

    #[test]
    fn other_terms_are_reported_before_other_players() {
        let changes: [fn(&mut Plan); 3] =
            [|plan| plan.sandbox = None, |plan| plan.same_seeds = true, |plan| plan.clock.bank_ms = 1];
        for change in changes {
            let difference = difference_after(|plan| {
                change(plan);
                plan.rounds = 2;
            });
            assert!(matches!(difference, Some(Difference::Terms(_))), "{difference:?}");
        }
    }
}
