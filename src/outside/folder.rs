//! A game's folder, as an entry of the registry.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value};

use super::manifest::{FILE, Manifest};
use super::session::{RulesProgram, Session};
use crate::games::outside::{Description, OutsideGame};
use crate::games::registry::{self, Builtins, GameEntry, Starter};
use crate::games::{AnyGame, Checklist, Info, Options, Rules, Seed, Setup};
use crate::intake::{GameFiles, digest_of_rules_sources, is_source_file, prepare_rules, text_files};
use crate::text::{self, OsText, printable};

struct FolderRules {
    manifest: Manifest,
    info: &'static Info,
    description: Description,
    /// It is built when the first game needs it, so that `--help` and `list` build nothing.
    program: OnceLock<Result<Arc<RulesProgram>, String>>,
}

pub fn is_game_folder(path: &Path) -> bool {
    path.join(FILE).is_file()
}

/// Adds the folder's game to the registry. Only a folder that the user has named may be loaded.
pub fn load(folder: &Path) -> Result<&'static GameEntry> {
    registry::add(read(folder)?)
        .map_err(|taken| anyhow!("{}: {taken}; give this one another `name`", folder.join(FILE).display()))
}

/// The folder's game, which is not added to the registry.
pub fn read(folder: &Path) -> Result<GameEntry> {
    ensure!(is_game_folder(folder), "{} is not a game's folder: it has no {FILE}", folder.display());
    let path = folder.join(FILE);
    let text = text::read(&path)?;
    let manifest = Manifest::parse(&path, &text)?;
    let in_file = || path.display().to_string();
    let description = Description {
        about: manifest.about.clone(),
        help: manifest.help.lines().map(printable).collect::<Vec<_>>().join("\n"),
        secrets: manifest.secrets,
        // The `./` keeps a folder called `filler` from meaning our own game, in the commands that we print.
        folder: Path::new(".")
            .join(folder.strip_prefix(".").unwrap_or(folder))
            .components()
            .collect::<std::path::PathBuf>()
            .into(),
        digest: GameFiles::list(folder)?.digest(&manifest.command),
        digest_of_sources: digest_of_rules_sources(folder, &text),
    };
    let options = manifest.option_infos().with_context(in_file)?;
    let info = Box::leak(Box::new(Info { options, ..*description.info(&manifest.name) }));
    for (name, opponent) in &manifest.opponents {
        let path = folder.join(&opponent.player);
        ensure!(
            path.exists(),
            "{}: the opponent {name} is {}, which does not exist",
            in_file(),
            path.display()
        );
    }
    let opponents =
        manifest.opponents.iter().map(|(name, it)| (&*name.clone().leak(), &*it.about.clone().leak()));
    let builtins = Builtins { players: opponents.collect::<Vec<_>>().leak(), ..Builtins::NONE };
    let starters = manifest.starters.iter().map(|(language, within)| starter(language, &folder.join(within)));
    let starters = starters.collect::<Result<_>>().with_context(in_file)?;
    let rules = FolderRules { manifest, info, description, program: OnceLock::new() };
    Ok(GameEntry { builtins, starters, ..GameEntry::bare(Box::new(rules)) })
}

fn starter(language: &str, folder: &Path) -> Result<Starter> {
    let mut files = if folder.is_dir() { text_files(folder)? } else { Vec::new() };
    ensure!(
        !files.is_empty(),
        "the {language} starter must be a folder of files, and {} is not",
        folder.display()
    );
    files.sort_by_key(|(path, _)| !is_source_file(path));
    let files = files.into_iter().map(|(path, text)| (&*path.display().to_string().leak(), &*text.leak()));
    Ok(Starter { language: language.to_lowercase().leak(), files: files.collect() })
}

impl FolderRules {
    fn program(&self) -> Result<Arc<RulesProgram>, String> {
        let Manifest { command, build, timeout, max_moves, .. } = &self.manifest;
        let prepare = || match prepare_rules(&self.description.folder, command, build.as_ref()) {
            Ok(launch) => Ok(Arc::new(RulesProgram::new(self.info, launch, *timeout, *max_moves))),
            Err(error) => Err(format!("the rules of {}: {error:#}", self.info.name)),
        };
        self.program.get_or_init(prepare).clone()
    }
}

impl Rules for FolderRules {
    fn info(&self) -> &'static Info {
        self.info
    }

    fn checklist(&self) -> &'static Checklist {
        &Checklist::NONE
    }

    /// The settings are the options, with the defaults filled in.
    fn configure(&self, options: &Options, _setup: &mut Setup) -> Result<Value, String> {
        let given: Map<String, Value> = options.parse()?;
        let value = |(name, option): (&String, &super::manifest::GameOption)| {
            (name.clone(), given.get(&name.replace('-', "_")).unwrap_or(&option.default).clone())
        };
        Ok(self.manifest.options.iter().map(value).collect())
    }

    fn begin(&self, settings: &Value, seed: Seed) -> Result<Box<dyn AnyGame>, String> {
        let (session, first) = Session::begin(self.program()?, settings, seed).map_err(|error| error.0)?;
        Ok(Box::new(OutsideGame::new(self.info, settings.clone(), first, Arc::new(Mutex::new(session)))))
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.description)
    }

    fn opponent(&self, name: &str) -> Option<OsText> {
        Some(self.description.folder.join(&self.manifest.opponents.get(name)?.player).into())
    }
}
