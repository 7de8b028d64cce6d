//! Chooses a league's next games, so that they tell as much as possible about the order of the players.
//!
//! Players take turns. Each has a pace, which says how often its turn comes. The pace has a minimum and a maximum, so
//! every player gets games. It depends on the player's need: how much a game would lower the chance that the player is
//! ranked on the wrong side of a rival. The opponents are drawn from players of similar strength, because a game with a
//! certain result tells nothing. In a solo game, all players but the new ones have the same pace.
//!
//! The machine is shared by time. A player that takes much longer than the usual one rests, until the others have had as
//! much time on average.

use super::distribution::{ELO_PER_LOGIT, Z, expected_score};
use super::ratings::weight_of_pair;

/// A version counts as new for this many games.
const NEW_GAMES: u32 = 20;
/// The limits of the pace. A player with the median need has a pace of 1. A new version has `MOST_PACE`, so its turn
/// comes eight times as often.
const LEAST_PACE: f64 = 0.1;
const MOST_PACE: f64 = 8.0;
/// The pace is the player's need, relative to the median, raised to this power. So games go first where they are needed
/// most.
const URGENCY: i32 = 5;
/// The higher this exponent is, the more strongly opponents of similar strength are preferred.
const NEARNESS: i32 = 24;
/// A player may take this many times the usual player's time in a game, and need no rest.
const FREE_TIME: f64 = 2.0;
/// It may always take this many seconds, because shorter times depend more on the machine than on the player.
const FREE_SECONDS: f64 = 0.2;
/// A player that takes at most this many seconds in a game is quick. A new version plays quick opponents first, so that
/// its first rating comes soon.
const QUICK_SECONDS: f64 = 1.0;
pub const GAMES_FOR_FIRST_RATING: u32 = 6;

/// The limits at which a player's rating is settled, so that it needs no more games.
#[derive(Clone, Copy)]
pub struct Settling {
    /// A player is settled once its `own_error` is at most this many Elo.
    pub error: f64,
    /// A player is also settled after this many games. The interval of a player that always wins or always loses does
    /// not get narrower.
    pub most_games: u32,
}

#[derive(Clone, Copy)]
pub struct Contender {
    /// Identifies the player. The key stays the same when the player's version changes.
    pub key: i64,
    pub elo: f64,
    pub own_error: f64,
    pub games: u32,
    /// The time that the player takes in one game.
    pub seconds: f64,
}

struct Place {
    key: i64,
    strength: f64,
    /// One divided by the variance of `strength`. It includes the games that have been chosen but not yet played.
    precision: f64,
    games: u32,
    /// A measure of how many rivals are so close in strength that their order with this player is uncertain.
    crowding: f64,
    /// The time of the player's next turn. The player with the lowest value goes next.
    next_turn: f64,
    seconds: f64,
    /// Until `mean_seconds_used` reaches this, the player has no turn and is nobody's opponent, unless there is nobody
    /// else.
    rests_until: f64,
}

pub struct Matchmaker {
    settling: Settling,
    seats: usize,
    places: Vec<Place>,
    usual_need: f64,
    usual_seconds: f64,
    now: f64,
    /// The machine's time that has been used so far, divided by the number of players.
    mean_seconds_used: f64,
}

impl Settling {
    pub fn is_settled(self, own_error: f64, games: u32) -> bool {
        own_error <= self.error || games >= self.most_games
    }
}

impl Place {
    fn need(&self) -> f64 {
        self.crowding / (self.precision * self.precision)
    }
}

impl Matchmaker {
    pub fn new(settling: Settling, seats: usize) -> Matchmaker {
        Matchmaker {
            settling,
            seats,
            places: Vec::new(),
            usual_need: 1.0,
            usual_seconds: QUICK_SECONDS,
            now: 0.0,
            mean_seconds_used: 0.0,
        }
    }

    /// Replaces the list of players. Other methods then identify a player by its index in `contenders`.
    pub fn update(&mut self, contenders: &[Contender]) {
        let place = |contender: &Contender| {
            let before = self.places.iter().find(|place| place.key == contender.key);
            let next_turn = before.map_or(self.now, |place| place.next_turn);
            let is_new = contender.games < NEW_GAMES;
            Place {
                key: contender.key,
                strength: contender.elo / ELO_PER_LOGIT,
                precision: (ELO_PER_LOGIT * Z / contender.own_error).powi(2),
                games: contender.games,
                crowding: 0.0,
                next_turn: if is_new { next_turn.min(self.now + 1.0 / MOST_PACE) } else { next_turn },
                seconds: contender.seconds,
                rests_until: before.map_or(0.0, |place| place.rests_until),
            }
        };
        let mut places: Vec<Place> = contenders.iter().map(place).collect();
        for one in 0..places.len() {
            for other in 0..one {
                let variance = 1.0 / places[one].precision + 1.0 / places[other].precision;
                let gap = places[one].strength - places[other].strength;
                let overlap = (-gap * gap / (2.0 * variance)).exp() / variance.sqrt();
                places[one].crowding += overlap;
                places[other].crowding += overlap;
            }
        }
        self.usual_need = median(places.iter().map(Place::need));
        // While a quick player waits for games, the slow ones rest even if they are the majority.
        let waiting = places.iter().filter(|place| self.is_unsettled(place));
        let quickest = waiting.map(|place| place.seconds).fold(f64::MAX, f64::min);
        let usual = median(places.iter().map(|place| place.seconds));
        self.usual_seconds = usual.min(QUICK_SECONDS.max(FREE_TIME * quickest)).max(0.001);
        self.places = places;
    }

