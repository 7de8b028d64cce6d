//! The terms of play: everything that decides a game, except its players and its seed.
//!
//! A tournament, an item of a rubric and a ladder each have terms. Only this module decides whether two sets of terms
//! are the same.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{GameSpec, Lineup};
use crate::games::registry::GameEntry;
use crate::games::terms::{Clock, SandboxPolicy, running_flags};
use crate::games::{Options, SeatList, Seed};
use crate::intake::{GameFiles, PlayerSpec, Requirements};
use crate::text::{OsText, joined, sha256};

/// One set of terms. A ladder stores it as JSON, so a field added later must have a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    /// The hash of the rules' files, if the rules are another program.
    #[serde(default)]
    pub rules: Option<String>,
    #[serde(default = "two_seats")]
    pub seats: usize,
    pub options: Options,
    pub maps: Vec<OsText>,
    /// The text of the maps, and of the files that the options name.
    pub files: Vec<(OsText, Arc<str>)>,
    pub clock: Clock,
    pub legal_moves: bool,
    pub sandbox: Option<SandboxPolicy>,
    /// This setting decides which players can be built, but it changes no game. So it is ignored when terms are
    /// compared.
    pub lenient_build: bool,
    #[serde(default)]
    pub requirements: Option<Arc<Requirements>>,
}

/// The number of seats in stored terms that do not state one.
pub fn two_seats() -> usize {
    2
}

impl Terms {
    /// Returns the terms of games like `spec` on these maps. Fails if one of those games cannot be set up.
    pub fn of(spec: &GameSpec, maps: &[OsText], lineup: &Lineup) -> Result<Terms> {
        lineup.check_setup(spec, maps)?;
        let options = spec.options.flags();
        let is_named = |path: &OsText| {
            maps.contains(path)
                || options.iter().any(|option| option.bytes().ends_with(path.prefixed("=").bytes()))
        };
        Ok(Terms {
            game: spec.game.name().to_owned(),
            rules: spec.game.rules.description().map(|rules| rules.digest.clone()),
            seats: spec.seats(),
            options: spec.options.clone(),
            maps: maps.to_vec(),
            files: lineup.files.texts().into_iter().filter(|(path, _)| is_named(path)).collect(),
            clock: spec.clock,
            legal_moves: spec.legal_moves,
            sandbox: spec.sandbox,
            lenient_build: spec.lenient_build,
            requirements: spec.requirements.clone(),
        })
    }

    /// Returns the spec of one game of a series on these terms. The other games differ from it only in players, seed
    /// and map.
    pub fn template(&self, game: &Arc<GameEntry>, seed: Seed) -> GameSpec {
        GameSpec {
            options: self.options.clone(),
            map: self.maps.first().cloned(),
            players: SeatList::filled(self.seats, PlayerSpec::builtin(game.default_player())),
            in_series: true,
            clock: self.clock,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox,
            lenient_build: self.lenient_build,
            requirements: self.requirements.clone(),
            ..GameSpec::new(game, seed)
        }
    }

    /// Returns the same terms, with the maps, the options' files and the list of packages named as if they were all in
    /// `folder`. Commands for these terms then work on any machine that has such a folder.
    pub fn with_files_in(&self, folder: &Path, game: &GameEntry) -> Result<Terms> {
        let mut moved: BTreeMap<&OsText, OsText> = BTreeMap::new();
        for (number, (path, _)) in (1..).zip(&self.files) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_taken = |name: &str| {
                [game.name(), Requirements::USUAL_FILE].contains(&name)
                    || moved.values().any(|it| it.ends_with(name))
            };
            let name = if is_taken(&name) { format!("{number}-{name}") } else { name.into_owned() };
            moved.insert(path, folder.join(name).into());
        }
        let new_path = |path: &OsText| moved.get(path).unwrap_or(path).clone();
        let mut options = self.options.clone();
        for option in &game.info().options {
            let path = self.options.get(&option.name).and_then(|value| OsText::deserialize(value).ok());
            if let Some(path) = path.and_then(|path| moved.get(&path)) {
                options.set(&game.info().options, &option.name, &json!(path)).map_err(anyhow::Error::msg)?;
            }
        }
        let list = |course: &Arc<Requirements>| Requirements {
            file: folder.join(Requirements::USUAL_FILE).into(),
            lines: course.lines.clone(),
        };
        Ok(Terms {
            options,
            maps: self.maps.iter().map(new_path).collect(),
            files: self.files.iter().map(|(path, text)| (new_path(path), Arc::clone(text))).collect(),
            requirements: self.requirements.as_ref().map(list).map(Arc::new),
            ..self.clone()
        })
    }

    /// Lists each setting's value, with the name that a user knows it by.
    fn settings(&self) -> Vec<(&'static str, String)> {
        vec![
            ("the game", self.game.clone()),
            ("the game's options", joined(self.options.flags(), " ")),
            ("--map", joined(&self.maps, " ")),
            (
                "the time and sandbox options",
                running_flags(self.clock, self.legal_moves, self.sandbox).join(" "),
            ),
        ]
    }

    /// The course's packages as one text, if it has a list.
    fn packages(&self) -> Option<String> {
        self.requirements.as_ref().map(|course| format!("[{}]", course.lines.join(", ")))
    }

    /// Describes the first difference between these terms and `now`, if there is one. A file's text or the rules' hash
    /// is compared only if both sets of terms have it.
    pub fn difference(&self, now: &Terms) -> Option<String> {
        let has_changed =
            |(path, text): &&(OsText, Arc<str>)| now.files.iter().any(|it| it.0 == *path && it.1 != *text);
        let changed_file =
            || self.files.iter().find(has_changed).map(|(path, _)| format!("the file {path} has changed"));
        let are_other_rules =
            self.rules.as_ref().zip(now.rules.as_ref()).is_some_and(|(before, now)| before != now);
        let others = |terms: &Terms| {
            vec![
                ("--seats", terms.seats.to_string()),
                ("--requirements", terms.packages().unwrap_or_default()),
            ]
        };
        first_difference(self.settings(), now.settings())
            .or_else(|| first_difference(others(self), others(now)))
            .or_else(changed_file)
            .or_else(|| are_other_rules.then(|| "the rules have changed".to_owned()))
    }

    /// One hash of these terms, and of the installed programs that the rules use.
    ///
    /// The hash is SHA-256, of a compact JSON array: the settings' values, the files' texts, the hash of the rules' files,
    /// and the rules' environment. The number of seats follows the settings' values, unless it is two. Then
    /// comes the course's list of packages, if there is one.
    pub fn digest(&self, game: &GameEntry) -> Result<String> {
        let environment = game.folder().map(|folder| GameFiles::list(folder)?.environment()).transpose()?;
        let mut settings: Vec<String> = self.settings().into_iter().map(|(_, value)| value).collect();
        settings.extend((self.seats != 2).then(|| self.seats.to_string()));
        settings.extend(self.packages());
        let texts: Vec<&str> = self.files.iter().map(|(_, text)| &**text).collect();
        Ok(sha256(json!([settings, texts, self.rules, environment]).to_string()))
    }
}

/// Describes the first setting that differs between two lists. Each list holds pairs of a name and a value.
pub fn first_difference(before: Vec<(&str, String)>, now: Vec<(&str, String)>) -> Option<String> {
    let ((name, before), (_, now)) = before.into_iter().zip(now).find(|(before, now)| before != now)?;
    let shown = |value: &str| if value.is_empty() { "not given".to_owned() } else { format!("`{value}`") };
    Some(format!("{name} was {} and is now {}", shown(&before), shown(&now)))
}
