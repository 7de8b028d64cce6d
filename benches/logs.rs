//! What each reader of logs costs, on boards of the usual size and of ten times that.
//!
//! `cargo bench --bench logs`, or with `-- --positions` for that command

mod support;

use serde_json::Value;
use support::{REFEREE, enter_scratch, median, medians, output, seconds};

const VISUALIZER: &str = env!("CARGO_BIN_EXE_visualizer");

fn main() {
    let _scratch = enter_scratch();
    if support::has_flag("positions") {
        return positions();
    }
    support::write_large_map();
    let games = [
        ("Battleship, 10 x 10", "battleship", "builtin:random"),
        ("Battleship, 100 x 100", "battleship --size 100x100", "builtin:random"),
        ("Reversi, radius 5", "reversi", "builtin:random"),
        ("Reversi, radius 50", "reversi --size 50", "builtin:random"),
        ("Filler, map02", "filler --map map02", "./first"),
        ("Filler, 316 x 313", "filler --map large", "./first"),
    ];
    let readers = [
        format!("{REFEREE} verify log"),
        format!("{REFEREE} explain log"),
        format!("{VISUALIZER} log"),
        format!("{VISUALIZER} log --html page.html"),
        format!("{VISUALIZER} log --gif game.gif"),
        format!("{REFEREE} extract log --seat 1"),
    ];
    println!(
        "| Game | Moves | `verify` | `explain` | As text | `--html` | `--gif` | `extract` | In a tournament |"
    );
    for (name, game, player) in games {
        let play = format!("{REFEREE} play {game} --p1 {player} --p2 {player} --seed 42 --log log");
        let moves = output(&play).lines().count() - 2;
        let mut times = medians(&readers.clone().map(|reader| format!("taskset -c 0 {reader}")), 3);
        times.push(seconds_a_replay(game, player));
        let cells: Vec<String> = times.iter().map(|time| format!("{:.0}", 1e3 * time)).collect();
        println!("| {name} | {moves} | {} |", cells.join(" | "));
    }
    champion_with_a_huge_fleet();
}

/// Times `positions` on one core, for games at random and for logs.
fn positions() {
    let players = "builtin:random builtin:random";
    seconds(&format!(
        "{REFEREE} tournament reversi {players} --rounds 500 --logs all --sandbox=off --out games"
    ));
    for source in ["reversi --games 1000 --seed 1", "games"] {
        let line = format!("taskset -c 0 {REFEREE} positions {source}");
        let rate = output(&line).lines().count() as f64 / medians(&[line], 5)[0];
        println!("positions {source}: {rate:.0} lines a second");
    }
}

fn champion_with_a_huge_fleet() {
    let fleet = vec!["150"; 200].join(",");
    let log = output(&format!(
        "{REFEREE} play battleship --size 200x200 --fleet {fleet} --shots 300 --p1 builtin:champion --seed 1"
    ));
    let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let slowest = events
        .iter()
        .filter(|event| event["seat"] == 1)
        .filter_map(|event| event["time_ms"].as_f64())
        .fold(0.0, f64::max);
    println!(
        "With 200 ships of size 150, the champion's slowest move takes {slowest:.0} ms: {}",
        events.last().unwrap()["reason"]
    );
}

/// A finished tournament, when it is run again, makes any replay that has gone.
fn seconds_a_replay(game: &str, player: &str) -> f64 {
    // A round is a game from each seat.
    const GAMES: usize = 2;
    let line =
        format!("taskset -c 0 {REFEREE} tournament {game} {player} {player} --rounds 1 --seed 42 --out out");
    seconds(&line);
    let again = |_| {
        std::fs::remove_dir_all("out/replays").unwrap();
        seconds(&line) / GAMES as f64
    };
    let time = median((0..3).map(again).collect());
    assert_eq!(std::fs::read_dir("out/replays").unwrap().count(), GAMES);
    std::fs::remove_dir_all("out").unwrap();
    time
}
