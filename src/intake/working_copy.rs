//! One fixed version of a player for a whole series, and a working folder for each of its games.
//!
//! The fixed version is a small copy of the file system. The player's own files are copied to their paths in it. The
//! files around them are linked, so that relative paths still work. Each game gets a working copy of the fixed version.
//! A working copy is restored and reused for a later game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::Program;
use super::tree::{SizeLimits, below, copy_link};
use crate::process::os::{self, Scratch};
use crate::process::{Launch, is_installed};
use crate::text::{OsText, lock};

/// Folders that all games of a player share. They are large, and no player writes in them.
const SHARED_FOLDERS: [&str; 5] = ["target", "node_modules", "venv", ".venv", "vendor"];
/// Python's bytecode cache, which is kept between games. Without it, Python would start more slowly in every game.
const PYTHON_CACHE: &str = "__pycache__";
/// The entries of a folder above the player's folder are linked only if there are no more than this many.
const MOST_NEIGHBOURS: usize = 300;
/// How many small files of our working folder are copied for a command that has no folder of its own. Such a command
/// may keep its state in those files.
const MOST_LOOSE_FILES: usize = 64;
const LARGEST_LOOSE_FILE: u64 = 64 << 10;
/// The most bytes that all idle working copies may hold. Beyond this, a working copy is removed after its game, and the
/// next game makes a new one.
const MOST_IDLE_BYTES: u64 = 1 << 30;

static IDLE_BYTES: AtomicU64 = AtomicU64::new(0);

/// A snapshot of a player's files, so that every game of a series plays the same version.
pub struct PlayerSnapshot {
    root: Scratch,
    launch: Launch,
    /// The paths within `root`, parents first.
    entries: Vec<(PathBuf, Entry)>,
    /// The names in each folder.
    children: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Every file by its full path, with its length.
    files: Vec<(PathBuf, u64)>,
    bytes: u64,
    idle: Mutex<Vec<Scratch>>,
}

enum Entry {
    Folder,
    File { length: u64, modified: SystemTime },
    Link(PathBuf),
}

/// The player's files for one game. Dropping this value returns them to the `FixedPlayer` for reuse.
pub struct WorkingCopy {
    pub launch: Launch,
    root: Option<Scratch>,
    of: Arc<PlayerSnapshot>,
}

impl PlayerSnapshot {
    pub fn new(program: &Program) -> Result<Arc<PlayerSnapshot>> {
        let root = Scratch::new()?;
        let launch =
            fix(program, root.path()).with_context(|| format!("cannot copy `{}`", program.command))?;
        let mut fixed = PlayerSnapshot {
            root,
            launch,
            entries: Vec::new(),
            children: BTreeMap::new(),
            files: Vec::new(),
            bytes: 0,
            idle: Mutex::default(),
        };
        fixed.list_entries()?;
        fixed.files = files_in(fixed.root.path())?;
        Ok(Arc::new(fixed))
    }

