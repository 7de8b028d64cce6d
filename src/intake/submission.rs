//! Opens a submission as a folder of files. The submission itself is only read, and never changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::archive::{READABLE_KINDS, archive_stem, unpack};
use super::recognize::{candidates, is_python_package};
use super::tree::{SizeLimits, Tree, has_extension, is_clutter, is_document, is_in_virtual_environment};
use super::{bot_toml, course_names};
use crate::process::os::Scratch;

/// How deeply archives may be nested in other archives.
const MAX_NESTING: usize = 3;
const OTHER_ARCHIVES: [&str; 5] = ["rar", "xz", "bz2", "gz", "zst"];

pub struct Submission {
    pub tree: Tree,
    /// The temporary folders that hold unpacked archives, or the copy of a single file.
    _scratch: Vec<Scratch>,
}

impl Submission {
    /// Opens a folder, an archive or a single file. A folder that only wraps another folder is skipped. If the
    /// submission holds one archive and no player, that archive is opened in turn.
    pub fn open(path: &Path) -> Result<Submission> {
        let mut scratch = Vec::new();
        let mut path = path.to_owned();
        for _ in 0..=MAX_NESTING {
            let tree = Tree::list(
                &unwrapped(as_folder(&path, SizeLimits::SUBMISSION, &mut scratch)?),
                SizeLimits::SUBMISSION,
            )?;
            let students: BTreeSet<String> = children(&tree.root)
                .iter()
                .filter_map(|entry| Some(course_names::parse(&entry.file_name().to_string_lossy())?.id))
                .collect();
            ensure!(students.len() < 2, "it is a whole class's download; unpack it with `referee import`");
            if let Some(packed) = tree.files.iter().find(|file| is_other_archive(file))
                && !tree.has(bot_toml::FILE)
                && candidates(&tree).is_empty()
            {
                return Err(unreadable(packed));
            }
            let inner: Vec<&PathBuf> =
                tree.files.iter().filter(|file| archive_stem(file).is_some()).collect();
            match inner[..] {
                [only] if !tree.has(bot_toml::FILE) && candidates(&tree).is_empty() => {
                    path = tree.root.join(only)
                }
                _ => return Ok(Submission { tree, _scratch: scratch }),
            }
        }
        bail!("it has archives within archives, deeper than the limit of {MAX_NESTING}")
    }

    /// Opens the working folder as it is at a git revision.
    pub fn from_git(revision: &str) -> Result<Submission> {
        let scratch = Scratch::new()?;
        let archive = scratch.path().join("revision.tar");
        git_tree(revision)?;
        git(&["archive", "--format=tar", "--output", &archive.to_string_lossy(), revision])?;
        Submission::open(&archive)
    }
}

/// The id that git gives to the working folder's content at a revision.
pub fn git_tree(revision: &str) -> Result<String> {
    ensure!(
        !revision.is_empty() && !revision.starts_with('-'),
        "name a revision after `git:`, such as git:HEAD"
    );
    git(&["rev-parse", "--git-dir"]).context("`git:` names a revision of the working folder")?;
    git(&["rev-parse", "--verify", "--quiet", &format!("{revision}:./")]).map_err(|_| {
        anyhow::anyhow!(
            "git has no revision `{revision}` with this folder in it; `git log` lists the revisions"
        )
    })
}

fn git(arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").args(arguments).output().context("cannot run git; is it installed?")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The folder itself, or a temporary one that holds the archive's content or the file.
pub fn as_folder(path: &Path, limits: SizeLimits, scratch: &mut Vec<Scratch>) -> Result<PathBuf> {
    if path.is_dir() {
        return Ok(path.to_owned());
    }
    let folder = Scratch::new()?;
    if archive_stem(path).is_some() {
        unpack(path, folder.path(), limits)?;
    } else {
        limits.check(path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len(), 1)?;
        fs::copy(path, folder.path().join(path.file_name().unwrap_or_default()))
            .with_context(|| format!("cannot read {}", path.display()))?;
    }
    let root = folder.path().to_owned();
    scratch.push(folder);
    Ok(root)
}

fn unreadable(archive: &Path) -> anyhow::Error {
    let name = archive.file_name().unwrap_or_default().display();
    anyhow::anyhow!("{name} is packed in a way that gridref cannot read; {READABLE_KINDS}")
}

pub fn is_other_archive(path: &Path) -> bool {
    archive_stem(path).is_none() && has_extension(path, &OTHER_ARCHIVES)
}

/// Lists a folder's entries in order of name, without clutter such as `.git`.
pub fn children(folder: &Path) -> Vec<fs::DirEntry> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.retain(|entry| {
        let name = PathBuf::from(entry.file_name());
        !is_clutter(&name) && !is_in_virtual_environment(&name)
    });
    entries.sort_by_key(fs::DirEntry::file_name);
    entries
}

fn unwrapped(mut folder: PathBuf) -> PathBuf {
    while let [only] = &children(&folder)[..]
        && only.file_type().is_ok_and(|kind| kind.is_dir())
        && !is_python_package(&only.path())
    {
        folder = only.path();
    }
    folder
}

/// Whether a path is clearly not a player, such as a README, a class list, or a file that a file manager left.
pub fn is_no_submission(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_notice = ["README", "LICENSE", "LICENCE"].iter().any(|notice| name.eq_ignore_ascii_case(notice));
    let is_hidden = name.as_encoded_bytes().starts_with(b".");
    is_clutter(Path::new(name)) || path.is_file() && (is_hidden || is_notice || is_document(path))
}
