//! What the referee adds to the cost of the pipes, on a replayed game of map02.
//!
//! `cargo bench --bench filler -- [--filler-vm PATH] [--game-engine PATH]`

mod support;

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use support::{REFEREE, footprint, has_flag, medians, output, peer, seconds};

const PLAYERS: &str = "-p1 ./first -p2 ./first -s 42";

/// The least that a referee can do: one write and one read a turn, and no rules.
fn floor() {
    let board: String = (0..100).map(|row| format!("{row:03} {}\n", ".".repeat(99))).collect();
    let prompt = format!(
        "Plateau 100 99:\n    {}\n{board}Piece 10 10:\n{}",
        "0".repeat(99),
        "**********\n".repeat(10)
    );
    let mut players = [1, 2].map(|seat| {
        let mut player =
            Command::new("./first").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        player
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("$$$ exec p{seat} : [./first]\n").as_bytes())
            .unwrap();
        player
    });
    let mut playing = [true; 2];
    while playing.contains(&true) {
        for (player, playing) in players.iter_mut().zip(&mut playing).filter(|(_, playing)| **playing) {
            *playing = player.stdin.as_mut().unwrap().write_all(prompt.as_bytes()).is_ok()
                && player.stdout.as_mut().unwrap().read(&mut [0; 64]).is_ok_and(|count| count > 0);
        }
    }
    players.iter_mut().for_each(|player| drop(player.wait()));
}

/// Records a game, and returns the number of its turns.
fn record(referee: &str, map: &str) -> f64 {
    seconds(&format!("RECORD=tape {referee} -f {map} {PLAYERS} -q"));
    ["tape1", "tape2"].iter().map(|tape| std::fs::read_to_string(tape).unwrap().lines().count() as f64).sum()
}

fn main() {
    if has_flag("as-floor") {
        return floor();
    }
    let originals = [peer("filler-vm"), peer("game-engine")];
    let (_scratch, myself) = (support::enter_scratch(), std::env::current_exe().unwrap());
    let stand_ins = [("42", env!("CARGO_BIN_EXE_filler_vm")), ("01edu", env!("CARGO_BIN_EXE_game_engine"))];
    for ((dialect, ours), original) in stand_ins.into_iter().zip(originals) {
        let (map, game) = (format!("{dialect}-map02"), format!("-f {dialect}-map02 {PLAYERS}"));
        let turns = record(ours, &map);
        let rows = [
            ("floor", format!("{} --as-floor", myself.display())),
            ("stand-in -q", format!("{ours} {game} -q")),
            ("referee play -q", format!("{REFEREE} play filler {game} -q")),
            ("referee play, JSON log", format!("{REFEREE} play filler {game}")),
            ("stand-in, full stdout", format!("{ours} {game}")),
        ];
        for (placing, pin) in [("one core", "taskset -c 0"), ("unpinned", "")] {
            println!("\n{dialect}, {turns} turns, {placing}");
            let ours = medians(&rows.clone().map(|(_, line)| format!("REPLAY=tape {pin} {line}")), 31);
            let theirs = original.iter().flat_map(|original| {
                ["-q", ""].map(|quiet| format!("REPLAY=tape {pin} {original} {game} {quiet}"))
            });
            let theirs = medians(&theirs.collect::<Vec<_>>(), 1);
            let names = rows.iter().map(|(name, _)| *name).chain(["original -q", "original, full stdout"]);
            for (name, time) in names.zip(ours.iter().chain(&theirs)) {
                println!("  {name:<24} {:>8.1} µs a turn {:>7.2} x", 1e6 * time / turns, time / ours[0]);
            }
        }
        let [memory, log] = [&rows[1].1, &rows[3].1].map(|line| format!("REPLAY=tape {line}"));
        println!(
            "  peak {:.1} MiB; JSON log {} kB",
            footprint(&memory, Duration::from_millis(1)).peak_mib,
            output(&log).len() / 1000
        );
    }

    support::write_large_map();
    let [usual, large] = ["42-map02", "large"].map(|map| {
        let turns = record(stand_ins[0].1, map);
        medians(&[format!("REPLAY=tape taskset -c 0 {} -f {map} {PLAYERS} -q", stand_ins[0].1)], 5)[0] / turns
    });
    println!("\nWith ten times the cells, a turn costs {:.1} times as much.", large / usual);
    let flood = footprint(
        &format!("{REFEREE} play battleship --p1 './rogue flood' --p2 './rogue babble' --time 1"),
        Duration::from_millis(1),
    );
    let quick = medians(&[format!("{REFEREE} play battleship --p1 ./rogue --p2 ./rogue")], 31)[0];
    println!(
        "Battleship: {:.1} ms a game; peak {:.1} MiB under a flood of stderr, of which {:.1} are data.",
        1e3 * quick,
        flood.peak_mib,
        flood.peak_data_mib
    );
}