    fn list_entries(&mut self) -> Result<()> {
        let own: Vec<&OsText> = self.launch.own_paths.iter().collect();
        let mut walk = WalkDir::new(self.root.path()).into_iter();
        while let Some(found) = walk.next() {
            let found = found?;
            let within = found.path().strip_prefix(self.root.path())?.to_owned();
            let is_shared = SHARED_FOLDERS.iter().any(|name| found.file_name() == *name)
                && own.iter().any(|own| found.path().parent().is_some_and(|parent| parent.starts_with(own)));
            let metadata = found.metadata()?;
            let entry = if metadata.is_symlink() {
                Entry::Link(fs::read_link(found.path())?)
            } else if metadata.is_file() {
                self.bytes += metadata.len();
                Entry::File { length: metadata.len(), modified: metadata.modified()? }
            } else if is_shared {
                walk.skip_current_dir();
                Entry::Link(found.path().to_owned())
            } else {
                Entry::Folder
            };
            if let Some(parent) = within.parent() {
                self.children.entry(parent.to_owned()).or_default().insert(found.file_name().into());
            }
            self.entries.push((within, entry));
        }
        Ok(())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Whether all the snapshot's files still exist with the right length. They are in the temporary folder, which
    /// another program may have cleaned.
    pub fn is_whole(&self) -> bool {
        let is_there =
            |(path, length): &(PathBuf, u64)| path.metadata().is_ok_and(|file| file.len() == *length);
        self.launch.folder.as_ref().is_none_or(|folder| folder.is_dir()) && self.files.iter().all(is_there)
    }

    /// Returns how to start the player in the fixed version itself. A sandboxed player cannot write in its folder, so
    /// all its games can share that version.
    pub fn read_only(&self) -> Launch {
        self.launch.clone()
    }

    pub fn working_copy(self: &Arc<Self>) -> Result<WorkingCopy> {
        let idle = lock(&self.idle).pop();
        if idle.is_some() {
            IDLE_BYTES.fetch_sub(self.bytes, Ordering::Relaxed);
        }
        // A player can leave its folder in a state that cannot be restored. It then gets a new folder.
        let root = match idle.filter(|root| self.restore(root.path()).is_ok()) {
            Some(root) => root,
            None => {
                let root = Scratch::new()?;
                self.restore(root.path())
                    .context("cannot make a working folder; is the temporary folder full?")?;
                root
            }
        };
        let mut launch = self.launch.clone();
        for path in launch.paths_mut() {
            if let Ok(within) = path.strip_prefix(self.root.path()) {
                *path = root.path().join(within).into();
            }
        }
        Ok(WorkingCopy { launch, root: Some(root), of: Arc::clone(self) })
    }

    /// Makes `root` the same as the fixed version. Where nothing has changed, that costs one call for each file.
    ///
    /// Each folder's date is set to 1970. Any other date then shows that an entry was added or removed.
    fn restore(&self, root: &Path) -> io::Result<()> {
        let mut changed_folders = BTreeSet::new();
        for (within, entry) in &self.entries {
            let parent = || within.parent().unwrap_or(within);
            if matches!(entry, Entry::Link(_))
                && (changed_folders.is_empty() || !changed_folders.contains(parent()))
            {
                continue;
            }
            let path = root.join(within);
            let found = path.symlink_metadata().ok();
            let found_date = found.as_ref().and_then(|found| found.modified().ok());
            match entry {
                Entry::Folder if found_date == Some(SystemTime::UNIX_EPOCH) => continue,
                Entry::Folder => {
                    if !found.is_some_and(|found| found.is_dir()) {
                        remove(&path);
                        fs::create_dir(&path)?;
                    }
                    self.remove_extra_files(within, &path)?;
                    changed_folders.insert(within.as_path());
                    continue;
                }
                Entry::File { length, modified } => {
                    if found_date == Some(*modified) && found.is_some_and(|found| found.len() == *length) {
                        continue;
                    }
                    remove(&path);
                    copy_file(&self.root.path().join(within), &path)?;
                }
                Entry::Link(target) if fs::read_link(&path).is_ok_and(|found| found == *target) => continue,
                Entry::Link(target) => {
                    remove(&path);
                    os::symlink(target, &path)?;
                }
            }
            changed_folders.insert(parent());
        }
        changed_folders
            .into_iter()
            .try_for_each(|folder| File::open(root.join(folder))?.set_modified(SystemTime::UNIX_EPOCH))
    }

    fn remove_extra_files(&self, within: &Path, folder: &Path) -> io::Result<()> {
        for child in fs::read_dir(folder)? {
            let name = PathBuf::from(child?.file_name());
            if name != Path::new(PYTHON_CACHE)
                && !self.children.get(within).is_some_and(|known| known.contains(&name))
            {
                remove(&folder.join(name));
            }
        }
        Ok(())
    }
}

impl Drop for PlayerSnapshot {
    fn drop(&mut self) {
        IDLE_BYTES.fetch_sub(self.bytes * lock(&self.idle).len() as u64, Ordering::Relaxed);
    }
}

impl Drop for WorkingCopy {
    fn drop(&mut self) {
        if IDLE_BYTES.load(Ordering::Relaxed) + self.of.bytes <= MOST_IDLE_BYTES {
            IDLE_BYTES.fetch_add(self.of.bytes, Ordering::Relaxed);
            lock(&self.of.idle).extend(self.root.take());
        }
    }
}

fn files_in(folder: &Path) -> Result<Vec<(PathBuf, u64)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push((entry.path().to_owned(), entry.metadata()?.len()));
        }
    }
    Ok(files)
}

