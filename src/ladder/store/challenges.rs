//! The table `challenges`: the unrated games that students have asked for.

use anyhow::Result;

use super::{ChallengeKey, EntryKey, GameKey, Store, VersionKey};

/// A challenge that has not been played yet. It is between two entries, so it outlasts a change of their versions.
#[derive(Clone, Copy, PartialEq)]
pub struct OpenChallenge {
    pub key: ChallengeKey,
    pub asker: EntryKey,
    pub opponent: EntryKey,
}

impl Store {
    pub fn insert_challenge(&self, version: VersionKey, opponent: VersionKey) -> Result<()> {
        self.change("INSERT INTO challenges (version, opponent) VALUES (?, ?)", (version, opponent))
    }

    pub fn open_challenges(&self) -> Result<Vec<OpenChallenge>> {
        let sql = "SELECT challenges.key, own.entry, other.entry FROM challenges
                   JOIN versions AS own ON own.key = version JOIN versions AS other ON other.key = opponent
                   WHERE game IS NULL AND problem IS NULL ORDER BY challenges.key";
        self.rows(sql, [], |row| {
            let (key, asker, opponent) = row.try_into()?;
            Ok(OpenChallenge { key, asker, opponent })
        })
    }

    pub fn close_challenge(&self, challenge: ChallengeKey, game: GameKey) -> Result<()> {
        self.change("UPDATE challenges SET game = ?, problem = NULL WHERE key = ?", (game, challenge))
    }

    /// Ends the open challenges that an entry is part of, with the `problem` that its asker is shown.
    pub fn cancel_challenges_of(&self, entry: EntryKey, problem: &str) -> Result<()> {
        self.change(
            "UPDATE challenges SET problem = ?2 WHERE game IS NULL AND problem IS NULL
             AND ?1 IN (SELECT entry FROM versions WHERE key IN (version, opponent))",
            (entry, problem),
        )
    }
}
