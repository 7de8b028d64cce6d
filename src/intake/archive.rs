//! Unpacks an archive that someone else made. No entry can write or link outside the target folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::tree::{
    SizeCount, SizeLimits, has_extension, head, is_clutter, is_in_virtual_environment, node_modules_of,
};
use crate::process::os;
use crate::text::quoted;

const EXTENSIONS: [&str; 5] = [".tar.gz", ".tgz", ".tar", ".zip", ".7z"];
/// The most that an archive may grow when unpacked. Source code grows about five times. An archive that grows far more
/// was made to fill a disk.
const MAX_RATIO: u64 = 200;
/// An archive that unpacks to no more than this many bytes is not checked against `MAX_RATIO`.
const SMALL: u64 = 32 << 20;
const MAX_LINK: u64 = 4096;
pub const READABLE_KINDS: &str = "use .zip, .tar.gz or .7z";

/// Returns the file name without its extension, or `None` if the extension is not that of a supported archive.
pub fn archive_stem(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    let extension = EXTENSIONS.iter().find(|extension| name.to_ascii_lowercase().ends_with(*extension))?;
    Some(name[..name.len() - extension.len()].to_owned())
}

/// Unpacks `archive` into `to`, which must be a new, empty folder. The archive's first bytes tell its kind, because
/// people and browsers often give it the wrong name.
pub fn unpack(archive: &Path, to: &Path, limits: SizeLimits) -> Result<()> {
    let attempt = || {
        let file = File::open(archive)?;
        let packed = file.metadata()?.len();
        ensure!(packed > 0, "it is an empty file");
        let mut out = Unpacker {
            to: to.canonicalize()?,
            limits,
            room: packed.saturating_mul(MAX_RATIO).clamp(SMALL, SizeLimits::CLASS.bytes),
            bytes: 0,
            size: SizeCount::default(),
            node_modules: HashMap::new(),
            links: Vec::new(),
        };
        match &head(archive, 262)[..] {
            [0x1f, 0x8b, ..] => out.read_tar(flate2::read::MultiGzDecoder::new(file))?,
            [b'7', b'z', 0xbc, 0xaf, ..] => out.read_7z(file)?,
            [b'R', b'a', b'r', b'!', ..] => {
                bail!("it is a .rar, which gridref cannot read; {READABLE_KINDS}")
            }
            start if start.ends_with(b"ustar") => out.read_tar(BufReader::new(file))?,
            start if start.starts_with(b"PK") || has_extension(archive, &["zip"]) => out.read_zip(file)?,
            _ => out.read_tar(BufReader::new(file))?,
        }
        out.make_links()?;
        out.remove_partial_folders();
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot unpack {}", archive.file_name().unwrap_or_default().display()))
}

struct Unpacker {
    to: PathBuf,
    limits: SizeLimits,
    /// The most bytes that an archive of this size may unpack to.
    room: u64,
    bytes: u64,
    size: SizeCount,
    /// The stated bytes and the entries of each `node_modules` folder so far.
    node_modules: HashMap<PathBuf, (u64, usize)>,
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
            let Some(path) = self.place(Path::new(&name), entry.size())? else { continue };
            if name.ends_with('/') {
                fs::create_dir_all(path)?;
            } else if entry.is_symlink() {
                self.note_link(path, entry)?;
            } else {
                let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                self.write(&path, is_executable, &mut entry)?;
            }
        }
        Ok(())
    }

    fn read_tar(&mut self, source: impl Read) -> Result<()> {
        // Headers and skipped entries are read too, so the stream itself has a limit.
        let mut tar = tar::Archive::new(source.take(2 * self.room));
        for entry in tar.entries()? {
            let mut entry = entry.context("it is damaged, or far larger unpacked than the limit")?;
            let Some(path) = self.place(&entry.path()?, entry.size())? else { continue };
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            match entry.header().entry_type() {
                tar::EntryType::Directory => fs::create_dir_all(path)?,
                tar::EntryType::Symlink => self.links.push((path, target)),
                tar::EntryType::Link => {
                    let original =
                        self.place(&target, 0)?.filter(|original| original.is_file() && *original != path);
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

    fn read_7z(&mut self, file: File) -> Result<()> {
        let unreadable = "it is damaged, has a password, or uses a method other than LZMA";
        let mut archive =
            sevenz_rust2::ArchiveReader::new(file, sevenz_rust2::Password::empty()).context(unreadable)?;
        archive.set_thread_count(1);
        let stated = archive.archive().files.iter().fold(0, |sum, entry| entry.size.saturating_add(sum));
        ensure!(stated <= self.room, "it unpacks to more than the limit of {MAX_RATIO} times its size");
        let mut unpacked = Ok(());
        let read = archive.for_each_entries(|entry, content| {
            if unpacked.is_ok() {
                unpacked = self.write_7z_entry(entry, content);
            }
            Ok(unpacked.is_ok())
        });
        unpacked?;
        read.context(unreadable)
    }

    fn write_7z_entry(
        &mut self,
        entry: &sevenz_rust2::ArchiveEntry,
        mut content: &mut dyn Read,
    ) -> Result<()> {
        // 7-Zip on Unix keeps a file's mode in the upper half of its attributes.
        let mode = entry.windows_attributes >> 16;
        match self.place(Path::new(&entry.name.replace('\\', "/")), entry.size)? {
            Some(path) if entry.is_directory => fs::create_dir_all(path)?,
            Some(path) if mode & 0o170_000 == 0o120_000 => self.note_link(path, &mut content)?,
            Some(path) => self.write(&path, mode & 0o100 != 0, &mut content)?,
            None => {}
        }
        // The entries share one stream, so even a skipped one must be read.
        io::copy(content, &mut io::sink())?;
        Ok(())
    }

    fn note_link(&mut self, path: PathBuf, content: impl Read) -> Result<()> {
        let mut target = Vec::new();
        content.take(MAX_LINK).read_to_end(&mut target)?;
        self.links.push((path, os::text_from_bytes(&target).to_path_buf()));
        Ok(())
    }

    /// Returns the path to unpack an entry to, or `None` if it is no part of the submission, such as `.git`. Counts the
    /// entry against the limits.
    fn place(&mut self, name: &Path, stated_bytes: u64) -> Result<Option<PathBuf>> {
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            bail!("its entry {} would lie outside its folder", quoted(&name.to_string_lossy()));
        }
        if is_clutter(name) || is_in_virtual_environment(name) {
            return Ok(None);
        }
        if let Some(folder) = node_modules_of(name) {
            let (bytes, entries) = self.node_modules.entry(self.to.join(folder)).or_default();
            (*bytes, *entries) = (bytes.saturating_add(stated_bytes), *entries + 1);
            if SizeLimits::NODE_MODULES.check(*bytes, *entries).is_err() {
                self.size.add(name, 0, usize::from(*entries == 1), self.limits)?;
                return Ok(None);
            }
        }
        let path = self.to.join(name);
        // Each missing parent folder counts as an entry. Otherwise one long name could create thousands of folders.
        let entries = path.ancestors().take_while(|above| !above.exists()).count().max(1);
        self.size.add(name, 0, entries, self.limits)?;
        Ok(Some(path))
    }

    /// Writes one file. The bytes are counted as they are unpacked, because the size in a header may be false.
    fn write(&mut self, path: &Path, is_executable: bool, content: &mut impl Read) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(&self.to))?;
        // If two entries have the same name, the later one replaces the earlier one.
        fs::remove_file(path).ok();
        let most = self.limits.bytes.min(self.room - self.bytes);
        let written = os::write_new(path, is_executable, &mut content.take(most + 1))?;
        self.bytes += written;
        self.size.add(path.strip_prefix(&self.to)?, written, 0, self.limits)?;
        ensure!(self.bytes <= self.room, "it unpacks to more than the limit of {MAX_RATIO} times its size");
        Ok(())
    }

    /// Removes each `node_modules` that was too large to unpack whole.
    fn remove_partial_folders(&self) {
        for (folder, &(bytes, entries)) in &self.node_modules {
            if SizeLimits::NODE_MODULES.check(bytes, entries).is_err() {
                os::remove_folder(folder);
            }
        }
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
