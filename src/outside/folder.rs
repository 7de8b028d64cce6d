//! Loads a game's folder as an entry of the registry.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value};

use super::manifest::{FILE, Manifest};
use super::session::{GameTerms, RulesProgram, Session};
use crate::games::outside::{self, Description, LIMITS_SETTING, MAP_SETTING};
use crate::games::registry::{GameEntry, Opponent, Registry, Starter};
use crate::games::{Checklist, GameInProgress, Info, Options, Rules, Seed, Setup};
use crate::intake::{GameFiles, digest_of_rules_sources, is_source_file, prepare_rules, text_files};
use crate::text::{self, OsText, printable};

/// The setting that holds the number of seats, in a game whose `game.toml` states its seats.
const SEATS_SETTING: &str = "seats";

struct FolderRules {
    manifest: Manifest,
    info: Arc<Info>,
    description: Description,
    /// The text of each map that the folder offers.
    maps: BTreeMap<String, String>,
    /// The rules program. It is built when the first game needs it, so that `--help` and `list` build nothing.
    program: OnceLock<Result<Arc<RulesProgram>, String>>,
}

pub fn is_game_folder(path: &Path) -> bool {
    path.join(FILE).is_file()
}

/// Adds the game folder that `word` names to the `registry`, or returns `None` if it names none. The word must come from
/// the user. A folder of theirs comes before a game of the same name that comes with gridref.
pub fn load(word: &Path, registry: &mut Registry) -> Result<Option<Arc<GameEntry>>> {
    let game = match is_game_folder(word) {
        true => Some(read(word)?.into()),
        false => {
            word.to_str().and_then(|name| registry.shipped(name)).transpose().map_err(anyhow::Error::msg)?
        }
    };
    let with_advice = |taken| anyhow!("{}: {taken}; give this one another `name`", word.join(FILE).display());
    game.map(|game| registry.add(game).map_err(with_advice)).transpose()
}

/// Works like [`load`], for a word that the user has said is a game.
pub fn load_named(word: &Path, registry: &mut Registry) -> Result<()> {
    let game = load(word, registry)?;
    game.map(drop).with_context(|| format!("{} is not a game's folder: it has no {FILE}", word.display()))
}

/// Reads the game in `folder`. Nothing is built or run until a game begins.
pub fn read(folder: &Path) -> Result<GameEntry> {
    // The `./` keeps a folder called `filler` from meaning our own game, in the commands that we print.
    let typed: PathBuf =
        Path::new(".").join(folder.strip_prefix(".").unwrap_or(folder)).components().collect();
    read_as(folder, typed.clone().into(), typed.into())
}

/// Works like [`read`], but commands and logs name the game by `typed`, and not by its folder.
pub fn read_named(folder: &Path, typed: OsText) -> Result<GameEntry> {
    read_as(folder, typed, folder.into())
}

fn read_as(folder: &Path, typed: OsText, location: OsText) -> Result<GameEntry> {
    ensure!(is_game_folder(folder), "{} is not a game's folder: it has no {FILE}", folder.display());
    let path = folder.join(FILE);
    let text = text::read(&path)?;
    let manifest = Manifest::parse(&path, &text)?;
    let in_file = || path.display().to_string();
    let description = Description {
        about: manifest.about.clone(),
        help: manifest.help.lines().map(printable).collect::<Vec<_>>().join("\n"),
        secrets: manifest.secrets,
        wire: manifest.wire.clone(),
        folder: typed,
        location,
        digest: GameFiles::list(folder)?.digest(&manifest.command),
        digest_of_sources: digest_of_rules_sources(folder, &text),
    };
    let options = manifest.option_infos().with_context(in_file)?;
    let (mut maps, mut listed_maps) = (BTreeMap::new(), Vec::new());
    for (name, map) in manifest.maps() {
        let text =
            text::read(folder.join(&map.file)).with_context(|| format!("{}: the map {name}", in_file()))?;
        maps.insert(name.clone(), text);
        listed_maps.push((name.clone(), map.about.clone()));
    }
    let seats = manifest.seat_counts();
    let usual = description.info(&manifest.name, seats[0]);
    let info = Arc::new(Info { options, seats, maps: listed_maps, ..usual }.with_opening());
    for (name, opponent) in manifest.opponents() {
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
        player: description.location.join(&it.player).into(),
    };
    let opponents = manifest.opponents().into_iter().map(opponent).collect();
    let starters = manifest.starters.iter().map(|(language, within)| starter(language, &folder.join(within)));
    let starters = starters.collect::<Result<_>>().with_context(in_file)?;
    let (default_opponent, usual_mean_score) = (manifest.default_opponent.clone(), manifest.mean_score);
    let starter_scores = manifest.starter_scores.clone().into_iter().collect();
    let (program, checks) = (manifest.program.clone(), manifest.own_checks(&info).with_context(in_file)?);
    let rules = FolderRules { manifest, info, description, maps, program: OnceLock::new() };
    Ok(GameEntry {
        opponents,
        starters,
        default_opponent,
        usual_mean_score,
        starter_scores,
        program,
        lenient_build: rules.manifest.lenient_build,
        checks,
        ..GameEntry::bare(Box::new(rules))
    })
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
        let prepare = || match prepare_rules(&self.description.location, command, build.as_ref()) {
            Ok(mut launch) => {
                // The rules run in their own folder. They need this to find a file that an option names.
                launch
                    .environment
                    .extend(std::env::current_dir().map(|it| ("GRIDREF_CWD".to_owned(), it.into())));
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

    /// The settings are the options, with the defaults filled in. The number of seats and the map's text follow them.
    fn configure(&self, options: &Options, setup: &mut Setup) -> Result<Value, String> {
        let given: Map<String, Value> = options.parse()?;
        let value = |(name, option): (&String, &super::manifest::GameOption)| {
            (name.clone(), given.get(&name.replace('-', "_")).unwrap_or(&option.default).clone())
        };
        let mut settings: Map<String, Value> = self.manifest.options.iter().map(value).collect();
        if self.manifest.seats.is_some() {
            settings.insert(SEATS_SETTING.to_owned(), setup.occupants.count().into());
        }
        if let Some(name) = setup.map {
            let known = self.maps.keys().map(String::as_str);
            let text = setup.read_map(name, known, |name| self.maps.get(name).cloned())?;
            settings.insert(MAP_SETTING.to_owned(), (*text).into());
        }
        Ok(settings.into())
    }

    fn begin(&self, settings: &Value, seed: Seed) -> Result<GameInProgress, String> {
        let mut options = settings.as_object().cloned().unwrap_or_default();
        let stated_seats =
            self.manifest.seats.as_ref().and_then(|_| options.shift_remove(SEATS_SETTING)?.as_u64());
        let seats = stated_seats.map_or(2, |seats| seats as usize);
        self.info.check_seats(seats)?;
        let limits =
            options.shift_remove(LIMITS_SETTING).and_then(|limits| serde_json::from_value(limits).ok());
        let terms =
            GameTerms { seats, limits, map: options.shift_remove(MAP_SETTING), options: options.into() };
        let (session, first) = Session::begin(self.program()?, terms, seed).map_err(|error| error.0)?;
        Ok(outside::begin(Arc::clone(&self.info), settings.clone(), first, Arc::new(Mutex::new(session))))
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.description)
    }
}
