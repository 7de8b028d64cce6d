//! Stores a game's result, and keeps the logs within their size limit.

use std::fs;

use anyhow::Result;
use serde::Deserialize;

use super::store::{GameKey, NewGame, OpenChallenge, VersionKey};
use super::{Ladder, Settings};
use crate::games::{Seat, SeatList};
use crate::referee::{GameResult, GameSpec};

/// A version's first games keep their logs, and so do its first faults.
const FIRST_GAMES_KEPT: u32 = 30;
const FIRST_FAULTS_KEPT: u32 = 30;
/// Of the other rated games, one in this many keeps its log.
const KEPT_ONE_IN: i64 = 11;

/// Who plays a game, and why.
pub struct SeatedVersions {
    pub versions: SeatList<VersionKey>,
    /// The student's request that led to the game, if there was one. Such a game is unrated.
    pub challenge: Option<OpenChallenge>,
}

impl Ladder {
    /// Stores a game, in which each seat used these `seconds`, wholly or not at all. Returns the pairs of seats for which
    /// it is new evidence of strength. Returns `None` if it was not stored, because its season ended or one of its
    /// players was erased while it was played.
    pub(super) fn record(
        &self,
        settings: &Settings,
        pairing: &SeatedVersions,
        spec: &GameSpec,
        result: &GameResult,
        seconds: &SeatList<f64>,
    ) -> Result<Option<Vec<[Seat; 2]>>> {
        let map = spec.map.as_ref().and_then(|map| map.file_name()).map(|name| name.to_string_lossy());
        let game = NewGame { versions: &pairing.versions, map: map.as_deref(), game: result.into() };
        self.store.atomically(|| {
            if self.store.season()? != settings.season || self.store.is_any_erased(&pairing.versions.0)? {
                return Ok(None);
            }
            for (seat, &version) in pairing.versions.iter() {
                self.store.average_in_seconds(version, seconds[seat])?;
            }
            let key = self.store.insert_game(&game, pairing.challenge.is_none())?;
            let (with_evidence, keeps_log) = match pairing.challenge {
                Some(challenge) => {
                    self.store.close_challenge(challenge.key, key)?;
                    (Vec::new(), true)
                }
                None => {
                    let with_evidence = self.store.count_in_encounters(&game)?;
                    let is_evidence = !with_evidence.is_empty() || spec.seats() == 1;
                    let is_among_first = self.add_to_totals(&game)?;
                    (with_evidence, is_evidence && (is_among_first || key.0 % KEPT_ONE_IN == 0))
                }
            };
            if let Some(log) = result.log.as_ref().filter(|_| keeps_log) {
                self.keep_log(key, log, spec.seats())?;
                self.trim_logs(settings.max_log_bytes)?;
            }
            Ok(Some(with_evidence))
        })
    }

    /// Adds a rated game to the totals. Returns whether it is among any version's first games or first faults.
    fn add_to_totals(&self, NewGame { versions, game, .. }: &NewGame) -> Result<bool> {
        self.store.add_rated_game_to_ladder()?;
        let mut is_among_first = false;
        for seat in versions.seats() {
            let totals = self.store.add_rated_game_to_version(
                versions[seat],
                game.conduct[seat],
                game.scores[seat],
            )?;
            let is_early_fault = game.conduct[seat].fault.is_some() && totals.faults <= FIRST_FAULTS_KEPT;
            is_among_first |= totals.games <= FIRST_GAMES_KEPT || is_early_fault;
        }
        Ok(is_among_first)
    }

    /// Writes a game's log before its row is committed. A crash then leaves at most one stray file, which the next game
    /// replaces.
    fn keep_log(&self, game: GameKey, log: &str, seats: usize) -> Result<()> {
        if let Err(error) = fs::write(self.log_path(game), log) {
            fs::remove_file(self.log_path(game)).ok();
            return Err(anyhow::Error::new(error).context("cannot write a log"));
        }
        self.store.add_log(game, &bytes_by_seat(log, seats))
    }

    /// Deletes logs until the rest fit in `room` bytes. The entry with the most bytes always loses its oldest log, so an
    /// entry that writes much cannot push out the logs of games that it is not in.
    pub(super) fn trim_logs(&self, room: u64) -> Result<()> {
        self.store.atomically(|| {
            while self.store.bytes_of_logs()? > room
                && let Some(game) = self.store.oldest_log_of_largest_share()?
            {
                fs::remove_file(self.log_path(game)).ok();
                self.store.remove_log(game)?;
            }
            Ok(())
        })
    }
}

/// Splits a log's bytes between its seats. Each has the lines of its own turns, and an equal part of the other lines.
fn bytes_by_seat(log: &str, seats: usize) -> SeatList<usize> {
    #[derive(Deserialize)]
    struct OwnLine {
        seat: Seat,
    }
    let mut bytes = SeatList::filled(seats, 0);
    for line in log.split_inclusive('\n') {
        if let Ok(OwnLine { seat }) = serde_json::from_str(line) {
            bytes[seat] += line.len();
        }
    }
    let rest = log.len() - bytes.0.iter().sum::<usize>();
    SeatList::from_fn(seats, |seat| bytes[seat] + (rest + seat.index()) / seats)
}
