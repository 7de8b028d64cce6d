//! The files of a submission: listing and copying them, without following any link.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use walkdir::WalkDir;

use crate::process::os;

/// The name of the file that records a folder's last build.
pub const BUILD_STAMP: &str = ".gridref-build";
/// The name of the file that marks a folder as someone else's work.
pub const HANDED_IN_NOTE: &str = ".gridref-handed-in";
/// Files and folders that tools leave behind. They are never part of a player.
const CLUTTER: [&str; 15] = [
    ".git",
    "__MACOSX",
    "__pycache__",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".mypy_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
    ".gradle",
    "CMakeFiles",
    ".idea",
    ".vscode",
    BUILD_STAMP,
    HANDED_IN_NOTE,
];
const CARGO_INTERMEDIATES: [&str; 4] = ["deps", "build", "incremental", ".fingerprint"];
/// The most bytes of a file that are read to recognize it.
const MOST_READ: u64 = 1 << 20;

/// How much may be unpacked or copied.
#[derive(Clone, Copy)]
pub struct SizeLimits {
    pub bytes: u64,
    pub files: usize,
}

impl SizeLimits {
    pub const SUBMISSION: SizeLimits = SizeLimits { bytes: 512 << 20, files: 20_000 };
    pub const CLASS: SizeLimits = SizeLimits { bytes: 8 << 30, files: 500_000 };
    /// A `node_modules` folder beyond these limits is left out, and its packages are installed again.
    pub const NODE_MODULES: SizeLimits = SizeLimits { bytes: 64 << 20, files: 5000 };

    pub fn check(self, bytes: u64, files: usize) -> Result<()> {
        ensure!(files <= self.files, "it holds more than the limit of {} files", self.files);
        ensure!(bytes <= self.bytes, "it holds more than the limit of {}", ByteSize(self.bytes));
        Ok(())
    }
}

/// Whether `path` is something that a tool left behind, such as `.git`. `path` is relative to the submission.
pub fn is_clutter(path: &Path) -> bool {
    let names: Vec<&OsStr> = path.iter().collect();
    let is_clutter = |name: &&OsStr| {
        let bytes = name.as_encoded_bytes();
        CLUTTER.iter().any(|clutter| name == clutter)
            || bytes.starts_with(b"._")
            || bytes.starts_with(b"cmake-build-")
            || bytes.ends_with(b".swp")
    };
    let is_intermediate =
        |names: &[&OsStr]| names[0] == "target" && CARGO_INTERMEDIATES.iter().any(|name| names[2] == *name);
    names.iter().any(is_clutter) || names.windows(3).any(is_intermediate)
}

/// Whether the names in `path` show that it is part of a Python virtual environment, which works only where it was made.
pub fn is_in_virtual_environment(path: &Path) -> bool {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
    let holds_packages =
        |pair: &[String]| pair[1] == "site-packages" && (pair[0] == "lib" || pair[0].starts_with("python"));
    names.iter().any(|name| name == ".venv" || name == "venv") || names.windows(2).any(holds_packages)
}

/// Returns the outermost `node_modules` folder that `path` is in, or is.
pub fn node_modules_of(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|above| above.ends_with("node_modules")).last()
}

/// Whether an entry holds installed packages that are not part of the submission. `within` is its relative path.
fn is_left_out(within: &Path, entry: &walkdir::DirEntry) -> bool {
    let is_too_large = || {
        let mut bytes = 0;
        WalkDir::new(entry.path()).into_iter().flatten().enumerate().any(|(count, inner)| {
            bytes += inner.metadata().map_or(0, |file| file.len());
            SizeLimits::NODE_MODULES.check(bytes, count).is_err()
        })
    };
    !entry.file_type().is_file()
        && (is_in_virtual_environment(within)
            || entry.path().join("pyvenv.cfg").is_file()
            || node_modules_of(within) == Some(within) && is_too_large())
}

/// Counts files against limits. Those in `node_modules` have a count of their own, so they take no room from the others.
#[derive(Default)]
pub struct SizeCount([(u64, usize); 2]);

impl SizeCount {
    pub fn add(&mut self, path: &Path, bytes: u64, files: usize, limits: SizeLimits) -> Result<()> {
        let count = &mut self.0[usize::from(node_modules_of(path).is_some())];
        *count = (count.0 + bytes, count.1 + files);
        limits.check(count.0, count.1)
    }
}

