//! Runs pip or npm, outside the sandbox, to put a list of packages into the build cache.
//!
//! The installer sees only a list that we write, in a folder of its own. It takes wheels only, or has its scripts turned
//! off, so no code from a package runs either. It has the user's own settings, and so asks the user's own index.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::list::PackageList;
use crate::intake::build::{Slot, note_build};
use crate::intake::installed::{ask, stamp_of_program};
use crate::intake::missing::lack;
use crate::process::os::MachineFault;
use crate::process::{Launch, ToolLimits, run_tool};
use crate::text::{OsText, joined, last_lines, lock, quoted, sha256};

const LIMITS: ToolLimits = ToolLimits { time: Duration::from_secs(600), growth: Some(4 << 30) };
/// For this long, a list is not looked at again. A class then waits only once for a check of its files, or for a failure.
const REMEMBERED_FOR: Duration = Duration::from_secs(120);
const PIP: &str = "-m pip install --quiet --no-input --disable-pip-version-check --retries=1 --only-binary=:all: --target=packages --requirement=requirements.txt";
/// `--git` stops a package from bringing in a git repository, whose scripts npm would run.
const NPM: &str = "npm install --ignore-scripts --git=/usr/bin/false --no-audit --no-fund --fetch-retries=1 --loglevel=error --prefix=.";

#[derive(Clone)]
pub struct Installation {
    /// The folder that holds the packages themselves.
    pub folder: PathBuf,
    pub versions: Vec<String>,
    /// The key of the installation in the build cache.
    pub key: String,
}

/// Installs a list, unless the cache has it. The inner error says why the installer could not.
pub fn install(list: &PackageList) -> Result<Result<Installation, String>> {
    type Remembered = (Instant, Result<Installation, String>);
    static KNOWN: Mutex<BTreeMap<PackageList, Remembered>> = Mutex::new(BTreeMap::new());
    let still_holds = |(since, found): &Remembered| {
        since.elapsed() < REMEMBERED_FOR && found.as_ref().ok().is_none_or(|found| found.folder.exists())
    };
    lock(&KNOWN).retain(|_, known| still_holds(known));
    if let Some((_, found)) = lock(&KNOWN).get(list) {
        found.iter().for_each(|installation| note_build(&installation.key));
        return Ok(found.clone());
    }
    let found = install_in_cache(list).context(MachineFault("cannot install its packages".to_owned()))?;
    lock(&KNOWN).insert(list.clone(), (Instant::now(), found.clone()));
    Ok(found)
}

fn install_in_cache(list: &PackageList) -> Result<Result<Installation, String>> {
    let (interpreter, version_question, inner) = match list {
        PackageList::Pip { python, .. } => (&**python, "-VV", "packages"),
        PackageList::Npm(_) => ("node", "--version", "node_modules"),
    };
    let Some(stamp) = stamp_of_program(interpreter) else { bail!(lack(&format!("`{interpreter}`"))) };
    let key = sha256(json!([list, stamp, ask(interpreter, &[version_question], None)?]).to_string())[..32]
        .to_owned();
    note_build(&key);
    let slot = Slot::open(&key)?;
    if !slot.is_built() {
        slot.clear()?;
        if let Err(output) = run_installer(list, &slot.folder)? {
            slot.clear()?;
            return Ok(Err(why_not_installed(&output)));
        }
        fs::create_dir_all(slot.folder.join(inner))?;
        slot.set_built()?;
    }
    Ok(Ok(Installation { folder: slot.folder.join(inner), versions: versions_in(&slot.folder), key }))
}

fn run_installer(list: &PackageList, folder: &Path) -> Result<Result<(), String>> {
    let downloads = folder.join("downloads");
    fs::create_dir_all(&downloads)?;
    let (command, names) = match list {
        PackageList::Pip { python, lines } => {
            fs::write(folder.join("requirements.txt"), lines.join("\n"))?;
            (format!("{python} {PIP}"), joined(lines.iter().filter_map(|line| line.split(' ').next()), ", "))
        }
        PackageList::Npm(packages) => {
            let dependencies = BTreeMap::from_iter(packages.iter().cloned());
            fs::write(folder.join("package.json"), json!({"dependencies": dependencies}).to_string())?;
            (NPM.to_owned(), joined(dependencies.keys(), ", "))
        }
    };
    let mut launch = Launch::new(command.split(' ').map(OsText::from).collect(), Some(folder));
    if which::which(&launch.program).is_err() {
        return Ok(Err(format!("`{}` is not installed", launch.program)));
    }
    // The downloads are within the folder, so that they count against its limit.
    launch.environment.push(("TMPDIR".to_owned(), downloads.clone().into()));
    logging::info!("installing {names:.200}");
    let ran = run_tool(&launch, None, LIMITS, |_| Ok(()))?;
    fs::remove_dir_all(downloads).ok();
    Ok(ran)
}

/// Puts an installer's failure into one message. Its whole output is not shown, because students read this, and the
/// address of an index may hold a password.
fn why_not_installed(output: &str) -> String {
    let is_offline =
        ["Retrying", "ENOTFOUND", "EAI_AGAIN", "ECONNREFUSED"].iter().any(|sign| output.contains(sign));
    let unavailable =
        output.split_once("No matching distribution found for ").and_then(|(_, rest)| rest.lines().next());
    let cause = match unavailable {
        _ if is_offline => "the package index cannot be reached".to_owned(),
        _ if output.contains("No module named pip") => "this machine's Python has no pip".to_owned(),
        Some(name) => format!(
            "the index has no wheel of {} for this machine's Python. Only wheels are installed",
            quoted(name)
        ),
        None => {
            let safe = joined(output.lines().filter(|line| !line.contains("://")), "\n");
            format!(
                "the installer {}",
                if safe.lines().count() > 6 { format!("failed\n{}", last_lines(&safe, 6)) } else { safe }
            )
        }
    };
    format!("its packages could not be installed: {}", cause.trim_end())
}

/// Lists the installed versions, from the names of pip's `.dist-info` folders or from npm's lock file.
fn versions_in(folder: &Path) -> Vec<String> {
    let names =
        fs::read_dir(folder.join("packages")).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let wheels =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".dist-info")?.replacen('-', "==", 1)));
    let lock_file: Value =
        serde_json::from_slice(&fs::read(folder.join("package-lock.json")).unwrap_or_default())
            .unwrap_or_default();
    let modules = lock_file["packages"].as_object().into_iter().flatten().filter_map(|(path, package)| {
        Some(format!("{}@{}", path.rsplit_once("node_modules/")?.1, package["version"].as_str()?))
    });
    let mut versions: Vec<String> = wheels.chain(modules).collect();
    versions.sort();
    versions
}