/// Copies the program's files below `root`, and returns how to start it there.
fn fix(program: &Program, root: &Path) -> Result<Launch> {
    let mut launch = program.launch.clone();
    let folder = launch.folder.clone().unwrap_or(".".into());
    let is_bare = launch.folder.is_none();
    let most_neighbours = match (is_bare, program.is_copy) {
        (true, _) => usize::MAX,
        (false, false) => MOST_NEIGHBOURS,
        (false, true) => 0,
    };
    let mut copied = Vec::new();
    let mut to_copy: Vec<PathBuf> = launch.own_paths.iter().map(|path| path.to_path_buf()).collect();
    if is_bare {
        link_around(root, &folder.canonicalize()?.join("x"), most_neighbours)?;
        to_copy.extend(loose_files());
    }
    for path in to_copy {
        let real = path.canonicalize()?;
        if is_installed(&real) && is_bare || copied.contains(&real) {
            continue;
        }
        link_around(root, &real, most_neighbours)?;
        let copy = below(root, &real)?;
        remove(&copy);
        if real.is_dir() {
            copy_folder(&real, &copy)?
        } else {
            copy_file(&real, &copy)?
        }
        copied.push(real);
    }
    let fixed_path = |path: &Path| -> Option<OsText> {
        // A link in a folder is run by its own name, as a Python environment needs.
        let by_name =
            path.parent()?.canonicalize().ok().zip(path.file_name()).map(|(folder, name)| folder.join(name));
        let real = [by_name, path.canonicalize().ok()]
            .into_iter()
            .flatten()
            .find(|real| copied.iter().any(|own| real.starts_with(own)))?;
        Some(below(root, &real).ok()?.into())
    };
    if let Some(copy) = fixed_path(&launch.program) {
        ensure!(copy.exists() || !launch.program.exists(), "its program cannot be read; run chmod +r on it");
        launch.program = copy;
    }
    for word in launch.words.iter_mut().skip(1).filter(|word| word.is_absolute()) {
        *word = fixed_path(word).unwrap_or(word.clone());
    }
    // The originals stay readable, since a build may have written their paths into its products.
    let fixed_own: Vec<OsText> =
        launch.own_paths.iter().filter_map(|path| fixed_path(&path.canonicalize().ok()?)).collect();
    launch.own_paths.extend(fixed_own);
    launch.folder = Some(below(root, &folder.canonicalize()?)?.into());
    Ok(launch)
}

fn loose_files() -> Vec<PathBuf> {
    let is_small = |entry: &fs::DirEntry| {
        entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_LOOSE_FILE)
    };
    let small = fs::read_dir(".").into_iter().flatten().flatten().filter(is_small).map(|entry| entry.path());
    small.filter(|path| File::open(path).is_ok()).take(MOST_LOOSE_FILES).collect()
}

/// Creates the parent folders of `path` under `root`. Each gets links to the entries of the real folder, unless there
/// are more than `most_neighbours` of them.
fn link_around(root: &Path, path: &Path, most_neighbours: usize) -> io::Result<()> {
    let folders: Vec<&Path> = path.ancestors().skip(1).collect();
    for (depth, real) in folders.iter().rev().enumerate() {
        let copy = below(root, real)?;
        if depth > 0 && copy.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            continue;
        }
        if depth > 0 {
            remove(&copy);
            fs::create_dir(&copy)?;
        }
        // Our own temporary folders are skipped, because there may be thousands of them.
        let neighbours = fs::read_dir(real)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| !Scratch::is_one(&entry.path()));
        let neighbours: Vec<_> = neighbours.take(most_neighbours.saturating_add(1)).collect();
        for neighbour in neighbours.iter().filter(|_| neighbours.len() <= most_neighbours) {
            os::symlink(neighbour.path(), copy.join(neighbour.file_name())).ok();
        }
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    let mut bytes = 0;
    for (count, entry) in
        WalkDir::new(from).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten().enumerate()
    {
        let within = entry.path().strip_prefix(from)?;
        let metadata = entry.metadata()?;
        bytes += metadata.len();
        SizeLimits::CLASS.check(bytes, count)?;
        // A toolchain replaces its files and never edits them, so a hard link is as fixed as a copy.
        let is_shared = within.iter().any(|name| SHARED_FOLDERS.iter().any(|shared| name == *shared));
        if metadata.is_dir() {
            fs::create_dir(to.join(within))?;
        } else if metadata.is_symlink() {
            copy_link(from, within, to)?;
        } else if metadata.is_file() && !(is_shared && fs::hard_link(entry.path(), to.join(within)).is_ok()) {
            match copy_file(entry.path(), &to.join(within)) {
                // The player could not have read it either.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                copied => copied?,
            }
        }
    }
    Ok(())
}

/// Copies a file and keeps its date. Build tools use the date to see what is up to date, and `restore` uses it to
/// detect a change.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let file = File::open(from)?;
    let metadata = file.metadata()?;
    // Only the current length is copied, because a log that is still being written may never end.
    os::write_new(to, os::can_execute(from), &mut file.take(metadata.len()))?;
    File::open(to)?.set_modified(metadata.modified()?)
}

fn remove(path: &Path) {
    if fs::remove_file(path).is_err() {
        os::remove_folder(path);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_copy_ends_at_the_length_that_the_file_had_when_it_was_opened() {
        // This file reports a length of 0 but has more to read, just like a growing file.
        let (growing, folder) = (Path::new("/proc/self/status"), tempfile::tempdir().unwrap());
        copy_file(growing, &folder.path().join("copy")).unwrap();
        assert_eq!(fs::read(folder.path().join("copy")).unwrap(), b"");
    }
}
