//! `filler_vm` and `game_engine`, and the reasons that Filler gives.

use sha2::{Digest, Sha256};

use crate::support::{Lab, assert_has, event, json_lines};

fn sha256(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The hashes are of the original referees' own stdout for these commands, less 42's banner.
#[test]
fn stdout_is_the_originals_byte_for_byte() {
    let lab = Lab::with("first");
    for (program, map, seed, hash) in [
        ("filler_vm", "map00", "42", "2a4d9dc568108c90"),
        ("filler_vm", "map01", "7", "9f10efac57a4f723"),
        ("filler_vm", "map02", "1", "33d510e9e4b3f1e7"),
        ("filler_vm", "map00", "1099511627783", "abea411314eeee35"),
        ("game_engine", "map00", "1", "b925ca000a00143e"),
        ("game_engine", "map01", "-9", "27c268ed1bd7f7c5"),
        ("game_engine", "map02", "1700000000000000000", "b66e274c364a725a"),
    ] {
        let stdout =
            lab.run(&format!("{program} -f {map} -p1 ./first -p2 ./first -s {seed} | tee out")).stdout;
        let (banner, rest): (Vec<&str>, Vec<&str>) =
            stdout.split_inclusive('\n').partition(|line| line.starts_with('#'));
        assert_eq!(
            (banner.len(), sha256(&rest.concat())),
            (if program == "filler_vm" { 5 } else { 0 }, hash.to_owned()),
            "{program} {map}"
        );
        let scores = rest
            .iter()
            .filter(|line| line.contains(" fin: ") || line.contains("): ") && line.starts_with("Player"));
        let mut scores: Vec<u32> =
            scores.map(|line| line.rsplit(' ').next().unwrap().trim().parse().unwrap()).collect();
        scores.sort();
        assert_has(&lab.run("visualizer < out").ok(), &[&format!("{}-{}", scores[1], scores[0])]);
    }
}

#[test]
fn filler_vm_keeps_the_originals_trace_and_exit_codes() {
    let lab = Lab::with("first");
    lab.run("filler_vm -f map00 -p1 ./first -p2 ./first -s 42 -q --log log").exits(2, &[]);
    assert_eq!(lab.read("filler.trace"), "seed = 42\n./first won\nScore:\n76AGAINST97\n");
    lab.run("referee verify log").ok();
    lab.script("crash", "kill -SEGV $$").write("ragged", "O...\n..X\n").write("tiny", "O.X\n");
    let ran = lab.run("filler_vm -f map00 -p1 './first 2>&1' -p2 ./crash -s 1 -q").exits(1, &["SIGSEGV"]);
    assert_has(
        &ran.stdout,
        &["Player with X: error on input\n./crash: Segfault at 0\n", "== X fin: 0\n./crash Segfault\n"],
    );
    assert_has(
        &lab.run("filler_vm -f map00 -p1 'sleep 60' -p2 'sleep 60' -t 0.2 -s 1").ok(),
        &["Player with O: timedout"],
    );
    assert_eq!(lab.read("filler.trace"), "seed = 1\nO: timedout\nX: timedout\ndraw\nScore:\n0AGAINST0\n");
    assert_has(
        &lab.run("echo 8 0 | filler_vm -f map00 -s 42").ok(),
        &[".**\n<got (O): [8, 0]\n", "== O fin: 1\n"],
    );
    for (arguments, code) in
        [("", 42), ("-f tiny", 21), ("-f ragged", 251), ("-f map00 -p1 ./none", 253), ("-f none", 255)]
    {
        lab.run(&format!("filler_vm {arguments}")).exits(code, &["error"]);
    }
    lab.run("rm filler.trace && mkdir filler.trace && filler_vm -f map00").exits(252, &["filler.trace"]);
}

#[test]
fn game_engine_is_as_strict_as_the_original_and_says_why() {
    let lab = Lab::with("first");
    let against = |body: &str| {
        lab.script("bot", &format!("read -r greeting; read -r header; {body}; cat > /dev/null"));
        lab.run("game_engine --file=map00 -p1 ./bot -player2 ./first -s=1 -t 1")
    };
    let stdout = against("printf '7 2\\r\\n'")
        .exits(0, &["Error: Unexpected error for player1", "carriage return"])
        .stdout;
    assert!(stdout.ends_with("-> Answer (@): 7 2\r\n\n\nseed: 1\n"));
    assert!(
        against("echo oops >&2")
            .exits(0, &["oops", "Error: Timeout for player1"])
            .stdout
            .ends_with("[./first]\nseed: 1\n")
    );
    let stdout = against("printf '7 '; sleep 0.3; echo 2").exits(0, &["more than one write"]).stdout;
    assert_has(&stdout, &["002 .........a.."]);
    for (arguments, code) in [
        ("-f map00", 1),
        ("-f none -p1 ./first -p2 ./first", 1),
        ("-f map00 -p1 './first x' -p2 ./first", 1),
        ("-z", 2),
    ] {
        lab.run(&format!("game_engine {arguments}")).exits(code, &["error"]);
    }
}

#[test]
fn the_classic_mistakes_are_named() {
    let lab = Lab::new();
    for (reply, words) in [
        ("0 8", ["none of the player's own cells", "row and column swapped"]),
        ("12 12", ["opponent's cell at row 12, column 14", "wrong about which seat"]),
        ("0 0", ["A legal reply was `8 1`", "other dialect"]),
        ("8 15", ["leaves the board at row 8, column 17", "a name in its path"]),
    ] {
        let ran = lab.run(&format!("referee play filler --seed 42 --p1 'echo {reply}'")).exits(0, &words);
        let events = json_lines(&ran.stdout);
        assert!(
            event(&events, "fault").is_some_and(|fault| fault["legal"] == "8 1") && events.len() > 100,
            "the opponent plays on"
        );
    }
}

#[test]
fn giving_up_with_no_placement_is_no_fault_on_any_map() {
    let lab = Lab::new();
    for options in
        ["--map duel", "--map duel --dialect 01edu", "--map pillars", "--map rooms --dialect 01edu", "--solo"]
    {
        let events = lab.play(&format!("filler {options} --p1 builtin:random"));
        assert!(event(&events, "fault").is_none() && event(&events, "retire").is_some(), "{options}");
    }
}
