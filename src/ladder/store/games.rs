//! The tables `games` and `seats`, with the running totals of games.

use anyhow::Result;

use super::entries::{NAME, read_name};
use super::{GameKey, Store, VersionKey};
use crate::games::{Score, SeatList};
use crate::pages::ladder::Name;
use crate::referee::Conduct;
use crate::stats::Mean;
use crate::tally::CountedGame;

pub struct NewGame<'a> {
    pub versions: &'a SeatList<VersionKey>,
    /// The map's file name, if the game has maps.
    pub map: Option<&'a str>,
    pub game: CountedGame<'a>,
}

/// One seat of a stored game.
pub(super) struct StoredSeat {
    pub version: VersionKey,
    /// The name of the version's entry, and the version's number there.
    pub name: Name,
    pub number: u32,
    pub rank: u8,
    pub score: Score,
    pub fault: Option<String>,
}

/// A version's totals so far.
pub struct VersionTotals {
    pub games: u32,
    pub faults: u32,
}

impl Store {
    pub fn insert_game(&self, NewGame { versions, map, game }: &NewGame, is_rated: bool) -> Result<GameKey> {
        let kind = if is_rated { "rated" } else { "unrated" };
        let key = self.value(
            "INSERT INTO games (played_at, kind, map, digest, season) SELECT unixepoch(), ?, ?, ?, season FROM ladder RETURNING key",
            (kind, map, game.digest),
        )?;
        for (seat, version) in versions.iter() {
            let fault = game.conduct[seat].fault.map(|kind| kind.to_string());
            self.change(
                "INSERT INTO seats (game, seat, version, rank, score, fault) VALUES (?, ?, ?, ?, ?, ?)",
                (key, u8::from(seat), version, game.ranks[seat], f64::from(game.scores[seat]), fault),
            )?;
        }
        Ok(key)
    }

    pub(super) fn seats_of(&self, game: GameKey) -> Result<SeatList<StoredSeat>> {
        let sql = format!(
            "SELECT version, number, rank, score, fault, {NAME} FROM seats JOIN versions ON versions.key = version
             JOIN entries ON entries.key = entry WHERE game = ? ORDER BY seat"
        );
        let seats = self.rows(&sql, [game], |row| {
            let (version, number, rank, score, fault): (_, _, _, f64, _) = row.try_into()?;
            let (name, score) = (read_name(row)?, score.try_into().unwrap_or_default());
            Ok(StoredSeat { version, name, number, rank, score, fault })
        });
        seats.map(SeatList)
    }

    /// The scores of a version's rated games.
    pub fn scores_of(&self, version: VersionKey) -> Result<Mean> {
        self.one_row("SELECT games, score_sum, score_squares FROM versions WHERE key = ?", [version], |row| {
            let (count, sum, squares): (u32, _, _) = row.try_into()?;
            Ok(Mean { count: count.into(), sum, squares })
        })
    }

    /// Counts the stored games, rated or not. No game is ever deleted, so that is the highest key.
    pub fn count_games(&self) -> Result<u32> {
        self.value("SELECT coalesce(max(key), 0) FROM games", [])
    }

    pub fn add_rated_game_to_ladder(&self) -> Result<()> {
        self.change("UPDATE ladder SET games = games + 1", [])
    }

    /// Adds a rated game to a version's totals, and returns them.
    pub fn add_rated_game_to_version(
        &self,
        version: VersionKey,
        conduct: Conduct,
        score: Score,
    ) -> Result<VersionTotals> {
        let mut scores = self.scores_of(version)?;
        scores.add(score.into());
        self.one_row(
            "UPDATE versions SET games = games + 1, faults = faults + ?, sound_turns = sound_turns + ?, score_sum = ?,
             score_squares = ? WHERE key = ? RETURNING games, faults",
            (conduct.fault.is_some(), conduct.sound_turns(), scores.sum, scores.squares, version),
            |row| Ok(VersionTotals { games: row.get(0)?, faults: row.get(1)? }),
        )
    }

    /// Gives `visit` each rated game in the order of play. The players' conduct is not stored, and is left empty.
    pub fn visit_rated_games(&self, mut visit: impl FnMut(&NewGame) -> Result<()>) -> Result<()> {
        let mut query =
            self.db.prepare("SELECT key, map, digest FROM games WHERE kind = 'rated' ORDER BY key")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let (key, map, digest): (_, Option<String>, String) = row.try_into()?;
            let seats = self.seats_of(key)?;
            let game = CountedGame {
                ranks: seats.map(|seat| seat.rank),
                scores: &seats.map(|seat| seat.score),
                digest: &digest,
                conduct: seats.map(|_| Conduct::default()),
            };
            visit(&NewGame { versions: &seats.map(|seat| seat.version), map: map.as_deref(), game })?;
        }
        Ok(())
    }
}
