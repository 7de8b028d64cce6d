//! One game, as the tally sees it.

use std::cmp::Ordering;

use sha2::{Digest, Sha256};

use crate::games::{Ranking, Score, Seat, SeatList};
use crate::referee::{Conduct, GameResult};
use crate::text::joined;

/// What the tally needs to know of a game.
pub struct CountedGame<'a> {
    pub ranks: SeatList<u8>,
    pub scores: &'a SeatList<Score>,
    /// The hash of the game's moves.
    pub digest: &'a str,
    pub conduct: SeatList<Conduct>,
}

impl<'a> From<&'a GameResult> for CountedGame<'a> {
    fn from(result: &'a GameResult) -> CountedGame<'a> {
        CountedGame {
            // Only a game with a `replay:` seat can be abandoned, and no series has such a seat.
            ranks: result.outcome.ranks().unwrap_or_else(|| result.seats.map(|_| 1)),
            scores: &result.outcome.scores,
            digest: &result.digest,
            conduct: result.seats.map(|seat| seat.conduct),
        }
    }
}

impl CountedGame<'_> {
    pub fn winner(&self) -> Option<Seat> {
        Ranking::by_places(&self.ranks).winner()
    }

    /// How `seat` did against `other`. `Greater` means that it did better.
    pub fn against(&self, seat: Seat, other: Seat) -> Ordering {
        self.ranks[other].cmp(&self.ranks[seat])
    }

    /// How `seat` did against the best of the other seats. So only a seat that is alone in first place has won.
    pub fn against_best(&self, seat: Seat) -> Ordering {
        self.against_each(seat).min().unwrap_or(Ordering::Equal)
    }

    pub fn against_each(&self, seat: Seat) -> impl Iterator<Item = Ordering> {
        self.ranks.seats().filter(move |&other| other != seat).map(move |other| self.against(seat, other))
    }

    /// Hashes the game: the first 8 bytes of the SHA-256 of `DIGEST SCORES WINNER`, with 0 for no winner. With more
    /// than two seats, the ranks follow. Ladders store this hash, so it must not change.
    pub fn hash(&self) -> i64 {
        let winner = self.winner().map_or(0, u8::from);
        let mut text = format!("{} {} {winner}", self.digest, joined(&self.scores.0, " "));
        if self.ranks.count() > 2 {
            text = format!("{text} {}", joined(&self.ranks.0, " "));
        }
        Sha256::digest(text)[..8].iter().fold(0, |bits, &byte| bits << 8 | i64::from(byte))
    }
}

/// Lists each two seats that hold different players, with the lower player first.
pub fn pairs_of<Player: Ord>(players: &SeatList<Player>) -> impl Iterator<Item = [Seat; 2]> {
    let with_each = move |seat| players.seats().map(move |other| [seat, other]);
    players.seats().flat_map(with_each).filter(|&[seat, other]| players[seat] < players[other])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_hash_of_a_game_is_pinned() {
        for (ranks, text) in [(vec![2, 1], "ab 0 0 2"), (vec![1, 3, 1], "ab 0 0 0 0 1 3 1")] {
            let ranks = SeatList(ranks);
            let scores = &ranks.map(|_| Score::default());
            let game = CountedGame { ranks, scores, digest: "ab", conduct: SeatList::default() };
            assert_eq!(format!("{:016x}", game.hash()), crate::text::sha256(text)[..16]);
        }
    }
}
