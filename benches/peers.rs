//! gridref beside the referees whose protocols it speaks: the same games, and the time that they take.
//!
//! `cargo bench --bench peers -- --gomoku-cli PATH`
//!
//! `cargo bench --bench peers -- --codingame 'OPTIONS' --bot FILE --runner 'COMMAND'`
//!
//! OPTIONS are those of the game `codingame`, with absolute paths. COMMAND starts the SDK's own runner, with FILE as the
//! bot in every seat. The benchmark adds a word to COMMAND for each game: its seed, or its test case if OPTIONS has
//! `--map`. COMMAND prints one line for each game, which holds the scores with spaces between them.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::time::Instant;

use rand_mt::Mt64;
use serde_json::Value;
use support::{REFEREE, enter_scratch, output, peer};

const OPENINGS: usize = 100;
const CODINGAME_ROUNDS: usize = 5;

fn main() {
    let (gomoku_cli, bot) = (peer("gomoku-cli"), peer("bot"));
    let _scratch = enter_scratch();
    if let Some(cli) = gomoku_cli {
        let starter = format!("python3 {}/games/gomoku/starter/bot.py", env!("CARGO_MANIFEST_DIR"));
        compare_gomoku(&cli, "Two C brains that answer at once", ["./brain 9", "./brain 12"]);
        compare_gomoku(&cli, "A C brain and the Python starter", ["./brain 9", &starter]);
    }
    let value_of = |name: &str| std::env::args().skip_while(|word| word != name).nth(1);
    if let (Some(options), Some(bot), Some(runner)) = (value_of("--codingame"), bot, value_of("--runner")) {
        compare_codingame(&options, &bot, &runner);
    }
}

fn timed(line: &str) -> (String, f64) {
    let began = Instant::now();
    (output(line), began.elapsed().as_secs_f64())
}

/// Plays a tournament with one job and no sandbox, as the peers do. Returns each game's log, and the seconds.
fn our_games(arguments: &str) -> (Vec<Vec<Value>>, f64) {
    fs::remove_dir_all("cup").ok();
    let play = format!("{REFEREE} tournament {arguments} --seed 1 --jobs 1 --sandbox=off -q --out cup");
    let (_, seconds) = timed(&format!("{play} --logs none"));
    output(&format!("{play} --logs all"));
    let events = |log: String| log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (
        fs::read_dir("cup/logs")
            .unwrap()
            .map(|log| events(fs::read_to_string(log.unwrap().path()).unwrap()))
            .collect(),
        seconds,
    )
}

fn compare_gomoku(cli: &str, title: &str, [first, second]: [&str; 2]) {
    let (mut rng, mut openings) = (Mt64::new(1), BTreeSet::new());
    while openings.len() < OPENINGS {
        let stones = [0, 1, 2].map(|_| [0, 1].map(|_| 8 + (rng.next_u64() % 5) as i32));
        openings.extend((BTreeSet::from(stones).len() == 3).then_some(stones));
    }
    let written =
        |stones: &[[i32; 2]; 3], origin: i32| stones.map(|[x, y]| format!("{},{}", x - origin, y - origin));
    let mut maps = Vec::new();
    for stones in &openings {
        maps.push(format!("opening-{}", maps.len()));
        fs::write(&maps[maps.len() - 1], written(stones, 0).join(" ")).unwrap();
    }
    fs::write(
        "openings",
        openings.iter().map(|stones| written(stones, 10).join(", ") + "\n").collect::<String>(),
    )
    .unwrap();
    fs::remove_file("games.sgf").ok();
    let (_, theirs) = timed(&format!(
        "{cli} -each 'tc=0/10' -engine 'cmd={first}' -engine 'cmd={second}' -rule 0 -boardsize 20 -games {} -repeat \
         -concurrency 1 -openings 'file=openings' -sgf games.sgf",
        2 * OPENINGS
    ));
    let (logs, ours) =
        our_games(&format!("gomoku '{first}' '{second}' --rounds {OPENINGS} --map {}", maps.join(",")));

    let coordinates = |node: &str| format!("{},{}", node.as_bytes()[2] - b'a', node.as_bytes()[3] - b'a');
    let moves_in_sgf = |game: &str| {
        game.split(';')
            .filter(|node| node.starts_with("B[") || node.starts_with("W["))
            .map(coordinates)
            .collect::<Vec<_>>()
    };
    let their_games: BTreeSet<Vec<String>> =
        fs::read_to_string("games.sgf").unwrap().split("(;").map(moves_in_sgf).collect();
    let moves_in_log = |log: &Vec<Value>| {
        let opening = log[0]["settings"]["map"].as_str().unwrap().split_whitespace();
        opening
            .chain(log.iter().filter_map(|event| event["reply"].as_str()))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let matching = logs.iter().filter(|log| their_games.contains(&moves_in_log(log))).count();
    let moves: usize = logs.iter().map(|log| log.len() - 2).sum();
    println!(
        "{title}: {matching} of {} games match, with {moves} moves. gridref takes {ours:.2} s and c-gomoku-cli {theirs:.2} s, a ratio of {:.2}",
        logs.len(),
        ours / theirs
    );
}

fn compare_codingame(options: &str, bot: &str, runner: &str) {
    let maps = options.split_once("--map ").map(|(_, rest)| rest.split(' ').next().unwrap());
    let rounds = maps.map_or(CODINGAME_ROUNDS, |maps| maps.split(',').count());
    let copies = if maps.is_some() {
        1
    } else if options.contains("--seats 3") {
        3
    } else {
        2
    };
    let players = format!("'python3 -u {bot}' ").repeat(copies);
    let (logs, ours) = our_games(&format!("codingame {players} {options} --rounds {rounds}"));
    let as_json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let start_of = |log: &Vec<Value>| match maps {
        Some(maps) => maps
            .split(',')
            .find(|map| {
                as_json(&fs::read_to_string(map).unwrap())
                    == as_json(log[0]["settings"]["map"].as_str().unwrap())
            })
            .unwrap()
            .to_owned(),
        None => {
            log[0]["position"]["draw"]["caption"].as_str().unwrap().replace(|c: char| !c.is_ascii_digit(), "")
        }
    };
    let (printed, theirs) =
        timed(&format!("{runner} {}", logs.iter().map(start_of).collect::<Vec<_>>().join(" ")));
    let is_same = |(log, line): &(&Vec<Value>, &str)| {
        let scores = log.last().unwrap()["scores"].as_array().unwrap().iter().map(Value::as_f64);
        scores.eq(line.split(' ').map(|score| score.parse().ok()))
    };
    let matching = logs.iter().zip(printed.lines()).filter(is_same).count();
    println!(
        "{matching} of {} games have the same scores. gridref takes {ours:.1} s and the runner {theirs:.1} s, a ratio of {:.2}",
        logs.len(),
        ours / theirs
    );
}
