//! The folder of grades, and what it stores of each submission's games.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::adjustments::{ADJUSTMENTS, Adjustment, check_none_is_lost, read_adjustments};
use super::advice::Advice;
use super::evidence::Evidence;
use super::rubric::Item;
use super::secret_seed::SecretSeed;
use crate::intake::{Environment, Origin};
use crate::process::os;
use crate::text::{self, BYTE_ORDER_MARK, file_stem, lock_folder, replace, sha256, unused_path, write};

/// Version 2 has other hashes, and added the fields of [`StoredMarks`] that have defaults.
pub const VERSION: u64 = 3;
const STORE: &str = "marks";
const KEPT_ROSTER: &str = "roster.csv";
const MAX_FILE: u64 = 1 << 30;

pub struct GradesFolder {
    pub path: PathBuf,
    _lock: File,
}

/// What is stored for one submission, in `marks/ID.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredMarks {
    pub version: u64,
    /// The digest of the submission's version that played.
    pub submission: String,
    /// Whether the submission built only because of `--lenient-build`.
    pub lenient_build: bool,
    /// The evidence for each item of the rubric, by the item's key.
    pub evidence: BTreeMap<String, Evidence>,
    /// The installed programs that the submission played with.
    #[serde(default)]
    pub environment: Environment,
    /// Why the submission could not play, if that was its own fault.
    #[serde(default)]
    pub error: Option<String>,
    /// Whether `--again` has asked for new marks that have not been made yet.
    #[serde(default)]
    pub is_due_again: bool,
    #[serde(flatten)]
    pub origin: Origin,
    /// The review of an example game, which is kept because it takes long to make.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

impl StoredMarks {
    pub fn evidence_for(&self, item: &Item) -> Option<&Evidence> {
        let mut keys = [&item.key].into_iter().chain(&item.keys_in_version_1).filter(|_| item.has_games());
        keys.find_map(|key| self.evidence.get(key))
    }

    /// Whether the item's evidence is from version 1's games, which are not those that are played now.
    pub fn is_from_version_1(&self, item: &Item) -> bool {
        !self.evidence.contains_key(&item.key) && self.evidence_for(item).is_some()
    }

    /// Whether version 1 marked the item with no sandbox.
    pub fn was_unconfined(&self, item: &Item) -> bool {
        let [_, unconfined] = &item.keys_in_version_1;
        self.evidence.contains_key(unconfined)
    }
}

impl GradesFolder {
    pub fn open(path: &Path, seed: SecretSeed) -> Result<GradesFolder> {
        let has_others = ["grades.csv", "grades.json", "gradebook.csv", "feedback", "results.json"]
            .iter()
            .any(|name| path.join(name).exists());
        ensure!(
            path.join(STORE).is_dir() || !has_others,
            "{} has files that would be replaced, and that `referee grade` did not write; choose a new --out",
            path.display()
        );
        fs::create_dir_all(path.join(STORE)).with_context(|| format!("cannot create {}", path.display()))?;
        let lock = lock_folder(path)?;
        // Keep the marks private, because students may have accounts on this machine. A failure is ignored, because
        // some file systems have no permissions.
        os::make_private(&path.join(STORE)).ok();
        seed.keep_in(path)?;
        Ok(GradesFolder { path: path.to_owned(), _lock: lock })
    }

    fn file_of(&self, id: &str) -> PathBuf {
        self.path.join(STORE).join(file_stem(id) + ".json")
    }

    /// Reads what is stored for `id`. A missing or damaged file gives `None`, so its games are simply played again.
    pub fn load(&self, id: &str) -> Result<Option<StoredMarks>> {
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
        Ok(StoredMarks::deserialize(json).ok())
    }

    pub fn save(&self, id: &str, stored: &StoredMarks) -> Result<()> {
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

    fn adjustments_path(&self) -> PathBuf {
        self.path.join(format!("{ADJUSTMENTS}.csv"))
    }

    /// Reads the adjustments that are `given`, or else those that the folder has kept.
    pub fn adjustments(&self, given: Option<&Path>) -> Result<Vec<Adjustment>> {
        let own = self.adjustments_path();
        let kept = if own.exists() { read_adjustments(&own)? } else { Vec::new() };
        let Some(given) = given else { return Ok(kept) };
        let given = read_adjustments(given)?;
        check_none_is_lost(&kept, &given)?;
        Ok(given)
    }

    /// Copies a file of adjustments into the folder, for later runs.
    pub fn keep_adjustments(&self, given: &Path) -> Result<()> {
        if given.canonicalize().ok() == self.adjustments_path().canonicalize().ok() {
            return Ok(());
        }
        self.write_table(ADJUSTMENTS, &format!("{BYTE_ORDER_MARK}{}", text::read(given)?))
    }

    /// The copy of the roster that last went with a gradebook in the folder `out`. It has the teams and the extensions,
    /// so a run that left it out would give wrong marks.
    pub fn kept_roster(out: &Path) -> Option<PathBuf> {
        Some(out.join(STORE).join(KEPT_ROSTER)).filter(|path| path.exists())
    }

    pub fn keep_roster(&self, given: &Path) -> Result<()> {
        write(&self.path.join(STORE).join(KEPT_ROSTER), &text::read(given)?)
    }

    /// Writes the table `NAME.csv`. If the teacher has edited the file since the last run, the edited file is kept under
    /// another name.
    pub fn write_table(&self, name: &str, csv: &str) -> Result<()> {
        let path = self.path.join(format!("{name}.csv"));
        let last_hash =
            self.path.join(STORE).join(format!("{}.sha256", if name == "grades" { "table" } else { name }));
        if let Ok(found) = fs::read(&path)
            && found != csv.as_bytes()
            && fs::read_to_string(&last_hash).map_or(name != "grades", |hash| sha256(&found) != hash)
        {
            let kept = unused_path(&self.path, &format!("{name}-edited-"), ".csv");
            fs::rename(&path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
            logging::warn!("{} had been edited, and is kept as {}", path.display(), kept.display());
        }
        write(&path, csv)?;
        write(&last_hash, &sha256(csv))
    }
}
