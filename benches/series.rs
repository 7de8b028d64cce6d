//! Games a second, the cost of the sandbox, and long runs.
//!
//! `cargo bench --bench series -- [--filler-vm PATH] [--game-engine PATH] [--static] [--long] [--soak]`
//!
//! `-- --floor` sets a tournament beside a loop that only starts its players and passes their bytes.
//!
//! `-- --grade` sets `grade` beside a gauntlet of the same games.
//!
//! `-- --other-referee PATH` sets another build of `referee` beside this one.

mod support;

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use support::{REFEREE, footprint, has_flag, median, medians, output, peer, seconds};

const SAMPLE: Duration = Duration::from_millis(20);

/// The players are confined only if `options` say so, since the floor and the original referees have no sandbox.
fn tournament(games: u32, options: &str) -> String {
    let sandbox = if options.contains("--sandbox") { "" } else { "--sandbox=off" };
    format!(
        "sh -c 'rm -rf out; exec {REFEREE} tournament filler ./first ./first --seed 1 --out out --rounds {} {options} {sandbox}'",
        games / 2
    )
}

fn main() {
    let originals = [("42", peer("filler-vm"), 6), ("01edu", peer("game-engine"), 100)];
    let _scratch = support::enter_scratch();
    if has_flag("static") {
        // Starting a player is most of a small game's cost, and this takes the dynamic loader out of it.
        seconds(concat!("cc -O2 -static -o first '", env!("CARGO_MANIFEST_DIR"), "/tests/players/first.c'"));
    }
    if has_flag("soak") {
        return soak();
    }
    if has_flag("floor") {
        return beside_the_floor();
    }
    if has_flag("grade") {
        return grade();
    }
    if let Some(other) = peer("other-referee") {
        return beside(&other);
    }
    if has_flag("long") {
        for games in [10_000, 100_000] {
            let it = footprint(&tournament(games, "--logs none"), SAMPLE);
            println!(
                "{games} games: {:.2} ms a game, {:.1} MiB, {} descriptors",
                1e3 * it.seconds / f64::from(games),
                it.peak_mib,
                it.descriptors
            );
        }
        return;
    }
    const GAMES: u32 = 600;
    let options =
        ["--jobs 1", "--jobs 2", "--jobs 2 --no-pin", "--jobs 1 --sandbox", "--jobs 2 --dialect 01edu"];
    let times = medians(&options.map(|options| tournament(GAMES, &format!("--logs none {options}"))), 3);
    for (options, time) in options.iter().zip(&times) {
        println!("{options:<26} {:>5.0} games a second", f64::from(GAMES) / time);
    }
    println!(
        "Two jobs give {:.2} times one. The sandbox costs {:.1} ms a game.",
        times[0] / times[1],
        1e3 * (times[3] - times[0]) / f64::from(GAMES)
    );
    for ((dialect, original, games), ours) in originals.into_iter().zip([times[1], times[4]]) {
        let Some(original) = original else { continue };
        let one_loop = format!(
            "for seed in $(seq {games}); do {original} -f {dialect}-map00 -p1 ./first -p2 ./first -s ${{seed}}000 -q; done"
        );
        let rate = f64::from(2 * games) / seconds(&format!("sh -c '{one_loop} & {one_loop}; wait'"));
        println!(
            "Two shell loops over {dialect}'s referee: {rate:.0} games a second. Ours is {:.1} times that.",
            f64::from(GAMES) / ours / rate
        );
    }
}

/// Plays from each seat's greeting and prompts, and returns the seconds taken.
fn floor(games: &[[Vec<String>; 2]]) -> f64 {
    let began = Instant::now();
    for prompts in games {
        let start = || Command::new("./first").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut players = [start(), start()];
        for turn in 0..prompts[0].len().max(prompts[1].len()) {
            for (player, own) in players.iter_mut().zip(prompts).filter(|(_, own)| turn < own.len()) {
                player.stdin.as_mut().unwrap().write_all(own[turn].as_bytes()).unwrap();
                assert!(turn == 0 || player.stdout.as_mut().unwrap().read(&mut [0; 64]).unwrap() > 0);
            }
        }
        players.iter_mut().for_each(|player| assert!(player.wait().unwrap().success()));
    }
    began.elapsed().as_secs_f64()
}

fn beside_the_floor() {
    const GAMES: u32 = 400;
    seconds(&tournament(GAMES, "--logs all"));
    let prompts = |game: u32, seat: u8| -> Vec<String> {
        let sent = output(&format!("{REFEREE} extract out/logs/1-{game:06}.jsonl --seat {seat}"));
        sent.replace("Plateau", "\0Plateau").split('\0').map(str::to_owned).collect()
    };
    let games: Vec<_> = (1..=GAMES).map(|game| [1, 2].map(|seat| prompts(game, seat))).collect();
    seconds(&format!("taskset -p -c 0 {}", std::process::id()));
    let ours = tournament(GAMES, "--logs none --jobs 1");
    let time_both = |_| {
        std::fs::remove_dir_all("out").unwrap();
        (floor(&games), seconds(&ours))
    };
    let pairs: Vec<(f64, f64)> = (0..31).map(time_both).collect();
    // The machine's speed drifts, so each run is set against the floor's run just before it.
    let mut ratios: Vec<f64> = pairs.iter().map(|(floor, ours)| ours / floor).collect();
    ratios.sort_by(f64::total_cmp);
    let [low, middle, high] = [1, 2, 3].map(|quartile| ratios[ratios.len() * quartile / 4]);
    let floor = 1e3 * median(pairs.iter().map(|(floor, _)| *floor).collect()) / f64::from(GAMES);
    println!(
        "A game takes {floor:.2} ms at the floor, and {middle:.2} times that in a tournament (quartiles {low:.2} and {high:.2})"
    );
}

