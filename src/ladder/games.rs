//! Storing a game's result, and keeping the logs within their room.

use std::fs;

use anyhow::Result;
use rusqlite::params;

use super::Ladder;
use crate::games::{BySeat, Seat};
use crate::referee::{GameResult, GameSpec};

/// Logs are kept of a version's first games, of its first faults, of unrated games, and of one in so many others.
const FIRST_GAMES_KEPT: i64 = 30;
const FIRST_FAULTS_KEPT: i64 = 30;
const KEPT_ONE_IN: i64 = 11;

/// Who plays a game, and why.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub versions: BySeat<i64>,
    /// The request for it, if it is unrated.
    pub challenge: Option<i64>,
}

impl Ladder {
    /// A game is counted wholly or not at all. Returns whether it is new evidence of the players' strength.
    pub(super) fn record(&self, pairing: Pairing, spec: &GameSpec, result: &GameResult) -> Result<bool> {
        let (BySeat([first, second]), outcome) = (pairing.versions, &result.outcome);
        let winner = outcome.winner.map(u8::from);
        let faults = BySeat::from_fn(|seat| result.seats[seat].conduct.fault.map(|kind| kind.to_string()));
        self.atomically(|| {
            let kind = if pairing.challenge.is_some() { "unrated" } else { "rated" };
            let [first_score, second_score] = outcome.scores.0;
            let map = spec.map.as_ref().and_then(|map| map.file_name()).map(|name| name.to_string_lossy());
            self.change(
                "INSERT INTO games (first, second, played_at, kind, map, digest, winner, first_score, second_score, first_fault, second_fault)
                 VALUES (?, ?, unixepoch(), ?, ?, ?, ?, ?, ?, ?, ?)",
                params![first, second, kind, map, result.digest, winner, first_score, second_score, faults[Seat::One], faults[Seat::Two]],
            )?;
            let game = self.db.last_insert_rowid();
            let (is_evidence, is_worth_keeping) = match pairing.challenge {
                Some(challenge) => {
                    self.change("UPDATE challenges SET game = ? WHERE key = ?", (game, challenge))?;
                    (false, true)
                }
                None => {
                    let is_evidence = self.count_in_encounter(pairing.versions, map.as_deref(), result.into())?;
                    let is_among_first = self.count_in_totals(pairing, result)?;
                    (is_evidence, is_evidence && (is_among_first || game % KEPT_ONE_IN == 0))
                }
            };
            if let Some(log) = result.log.as_ref().filter(|_| is_worth_keeping) {
                self.keep_log(game, log)?;
            }
            Ok(is_evidence)
        })
    }

    /// Adds the game to the totals, and returns whether it is among the first of either version.
    fn count_in_totals(&self, pairing: Pairing, result: &GameResult) -> Result<bool> {
        self.change("UPDATE ladder SET games = games + 1", [])?;
        let mut is_among_first = false;
        for seat in Seat::BOTH {
            let conduct = result.seats[seat].conduct;
            is_among_first |= self.number(
                "UPDATE versions SET games = games + 1, faults = faults + ?1, sound_turns = sound_turns + ?2
                 WHERE key = ?3 RETURNING games <= ?4 OR ?1 AND faults <= ?5",
                (
                    conduct.fault.is_some(),
                    conduct.sound_turns(),
                    pairing.versions[seat],
                    FIRST_GAMES_KEPT,
                    FIRST_FAULTS_KEPT,
                ),
            )? == 1;
        }
        Ok(is_among_first)
    }

    /// The file is written before its row is committed, so a crash leaves at most one that the next game replaces.
    fn keep_log(&self, game: i64, log: &str) -> Result<()> {
        if let Err(error) = fs::write(self.log(game), log) {
            fs::remove_file(self.log(game)).ok();
            return Err(anyhow::Error::new(error).context("cannot write a log"));
        }
        self.change("UPDATE games SET log_bytes = ? WHERE key = ?", (log.len() as i64, game))?;
        self.change("UPDATE ladder SET log_bytes = log_bytes + ?", [log.len() as i64])
    }

    /// The oldest go first.
    pub(super) fn trim_logs(&self, room: u64) -> Result<()> {
        self.atomically(|| {
            while self.number("SELECT log_bytes FROM ladder", [])? as u64 > room {
                let oldest =
                    "SELECT key, log_bytes FROM games WHERE log_bytes IS NOT NULL ORDER BY key LIMIT 1";
                let Some((game, bytes)) = self.row(oldest, [], |row| <(i64, i64)>::try_from(row))? else {
                    break;
                };
                fs::remove_file(self.log(game)).ok();
                self.change("UPDATE games SET log_bytes = NULL WHERE key = ?", [game])?;
                self.change("UPDATE ladder SET log_bytes = log_bytes - ?", [bytes])?;
            }
            Ok(())
        })
    }
}
