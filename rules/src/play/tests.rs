use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Error, Game, State};
use crate::{Rng, Seat, Seed};

fn games() -> Vec<Game> {
    let all = [
        ("reversi", json!({"size": 3})),
        ("reversi", json!({"size": 6, "opening": 60})),
        ("filler", json!({})),
        ("filler", json!({"dialect": "01edu", "same_pieces": true})),
        ("filler", json!({"seats": 1, "no-negative": true})),
        ("battleship", json!({"map": "pond"})),
        ("battleship", json!({"size": "4x4", "fleet": [4, 4, 3, 3]})),
        ("battleship", json!({"rules": "course", "size": "6x7", "shots": 30})),
        ("bytebattles", json!({"turns": 60})),
    ];
    all.iter().map(|(name, options)| Game::load(name, options).unwrap()).collect()
}

/// Returns each state of a random game in which a seat is to move.
fn random_game(game: &Game, seed: u64) -> Vec<State> {
    let (mut state, mut rng, mut states) =
        (game.start(seed.into()).unwrap(), Seed::from(seed).rng(), Vec::new());
    while let Some(reply) = rng.pick(&state.legal()) {
        states.push(state.clone());
        state.play(reply).unwrap();
    }
    assert!(state.is_over() && state.ranks().is_some());
    states
}

/// Plays a few random moves, and calls all that looks at a state.
fn exercise(mut state: State, rng: &mut Rng) {
    for _ in 0..12 {
        let Some(seat) = state.to_move() else { break };
        state.planes(seat).unwrap();
        state.view(seat).unwrap();
        let legal = state.legal_actions().unwrap();
        state.play(&rng.pick(&legal).expect("a seat that is to move has a move").1).unwrap();
    }
}

#[test]
fn a_guess_shows_the_same_view_and_moves_and_can_be_played_on() {
    for (game, seed) in games().iter().flat_map(|game| (0..4).map(move |seed| (game, seed))) {
        for (number, state) in (0_u64..).zip(random_game(game, seed)) {
            let seat = state.to_move().unwrap();
            let guess = game.from_view(&state.view(seat).unwrap(), number.into()).unwrap();
            assert_eq!(guess.view(seat).unwrap(), state.view(seat).unwrap());
            assert_eq!((guess.to_move(), guess.legal()), (Some(seat), state.legal()), "{}", game.name());
            if number % 8 == 0 {
                exercise(guess, &mut Seed::from(number).rng());
            }
        }
    }
}

#[test]
fn the_last_view_of_a_game_has_an_array() {
    let mut games = games();
    games.push(Game::load("bytebattles", &json!({})).unwrap());
    for (game, seed) in games.iter().flat_map(|game| (0..4_u64).map(move |seed| (game, seed))) {
        let (mut state, mut rng) = (game.start(seed.into()).unwrap(), Seed::from(seed).rng());
        while let Some(reply) = rng.pick(&state.legal()) {
            state.play(reply).unwrap();
        }
        for seat in Seat::first(state.seats()) {
            let guess = game.from_view(&state.view(seat).unwrap(), 1_u64.into()).unwrap();
            assert!(guess.planes(seat).unwrap() == state.planes(seat).unwrap(), "{}", game.name());
        }
    }
}

#[test]
fn hidden_things_vary_with_the_seed_of_the_guess() {
    for name in ["battleship", "bytebattles", "filler"] {
        let game = Game::load(name, &json!({})).unwrap();
        let state = &random_game(&game, 1)[14];
        let seat = state.to_move().unwrap();
        let opponents_view = |seed: u64| {
            let mut guess = game.from_view(&state.view(seat).unwrap(), seed.into()).unwrap();
            guess.play(&state.legal()[0]).unwrap();
            guess.view_text(seat.other()).unwrap()
        };
        assert!((0..20).map(opponents_view).collect::<BTreeSet<_>>().len() > 15, "{name}");
        assert_eq!(opponents_view(1), opponents_view(1));
    }
}