    fn is_unsettled(&self, place: &Place) -> bool {
        !self.settling.is_settled(ELO_PER_LOGIT * Z / place.precision.sqrt(), place.games)
    }

    fn pace(&self, place: &Place) -> f64 {
        if place.games < NEW_GAMES {
            MOST_PACE
        } else if self.seats == 1 {
            1.0
        } else {
            (place.need() / self.usual_need).powi(URGENCY).clamp(LEAST_PACE, MOST_PACE)
        }
    }

    /// Chooses a player for each seat, to play as many games as there are seats. Returns `None` when all have settled.
    /// `chance` gives random numbers from 0 to 1.
    ///
    /// If the league has fewer players than seats, some players take more than one seat.
    /// Only players that take at most `slowest` seconds in a game are chosen.
    pub fn next_group(&mut self, slowest: f64, mut chance: impl FnMut() -> f64) -> Option<Vec<usize>> {
        let waiting = self.places.iter().enumerate();
        let waiting = waiting.filter(|(_, place)| self.is_unsettled(place) && place.seconds <= slowest);
        let rest_left = |place: &Place| (place.rests_until - self.mean_seconds_used).max(0.0);
        let (first, own) = waiting.min_by(|(_, one), (_, other)| {
            rest_left(one).total_cmp(&rest_left(other)).then(one.next_turn.total_cmp(&other.next_turn))
        })?;
        let (turn, pace) = (self.now.max(own.next_turn), self.pace(own));
        self.skip_rest(first);
        let mut group = vec![first];
        while group.len() < self.seats.min(self.places.len().max(2)) {
            let opponents = self.possible_opponents(&group, slowest);
            group.push(self.draw_opponent(first, &opponents, chance())?);
        }
        self.now = turn;
        self.places[first].next_turn = self.now + 1.0 / pace;
        let gain_in_even_games = self.seats as f64 * weight_of_pair(self.seats) / 4.0;
        for &place in &group {
            let others = group.iter().filter(|&&other| other != place);
            let evenness: f64 = others.map(|&other| self.evenness(place, other)).sum();
            self.places[place].precision += gain_in_even_games * evenness;
            self.places[place].games += self.seats as u32;
        }
        Some(group.into_iter().cycle().take(self.seats).collect())
    }

    /// The number of games that a player has had, or has been chosen for.
    pub fn games_of(&self, place: usize) -> u32 {
        self.places[place].games
    }

    /// How even a game between two players would be: 1 for equals, and near 0 if the result is certain.
    fn evenness(&self, one: usize, other: usize) -> f64 {
        let expected =
            expected_score((self.places[one].strength - self.places[other].strength).clamp(-15.0, 15.0));
        4.0 * expected * (1.0 - expected)
    }

    /// Lists the players that may join `group`.
    fn possible_opponents(&self, group: &[usize], slowest: f64) -> Vec<usize> {
        let is_allowed = |place: &usize| !group.contains(place) && self.places[*place].seconds <= slowest;
        let mut opponents: Vec<usize> = (0..self.places.len()).filter(is_allowed).collect();
        let mut prefer = |is_preferred: &dyn Fn(&Place) -> bool| {
            if opponents.iter().any(|&other| is_preferred(&self.places[other])) {
                opponents.retain(|&other| is_preferred(&self.places[other]));
            }
        };
        let first = &self.places[group[0]];
        if first.games < GAMES_FOR_FIRST_RATING {
            prefer(&|other| other.seconds <= QUICK_SECONDS);
        }
        prefer(&|other| other.rests_until <= self.mean_seconds_used);
        opponents
    }

    /// Draws one of the `opponents`, preferring those near the player `first` in strength.
    fn draw_opponent(&self, first: usize, opponents: &[usize], chance: f64) -> Option<usize> {
        let weight =
            |&other: &usize| self.evenness(first, other).powi(NEARNESS) * self.pace(&self.places[other]);
        let weights: Vec<f64> = opponents.iter().map(weight).collect();
        let mut left = chance * weights.iter().sum::<f64>();
        let drawn = opponents.iter().zip(&weights).find(|(_, weight)| {
            left -= *weight;
            left <= 0.0
        });
        drawn.map(|(opponent, _)| opponent).or(opponents.last()).copied()
    }

