//! Entries and their versions: handing in, retiring and writing out.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use serde::Serialize;

use super::{Ladder, Refusal};
use crate::intake::{Package, PlayerSpec, Source, is_machine_fault};
use crate::text::{file_stem, printable, quoted, replace_durably, unknown_name};

const MAX_ENTRIES: i64 = 10_000;
const MAX_VERSIONS: i64 = 1000;
const LONGEST_ID: usize = 80;

/// What came of handing something in.
#[derive(Serialize)]
pub struct Receipt {
    #[serde(skip)]
    pub key: i64,
    pub id: String,
    pub version: u32,
    /// False if the entry had these files already.
    pub is_new: bool,
    pub status: String,
    pub report: String,
}

impl Receipt {
    pub fn is_unchecked(&self) -> bool {
        matches!(&*self.status, "waiting" | "checking")
    }
}

/// Files that are about to become a version.
pub struct Delivery {
    /// What its owner called it.
    name: String,
    content: String,
    /// The error is why they cannot be a player. A built-in player has no files.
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

    /// A file that is no player still becomes a version, so that its owner is told why.
    pub fn of_upload(file: &Path) -> Result<Delivery> {
        let name = printable(&file.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        match Delivery::of(&PlayerSpec::submission(&name, file)) {
            Ok(delivery) => Ok(delivery),
            Err(error) if is_machines_error(&error) => Err(error),
            Err(error) => {
                let problem = format!("{error:#}").replace(&file.display().to_string(), &name);
                Ok(Delivery { name, content: Package::digest_of_file(file)?, files: Err(problem) })
            }
        }
    }
}

/// Whether a hand-in failed by the fault of the machine or of the ladder's database.
pub fn is_machines_error(error: &anyhow::Error) -> bool {
    is_machine_fault(error) || error.is::<rusqlite::Error>()
}

pub fn is_disk_full(error: &anyhow::Error) -> bool {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    error.chain().any(|cause| {
        let of_sqlite = cause.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code);
        let of_system = cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
        of_sqlite == Some(rusqlite::ErrorCode::DiskFull)
            || matches!(of_system, Some(StorageFull | QuotaExceeded | FileTooLarge))
    })
}

impl Ladder {
    pub(super) fn entry_key(&self, id: &str) -> Result<i64> {
        if let Some(key) = self.row("SELECT key FROM entries WHERE id = ?", [id], |row| row.get(0))? {
            return Ok(key);
        }
        let ids: Vec<String> =
            self.rows("SELECT id FROM entries ORDER BY id LIKE 'builtin:%', id LIMIT 20", [], |row| {
                row.get(0)
            })?;
        bail!(Refusal::Missing(unknown_name("entry", id, ids.iter().map(String::as_str))))
    }

    pub(super) fn enrol(&self, id: &str) -> Result<i64> {
        let is_plain =
            printable(id) == id && id.trim() == id && !id.contains(['/', '\\']) && !id.starts_with('.');
        ensure!(
            is_plain && (1..=LONGEST_ID).contains(&id.chars().count()),
            "{} cannot be an id: use up to {LONGEST_ID} characters, with no slash, and no dot at the start",
            quoted(id)
        );
        self.change("INSERT OR IGNORE INTO entries (id) VALUES (?)", [id])?;
        let key = self.entry_key(id)?;
        ensure!(key <= MAX_ENTRIES, "a ladder has at most {MAX_ENTRIES} entries");
        Ok(key)
    }

    /// The version waits for a [`super::Checker`].
    pub fn add(&self, id: &str, player: &PlayerSpec) -> Result<Receipt> {
        let delivery = Delivery::of(player)?;
        ensure!(
            !id.starts_with("builtin:") || id == delivery.content,
            "an id that begins with `builtin:` is for that built-in player"
        );
        let receipt = self.hand_in(id, delivery, u64::MAX)?;
        self.change("UPDATE entries SET is_retired = 0 WHERE id = ?", [id])?;
        Ok(receipt)
    }

