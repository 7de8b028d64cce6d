//! The cost of a turn when the rules are another program, with two seats and with eight, and a random game of each of OpenSpiel's.
//!
//! `cargo bench --bench outside [-- --open-spiel]`

mod support;

use support::{REFEREE, command, enter_scratch, has_flag, medians, output};

const MOVES: usize = 20_000;
const LIST_GAMES: &str = "import pyspiel
for game in pyspiel.registered_games():
    for seats in sorted({max(game.min_num_players, n) for n in (1, 2, 3)}):
        if seats <= min(game.max_num_players, 8): print(game.short_name, seats)";

fn main() {
    let _scratch = enter_scratch();
    if has_flag("open-spiel") {
        play_open_spiel()
    } else {
        time_a_turn();
        time_a_reply_by_seats();
    }
}

/// Each kind of game is played long and short, and the difference is divided by that in their turns.
fn time_a_turn() {
    for (folder, moves) in [("long", MOVES), ("short", 2)] {
        std::fs::create_dir(folder).unwrap();
        let manifest = format!("name = 'counting'\ncommand = '../counting {moves}'\nmax_moves = {MOVES}");
        std::fs::write(format!("{folder}/game.toml"), manifest).unwrap();
    }
    let games = [
        "long ./counting ./counting".to_owned(),
        "short ./counting ./counting".to_owned(),
        "filler --map map01 ./first ./first".to_owned(),
        "filler --map map01 true true".to_owned(),
    ];
    let games = games.map(|game| format!("{REFEREE} play {game} --seed 1"));
    let turns = games.each_ref().map(|game| output(game).lines().count() as f64);
    let times = medians(&games.map(|game| format!("taskset -c 0 {game} -q")), 21);
    let [outside, built_in] =
        [0, 2].map(|at| 1e6 * (times[at] - times[at + 1]) / (turns[at] - turns[at + 1]));
    println!("A turn: {outside:.1} us outside, {built_in:.1} us built in, {:.2} times", outside / built_in);
}

/// Times a reply in games of two and of eight seats, whose seats take turns or move at once.
fn time_a_reply_by_seats() {
    for (manner, argument) in [("in turn", ""), ("at once", "at-once")] {
        let mut games = Vec::new();
        for (seats, replies) in [(2, MOVES), (2, 8), (8, MOVES), (8, 8)] {
            let folder = format!("game{replies}{argument}");
            let rules = format!("command = '../counting {replies} {argument}'\nmax_moves = {MOVES}");
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(
                format!("{folder}/game.toml"),
                format!("name = 'counting'\nseats = [2, 8]\n{rules}"),
            )
            .unwrap();
            games.push(format!("{REFEREE} play {folder} --seed 1 -q {}", "./counting ".repeat(seats)));
            assert!(output(&games[games.len() - 1]).contains("\"done\""));
        }
        for (cores, pinning) in [("on one core", "taskset -c 0"), ("unpinned", "")] {
            let times =
                medians(&games.iter().map(|game| format!("{pinning} {game}")).collect::<Vec<_>>(), 21);
            let [two, eight] = [0, 2].map(|at| 1e6 * (times[at] - times[at + 1]) / (MOVES - 8) as f64);
            println!(
                "A reply, {manner}, {cores}: {two:.1} us with two seats, {eight:.1} us with eight, {:.2} times",
                eight / two
            );
        }
    }
}

/// Plays each game with one seat, two seats, and its fewest seats above two, as far as it takes those.
fn play_open_spiel() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/games/openspiel");
    let names = output(&format!("python3 -c '{LIST_GAMES}'"));
    let mut sound_and_tried = [[0; 2]; 3];
    for (name, seats) in names.lines().filter_map(|line| line.split_once(' ')) {
        let counts = &mut sound_and_tried[seats.parse::<usize>().unwrap().min(3) - 1];
        counts[1] += 1;
        let steps = [
            format!("play '{folder}' --spiel {name} --seats {seats} --seed 1 --log log -q"),
            format!("verify log --game '{folder}'"),
        ];
        let mut runs = steps.iter().map(|step| {
            command(&format!("{REFEREE} {step}")).stderr(std::process::Stdio::piped()).output().unwrap()
        });
        match runs.find(|run| !run.status.success() || !run.stderr.is_empty()) {
            Some(failed) => {
                println!("{name}, {seats} seats: {:.900}", String::from_utf8_lossy(&failed.stderr).trim_end())
            }
            None => counts[0] += 1,
        }
    }
    for (seats, [sound, tried]) in ["one seat", "two seats", "more seats"].into_iter().zip(sound_and_tried) {
        println!("With {seats}, {sound} of {tried} play to the end and verify");
    }
}