/// What a game costs under each build, for each kind of entry.
fn beside(other: &str) {
    const GAMES: u32 = 600;
    seconds("install -D first folder/first");
    std::fs::write("folder/bot.toml", "command = './first'").unwrap();
    for (entry, options) in [("./first", ""), ("folder", ""), ("folder", "--sandbox")] {
        let ours = tournament(GAMES, &format!("--logs none --jobs 1 {options}")).replace("./first", entry);
        let theirs = ours.replace(REFEREE, other);
        let times: Vec<f64> =
            medians(&[ours, theirs], 5).iter().map(|time| 1e3 * time / f64::from(GAMES)).collect();
        println!("{entry} {options}: {:.2} ms a game, and {:.2} ms under the other", times[0], times[1]);
    }
}

/// Times `grade` beside a gauntlet of the same games: for 200 tiny C bots, and for 10 Python bots that import numpy.
fn grade() {
    for number in 0..200 {
        seconds(&format!("install -D first tiny/{number}/first"));
        std::fs::write(format!("tiny/{number}/bot.toml"), format!("command = './first {number}'")).unwrap();
    }
    for number in 0..10 {
        let source =
            include_str!("../players/filler/python/bot.py").replacen("import sys", "import numpy, sys", 1);
        std::fs::create_dir_all(format!("numpy/{number}")).unwrap();
        std::fs::write(format!("numpy/{number}/bot.py"), format!("{source}# {number}\n")).unwrap();
        std::fs::write(format!("numpy/{number}/requirements.txt"), "numpy\n").unwrap();
    }
    seconds(&format!("{REFEREE} grade filler numpy/0 --dry-run"));
    std::fs::write("rubric.toml", "[[item]]\nname = 'games'\nagainst = './first'\ngames = 20\npoints = 1")
        .unwrap();
    for class in ["tiny", "numpy"] {
        let lines = [
            format!("tournament filler ./first {class}/* --system gauntlet --rounds 10 --logs none"),
            format!("grade filler {class}/* --rubric rubric.toml"),
        ];
        let times =
            medians(&lines.map(|line| format!("sh -c 'exec {REFEREE} {line} --seed 1 --out out$$'")), 3);
        let (games, grading) = (times[0], times[1]);
        println!(
            "{class}: the games alone take {games:.1} s, and grading {grading:.1} s: {:.2} times that.",
            grading / games
        );
    }
}

/// A round robin in which a third of the entries misbehave, each in its own way.
fn soak() {
    let modes = "loop sleep no-flush no-newline exit orphan abort segfault close debug illegal nul binary endless stubborn babble leave";
    let rogues: Vec<String> = modes.split(' ').map(|mode| format!("'./rogue {mode}'")).collect();
    let honest = (0..2 * rogues.len()).map(|number| {
        format!(
            "'./rogue {}'",
            ["parts", "flood", "spin-at-end", "segfault-at-end"].get(number).unwrap_or(&"honest")
        )
    });
    let entries = rogues.iter().cloned().chain(honest).collect::<Vec<_>>().join(" ");
    std::fs::create_dir("tmp").unwrap();
    let options = "--size 4x4 --fleet 3,2 --time 50ms --startup 100ms --seed 1";
    let tmp = std::path::absolute("tmp").unwrap();
    let line = format!(
        "TMPDIR={} {REFEREE} tournament battleship {entries} {options} --rounds 4 --out soak",
        tmp.display()
    );
    let it = footprint(&line, SAMPLE);
    let table: Vec<Value> =
        serde_json::from_str(&std::fs::read_to_string("soak/standings.json").unwrap()).unwrap();
    let is_honest = |row: &&Value| !rogues.contains(&format!("'{}'", row["player"].as_str().unwrap()));
    let faults =
        |row: &Value| row["faults"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>();
    println!(
        "{} games judged in {:.0} s, with {} faults, {} of them by honest players. Peak {:.1} MiB. Left: {} processes, {} folders.",
        std::fs::read_to_string("soak/games.jsonl").unwrap().lines().count(),
        it.seconds,
        table.iter().map(faults).sum::<u64>(),
        table.iter().filter(is_honest).map(faults).sum::<u64>(),
        it.peak_mib,
        output("ps -C rogue -o stat=").lines().filter(|state| !state.contains('Z')).count(),
        std::fs::read_dir("tmp").unwrap().count(),
    );
}
