//! The secret seed that a folder of grades keeps, so that nobody can know a marked game in advance.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::games::Seed;
use crate::referee::secret_seed;
use crate::text::{self, replace_durably, warn_once};

const FILE: &str = "marks/seed";
/// A player can try every seed below this in moments, against what its own greeting tells it.
const GUESSABLE_BELOW: u64 = 1 << 32;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SecretSeed {
    seed: Seed,
    /// The folder is from version 1, whose feedback showed marked games. So even a given seed must lead to new ones.
    is_mixed_into_given_seed: bool,
}

impl SecretSeed {
    /// The seed that the folder of grades at `folder` keeps, or a new one for it to keep.
    pub fn of(folder: &Path) -> Result<SecretSeed> {
        let file = folder.join(FILE);
        if !file.exists() {
            let has_marks = file.parent().and_then(|marks| marks.read_dir().ok()?.next()).is_some();
            return Ok(SecretSeed { seed: secret_seed()?, is_mixed_into_given_seed: has_marks });
        }
        serde_json::from_str(&text::read(&file)?).with_context(|| {
            format!("{} is damaged; delete it, and everyone is marked again on new games", file.display())
        })
    }

    pub(super) fn keep_in(&self, folder: &Path) -> Result<()> {
        let file = folder.join(FILE);
        if file.exists() {
            Ok(())
        } else {
            replace_durably(&file, |out| Ok(serde_json::to_writer(out, self)?))
        }
    }

    /// The seed of the marked games, where the rubric or the command line has `given` one or not.
    pub(super) fn for_marking(&self, given: Option<Seed>) -> Seed {
        let Some(given) = given else { return self.seed };
        if self.is_mixed_into_given_seed {
            return self.seed.derive(given);
        }
        if (given.bits() as i64).unsigned_abs() < GUESSABLE_BELOW {
            warn_once(format!(
                "a bot can guess the seed {given}, and learn the marked games by heart. Leave the seed out, or take a new one from --print-rubric"
            ));
        }
        given
    }
}
