//! How many games a ladder needs to put 100 simulated players in order, against pairing them at random.
//! It also times one fit of the ratings of a large round robin.
//!
//! `cargo bench --bench matchmaking`
#![allow(dead_code, unused_imports, reason = "the library's files are used in part")]

#[path = "../src/stats/distribution.rs"]
mod distribution;
#[path = "../src/stats/information.rs"]
mod information;
#[path = "../src/stats/matchmaking.rs"]
mod matchmaking;
#[path = "../src/stats/ratings.rs"]
mod ratings;

use std::collections::BTreeMap;

use distribution::{ELO_PER_LOGIT, expected_score};
use matchmaking::{Contender, Matchmaker, Settling};
use rand_mt::Mt64;
use ratings::{Meeting, Prior, fit_ratings};

const PLAYERS: usize = 100;
const LEAGUES: u64 = 100;
const PAIRS_BETWEEN_FITS: usize = 100;
const TARGET_TAU: f64 = 0.95;

fn main() {
    time_a_round_robin();
    for spread in [300.0, 600.0] {
        let [uniform, ours] = [false, true].map(|is_ours| {
            (0..LEAGUES).map(|seed| games_needed(spread, seed, is_ours)).sum::<usize>() as f64
                / LEAGUES as f64
        });
        println!(
            "Spread {spread}: {uniform:.0} games at random, {ours:.0} by ours, {:.2} times fewer",
            uniform / ours
        );
    }
}

fn time_a_round_robin() {
    const ENTRIES: usize = 1000;
    let rng = &mut Mt64::new(1);
    let pairs = (0..ENTRIES).flat_map(|first| (0..first).map(move |second| (first, second)));
    let meeting = |(first, second): (usize, usize)| {
        let wins = (0..2).filter(|_| chance(rng) < expected_score((first - second) as f64 / 100.0)).count();
        Meeting { first, second, points: wins as f64, games: 2.0 }
    };
    let meetings: Vec<Meeting> = pairs.map(meeting).collect();
    let began = std::time::Instant::now();
    std::hint::black_box(fit_ratings(&[Prior::default(); ENTRIES], &meetings, &[(500, 1000.0)]));
    println!("The ratings of a round robin of {ENTRIES}: {:.2?}", began.elapsed());
}

fn chance(rng: &mut Mt64) -> f64 {
    (rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

/// True strengths are normal, with `spread` as their standard deviation in Elo.
fn games_needed(spread: f64, seed: u64, is_ours: bool) -> usize {
    let rng = &mut Mt64::new(seed);
    let mut normal =
        || (-2.0 * (1.0 - chance(rng)).ln()).sqrt() * (std::f64::consts::TAU * chance(rng)).cos();
    let truth: Vec<f64> = (0..PLAYERS).map(|_| spread * normal()).collect();
    let mut matchmaker = Matchmaker::new(Settling { error: 0.0, most_games: u32::MAX }, 2);
    let (mut meetings, mut games) = (BTreeMap::new(), [0; PLAYERS]);
    let mut players = [Prior::default(); PLAYERS];
    loop {
        let ratings = fit_ratings(&players, &meetings.values().copied().collect::<Vec<_>>(), &[]);
        players.iter_mut().zip(&ratings).for_each(|(player, rating)| player.guessed_elo = rating.value);
        let pairs = (0..PLAYERS).flat_map(|one| (0..one).map(move |other| (one, other)));
        let agreeing = pairs
            .filter(|&(a, b)| (ratings[a].value - ratings[b].value) * (truth[a] - truth[b]) > 0.0)
            .count();
        if 4.0 * agreeing as f64 / (PLAYERS * (PLAYERS - 1)) as f64 - 1.0 >= TARGET_TAU {
            return games.iter().sum::<u32>() as usize / 2;
        }
        let contender = |at: usize| Contender {
            key: at as i64,
            elo: ratings[at].value,
            own_error: ratings[at].own_error,
            games: games[at],
            seconds: 1.0,
        };
        matchmaker.update(&(0..PLAYERS).map(contender).collect::<Vec<_>>());
        for _ in 0..PAIRS_BETWEEN_FITS {
            let first = rng.next_u64() as usize % PLAYERS;
            let at_random = [first, (first + 1 + rng.next_u64() as usize % (PLAYERS - 1)) % PLAYERS];
            let pair = if is_ours {
                matchmaker.next_group(f64::MAX, || chance(rng)).unwrap()
            } else {
                at_random.into()
            };
            let (first, second) = (pair[0], pair[1]);
            let meeting =
                meetings.entry((first, second)).or_insert(Meeting { first, second, points: 0.0, games: 0.0 });
            for _ in 0..2 {
                let points =
                    f64::from(chance(rng) < expected_score((truth[first] - truth[second]) / ELO_PER_LOGIT));
                matchmaker.record([first, second], points);
                meeting.points += points;
                meeting.games += 1.0;
                games[first] += 1;
                games[second] += 1;
            }
        }
    }
}
