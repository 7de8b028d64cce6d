//! Seeded simulations, which show that the stated error rates hold in games that do not have two seats.
//!
//! The games are drawn at random, but they go through the real schedules, tally and statistics. To see the rates, run
//! `cargo test --lib simulations -- --nocapture`.

use super::entry::Entry;
use super::field::ScheduledGame;
use super::plan::Plan;
use super::report::Standings;
use super::state::TournamentState;
use super::{Comparison, Matchup, Record, Verdict};
use crate::games::{Ranking, Rng, Score, Seed};
use crate::referee::Conduct;
use crate::stats::{Model, Sprt};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

fn uniform(rng: &mut Rng) -> f64 {
    (rng.below(1 << 40) as f64 + 0.5) / (1_u64 << 40) as f64
}

/// Plays a game in which each player scores its strength plus luck, and the scores decide the ranks.
///
/// The luck has the Gumbel distribution, so any two players finish in the order that their gap in Elo predicts. All of
/// a player's results in a game depend on its one piece of luck.
fn play(game: u64, ScheduledGame { seats, seed, .. }: ScheduledGame, elos: &[f64], rng: &mut Rng) -> Record {
    let luck_of_seed = seed.rng().below(1000) as f64;
    let scores = seats.map(|&player| luck_of_seed + elos[player] / ELO_PER_LOGIT - (-uniform(rng).ln()).ln());
    let ranking = Ranking::by_places(&scores.map(|score| -score));
    Record {
        stage: 1,
        game,
        players: seats.map(usize::to_string),
        map: None,
        seed,
        winner: ranking.winner(),
        ranks: ranking.ranks(seats.count()).unwrap(),
        scores: scores.map(|&score| Score::try_from(score).unwrap()),
        digest: String::new(),
        conduct: seats.map(|_| Conduct { turns: 1, ..Conduct::default() }),
        logged: false,
    }
}

/// Returns the share of 95% intervals that hold the true Elo. True Elos are spread evenly over a range of `spread`.
fn coverage(seats: usize, players: usize, rounds: u64, spread: f64) -> f64 {
    const INTERVALS: usize = 3000;
    let stored: Plan =
        serde_json::from_str(include_str!("../../tests/fixtures/tournament-3/tournament.json")).unwrap();
    let entry =
        |player: usize| Entry { id: player.to_string(), name: player.to_string(), ..Entry::default() };
    let plan = Plan { seats, rounds, entries: (0..players).map(entry).collect(), ..stored };
    let (mut rng, mut covered) = (Seed::from(1_u64).rng(), 0);
    for _ in 0..INTERVALS / players {
        let mut elos: Vec<f64> = (0..players).map(|_| spread * uniform(&mut rng)).collect();
        let mean = elos.iter().sum::<f64>() / players as f64;
        elos.iter_mut().for_each(|elo| *elo -= mean);
        let mut state = TournamentState::new(&plan);
        for game in 1..=state.stages[0].games {
            state.add(&play(game, state.stages[0].scheduled(game), &elos, &mut rng));
        }
        let rows = Standings::new(&state).rows;
        covered +=
            rows.iter().filter(|row| (row.rating.low..=row.rating.high).contains(&elos[row.index])).count();
    }
    covered as f64 / INTERVALS as f64
}

#[test]
fn intervals_cover_the_true_elo_as_often_as_they_say() {
    for (seats, players, rounds, spread) in [
        (4, 4, 10, 200.0),
        (4, 12, 1, 400.0),
        (4, 12, 5, 0.0),
        (4, 30, 1, 600.0),
        (3, 10, 2, 400.0),
        (8, 20, 2, 400.0),
    ] {
        let coverage = coverage(seats, players, rounds, spread);
        println!(
            "{seats} seats, {players} players, {rounds} rounds, Elos within {spread}: {:.1}%",
            100.0 * coverage
        );
        assert!((0.93..=0.97).contains(&coverage), "{coverage}");
    }
}

/// Returns the share of comparisons whose verdict is false, when NEW is better than OLD by `elo`.
fn false_verdicts(seats: usize, elo: f64, test: Option<Sprt>, is_false: fn(Verdict) -> bool) -> f64 {
    const TRIALS: u64 = 300;
    let mut rng = Seed::from(1_u64).rng();
    let mut trial = |seed: u64| {
        let matchup = Matchup { seats, players: seats.clamp(2, 3), maps: 0, seed: seed.into() };
        let mut comparison = Comparison::new(matchup, test);
        for game in 1..=if test.is_some() { 4000 } else { 100 } {
            comparison.add(play(game, matchup.scheduled(game), &[elo, 0.0, 0.0], &mut rng));
            if comparison.is_settled() {
                break;
            }
        }
        comparison.verdict()
    };
    (0..TRIALS).filter(|&seed| is_false(trial(seed))).count() as f64 / TRIALS as f64
}

#[test]
fn comparisons_keep_their_error_rates() {
    let test = Some(Sprt { model: Model::Logistic, elo0: 0.0, elo1: 100.0, alpha: 0.05, beta: 0.05 });
    let rates = [
        ("solo, fixed length, equal players", false_verdicts(1, 0.0, None, |it| it != Verdict::Undecided)),
        ("4 seats, fixed length, equal players", false_verdicts(4, 0.0, None, |it| it != Verdict::Undecided)),
        ("solo, sequential, equal players", false_verdicts(1, 0.0, test, |it| it == Verdict::Stronger)),
        ("4 seats, sequential, equal players", false_verdicts(4, 0.0, test, |it| it == Verdict::Stronger)),
        ("solo, sequential, a gain of 100", false_verdicts(1, 100.0, test, |it| it != Verdict::Stronger)),
        ("4 seats, sequential, a gain of 100", false_verdicts(4, 100.0, test, |it| it != Verdict::Stronger)),
    ];
    rates.iter().for_each(|(case, rate)| println!("{case}: {:.1}% of verdicts are false", 100.0 * rate));
    // With this many trials, a true rate of 5% is measured as up to 7.5%.
    assert!(rates.iter().all(|(_, rate)| (0.005..=0.075).contains(rate)), "{rates:?}");
}
