//! Moves the imported folders into place. Either all of them are moved, or none.
//!
//! Every folder is first written as a draft, within the output folder. Only then are the drafts moved into place, which
//! needs no more room on the disk.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::intake::bot_toml::{self, BotToml};
use crate::intake::build::products;
use crate::intake::fingerprint::digest_of;
use crate::intake::handed_in::HandedIn;
use crate::intake::tree::{HANDED_IN_NOTE, SizeLimits, Tree};
use crate::process::os;
use crate::text::unused_path;

/// The folder that keeps a submission after a newer one replaces it. A shell's `*` does not match this name.
const REPLACED: &str = ".replaced";
/// The prefix of the name of a folder of drafts.
const DRAFTS: &str = ".import-";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImportStatus {
    New,
    Unchanged,
    Replaced,
    /// The submission was imported before and has since been replaced, so the newer one stays.
    Older,
    /// The file is clearly not a submission, and gets no folder.
    Skipped,
}

pub struct Staging {
    out: PathBuf,
    /// Whether this import created `out`. If so, `out` is removed again when it stays empty.
    made_out: bool,
    drafts: PathBuf,
    /// Each path that is to be renamed, and its new name, in order.
    moves: Vec<(PathBuf, PathBuf)>,
    _lock: File,
}

impl Staging {
    /// Locks the folder `out` for this import, and removes any drafts that a killed import left there.
    pub fn open(out: &Path) -> Result<Staging> {
        let made_out = !out.exists();
        let lock = fs::create_dir_all(out).and_then(|()| File::open(out));
        let lock = lock.with_context(|| format!("cannot create {}", out.display()))?;
        ensure!(
            !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)),
            "another import is writing in {}; wait for it",
            out.display()
        );
        for entry in fs::read_dir(out)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFTS) {
                os::remove_folder(&entry.path());
            }
        }
        let drafts = out.join(format!("{DRAFTS}{}", std::process::id()));
        Ok(Staging { out: out.to_owned(), made_out, drafts, moves: Vec::new(), _lock: lock })
    }

    /// Where to write the folder for `id`.
    pub fn draft_of(&self, id: &str) -> PathBuf {
        self.drafts.join(id)
    }

    pub fn place_of(&self, id: &str) -> PathBuf {
        self.out.join(id)
    }

    /// Writes the note into the draft for `id`, and plans the moves that `finish` will make for it.
    pub fn add(&mut self, id: &str, note: &HandedIn) -> Result<ImportStatus> {
        let (draft, place, replaced) = (self.draft_of(id), self.place_of(id), self.out.join(REPLACED));
        note.write(&draft)?;
        if place.symlink_metadata().is_err() {
            self.moves.push((draft, place));
            return Ok(ImportStatus::New);
        }
        if is_same_submission(&draft, note, &place) {
            // Work that was first handed in on time stays so. Only a note that does not say is replaced.
            if HandedIn::read(&place).is_none_or(|old| old.origin.late.is_none() && old.origin != note.origin)
            {
                self.moves.push((draft.join(HANDED_IN_NOTE), place.join(HANDED_IN_NOTE)));
            }
            return Ok(ImportStatus::Unchanged);
        }
        let mut earlier =
            (1..).map(|number| replaced.join(format!("{id}-{number}"))).take_while(|path| path.exists());
        if earlier.any(|earlier| is_same_submission(&draft, note, &earlier)) {
            return Ok(ImportStatus::Older);
        }
        self.moves.extend([(place.clone(), unused_path(&replaced, &format!("{id}-"), "")), (draft, place)]);
        Ok(ImportStatus::Replaced)
    }

    /// Moves the drafts into place. If one cannot be moved, the others are moved back.
    pub fn finish(self) -> Result<()> {
        let rename = |from: &Path, to: &Path| -> io::Result<()> {
            fs::create_dir_all(to.parent().unwrap_or(to))?;
            fs::rename(from, to)
        };
        for (done, (from, to)) in self.moves.iter().enumerate() {
            if let Err(error) = rename(from, to) {
                for (from, to) in self.moves[..done].iter().rev() {
                    fs::rename(to, from).ok();
                }
                return Err(error)
                    .with_context(|| format!("cannot move {} to {}", from.display(), to.display()));
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        os::remove_folder(&self.drafts);
        // These calls remove only an empty folder.
        fs::remove_dir(self.out.join(REPLACED)).ok();
        if self.made_out {
            fs::remove_dir(&self.out).ok();
        }
    }
}

/// Whether the folder at `place` came from the same download as `draft`. Later edits by the teacher do not count.
fn is_same_submission(draft: &Path, note: &HandedIn, place: &Path) -> bool {
    match HandedIn::read(place).and_then(|earlier| earlier.download) {
        Some(earlier) => Some(earlier) == note.download,
        None => has_same_files(draft, place),
    }
}

/// Compares a draft with a folder that has no note of its download. Build products are ignored. So is a `bot.toml` that
/// the teacher has added or edited.
fn has_same_files(draft: &Path, place: &Path) -> bool {
    let has_own_bot_toml = BotToml::read(draft).is_ok_and(|file| !file.build_in_copy);
    let products = products(place);
    let digest = |folder: &Path| {
        let mut tree = Tree::list(folder, SizeLimits::CLASS).ok()?;
        tree.files.retain(|file| {
            !products.contains(file) && (has_own_bot_toml || file != Path::new(bot_toml::FILE))
        });
        digest_of(&tree, "").ok()
    };
    digest(draft).is_some_and(|new| digest(place) == Some(new))
}
