//! The table `challenges`: the unrated games that students have asked for.

use anyhow::Result;

use super::{ChallengeKey, GameKey, Store, VersionKey};

/// A challenge that has not been played yet.
pub struct OpenChallenge {
    pub key: ChallengeKey,
    pub version: VersionKey,
    pub opponent: VersionKey,
}

impl Store {
    pub fn insert_challenge(&self, version: VersionKey, opponent: VersionKey) -> Result<()> {
        self.change("INSERT INTO challenges (version, opponent) VALUES (?, ?)", (version, opponent))
    }

    pub fn open_challenges(&self) -> Result<Vec<OpenChallenge>> {
        self.rows("SELECT key, version, opponent FROM challenges WHERE game IS NULL", [], |row| {
            let (key, version, opponent) = row.try_into()?;
            Ok(OpenChallenge { key, version, opponent })
        })
    }

    pub fn count_open_challenges(&self, version: Option<VersionKey>) -> Result<u32> {
        self.value("SELECT count(*) FROM challenges WHERE game IS NULL AND version = ?", [version])
    }

    pub fn close_challenge(&self, challenge: ChallengeKey, game: GameKey) -> Result<()> {
        self.change("UPDATE challenges SET game = ? WHERE key = ?", (game, challenge))
    }

    pub fn delete_challenge(&self, challenge: ChallengeKey) -> Result<()> {
        self.change("DELETE FROM challenges WHERE key = ?", [challenge])
    }
}
