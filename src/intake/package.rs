//! Packs a player's files into one archive, which can be played from any location.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::bot_toml::{self, BotToml};
use super::fingerprint::{digest_of, hash_file};
use super::handed_in::HandedIn;
use super::recognize::choose;
use super::submission::Submission;
use super::tree::{SizeCount, SizeLimits, Tree};
use super::version::is_part_of;
use super::{PlayerSpec, Source};
use crate::process::os::{self, Scratch};
use crate::text::shell_command;

const LIMITS: SizeLimits = SizeLimits { bytes: 64 << 20, files: 5000 };

pub struct Package {
    /// A hash of the names and contents of its files, however they were packed.
    pub digest: String,
    tree: Tree,
    _scratch: Scratch,
}

impl Package {
    /// Collects a player's files, without building or running them. Any arguments are written into the package's
    /// `bot.toml`.
    pub fn of(player: &PlayerSpec) -> Result<Package> {
        let scratch = Scratch::new()?;
        let folder = scratch.path().join("player");
        match &player.source {
            Source::Folder(path) | Source::Archive(path) | Source::CodeFile(path) => {
                copy_sources(Submission::open(path)?, player, &folder)?
            }
            Source::GitRevision(revision) => copy_sources(Submission::from_git(revision)?, player, &folder)?,
            Source::Command { line, .. } if line.is_file() => {
                copy_command(vec![line.to_path_buf()], &folder)?
            }
            Source::Command { line, .. } if !player.paths().is_empty() => {
                copy_command(
                    os::split_words(line).into_iter().flatten().map(|word| word.to_path_buf()).collect(),
                    &folder,
                )?;
            }
            _ => bail!("there is no such file or folder as `{}`", player.typed),
        }
        if player.json || !player.arguments.is_empty() {
            write_in_how_it_runs(player, &folder)?;
        }
        let tree = Tree::list(&folder, LIMITS)?;
        Ok(Package { digest: digest_of(&tree, "")?, tree, _scratch: scratch })
    }

    /// Writes the package as a `.tar.gz`.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let mut tar = tar::Builder::new(GzEncoder::new(out, Compression::default()));
        tar.follow_symlinks(false);
        tar.mode(tar::HeaderMode::Deterministic);
        for path in self.tree.folders.iter().chain(&self.tree.files).chain(&self.tree.links) {
            tar.append_path_with_name(self.tree.root.join(path), path)?;
        }
        tar.into_inner()?.finish()?;
        Ok(())
    }

    /// Hashes a file that cannot be packed, so that the same file can be recognized later.
    pub fn digest_of_file(path: &Path) -> Result<String> {
        Ok(hash_file(path)?)
    }

    /// Whether an archive that [`Self::write`] wrote is undamaged, according to the checksum at its end.
    pub fn is_whole(archive: &Path) -> bool {
        let read = |file| std::io::copy(&mut flate2::read::GzDecoder::new(file), &mut std::io::sink());
        File::open(archive).and_then(read).is_ok_and(|bytes| bytes > 0)
    }

    /// Writes an archive's files as the folder `to`, marked as handed in.
    pub fn unpack(archive: &Path, to: &Path, alias: Option<String>) -> Result<()> {
        Submission::open(archive)?.tree.copy_to(to)?;
        HandedIn { alias, ..HandedIn::default() }.write(to)
    }
}

fn copy_sources(mut submission: Submission, player: &PlayerSpec, to: &Path) -> Result<()> {
    let tree = &mut submission.tree;
    let is_part = is_part_of(player, &tree.root);
    tree.files.retain(|file| is_part(file));
    let mut size = SizeCount::default();
    for file in &tree.files {
        size.add(file, tree.root.join(file).metadata()?.len(), 1, LIMITS)?;
    }
    tree.copy_to(to)
}

/// Copies the files that a command names into `to`, except installed ones. Then writes a `bot.toml` whose command uses
/// the copies.
fn copy_command(mut words: Vec<PathBuf>, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for word in words.iter_mut().filter(|word| word.is_file()) {
        if word.is_absolute() && crate::process::is_installed(&word.canonicalize()?) {
            continue;
        }
        let name = Path::new(".").join(word.file_name().unwrap_or_default());
        os::write_new(&to.join(&name), os::can_execute(word), &mut File::open(&word)?)?;
        *word = name;
    }
    Ok(fs::write(
        to.join(bot_toml::FILE),
        BotToml::recognized(Path::new(""), None, shell_command(words)).to_text(),
    )?)
}

fn write_in_how_it_runs(player: &PlayerSpec, folder: &Path) -> Result<()> {
    let (tree, path) = (Tree::list(folder, LIMITS)?, folder.join(bot_toml::FILE));
    let (file, text) = if tree.has(bot_toml::FILE) {
        (BotToml::read(folder)?, tree.text(Path::new(bot_toml::FILE)))
    } else {
        let file = BotToml::from(&choose(&tree)?);
        let text = file.to_text();
        (file, text)
    };
    let mut table: toml::Table = text.parse()?;
    table.insert(
        "command".into(),
        format!("{} {}", file.command.as_script(), shell_command(&player.arguments)).into(),
    );
    if player.json {
        table.insert("protocol".into(), "json".into());
    }
    // The old file is removed first. If it were a link, the write could go to another file.
    fs::remove_file(&path).ok();
    Ok(fs::write(path, table.to_string())?)
}
