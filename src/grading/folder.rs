//! The folder of grades, and what it stores of each submission's games.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::task::Evidence;
use crate::games::Seed;
use crate::referee::secret_seed;
use crate::text::{file_stem, lock_folder, replace, sha256, unused_path, write};

const VERSION: u64 = 1;
const STORE: &str = "marks";
const SEED: &str = "seed";
const MAX_FILE: u64 = 1 << 30;

pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

/// `marks/ID.json`.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    version: u64,
    /// A hash of the submission that played.
    pub submission: String,
    /// It built only because of `--lenient-build`.
    pub lenient_build: bool,
    /// By each item's key.
    pub evidence: BTreeMap<String, Evidence>,
}

impl Stored {
    pub fn new(submission: String) -> Stored {
        Stored { version: VERSION, submission, lenient_build: false, evidence: BTreeMap::new() }
    }
}

impl Folder {
    /// The secret seed that the folder at `path` keeps, or a new one for it to keep.
    pub fn secret_seed(path: &Path) -> Result<Seed> {
        let file = path.join(STORE).join(SEED);
        if file.exists() {
            let seed = crate::text::read(&file)?.trim().parse();
            return seed.map_err(|_| anyhow::anyhow!("{} is damaged", file.display()));
        }
        if path.join(STORE).is_dir() { Ok(Seed::from(1_u64)) } else { secret_seed() }
    }

    pub fn keep_secret_seed(&self, seed: Seed) -> Result<()> {
        write(&self.path.join(STORE).join(SEED), &format!("{seed}\n"))
    }

    pub fn open(path: &Path) -> Result<Folder> {
        let has_others = ["grades.csv", "grades.json", "feedback", "results.json"]
            .iter()
            .any(|name| path.join(name).exists());
        ensure!(
            path.join(STORE).is_dir() || !has_others,
            "{} has files that would be replaced, and that `referee grade` did not write; choose a new --out",
            path.display()
        );
        fs::create_dir_all(path.join(STORE)).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Folder { path: path.to_owned(), _lock: lock_folder(path)? })
    }

    fn file_of(&self, id: &str) -> PathBuf {
        self.path.join(STORE).join(file_stem(id) + ".json")
    }

    /// What is stored for `id`, if it is for this version of the submission.
    pub fn load(&self, id: &str, submission: &str) -> Result<Stored> {
        let stored = self.load_any(id)?.filter(|stored| stored.submission == submission);
        Ok(stored.unwrap_or_else(|| Stored::new(submission.to_owned())))
    }

    /// A damaged file only costs its games.
    pub fn load_any(&self, id: &str) -> Result<Option<Stored>> {
        let path = self.file_of(id);
        let json = File::open(&path)
            .ok()
            .and_then(|file| serde_json::from_reader(BufReader::new(file.take(MAX_FILE))).ok());
        let json: serde_json::Value = json.unwrap_or_default();
        ensure!(
            json["version"].as_u64() <= Some(VERSION),
            "{} is from a later gridref; upgrade this one",
            path.display()
        );
        Ok(Stored::deserialize(json).ok())
    }

    pub fn save(&self, id: &str, stored: &Stored) -> Result<()> {
        replace(&self.file_of(id), |out| Ok(serde_json::to_writer(out, stored)?))
    }

    /// The ids that have been graded here, in this run or an earlier one.
    pub fn ids(&self) -> Vec<String> {
        let names = fs::read_dir(self.path.join(STORE)).into_iter().flatten().flatten();
        let mut ids: Vec<String> = names
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
            .collect();
        ids.sort();
        ids
    }

    /// A teacher may have edited the table that the last run wrote, and then that is kept under another name.
    pub fn write_table(&self, csv: &str) -> Result<()> {
        let (path, last_hash) = (self.path.join("grades.csv"), self.path.join(STORE).join("table.sha256"));
        if let (Ok(found), Ok(hash)) = (fs::read(&path), fs::read_to_string(&last_hash))
            && sha256(&found) != hash
            && found != csv.as_bytes()
        {
            let kept = unused_path(&self.path, "grades-edited-", ".csv");
            fs::rename(&path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
            tracing::warn!("{} had been edited, and is kept as {}", path.display(), kept.display());
        }
        write(&path, csv)?;
        write(&last_hash, &sha256(csv))
    }
}