    /// Notes that a player's time in one game has grown from `before` to `after` seconds. It rests for the part that is
    /// not free.
    pub fn charge(&mut self, place: usize, before: f64, after: f64) {
        let excess = after - before.max(FREE_TIME * self.usual_seconds).max(FREE_SECONDS);
        if excess > 0.0 {
            let own = &mut self.places[place];
            own.rests_until = own.rests_until.max(self.mean_seconds_used) + excess;
        }
        self.mean_seconds_used += (after - before) / self.places.len() as f64;
    }

    /// Gives a player the very next turn, so that a version which has just arrived soon has a rating.
    pub fn move_to_front(&mut self, place: usize) {
        let earliest = self.places.iter().map(|place| place.next_turn).fold(self.now, f64::min);
        self.places[place].next_turn = earliest - 1.0 / MOST_PACE;
    }

    /// The time that a player takes in one game.
    pub fn seconds_of(&self, place: usize) -> f64 {
        self.places[place].seconds
    }

    /// Notes that a player has already taken this long in a game that has not ended.
    pub fn takes_at_least(&mut self, place: usize, seconds: f64) {
        self.places[place].seconds = seconds.max(self.places[place].seconds);
    }

    pub fn is_resting(&self, place: usize) -> bool {
        self.places[place].rests_until > self.mean_seconds_used
    }

    /// Lets the time pass until a player has rested. This is for when nobody else can use the machine.
    pub fn skip_rest(&mut self, place: usize) {
        self.mean_seconds_used = self.mean_seconds_used.max(self.places[place].rests_until);
    }

    /// Adjusts two players' strengths by one game's result, until the next full fit. `points` are the first player's
    /// points.
    pub fn record(&mut self, [first, second]: [usize; 2], points: f64) {
        let expected = expected_score(self.places[first].strength - self.places[second].strength);
        let surprise = weight_of_pair(self.seats) * (points - expected);
        self.places[first].strength += surprise / self.places[first].precision.max(1.0);
        self.places[second].strength -= surprise / self.places[second].precision.max(1.0);
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(1.0, |value| value.max(f64::MIN_POSITIVE))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTLING: Settling = Settling { error: 40.0, most_games: 400 };

    fn league(own_error: f64) -> Vec<Contender> {
        (0..20)
            .map(|key| Contender { key, elo: 20.0 * key as f64, own_error, games: 100, seconds: 0.1 })
            .collect()
    }

    #[test]
    fn a_new_version_plays_alone_in_a_settled_league_until_it_has_settled_too() {
        let (mut matchmaker, mut league) = (Matchmaker::new(SETTLING, 2), league(30.0));
        matchmaker.update(&league);
        assert_eq!(matchmaker.next_group(f64::MAX, || 0.5), None);
        league[7] = Contender { own_error: 480.0, games: 0, ..league[7] };
        matchmaker.update(&league);
        let pairs: Vec<_> = std::iter::from_fn(|| matchmaker.next_group(f64::MAX, || 0.5)).collect();
        assert!((100..=200).contains(&pairs.len()) && pairs.iter().all(|pair| pair[0] == 7 && pair[1] != 7));
    }

    #[test]
    fn slow_players_get_no_more_time_than_the_others_however_many_they_are() {
        for slow in [3, 15] {
            let endless = Settling { error: 0.0, most_games: u32::MAX };
            let (mut matchmaker, mut league) = (Matchmaker::new(endless, 2), league(80.0));
            league[..slow].iter_mut().for_each(|it| it.seconds = 100.0);
            let mut games = [0.0; 20];
            for draw in 0..20_000 {
                matchmaker.update(&league);
                for place in matchmaker.next_group(f64::MAX, || f64::from(draw) * 0.618 % 1.0).unwrap() {
                    (0..2).for_each(|_| matchmaker.charge(place, 0.0, league[place].seconds));
                    games[place] += 2.0;
                }
            }
            let mean = |games: &[f64]| games.iter().sum::<f64>() / games.len() as f64;
            assert!(mean(&games[..slow]) * 100.0 < 2.0 * mean(&games[slow..]) * 0.1, "{games:?}");
            assert!(games.iter().all(|&own| own >= 2.0), "{games:?}");
        }
    }

    #[test]
    fn one_who_submits_without_pause_crowds_nobody_out() {
        let (mut matchmaker, mut league) = (Matchmaker::new(SETTLING, 2), league(80.0));
        league[7] = Contender { own_error: 480.0, games: 0, ..league[7] };
        let mut turns = [0; 20];
        for _ in 0..540 {
            matchmaker.update(&league);
            turns[matchmaker.next_group(f64::MAX, || 0.5).unwrap()[0]] += 1;
        }
        assert!(turns[7] < 200 && turns.iter().all(|&own| own >= 2 && own <= turns[7]), "{turns:?}");
    }
}
