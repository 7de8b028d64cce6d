//! The archive that each host gets, and what the host does with it.
//!
//! The archive holds this program, a manifest, and the players' files under `root`, at the paths that they
//! have here, so that relative paths still lead to them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{KeepLogs, Machines, local};
use crate::games::registry::Registry;
use crate::intake::{AdmissionError, Player, PlayerSpec, below};
use crate::outside;
use crate::process::Launch;
use crate::referee::{Authors, FileCache, GameSpec, Lineup, Span};
use crate::text::OsText;

const MANIFEST: &str = "manifest.json";
/// Files under these folders are not packed, because every host is assumed to have them.
const INSTALLED: [&str; 4] = ["/usr/bin", "/usr/local/bin", "/usr/lib", "/bin"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The working folder on the machine that made the archive.
    here: OsText,
    players: Vec<(PlayerSpec, Result<Player, AdmissionError>)>,
    files: Vec<(OsText, Arc<str>)>,
    machines: Machines,
    game: String,
    /// The game's folder, if its rules are another program.
    game_folder: Option<OsText>,
}

/// The games that one host is to play, each with a number that comes back with its result.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub games: Vec<(usize, GameSpec<()>)>,
    pub keep: KeepLogs,
}

pub fn pack(lineup: &Lineup, machines: &Machines, archive: &Path) -> Result<()> {
    let root = Path::new("root");
    let manifest = Manifest {
        here: std::env::current_dir()?.into(),
        players: lineup.players(),
        files: lineup.files.texts(),
        machines: Machines { hosts: Vec::new(), ..machines.clone() },
        game: lineup.game.name().to_owned(),
        game_folder: lineup.game.folder().cloned(),
    };
    let mut tar = tar::Builder::new(File::create(archive)?);
    tar.append_path_with_name(std::env::current_exe()?, "referee")?;
    let json = serde_json::to_vec(&manifest)?;
    let mut header = tar::Header::new_gnu();
    header.set_size(json.len() as u64);
    header.set_mode(0o600);
    tar.append_data(&mut header, MANIFEST, &json[..])?;
    tar.append_dir(below(root, &manifest.here)?, std::env::temp_dir())?;
    let programs = manifest.players.iter().filter_map(|(_, player)| player.as_ref().ok()?.program.as_ref());
    let own: BTreeSet<&OsText> = programs
        .flat_map(|program| program.launch.own_paths.iter().chain(&program.launch.shared_paths))
        .chain(&manifest.game_folder)
        .collect();
    for path in own.into_iter().filter(|path| !INSTALLED.iter().any(|installed| path.starts_with(installed)))
    {
        // A symbolic link inside an entry stays a link. Following it could copy a file that the entry may not read.
        tar.follow_symlinks(!path.is_dir());
        if path.is_dir() {
            tar.append_dir_all(below(root, path)?, path.canonicalize()?)?;
        } else {
            tar.append_path_with_name(path, below(root, path)?)?;
        }
    }
    Ok(tar.finish()?)
}

/// On a host: plays the shard in the file `games` with the unpacked archive, and writes a line for each result.
pub fn play_shipped(bundle: &Path, games: &Path, results: &Path, built_in: &Registry) -> Result<()> {
    let root = bundle.canonicalize()?.join("root");
    let manifest: Manifest = serde_json::from_reader(BufReader::new(File::open(bundle.join(MANIFEST))?))?;
    let shard: Shard = serde_json::from_reader(BufReader::new(File::open(games)?))?;
    let mut out = BufWriter::new(File::create(results)?);
    std::env::set_current_dir(below(&root, &manifest.here)?)?;
    let game = match &manifest.game_folder {
        Some(folder) if folder.is_absolute() => Arc::new(outside::read(&below(&root, folder)?)?),
        Some(folder) => Arc::new(outside::read(folder)?),
        None => built_in.find(&manifest.game).map_err(anyhow::Error::msg)?,
    };
    let with_game = |(number, spec): (usize, GameSpec<()>)| (number, spec.with_game(Arc::clone(&game)));
    let games: Vec<(usize, GameSpec)> = shard.games.into_iter().map(with_game).collect();
    let (_, any_game) = games.first().context("the shard has no games")?;
    let mut lineup = Lineup::new(any_game, Span::Series, Authors::Class, None)?;
    lineup.files = FileCache::holding(manifest.files);
    for (spec, mut player) in manifest.players {
        match player.as_mut().ok().and_then(|player| player.program.as_mut()) {
            Some(program) if program.is_ourselves() => {
                program.launch.program = std::env::current_exe()?.into()
            }
            Some(program) => relocate(&mut program.launch, &root)?,
            None => {}
        }
        lineup.admit_prepared(spec, player)?;
    }
    local::play(&lineup, &manifest.machines, games.into_iter(), shard.keep, |number, _, result| {
        serde_json::to_writer(&mut out, &(number, result))?;
        writeln!(out)?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(out.flush()?)
}

/// Points every absolute path that was shipped at its copy. An interpreter is looked for on this host's PATH.
fn relocate(launch: &mut Launch, root: &Path) -> Result<()> {
    let relocated = |path: &Path| match below(root, path) {
        Ok(copy) if path.is_absolute() && copy.exists() => copy,
        _ => path.to_owned(),
    };
    for path in launch.paths_mut() {
        *path = relocated(path).into();
    }
    for (_, paths) in &mut launch.environment {
        *paths = std::env::join_paths(std::env::split_paths(paths.as_os_str()).map(|path| relocated(&path)))?
            .into();
    }
    if !launch.program.starts_with(root) {
        let name = &launch.words[0];
        launch.program =
            which::which(name).ok().with_context(|| format!("`{name}` is not installed"))?.into();
    }
    Ok(())
}
