//! The games that test one player, or two versions of it, against fixed opponents. Games are numbered from 1.

use super::field::{Field, ScheduledGame};
use crate::games::{SeatList, Seed};

/// How `compare` schedules its pairs of games. NEW is the first of the players, and OLD is the second.
#[derive(Clone, Copy)]
pub struct Matchup {
    pub seats: usize,
    /// The number of players, which counts NEW, OLD and any others.
    pub players: usize,
    pub maps: usize,
    pub seed: Seed,
}

impl Matchup {
    pub fn of(field: &Field) -> Matchup {
        Matchup {
            seats: field.template.seats(),
            players: field.players.len(),
            maps: field.maps.len(),
            seed: field.template.seed,
        }
    }

    /// Whether NEW and OLD meet each other, once in each seat. If not, each of them plays one game of a pair, in the
    /// same seat and against the same other players.
    pub fn is_head_to_head(self) -> bool {
        self.seats == 2 && self.players == 2
    }

    pub fn scheduled(self, game: u64) -> ScheduledGame {
        if self.is_head_to_head() {
            return self.first_in_each_seat(game);
        }
        let (pair, tested) = ((game - 1) / 2, (game - 1) as usize % 2);
        // The pairs take the maps in turn, and move on a seat after the last map. So each map is played from each seat.
        let seat = pair as usize / self.maps.max(1) % self.seats;
        self.game(tested, seat, 2, pair)
    }

    /// Returns a game of a match in which the first player takes each seat in turn, on one seed, against all the others.
    pub fn first_in_each_seat(self, game: u64) -> ScheduledGame {
        let seats = self.seats as u64;
        self.game(0, ((game - 1) % seats) as usize, 1, (game - 1) / seats)
    }

    /// Puts the `tested` player in the seat with this index. The players from `first_other` on take the following
    /// seats, and begin again if there are too few of them.
    fn game(self, tested: usize, seat: usize, first_other: usize, round: u64) -> ScheduledGame {
        let others = (first_other..self.players).cycle();
        let mut seats: SeatList<usize> = [tested].into_iter().chain(others).take(self.seats).collect();
        seats.0.rotate_right(seat);
        ScheduledGame { seats, round, seed: self.seed.derive(format_args!("pair {round}")) }
    }
}