/// Walks a folder recursively in order of name, and skips clutter, virtual environments and a large `node_modules`. Each
/// entry comes with its path relative to `root`.
pub fn walk(root: &Path) -> impl Iterator<Item = Result<(PathBuf, walkdir::DirEntry), walkdir::Error>> {
    let within =
        move |entry: &walkdir::DirEntry| entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned();
    let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    entries
        .filter_entry(move |entry| !is_clutter(&within(entry)) && !is_left_out(&within(entry), entry))
        .map(move |entry| entry.map(|entry| (within(&entry), entry)))
}

/// A listing of the files, folders and links under one folder, without clutter such as `.git`.
pub struct Tree {
    pub root: PathBuf,
    /// The paths in `files`, `folders` and `links` are relative to `root`.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
}

impl Tree {
    pub fn list(root: &Path, limits: SizeLimits) -> Result<Tree> {
        let mut tree =
            Tree { root: root.to_owned(), files: Vec::new(), folders: Vec::new(), links: Vec::new() };
        let mut size = SizeCount::default();
        for entry in walk(root) {
            let (path, entry) = entry?;
            let kind = entry.file_type();
            size.add(&path, if kind.is_file() { entry.metadata()?.len() } else { 0 }, 1, limits)?;
            if kind.is_file() {
                tree.files.push(path);
            } else if kind.is_dir() {
                tree.folders.push(path);
            } else if kind.is_symlink() {
                tree.links.push(path);
            }
        }
        Ok(tree)
    }

    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.files.iter().any(|file| file == path.as_ref())
    }

    /// Returns the full path of each file.
    pub fn paths_of_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| self.root.join(file))
    }

    /// The files with one of these extensions, which are given without their dots.
    pub fn with_extension<'a>(&'a self, extensions: &'a [&str]) -> impl Iterator<Item = &'a PathBuf> {
        self.files.iter().filter(|path| has_extension(path, extensions))
    }

    /// Returns the start of a file as text. The text is empty if the file cannot be read.
    pub fn text(&self, path: &Path) -> String {
        crate::text::decode(&head(&self.root.join(path), MOST_READ)).into_owned()
    }

    /// Copies the tree into `to`, and creates that folder if needed. Scripts and Linux programs get the execute bit,
    /// because a zip made on Windows loses it.
    pub fn copy_to(&self, to: &Path) -> Result<()> {
        fs::create_dir_all(to)?;
        for folder in &self.folders {
            fs::create_dir_all(to.join(folder))?;
        }
        for file in &self.files {
            let from = self.root.join(file);
            let start = head(&from, 4);
            let is_program =
                os::can_execute(&from) || start.starts_with(b"#!") || start.starts_with(b"\x7fELF");
            let copied =
                File::open(&from).and_then(|mut from| os::write_new(&to.join(file), is_program, &mut from));
            copied.with_context(|| format!("cannot copy {}", from.display()))?;
        }
        for link in &self.links {
            copy_link(&self.root, link, to)?;
        }
        Ok(())
    }
}

/// Copies the link at `path` from the folder `from` to the folder `to`. A link that leads out of `from` still leads to
/// the same place.
pub fn copy_link(from: &Path, path: &Path, to: &Path) -> io::Result<()> {
    let mut target = fs::read_link(from.join(path))?;
    if let Ok(real) = from.join(path).canonicalize()
        && target.starts_with("..")
        && !real.starts_with(from.canonicalize()?)
    {
        target = real;
    }
    os::symlink(target, to.join(path))
}

pub fn is_document(path: &Path) -> bool {
    const DOCUMENTS: [&str; 20] = [
        "md", "txt", "pdf", "doc", "docx", "odt", "rtf", "html", "htm", "csv", "xls", "xlsx", "json",
        "jsonl", "toml", "log", "trace", "png", "jpg", "gif",
    ];
    has_extension(path, &DOCUMENTS)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The first bytes of a file, or none if it cannot be read.
pub fn head(path: &Path, count: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes)).ok();
    bytes
}

/// Maps a path of this machine to its place in a copy of the file system at `root`. `..` is resolved without following
/// links, because the folders of the copy are plain folders.
pub fn below(root: &Path, path: &Path) -> io::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => drop(plain.pop()),
            _ => {}
        }
    }
    Ok(root.join(plain))
}
