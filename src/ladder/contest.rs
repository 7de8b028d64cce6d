//! What the site tells a student about the contest, and the files that it gives them to work at home.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::write::SimpleFileOptions;

use super::folder::GAME_FILES;
use super::{GameSetup, Ladder, Settings};
use crate::games::registry::Starter;
use crate::intake::{installed_python_packages, installed_toolchains};
use crate::outside;
use crate::pages::ladder::{Machine, ShownTerms};
use crate::referee::Terms;
use crate::text::OsText;

/// The folder that a starter unpacks to, and that the printed commands name.
const STARTER_FOLDER: &str = "mybot";

/// Describes a season's terms. Files are given by their names, because their paths are this machine's.
pub fn shown_terms(Settings { terms, .. }: &Settings) -> ShownTerms {
    let name = |path: &OsText| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let option = |flag: OsText| {
        let flag = flag.to_string();
        let file =
            terms.files.iter().find_map(|(path, _)| Some((flag.strip_suffix(&format!("={path}"))?, path)));
        file.map_or(flag.clone(), |(option, path)| format!("{option}={}", name(path)))
    };
    ShownTerms {
        seats: terms.seats,
        options: terms.options.flags().into_iter().map(option).collect(),
        maps: terms.maps.iter().map(name).collect(),
        time_ms: terms.clock.time.as_millis(),
        startup_ms: terms.clock.startup_ms,
        bank_ms: terms.clock.bank_ms,
        clock: terms.clock.kind,
        legal_moves: terms.legal_moves,
        limits: terms.sandbox.map(|policy| policy.limits),
        requirements: terms.requirements.as_ref().map(|course| course.lines.clone()),
    }
}

impl GameSetup {
    /// The present terms, with the sandbox that this command plays in.
    pub(super) fn shown_terms(&self) -> ShownTerms {
        shown_terms(&Settings {
            terms: Terms { sandbox: self.terms.sandbox, ..self.settings.terms.clone() },
            ..self.settings.clone()
        })
    }

    /// Asks the installed programs what they are, in the sandbox that players get. This takes about a second.
    pub(super) fn describe_machine(&self, cores: usize) -> Result<Machine> {
        let lineup = self.new_lineup()?;
        let sandbox = lineup.sandbox();
        Ok(Machine {
            cores,
            languages: installed_toolchains(sandbox),
            packages: installed_python_packages(sandbox),
        })
    }

    /// The command that checks a starter's folder on the ladder's terms.
    pub(super) fn check_command(&self) -> String {
        self.template.check_command(STARTER_FOLDER)
    }

    /// Whether a student needs the ladder's own copy of the rules, because gridref does not come with them.
    pub(super) fn has_own_rules(&self) -> bool {
        self.template.game.typed().starts_with(Path::new(".").join(GAME_FILES))
    }
}

impl Ladder {
    /// Collects the files that [`GameSetup::check_command`] names, each by its path. Returns `None` if a student cannot
    /// be given working rules.
    pub(super) fn game_files(&self, setup: &GameSetup) -> Result<Option<BTreeMap<PathBuf, Vec<u8>>>> {
        let terms = &setup.terms;
        let mut files: BTreeMap<PathBuf, Vec<u8>> =
            terms.files.iter().map(|(path, text)| (path.to_path_buf(), text.as_bytes().to_vec())).collect();
        files.extend(
            terms.requirements.iter().map(|it| (it.file.to_path_buf(), (it.lines.join("\n") + "\n").into())),
        );
        let Some(copy) = self.rules_copy(&setup.settings).filter(|_| setup.has_own_rules()) else {
            return Ok(Some(files));
        };
        if setup.settings.has_private_rules {
            return Ok(None);
        }
        let rules = outside::files_for_players(&copy)?;
        let first = setup.new_lineup()?.first_position(&setup.template)?;
        if let Err(error) = outside::try_files(&rules, &first.settings) {
            logging::warn!(
                "the site offers no rules, since the files that they name do not work alone: {error:#}"
            );
            return Ok(None);
        }
        let folder = Path::new(GAME_FILES).join(&terms.game);
        files.extend(rules.into_iter().map(|(path, bytes)| (folder.join(path), bytes)));
        Ok(Some(files))
    }
}

pub fn zip_of_starter(starter: &Starter) -> Result<Vec<u8>> {
    zipped(starter.files.iter().map(|(name, text)| (Path::new(STARTER_FOLDER).join(name), text.as_bytes())))
}

pub fn zipped<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        let mode = if outside::is_program(bytes) { 0o755 } else { 0o644 };
        zip.start_file_from_path(path, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