#[test]
fn arrays_keep_their_shape_and_each_action_stands_for_one_move() {
    for game in games() {
        let states = random_game(&game, 1);
        let (shape, count) = (states[0].planes(Seat::One).unwrap().shape, states[0].action_count().unwrap());
        for state in states {
            let (seat, actions) = (state.to_move().unwrap(), state.legal_actions().unwrap());
            let planes = state.planes(seat).unwrap();
            assert!(planes.shape == shape && planes.values.iter().all(|value| (0.0..=1.0).contains(value)));
            assert!(actions.iter().map(|(_, reply)| reply).eq(&state.legal()));
            let mut results = BTreeMap::new();
            for (action, reply) in actions.into_iter().take(60) {
                let mut next = state.clone();
                next.play(&reply).unwrap();
                let after = next.planes(seat).unwrap();
                assert!(
                    action < count && *results.entry(action).or_insert(after.clone()) == after,
                    "{reply}"
                );
            }
        }
    }
}

/// Replaces one part of a JSON value, chosen at random, with something odd.
fn damage(value: &mut Value, rng: &mut Rng) {
    let odd = [
        json!(0),
        json!(-1),
        json!(3),
        json!(200),
        json!(u32::MAX),
        json!(i64::MIN),
        json!(""),
        json!("é*x#O"),
        json!([]),
        json!(null),
        json!(true),
        json!(false),
    ];
    match value {
        Value::Array(items) if !items.is_empty() && rng.below(5) == 0 => drop(items.remove(0)),
        Value::Array(items) if !items.is_empty() && rng.below(8) > 0 => {
            let index = rng.below(items.len());
            damage(&mut items[index], rng);
        }
        Value::Object(fields) => {
            let index = rng.below(fields.len());
            fields.values_mut().skip(index).take(1).for_each(|field| damage(field, rng));
        }
        Value::String(text) if !text.is_empty() && text.is_ascii() && rng.below(3) > 0 => {
            let at = rng.below(text.len());
            text.replace_range(
                at..=at,
                rng.pick(&["x", "o", "*", "#", ".", "X", "O", "_", "é", ""]).unwrap(),
            );
        }
        _ => *value = rng.pick(&odd).unwrap().clone(),
    }
}

#[test]
fn a_damaged_view_is_refused_or_gives_a_state_that_works() {
    let (mut rng, mut refused) = (Seed::from(1_u64).rng(), 0);
    for game in games() {
        let states = random_game(&game, 2);
        for _ in 0..400 {
            let seat = Seat::ALL[rng.below(states[0].seats())];
            let mut view = rng.pick(&states).unwrap().view(seat).unwrap();
            damage(&mut view, &mut rng);
            match game.from_view(&view, 1_u64.into()) {
                Ok(state) => exercise(state, &mut rng),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn each_mistake_is_named_and_changes_nothing() {
    let problem = |name, options| Game::load(name, &options).err().unwrap().to_string();
    assert!(problem("reversy", json!({})).contains("reversi"));
    assert!(problem("reversi", json!({"sise": 3})).contains("size"));
    assert!(problem("reversi", json!({"size": 1})).contains("from 2 to 50"));
    assert!(problem("reversi", json!({"seats": 3})).contains("for 2 players"));
    assert!(problem("filler", json!({"map": "map9"})).contains("map00"));

    let [reversi, filler] = ["reversi", "filler"].map(|name| Game::load(name, &json!({})).unwrap());
    let mut state = filler.start(1_u64.into()).unwrap();
    let view = state.view(Seat::One).unwrap();
    assert!(matches!(state.play("0 0"), Err(Error::IllegalMove(rule)) if rule.contains("exactly one")));
    assert_eq!(state.view(Seat::One).unwrap(), view);
    assert!(state.view(Seat::Three).is_err());
    let error = reversi.from_view(&view, 1_u64.into()).err().unwrap().to_string();
    assert!(error.contains("not a view of reversi"), "{error}");
    let error = filler.from_view(&json!({"view": view}), 1_u64.into()).err().unwrap().to_string();
    assert!(error.contains("give its field `view`"), "{error}");
}
