//! The games between two players on one map, and how much they show of the players' strengths.

use sha2::{Digest, Sha256};

use super::totals::{CountedGame, Results};
use crate::games::{BySeat, Seat};
use crate::stats::Meeting;

/// The games between two players on one map. Results are from the first player's side, and are split by that player's
/// seat.
///
/// Two players that ignore the seed play the same game again and again, and a hundred such games show no more than one.
/// So repeats count once. But as soon as one game differs from the first in that seat, chance must play a part. From
/// then on every game counts, even games that happen to be identical. For example, a very short dice game often repeats
/// by chance, and those repeats are real evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Encounter {
    pub by_seat: BySeat<Results>,
    /// A hash of the first game in each seat.
    pub first_games: BySeat<Option<i64>>,
    pub has_varied: bool,
}

impl Encounter {
    /// Counts a game in which the first player had `seat`. Returns whether it is new evidence.
    pub fn count(&mut self, game: CountedGame, seat: Seat) -> bool {
        self.by_seat[seat].count(game, seat);
        let hash = hash_of(game);
        self.has_varied |= *self.first_games[seat].get_or_insert(hash) != hash;
        self.has_varied || self.by_seat[seat].games() == 1
    }

    pub fn results(&self) -> Results {
        self.by_seat[Seat::One] + self.by_seat[Seat::Two]
    }

    /// How many times to count a game as evidence, if it was played `times` times.
    pub fn weight(&self, times: u64) -> u64 {
        if self.has_varied { times } else { times.min(1) }
    }

    fn evidence(&self) -> Results {
        let [one, two] = self.by_seat.0.map(|Results { wins, draws, losses }| Results {
            wins: self.weight(wins),
            draws: self.weight(draws),
            losses: self.weight(losses),
        });
        one + two
    }

    /// The number of games that only repeated another game.
    pub fn repeats(&self) -> u64 {
        self.results().games() - self.evidence().games()
    }

    /// Returns this encounter as input for a rating fit, in which the players have the indices `first` and `second`.
    /// Returns `None` if neither player ever moved.
    pub fn meeting(&self, [first, second]: [usize; 2], never_moved: [bool; 2]) -> Option<Meeting> {
        let results = self.evidence().earned(never_moved[0]).reversed().earned(never_moved[1]).reversed();
        let meeting = Meeting { first, second, points: results.points(), games: results.games() as f64 };
        (never_moved != [true, true]).then_some(meeting)
    }
}

/// Hashes a game: the first 8 bytes of the SHA-256 of `DIGEST SCORE1 SCORE2 WINNER`, with 0 for no winner. Ladders
/// store this hash, so it must not change.
fn hash_of(game: CountedGame) -> i64 {
    let ([one, two], winner) = (game.scores.0, game.winner.map_or(0, u8::from));
    let hash = Sha256::digest(format!("{} {one} {two} {winner}", game.digest));
    hash[..8].iter().fold(0, |bits, &byte| bits << 8 | i64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn won_by(winner: Seat) -> CountedGame<'static> {
        CountedGame { winner: Some(winner), scores: BySeat([0, 0]), digest: "ab", conduct: BySeat::default() }
    }

    /// The first player wins ten games in each seat, all with the same moves.
    fn one_sided() -> Encounter {
        let mut encounter = Encounter::default();
        for seat in Seat::BOTH.repeat(10) {
            encounter.count(won_by(seat), seat);
        }
        encounter
    }

    fn points_and_games(encounter: &Encounter, never_moved: [bool; 2]) -> Option<(f64, f64)> {
        encounter.meeting([0, 1], never_moved).map(|meeting| (meeting.points, meeting.games))
    }

    #[test]
    fn repeats_count_once_until_one_game_goes_another_way() {
        let mut encounter = one_sided();
        assert_eq!((points_and_games(&encounter, [false; 2]), encounter.repeats()), (Some((2.0, 2.0)), 18));
        encounter.count(won_by(Seat::Two), Seat::One);
        assert_eq!((points_and_games(&encounter, [false; 2]), encounter.repeats()), (Some((20.0, 21.0)), 0));
    }

    #[test]
    fn a_player_that_never_moved_has_lost_every_game() {
        assert_eq!(points_and_games(&one_sided(), [true, false]), Some((0.0, 2.0)));
        assert_eq!(points_and_games(&one_sided(), [false, true]), Some((2.0, 2.0)));
        assert_eq!(points_and_games(&one_sided(), [true, true]), None);
    }

    #[test]
    fn the_stored_hash_of_a_game_is_pinned() {
        assert_eq!(format!("{:016x}", hash_of(won_by(Seat::Two))), crate::text::sha256("ab 0 0 2")[..16]);
    }
}
