//! The build cache, which keeps built copies between runs. A copy's key is the hash of everything that affects its
//! build.
//!
//! For each key, the cache has the folder `KEY` and the marker `KEY.done`. Each running referee also has a list,
//! `*.using`, of the keys that it has used. It holds a lock on that list until it ends.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::intake::fingerprint::digest_of;
use crate::intake::tree::{SizeLimits, Tree, has_extension};
use crate::process::os::{self, MachineFault, Scratch};
use crate::text::{lock, sha256};

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

thread_local! {
    /// The keys that this thread has used, while [`noting_builds`] runs.
    static NOTED: RefCell<Option<BTreeSet<String>>> = const { RefCell::new(None) };
}

/// The place of one build in the cache. A `Slot` holds a lock, so no other referee works on the same build.
pub struct Slot {
    pub folder: PathBuf,
    /// The `KEY.done` file. After a successful build it holds the folder's hash. Its date is the time of the last use.
    marker: File,
}

impl Slot {
    pub fn open(key: &str) -> Result<Slot> {
        let cache = cache_folder()?;
        let open = || -> io::Result<Slot> {
            // The cache may have been deleted since this referee started.
            os::create_private_folder(cache)?;
            note_use(cache, key)?;
            let folder = cache.join(key);
            let mut options = File::options();
            let marker = options.read(true).write(true).create(true).open(folder.with_extension("done"))?;
            // A failure to lock is ignored. On a file system with no locks, we only lose the protection from a second
            // referee.
            marker.lock().ok();
            marker.set_modified(SystemTime::now())?;
            Ok(Slot { folder, marker })
        };
        open().with_context(|| MachineFault(format!("cannot write in the build cache {}", cache.display())))
    }

    /// Whether the folder holds a finished build, with every file as the build left it.
    pub fn is_built(&self) -> bool {
        let mut hash = String::new();
        let read = (&self.marker).rewind().and_then(|()| (&self.marker).read_to_string(&mut hash));
        read.is_ok_and(|length| length > 0) && self.hash().is_ok_and(|now| now == hash)
    }

    pub fn set_built(&self) -> Result<()> {
        let hash = self.hash().context("its build left files that cannot be used")?;
        (&self.marker).rewind()?;
        (&self.marker).write_all(hash.as_bytes()).context("cannot write in the build cache")
    }

    fn hash(&self) -> Result<String> {
        digest_of(&Tree::list(&self.folder, SizeLimits::CLASS)?, "")
    }

    /// Whether something has deleted the cache since this slot was opened.
    pub fn was_deleted(&self) -> bool {
        !self.folder.with_extension("done").exists()
    }

    pub fn clear(&self) -> Result<()> {
        self.marker.set_len(0)?;
        os::remove_folder(&self.folder);
        ensure!(!self.folder.exists(), MachineFault(format!("cannot remove {}", self.folder.display())));
        Ok(())
    }
}

/// Runs `work`, and also returns the key of every build that it used or made. One player can have several: its packages,
/// and a build for each program that was tried.
pub fn noting_builds<T>(work: impl FnOnce() -> T) -> (T, BTreeSet<String>) {
    NOTED.set(Some(BTreeSet::new()));
    (work(), NOTED.take().unwrap_or_default())
}

/// Tells [`noting_builds`] that a player uses this build.
pub fn note_build(key: &str) {
    NOTED.with_borrow_mut(|noted| noted.as_mut().map(|keys| keys.insert(key.to_owned())));
}

/// Returns the bytes of a build's files.
pub fn size_of_build(key: &str) -> Result<u64> {
    let files = WalkDir::new(cache_folder()?.join(key)).into_iter().flatten();
    Ok(files.filter_map(|file| Some(file.metadata().ok()?.len())).sum())
}

/// Removes a build, and returns false if another referee is working on it. Whoever needs the build later makes it again.
pub fn remove_build(key: &str) -> Result<bool> {
    ensure!(
        !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "{key:?} is not a build's key"
    );
    let folder = cache_folder()?.join(key);
    let marker = File::open(folder.with_extension("done"));
    if marker.as_ref().is_ok_and(|marker| matches!(marker.try_lock(), Err(TryLockError::WouldBlock))) {
        return Ok(false);
    }
    os::remove_folder(&folder);
    fs::remove_file(folder.with_extension("done")).ok();
    Ok(true)
}

/// Returns a folder in the cache that holds exactly these files, each given by its path and text. The files are written
/// if the folder is missing or has been changed.
pub fn cached_folder(files: &[(&str, &str)]) -> Result<PathBuf> {
    let slot = Slot::open(&sha256(serde_json::to_string(files)?))?;
    if !slot.is_built() {
        slot.clear()?;
        for (path, text) in files {
            let path = slot.folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&slot.folder))
                .and_then(|()| fs::write(&path, text))
                .with_context(|| MachineFault(format!("cannot write {}", path.display())))?;
        }
        slot.set_built()?;
    }
    Ok(slot.folder)
}

/// Returns `gridref/builds` in the user's cache folder. An account with no usable cache folder gets a temporary folder
/// for this run only.
fn cache_folder() -> Result<&'static Path> {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    if let Some(folder) = FOLDER.get() {
        return Ok(folder);
    }
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let usual =
        chosen.or_else(|| Some(env::home_dir()?.join(".cache"))).map(|cache| cache.join("gridref/builds"));
    let folder = match usual.filter(|folder| os::create_private_folder(folder).is_ok()) {
        Some(folder) => {
            remove_unused(&folder);
            folder
        }
        None => Scratch::until_exit()?,
    };
    Ok(FOLDER.get_or_init(|| folder))
}

/// Adds `key` to this referee's list, so that no other referee removes that build while this one runs.
fn note_use(cache: &Path, key: &str) -> io::Result<()> {
    static LIST: Mutex<Option<NamedTempFile>> = Mutex::new(None);
    let mut kept = lock(&LIST);
    let list = match kept.take().filter(|list| list.path().exists()) {
        Some(list) => list,
        None => tempfile::Builder::new().prefix("referee-").suffix(".using").tempfile_in(cache)?,
    };
    list.as_file().lock().ok();
    // A failed write is ignored, so that players that are already built can still play on a full disk.
    writeln!(kept.insert(list), "{key}").ok();
    Ok(())
}

/// Removes the builds that nobody has used for a long time, and the lists of referees that have ended.
fn remove_unused(cache: &Path) {
    let paths: Vec<PathBuf> =
        fs::read_dir(cache).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let mut in_use = HashSet::new();
    for list in paths.iter().filter(|path| has_extension(path, &["using"])) {
        if File::open(list).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock))) {
            in_use.extend(fs::read_to_string(list).unwrap_or_default().lines().map(|key| cache.join(key)));
        } else {
            fs::remove_file(list).ok();
        }
    }
    for marker in paths.iter().filter(|path| has_extension(path, &["done"])) {
        let folder = marker.with_extension("");
        let last_use = marker.metadata().and_then(|marker| marker.modified());
        if last_use.ok().and_then(|used| used.elapsed().ok()) > Some(KEPT_UNUSED) && !in_use.contains(&folder)
        {
            fs::remove_file(marker).ok();
            os::remove_folder(&folder);
        }
    }
}