    /// Once this has returned, the version survives a crash. `room` is for all the entry's versions together.
    pub(super) fn hand_in(&self, id: &str, delivery: Delivery, room: u64) -> Result<Receipt> {
        let Delivery { name, content, files } = delivery;
        let mut archive = Vec::new();
        if let Ok(Some(package)) = &files {
            package.write(&mut archive)?;
        }
        self.atomically(|| {
            let entry = self.enrol(id)?;
            let known = self.number("SELECT key FROM versions WHERE entry = ? AND content = ?", (entry, &content))?;
            let mut key = known;
            if known == 0 {
                self.check_room(entry, archive.len() as u64, room)?;
                self.change(
                    "INSERT INTO versions (entry, number, content, bytes, name, handed_in_at, sequence, status)
                     SELECT ?1, count(*) + 1, ?2, ?3, ?4, unixepoch(), 0, 'waiting' FROM versions WHERE entry = ?1",
                    (entry, &content, archive.len() as i64, &name),
                )?;
                key = self.db.last_insert_rowid();
            }
            // The file is written before the row is committed. A damaged one is repaired in the same way.
            if !archive.is_empty() && !Package::is_whole(&self.archive(&content)) {
                replace_durably(&self.archive(&content), |out| Ok(out.write_all(&archive)?))?;
            }
            // A player may have failed by chance, so the same files get another try.
            self.change(
                "UPDATE versions SET sequence = (SELECT max(sequence) + 1 FROM versions WHERE entry = ?1),
                 status = iif(status = 'failed', 'waiting', status) WHERE key = ?2",
                (entry, key),
            )?;
            if let Err(problem) = &files {
                self.change("UPDATE versions SET status = 'failed', report = ? WHERE key = ?", (problem, key))?;
            }
            self.choose_current(entry)?;
            Ok(Receipt { is_new: known == 0, ..self.receipt(key)? })
        })
    }

    fn check_room(&self, entry: i64, bytes: u64, room: u64) -> Result<()> {
        if self.number("SELECT count(*) FROM versions WHERE entry = ?", [entry])? >= MAX_VERSIONS {
            bail!(Refusal::TooLarge(format!("An entry has at most {MAX_VERSIONS} versions.")));
        }
        if self.number("SELECT sum(bytes) FROM versions WHERE entry = ?", [entry])? as u64 + bytes > room {
            let room = ByteSize(room);
            bail!(Refusal::TooLarge(format!(
                "Your versions would pass the limit of {room}. Your teacher can raise it with --max-storage."
            )));
        }
        Ok(())
    }

    pub(super) fn receipt(&self, key: i64) -> Result<Receipt> {
        let sql = "SELECT id, number, status, coalesce(trouble, report) FROM versions JOIN entries ON entries.key = entry WHERE versions.key = ?";
        let read = |row: &rusqlite::Row| {
            Ok(Receipt {
                key,
                id: row.get(0)?,
                version: row.get(1)?,
                is_new: false,
                status: row.get(2)?,
                report: row.get(3)?,
            })
        };
        Ok(self.db.prepare_cached(sql)?.query_row([key], read)?)
    }

    pub(super) fn choose_current(&self, entry: i64) -> Result<()> {
        self.change(
            "UPDATE entries SET current =
             (SELECT key FROM versions WHERE entry = ?1 AND status = 'ready' ORDER BY sequence DESC LIMIT 1) WHERE key = ?1",
            [entry],
        )
    }

    /// It plays no more, and leaves the standings. Its games still count for its opponents.
    pub fn retire(&self, id: &str) -> Result<()> {
        self.change("UPDATE entries SET is_retired = 1 WHERE key = ?", [self.entry_key(id)?])
    }

    /// Writes a folder for each entry's current version, and returns their ids.
    pub fn export(&self, out: &Path) -> Result<Vec<String>> {
        let is_empty = out.read_dir().map_or(!out.exists(), |mut files| files.next().is_none());
        ensure!(is_empty, "{} is in use; choose a new or empty folder", out.display());
        let damaged = self.damaged_versions(true)?;
        ensure!(damaged.is_empty(), "nothing was written, since {}", damaged.join(".\nAlso, "));
        let current: Vec<(String, String)> = self.rows(
            "SELECT id, content FROM entries JOIN versions ON versions.key = current WHERE NOT is_retired AND bytes > 0 ORDER BY id",
            [],
            |row| row.try_into(),
        )?;
        for (id, content) in &current {
            Package::unpack(&self.archive(content), &out.join(file_stem(id)))?;
        }
        Ok(current.into_iter().map(|(id, _)| id).collect())
    }
}
