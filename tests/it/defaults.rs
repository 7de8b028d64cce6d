//! Who is confined when no option is given.

use crate::cell::Cell;
use crate::ladder::passer;
use crate::support::{Lab, assert_has, event, json_lines, skip};

/// Writes a Reversi player that tries to make the file `escaped`, which lies outside its folder.
fn write_intruder(cell: &Cell, folder: &str) {
    let intrusion = format!("echo 2> /dev/null > {}\nwhile", cell.0.path("escaped").display());
    cell.0.write(&format!("{folder}/bot.sh"), passer("x").replace("while", &intrusion));
}

/// Runs a command, and returns whether the intruder got out.
fn escapes(cell: &Cell, command: &str) -> bool {
    let ran = cell.run(&format!("rm -rf escaped out; ./referee {command}"));
    assert!(matches!(ran.code, Some(0 | 1)) && !ran.stderr.contains("error:"), "{command}: {}", ran.stderr);
    cell.0.path("escaped").exists()
}

#[test]
fn a_class_is_confined_unless_the_sandbox_is_turned_off() {
    let Some(cell) = Cell::new(&["files", "network"]) else { return };
    write_intruder(&cell, "bot");
    cell.0.write("rubric.toml", "[[item]]\nname = 'x'\nagainst = 'builtin:random'\ngames = 1\npoints = 1");
    cell.run("./referee ladder init league reversi --size 2").ok();
    for command in [
        "grade reversi --size 2 bot --rubric rubric.toml --out out",
        "tournament reversi --size 2 bot builtin:random --out out",
    ] {
        assert_eq!(
            ["", "--sandbox=off"].map(|option| escapes(&cell, &format!("{command} {option}"))),
            [false, true]
        );
    }
    for (command, is_free) in [
        ("add league bot", false),
        ("run league --games 8 --sandbox=off", true),
        ("run league --games 8", false),
    ] {
        assert_eq!(escapes(&cell, &format!("ladder {command}")), is_free, "{command}");
    }
}

#[test]
fn a_player_that_was_handed_in_is_confined_and_ones_own_is_not() {
    let Some(cell) = Cell::new(&["files", "network"]) else { return };
    write_intruder(&cell, "own");
    cell.run("tar -czf sent.tar.gz own && ./referee import sent.tar.gz --out imported").ok();
    cell.run("./referee ladder init league reversi --size 2 && ./referee ladder add league own").ok();
    cell.run(
        "./referee ladder export league --out exported && ./referee play reversi --size 2 --log game.jsonl",
    )
    .ok();
    for command in [
        "play reversi --size 2 --p1 PLAYER",
        "check reversi --size 2 PLAYER",
        "compare reversi --size 2 --games 2 builtin:random PLAYER",
        "ask PLAYER game.jsonl --move 3",
    ] {
        let players = ["own", "sent.tar.gz", "imported/sent", "exported/own", "imported/sent --sandbox=off"];
        let escaped = players.map(|player| escapes(&cell, &command.replace("PLAYER", player)));
        assert_eq!(escaped, [true, false, false, false, true], "{command}");
    }
}

#[test]
fn with_no_sandbox_to_be_had_nothing_is_run_and_the_way_out_is_named() {
    let Some(cell) = Cell::new(&["files", "network"]) else { return };
    cell.kernels();
    cell.0.write(
        "bot/bot.toml",
        format!("command = 'true'\nbuild = 'touch {}'", cell.0.path("built").display()),
    );
    cell.run("tar -czf sent.tar.gz bot && ./referee ladder init league reversi").ok();
    for command in [
        "grade reversi bot --out out",
        "tournament reversi bot builtin:random --out out",
        "ladder init out reversi",
        "ladder add league bot",
        "ladder run league",
        "ladder serve league --port 0",
        "play reversi --p1 sent.tar.gz",
    ] {
        cell.run(&format!("LANDLOCK_ABI=0 LD_PRELOAD=$PWD/kernel.so timeout 60 ./referee {command}"))
            .exits(1, &["--sandbox=off"]);
        assert!(!cell.0.path("built").exists() && !cell.0.path("out").exists(), "{command}");
    }
}

#[test]
fn a_player_that_the_sandbox_stops_is_reported_at_once() {
    let Some(cell) = Cell::new(&["files", "network"]) else { return };
    let reads = format!("cat {} || exit 1\nwhile", cell.0.path("secret").display());
    cell.0.write("reader/bot.sh", passer("x").replace("while", &reads));
    for command in
        ["grade reversi reader --out grades", "tournament reversi reader builtin:random --out results"]
    {
        cell.run(&format!("./referee {command} --size 2 -q"))
            .exits(0, &["reader was stopped by the sandbox", "--sandbox=off"]);
    }
    assert_has(&cell.0.read("grades/grades.csv"), &["graded,\"stopped by the sandbox"]);
    let again = cell.run("./referee grade reversi reader --out grades --size 2").ok();
    assert_has(&again, &["stopped by the sandbox", "--sandbox=off"]);
    cell.run("./referee ladder init league reversi --size 2 && ./referee ladder add league reader")
        .exits(1, &["reader was stopped by the sandbox"]);
}

#[test]
fn a_player_that_keeps_forking_is_stopped_under_root_too() {
    let lab = Lab::with("probe");
    if !(rustix::process::geteuid().is_root() || skip("root")) || !lab.has_sandbox() {
        return;
    }
    let play = |limit: u32| {
        let ran = lab.run(&format!(
            "referee play battleship --p1 './probe processes' --shots 2 --sandbox --max-processes {limit}"
        ));
        assert!(!ran.stderr.contains("warning: the sandbox lacks"), "{}", ran.stderr);
        json_lines(&ran.ok())
    };
    assert_has(&event(&play(10), "fault").unwrap().to_string(), &["\"limit\"", "processes"]);
    assert_eq!(event(&play(100), "fault"), None);
}
