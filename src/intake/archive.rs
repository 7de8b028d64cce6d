//! Unpacks an archive that someone else made. No entry can write or link outside the target folder.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::tree::{SizeLimits, is_clutter};
use crate::process::os;
use crate::text::quoted;

const EXTENSIONS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];
/// The most that an archive may grow when unpacked. Source code grows about five times. An archive that grows far more
/// was made to fill a disk.
const MAX_RATIO: u64 = 200;
/// An archive that unpacks to no more than this many bytes is not checked against `MAX_RATIO`.
const SMALL: u64 = 32 << 20;
const MAX_LINK: u64 = 4096;

/// Returns the file name without its extension, or `None` if the extension is not that of a supported archive.
pub fn archive_stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let extension = EXTENSIONS.iter().find(|extension| name.to_ascii_lowercase().ends_with(*extension))?;
    Some(name[..name.len() - extension.len()].to_owned())
}

/// Unpacks `archive` into `to`, which must be a new, empty folder.
pub fn unpack(archive: &Path, to: &Path, limits: SizeLimits) -> Result<()> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let attempt = || {
        let file = File::open(archive)?;
        let packed = file.metadata()?.len();
        ensure!(packed > 0, "it is an empty file");
        let mut out =
            Unpacker { to: to.canonicalize()?, limits, packed, bytes: 0, entries: 0, links: Vec::new() };
        if name.ends_with(".zip") {
            out.read_zip(file)?;
        } else if name.ends_with(".tar") {
            out.read_tar(BufReader::new(file))?;
        } else {
            out.read_tar(flate2::read::MultiGzDecoder::new(file))?;
        }
        out.make_links()
    };
    attempt().with_context(|| format!("cannot unpack {}", archive.file_name().unwrap_or_default().display()))
}

struct Unpacker {
    to: PathBuf,
    limits: SizeLimits,
    packed: u64,
    bytes: u64,
    entries: usize,
    /// Each symbolic link and its target. Links are created last, so that no file is ever written through a link.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Unpacker {
    fn read_zip(&mut self, file: File) -> Result<()> {
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).context("it is not a whole zip file")?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            // Some Windows tools write backslashes, although the zip format forbids them.
            let name = entry.name()?.replace('\\', "/");
            let Some(path) = self.place(Path::new(&name))? else { continue };
            if name.ends_with('/') {
                fs::create_dir_all(path)?;
            } else if entry.is_symlink() {
                let mut target = Vec::new();
                entry.take(MAX_LINK).read_to_end(&mut target)?;
                self.links.push((path, os::text_from_bytes(&target).to_path_buf()));
            } else {
                let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                self.write(&path, is_executable, &mut entry)?;
            }
        }
        Ok(())
    }

    fn read_tar(&mut self, source: impl Read) -> Result<()> {
        // Headers and skipped entries are read too, so the stream itself has a limit.
        let mut tar = tar::Archive::new(source.take(2 * self.room()));
        for entry in tar.entries()? {
            let mut entry = entry.context("it is damaged, or far larger unpacked than the limit")?;
            let Some(path) = self.place(&entry.path()?)? else { continue };
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            match entry.header().entry_type() {
                tar::EntryType::Directory => fs::create_dir_all(path)?,
                tar::EntryType::Symlink => self.links.push((path, target)),
                tar::EntryType::Link => {
                    let original =
                        self.place(&target)?.filter(|original| original.is_file() && *original != path);
                    if let Some(original) = original {
                        self.write(&path, os::can_execute(&original), &mut File::open(original)?)?;
                    }
                }
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    self.write(&path, entry.header().mode()? & 0o100 != 0, &mut entry)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the path to unpack an entry to, or `None` for clutter such as `.git`. Counts the entry against the
    /// limits.
    fn place(&mut self, name: &Path) -> Result<Option<PathBuf>> {
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            bail!("its entry {} would lie outside its folder", quoted(&name.to_string_lossy()));
        }
        if is_clutter(name) {
            return Ok(None);
        }
        let path = self.to.join(name);
        // Each missing parent folder counts as an entry. Otherwise one long name could create thousands of folders.
        self.entries += path.ancestors().take_while(|above| !above.exists()).count().max(1);
        self.limits.check(self.bytes, self.entries)?;
        Ok(Some(path))
    }

    fn room(&self) -> u64 {
        self.limits.bytes.min(self.packed.saturating_mul(MAX_RATIO).max(SMALL))
    }

    /// Writes one file. The bytes are counted as they are unpacked, because the size in a header may be false.
    fn write(&mut self, path: &Path, is_executable: bool, content: &mut impl Read) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(&self.to))?;
        // If two entries have the same name, the later one replaces the earlier one.
        fs::remove_file(path).ok();
        self.bytes += os::write_new(path, is_executable, &mut content.take(self.room() - self.bytes + 1))?;
        self.limits.check(self.bytes, self.entries)?;
        ensure!(self.bytes <= self.room(), "it unpacks to more than the limit of {MAX_RATIO} times its size");
        Ok(())
    }

    /// Creates the symbolic links. A link is left out if it is absolute, is broken or leads outside the folder.
    fn make_links(&self) -> Result<()> {
        for (path, _) in &self.links {
            fs::create_dir_all(path.parent().unwrap_or(&self.to))?;
        }
        // The parent of every link is now a real folder, so no link is created through another link.
        let made: Vec<_> =
            self.links.iter().filter(|(path, target)| os::symlink(target, path).is_ok()).collect();
        for (path, target) in made {
            if target.is_absolute() || !path.canonicalize().is_ok_and(|real| real.starts_with(&self.to)) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
