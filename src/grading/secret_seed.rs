//! The secret seed that a folder of grades keeps, so that nobody can know a marked game in advance.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::games::Seed;
use crate::referee::secret_seed;
use crate::text::{self, replace_durably, warn_once};

const FILE: &str = "marks/seed";
/// Seeds below this are unsafe. A player could quickly try them all, and compare each with what its greeting says.
const GUESSABLE_BELOW: u64 = 1 << 32;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SecretSeed {
    seed: Seed,
    /// Whether the secret seed is mixed into a seed that the teacher gives. This is so for a folder from version 1,
    /// whose feedback showed marked games. Even a given seed must then lead to new games.
    is_mixed_into_given_seed: bool,
}

impl SecretSeed {
    /// Reads the seed stored in the folder of grades at `folder`. If there is none, it makes a new one, which `keep_in`
    /// stores.
    pub fn of(folder: Option<&Path>) -> Result<SecretSeed> {
        let Some(folder) = folder else {
            return Ok(SecretSeed { seed: secret_seed()?, is_mixed_into_given_seed: false });
        };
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

    /// Returns the seed of the marked games. `given` is the seed from the rubric or the command line, if there is one.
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
