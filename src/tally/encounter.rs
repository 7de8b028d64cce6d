//! The games between two players on one map, and how much they show of the players' strengths.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::Hash;

use super::game::CountedGame;
use super::totals::Results;
use crate::stats::{Meeting, weight_of_pair};

/// How a game compares with the first game of its seating: the same players, in the same seats, on the same map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Novelty {
    First,
    Repeat,
    Different,
}

impl Novelty {
    /// Compares the hash of a game with that of its seating's first game, if there has been one.
    pub fn of(hash: i64, first: Option<i64>) -> Novelty {
        match first {
            None => Novelty::First,
            Some(first) if first == hash => Novelty::Repeat,
            Some(_) => Novelty::Different,
        }
    }
}

/// The hash of the first game of each seating.
pub struct FirstGames<Seating>(HashMap<Seating, i64>);

impl<Seating> Default for FirstGames<Seating> {
    fn default() -> Self {
        FirstGames(HashMap::new())
    }
}

impl<Seating: Eq + Hash> FirstGames<Seating> {
    pub fn add(&mut self, seating: Seating, game: &CountedGame) -> Novelty {
        let (hash, first) = (game.hash(), self.0.get(&seating).copied());
        self.0.entry(seating).or_insert(hash);
        Novelty::of(hash, first)
    }
}

/// The games that two players have both been in, on one map. Results are from the first player's side.
///
/// Players that ignore the seed play the same game again and again, and a hundred such games show no more than one.
/// So only the first game of each seating counts. But as soon as one game differs from the first of its seating,
/// chance must play a part. From then on every game counts, even games that happen to be identical. For example, a very
/// short dice game often repeats by chance, and those repeats are real evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Encounter {
    pub results: Results,
    /// The results of the first game of each seating.
    pub first_results: Results,
    pub has_varied: bool,
}

impl Encounter {
    /// Counts a game. Returns whether it is new evidence.
    pub fn count(&mut self, result: Ordering, novelty: Novelty) -> bool {
        self.results.count(result);
        if novelty == Novelty::First {
            self.first_results.count(result);
        }
        self.has_varied |= novelty == Novelty::Different;
        self.has_varied || novelty == Novelty::First
    }

    fn evidence(&self) -> Results {
        if self.has_varied { self.results } else { self.first_results }
    }

    /// The number of games that only repeated another game.
    pub fn repeats(&self) -> u64 {
        self.results.games() - self.evidence().games()
    }

    /// Returns this encounter as input for a rating fit, in which the players have the indices `first` and `second`.
    /// `seats` is the number of seats in each game. Returns `None` if neither player ever moved.
    pub fn meeting(
        &self,
        [first, second]: [usize; 2],
        never_moved: [bool; 2],
        seats: usize,
    ) -> Option<Meeting> {
        let results = self.evidence().earned(never_moved[0]).reversed().earned(never_moved[1]).reversed();
        let [points, games] = [results.points(), results.games() as f64].map(|it| it * weight_of_pair(seats));
        (never_moved != [true, true]).then_some(Meeting { first, second, points, games })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first player wins ten games in each of two seats, all with the same moves.
    fn one_sided() -> Encounter {
        let mut encounter = Encounter::default();
        for game in 0..20 {
            encounter.count(Ordering::Greater, Novelty::of(7, (game >= 2).then_some(7)));
        }
        encounter
    }

    fn points_and_games(encounter: &Encounter, never_moved: [bool; 2]) -> Option<(f64, f64)> {
        encounter.meeting([0, 1], never_moved, 2).map(|meeting| (meeting.points, meeting.games))
    }

    #[test]
    fn repeats_count_once_until_one_game_goes_another_way() {
        let mut encounter = one_sided();
        assert_eq!((points_and_games(&encounter, [false; 2]), encounter.repeats()), (Some((2.0, 2.0)), 18));
        encounter.count(Ordering::Less, Novelty::of(8, Some(7)));
        assert_eq!((points_and_games(&encounter, [false; 2]), encounter.repeats()), (Some((20.0, 21.0)), 0));
    }

    #[test]
    fn a_player_that_never_moved_has_lost_every_game() {
        assert_eq!(points_and_games(&one_sided(), [true, false]), Some((0.0, 2.0)));
        assert_eq!(points_and_games(&one_sided(), [false, true]), Some((2.0, 2.0)));
        assert_eq!(points_and_games(&one_sided(), [true, true]), None);
    }
}
