//! Loads a game's folder as an entry of the registry.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value};

use super::manifest::{FILE, Manifest};
use super::session::{RulesProgram, Session};
use crate::games::outside::{self, Description};
use crate::games::registry::{GameEntry, Opponent, Registry, Starter};
use crate::games::{Checklist, GameInProgress, Info, Options, Rules, Seed, Setup};
use crate::intake::{GameFiles, digest_of_rules_sources, is_source_file, prepare_rules, text_files};
use crate::text::{self, printable};

struct FolderRules {
    manifest: Manifest,
    info: Arc<Info>,
    description: Description,
    /// The rules program. It is built when the first game needs it, so that `--help` and `list` build nothing.
    program: OnceLock<Result<Arc<RulesProgram>, String>>,
}

pub fn is_game_folder(path: &Path) -> bool {
    path.join(FILE).is_file()
}

/// Adds the folder's game to the `registry`. Only a folder that the user has named may be loaded.
pub fn load(folder: &Path, registry: &mut Registry) -> Result<Arc<GameEntry>> {
    let with_advice =
        |taken| anyhow!("{}: {taken}; give this one another `name`", folder.join(FILE).display());
    registry.add(read(folder)?).map_err(with_advice)
}

/// Reads the game in `folder`. Nothing is built or run until a game begins.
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
    let info = Arc::new(Info { options, ..description.info(&manifest.name) });
    for (name, opponent) in &manifest.opponents {
        let path = folder.join(&opponent.player);
        ensure!(
            path.exists(),
            "{}: the opponent {name} is {}, which does not exist",
            in_file(),
            path.display()
        );
    }
    let opponent = |(name, it): (&String, &super::manifest::Opponent)| Opponent {
        name: name.clone(),
        about: it.about.clone(),
        player: description.folder.join(&it.player).into(),
    };
    let opponents = manifest.opponents.iter().map(opponent).collect();
    let starters = manifest.starters.iter().map(|(language, within)| starter(language, &folder.join(within)));
    let starters = starters.collect::<Result<_>>().with_context(in_file)?;
    let rules = FolderRules { manifest, info, description, program: OnceLock::new() };
    Ok(GameEntry { opponents, starters, ..GameEntry::bare(Box::new(rules)) })
}

fn starter(language: &str, folder: &Path) -> Result<Starter> {
    let mut files = if folder.is_dir() { text_files(folder)? } else { Vec::new() };
    ensure!(
        !files.is_empty(),
        "the {language} starter must be a folder of files, and {} is not",
        folder.display()
    );
    files.sort_by_key(|(path, _)| !is_source_file(path));
    let files = files.into_iter().map(|(path, text)| (path.display().to_string(), text.into()));
    Ok(Starter { language: language.to_lowercase(), files: files.collect() })
}

impl FolderRules {
    fn program(&self) -> Result<Arc<RulesProgram>, String> {
        let Manifest { command, build, timeout, max_moves, .. } = &self.manifest;
        let prepare = || match prepare_rules(&self.description.folder, command, build.as_ref()) {
            Ok(launch) => {
                Ok(Arc::new(RulesProgram::new(Arc::clone(&self.info), launch, *timeout, *max_moves)))
            }
            Err(error) => Err(format!("the rules of {}: {error:#}", self.info.name)),
        };
        self.program.get_or_init(prepare).clone()
    }
}

impl Rules for FolderRules {
    fn info(&self) -> &Info {
        &self.info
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

    fn begin(&self, settings: &Value, seed: Seed) -> Result<GameInProgress, String> {
        let (session, first) = Session::begin(self.program()?, settings, seed).map_err(|error| error.0)?;
        Ok(outside::begin(Arc::clone(&self.info), settings.clone(), first, Arc::new(Mutex::new(session))))
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.description)
    }
}
