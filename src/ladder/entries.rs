//! Entries and their versions: handing in, retiring and writing out.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use serde::Serialize;

use super::store::{
    CheckVerdict, EntryKey, NewVersion, StoredVersion, VersionKey, VersionStatus, is_database_error,
    is_database_full,
};
use super::{Ladder, UserError};
use crate::intake::{Package, PlayerSpec, Source, has_private_name, is_machine_fault};
use crate::text::{file_stem, printable, replace_durably};

const MAX_VERSIONS: u32 = 1000;

/// The result of handing in a version.
#[derive(Serialize)]
pub struct Receipt {
    #[serde(skip)]
    pub key: VersionKey,
    pub id: String,
    pub version: u32,
    /// False if the entry had these files already.
    pub is_new: bool,
    pub status: VersionStatus,
    pub report: String,
}

/// Files that are about to become a version.
pub struct Delivery {
    /// The name that the files were handed in under.
    name: String,
    /// The hash of the files, or `builtin:NAME`.
    content: String,
    /// The files, or an error that says why they cannot be a player. A built-in player has no files.
    files: Result<Option<Package>, String>,
}

impl Delivery {
    pub fn of(player: &PlayerSpec) -> Result<Delivery> {
        let name = player.typed.to_string();
        if let Source::Builtin(builtin) = &player.source {
            return Ok(Delivery { name, content: format!("builtin:{builtin}"), files: Ok(None) });
        }
        let package = Package::of(player)?;
        Ok(Delivery { name, content: package.digest.clone(), files: Ok(Some(package)) })
    }

    /// Reads an uploaded file. A file that is not a valid player still becomes a version, so that its owner can see why
    /// it failed.
    pub fn of_upload(file: &Path) -> Result<Delivery> {
        let name = printable(&file.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        match Delivery::of(&PlayerSpec::submission(&name, file)) {
            Ok(delivery) => Ok(delivery),
            Err(error) if is_machine_or_database_fault(&error) => Err(error),
            Err(error) => {
                let problem = format!("{error:#}").replace(&file.display().to_string(), &name);
                Ok(Delivery { name, content: Package::digest_of_file(file)?, files: Err(problem) })
            }
        }
    }
}

/// Whether a hand-in failed by the fault of the machine or of the ladder's database.
pub fn is_machine_or_database_fault(error: &anyhow::Error) -> bool {
    is_machine_fault(error) || is_database_error(error)
}

pub fn is_disk_full(error: &anyhow::Error) -> bool {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    is_database_full(error)
        || io_errors.any(|error| matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge))
}

impl Ladder {
    /// Hands in a player for the teacher, with no limit on storage. A retired entry comes back into play.
    pub fn add(&self, id: &str, player: &PlayerSpec) -> Result<Receipt> {
        let delivery = Delivery::of(player)?;
        ensure!(
            !id.starts_with("builtin:") || id == delivery.content,
            "an id that begins with `builtin:` is for that built-in player"
        );
        let is_imported = id == player.id() && player.paths().iter().any(|path| has_private_name(path));
        self.hand_in(delivery, u64::MAX, || {
            let known = self.find_entry(id)?;
            let entry = known.map_or_else(|| self.enrol(id), Ok)?;
            // Among a class, a new id may well be a student's that was mistyped.
            if is_imported
                || known.is_none() && !id.starts_with("builtin:") && self.store.has_private_students()?
            {
                self.store.mark_id_private(entry)?;
                self.update_aliases()?;
            }
            self.store.set_retired(entry, false)?;
            Ok(entry)
        })
    }

    /// Adds a built-in player as an entry, unless it is one. It needs no checks.
    pub(super) fn add_builtin(&self, id: &str) -> Result<()> {
        if self.store.entry(id)?.is_some() {
            return Ok(());
        }
        let entry = self.store.find_or_insert_entry(id)?;
        let version = self.store.insert_version(NewVersion { entry, content: id, bytes: 0, name: id })?;
        self.store.finish_check(version, &CheckVerdict::unplayed(true, ""))?;
        self.store.update_current_version(entry)
    }

