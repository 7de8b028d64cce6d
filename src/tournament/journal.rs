//! The journal, `games.jsonl`, which has one line for each finished game. New games are appended to it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::games::{Outcome, Ranking, Score, Seat, SeatList, Seed, ToJson};
use crate::referee::{Conduct, GameResult, GameSpec};
use crate::tally::CountedGame;
use crate::text::{Lines, counted, replace, replace_durably, unused_path};

pub const FILE: &str = "games.jsonl";
const DAMAGED: &str = "it is damaged; delete that line, and its game is played again";
const MAX_LINE: usize = 64 << 10;
/// How often the journal is synced to disk. A power cut loses only the games since the last sync, and they are played
/// again.
const SYNC_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub stage: u32,
    pub game: u64,
    pub players: SeatList<String>,
    pub map: Option<String>,
    pub seed: Seed,
    pub winner: Option<Seat>,
    /// The rank of each seat. Journals before version 4 have none, so [`read`] fills them in from `winner`.
    #[serde(default)]
    pub ranks: SeatList<u8>,
    pub scores: SeatList<Score>,
    pub digest: String,
    pub conduct: SeatList<Conduct>,
    /// Whether the game's log was kept.
    pub logged: bool,
}

impl Record {
    pub fn new(stage: u32, game: u64, spec: &GameSpec, result: &GameResult) -> Record {
        let CountedGame { ranks, scores, conduct, .. } = result.into();
        Record {
            stage,
            game,
            players: spec.names.clone(),
            map: spec.map.as_ref().map(ToString::to_string),
            seed: spec.seed,
            winner: result.outcome.winner,
            ranks,
            scores: scores.clone(),
            digest: result.digest.clone(),
            conduct,
            logged: result.log.is_some(),
        }
    }

    fn parse(line: &str) -> Result<Record> {
        let record: Record = serde_json::from_str(line)?;
        let seats = record.players.count();
        ensure!(
            (1..=Seat::MOST).contains(&seats)
                && record.scores.count() == seats
                && record.conduct.count() == seats,
            "`players`, `scores` and `conduct` must each have one item for each seat"
        );
        let stated = Some(&record.ranks).filter(|ranks| ranks.count() > 0);
        let ranking = Ranking::stated(seats, stated, record.winner).map_err(anyhow::Error::msg)?;
        Ok(Record { ranks: ranking.ranks(seats).unwrap_or_default(), winner: ranking.winner(), ..record })
    }

    pub fn id(&self) -> String {
        format!("{}-{:06}", self.stage, self.game)
    }

    /// The path of the game's log, relative to the tournament's folder.
    pub fn log_path(&self) -> String {
        format!("logs/{}.jsonl", self.id())
    }

    /// Whether a game with this `outcome` and `digest` had the same moves and result as the recorded game.
    pub fn is_same_game(&self, outcome: &Outcome, digest: &str) -> bool {
        self.digest == digest
            && outcome.ranks().as_ref() == Some(&self.ranks)
            && self.scores == outcome.scores
    }

    pub fn counted(&self) -> CountedGame<'_> {
        CountedGame {
            ranks: self.ranks.clone(),
            scores: &self.scores,
            digest: &self.digest,
            conduct: self.conduct.clone(),
        }
    }

    /// The half points that the player in `seat` earned in a two-seat game: 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(&self, seat: Seat) -> u64 {
        self.winner.map_or(1, |winner| if winner == seat { 2 } else { 0 })
    }
}

/// Passes each record in a folder's journal to `take`.
pub fn read(folder: &Path, mut take: impl FnMut(Record) -> Result<()>) -> Result<()> {
    read_lines(folder, |line| take(Record::parse(line).context(DAMAGED)?))
}

/// Passes the text of each game's line to `take`. An incomplete last line is skipped.
fn read_lines(folder: &Path, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let path = folder.join(FILE);
    let unreadable = || format!("cannot read {}", path.display());
    let mut lines = match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => Lines::new(file.with_context(unreadable)?, MAX_LINE),
    };
    while let Some(line) = lines.next_line().with_context(unreadable)? {
        if line.complete && !line.text.trim().is_empty() {
            take(&line.text).with_context(|| format!("{}, line {}", path.display(), line.number))?;
        }
    }
    Ok(())
}

/// Drops the games that no longer count, if there are any, and tells the user `why`.
/// The journal as it was is kept beside the new one.
pub fn keep_only(folder: &Path, why: &str, still_counts: impl Fn(&Record) -> bool) -> Result<()> {
    let mut dropped = HashSet::new();
    read(folder, |record| {
        dropped.extend((!still_counts(&record)).then_some((record.stage, record.game)));
        Ok(())
    })?;
    if dropped.is_empty() {
        return Ok(());
    }
    let backup = unused_path(folder, "games-before-repair-", ".jsonl");
    fs::copy(folder.join(FILE), &backup).with_context(|| format!("cannot write {}", backup.display()))?;
    rewrite(folder, |record| (!dropped.contains(&(record.stage, record.game))).then_some(record))?;
    logging::warn!(
        "{why}. That is {} to play again; the old journal is {}",
        counted(dropped.len(), "game"),
        backup.display()
    );
    Ok(())
}

/// Replaces each record with what `change` returns, or drops it on `None`. An open [`Journal`] must be opened again
/// afterwards.
pub fn rewrite(folder: &Path, change: impl Fn(Record) -> Option<Record>) -> Result<()> {
    replace(&folder.join(FILE), |out| {
        read(folder, |record| match change(record) {
            Some(record) => Ok(writeln!(out, "{}", serde_json::to_string(&record)?)?),
            None => Ok(()),
        })
    })
}

pub struct Journal {
    file: File,
    path: PathBuf,
    /// The total length in bytes of the complete lines in the file.
    length: u64,
    synced: Instant,
}

impl Journal {
    /// Opens the journal to append games, and passes the games that it has to `take`. The caller must hold the folder's lock.
    ///
    /// A crash can leave half a line, and an editor can save the file in another format. Appending is unsafe in both
    /// cases. So if the file holds anything besides its games' lines, it is first rewritten.
    pub fn open(folder: &Path, mut take: impl FnMut(Record) -> Result<()>) -> Result<Journal> {
        let (path, mut length) = (folder.join(FILE), 0);
        read_lines(folder, |line| {
            length += line.len() as u64 + 1;
            take(Record::parse(line).context(DAMAGED)?)
        })?;
        if path.metadata().is_ok_and(|file| file.len() != length) {
            replace_durably(&path, |out| read_lines(folder, |line| Ok(writeln!(out, "{line}")?)))?;
        }
        let file = File::options().append(true).create(true).open(&path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Journal { file, path, length, synced: Instant::now() })
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let mut line = Vec::new();
        record.write_json(&mut line);
        line.push(b'\n');
        if let Err(error) = self.file.write_all(&line) {
            // A full disk can leave half a line. Remove it, or it would corrupt the next line.
            self.file.set_len(self.length).ok();
            return Err(error).with_context(|| format!("cannot write {}", self.path.display()));
        }
        self.length += line.len() as u64;
        if self.synced.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