    /// Stores a version, which then waits for a [`super::Checker`]. Once this has returned, the version survives a
    /// crash. `room` is the most bytes that all the entry's versions may take together. `find_entry` is called within
    /// the transaction.
    pub(super) fn hand_in(
        &self,
        delivery: Delivery,
        room: u64,
        find_entry: impl FnOnce() -> Result<EntryKey>,
    ) -> Result<Receipt> {
        let Delivery { name, content, files } = delivery;
        let mut archive = Vec::new();
        if let Ok(Some(package)) = &files {
            package.write(&mut archive)?;
        }
        let (store, bytes) = (&self.store, u32::try_from(archive.len())?);
        store.atomically(|| {
            let entry = find_entry()?;
            let known = store.find_version(entry, &content)?;
            let version = match known {
                Some(version) => version,
                None => {
                    self.check_room(entry, bytes.into(), room)?;
                    store.insert_version(NewVersion { entry, content: &content, bytes, name: &name })?
                }
            };
            // The archive is written before the row is committed. If the stored archive is damaged, this replaces it.
            if !archive.is_empty() && !Package::is_whole(&self.archive_path(&content)) {
                replace_durably(&self.archive_path(&content), |out| Ok(out.write_all(&archive)?))?;
            }
            // This is now the latest upload. Files that failed before are checked again, since that may have been chance.
            store.mark_handed_in(entry, version)?;
            if let Err(problem) = &files {
                store.finish_check(version, &CheckVerdict::unplayed(false, problem))?;
            }
            store.update_current_version(entry)?;
            Ok(Receipt { is_new: known.is_none(), ..self.receipt(version)? })
        })
    }

    /// Makes an earlier version the entry's latest, as if its files had been handed in again.
    pub(super) fn go_back(&self, entry: EntryKey, number: u32) -> Result<Receipt> {
        let missing = || UserError::Missing(format!("You have no version {number} to go back to."));
        self.store.atomically(|| {
            let version = self.store.archived_version(entry, number)?.ok_or_else(missing)?;
            self.store.mark_handed_in(entry, version)?;
            self.store.update_current_version(entry)?;
            self.receipt(version)
        })
    }

    fn check_room(&self, entry: EntryKey, bytes: u64, room: u64) -> Result<()> {
        let (versions, bytes_used) = self.store.room_used(entry)?;
        if versions >= MAX_VERSIONS {
            bail!(UserError::TooLarge(format!("An entry has at most {MAX_VERSIONS} versions.")));
        }
        if bytes_used + bytes > room {
            let room = ByteSize(room);
            bail!(UserError::TooLarge(format!(
                "Your versions would pass the limit of {room}. Your teacher can raise it with --max-storage."
            )));
        }
        Ok(())
    }

    pub(super) fn receipt(&self, key: VersionKey) -> Result<Receipt> {
        let StoredVersion { id, number, status, report, .. } = self.store.version(key)?;
        Ok(Receipt { key, id, version: number, is_new: false, status, report })
    }

    /// Takes an entry out of play and out of the standings. Its games still count for its opponents.
    pub fn retire(&self, id: &str) -> Result<()> {
        self.retire_entry(self.entry_key(id)?)?;
        self.remove_superseded_builds()
    }

    pub(super) fn retire_entry(&self, entry: EntryKey) -> Result<()> {
        self.store.set_retired(entry, true)?;
        self.store.cancel_challenges_of(entry, "One of the two entries was retired first.")
    }

    /// Writes a folder for each entry's current version, and returns their ids.
    pub fn export(&self, out: &Path) -> Result<Vec<String>> {
        let is_empty = out.read_dir().map_or(!out.exists(), |mut files| files.next().is_none());
        ensure!(is_empty, "{} is in use; choose a new or empty folder", out.display());
        let mut versions = self.store.archived_versions()?;
        versions.retain(|version| version.is_in_play);
        let damage = self.describe_damage(&versions);
        ensure!(damage.is_empty(), "nothing was written, since {}", damage.join(".\nAlso, "));
        for version in &versions {
            let alias = self.store.entry_with_key(version.entry)?.name.alias;
            Package::unpack(&self.archive_path(&version.content), &out.join(file_stem(&version.id)), alias)?;
        }
        Ok(versions.into_iter().map(|version| version.id).collect())
    }
}
