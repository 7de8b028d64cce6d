//! Each planted bug gets its own cause, and the advice for no other.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Lab, event};

/// A Battleship player that places its fleet, takes one shot and then does this.
fn after_one_shot(bug: &str) -> String {
    format!(
        "go() {{ while read word rest; do [ \"$word\" = go ] && return; done; exit; }}\ngo; echo random; go; echo 1 1; go\n{bug}\ngo"
    )
}

#[test]
fn each_planted_bug_gets_its_own_cause() {
    let lab = Lab::with("rogue");
    let sandbox = "--sandbox --max-memory 32MiB --max-file-size 1MiB";
    let rogue = |mode: &str| format!("exec ./rogue {mode}");
    let in_python = |code: &str| format!("echo \"{code}\" >&2; exit 1");
    let filler =
        |reply: &str| format!("while read line; do case $line in Piece*) echo '{reply}';; esac; done");
    let bugs: [(&str, String, &str); 29] = [
        ("computing", rogue("loop"), "battleship"),
        ("asleep", rogue("sleep"), "battleship"),
        ("unflushed", rogue("no-flush"), "battleship"),
        ("no-newline", rogue("no-newline"), "battleship"),
        ("not-reading", rogue("deaf"), "battleship --size 200x200"),
        ("stderr-flood", rogue("babble"), "battleship"),
        ("stopped", after_one_shot("kill -STOP $$"), "battleship"),
        ("wants-more-input", after_one_shot("read more"), "battleship"),
        ("read-nothing", "exit 1".to_owned(), "battleship"),
        ("exited-early", after_one_shot("exit 0"), "battleship"),
        (
            "exited-with-error",
            after_one_shot("echo 'best fork: none' >&2; exit 3"),
            &format!("battleship {sandbox}"),
        ),
        ("killed-by-signal", rogue("segfault"), "battleship"),
        ("closed-stdout", rogue("close"), "battleship"),
        ("missing-module", in_python("ModuleNotFoundError: No module named 'numpy'"), "battleship"),
        ("wrong-protocol", in_python("json.decoder.JSONDecodeError: Expecting value"), "battleship"),
        (
            "denied-by-sandbox",
            after_one_shot("echo note > notes || exit 1"),
            &format!("battleship {sandbox}"),
        ),
        (
            "memory-limit",
            after_one_shot("text=x; while :; do text=$text$text; done"),
            &format!("battleship {sandbox}"),
        ),
        ("file-limit", after_one_shot("exec cat /dev/zero > $TMPDIR/big"), &format!("battleship {sandbox}")),
        ("nul-byte", rogue("nul"), "battleship"),
        ("not-utf8", rogue("binary"), "battleship"),
        ("endless-line", rogue("endless"), "battleship"),
        ("debug-output", rogue("debug"), "battleship"),
        ("json-reply", after_one_shot(r#"echo '{"row": 1, "column": 2}'"#), "battleship"),
        ("extra-lines", after_one_shot("echo 1 2; sleep 0.05; echo 99 99; go; echo 3 3; go"), "battleship"),
        ("extra-lines", after_one_shot("printf '1 2\\n99 99\\n'; go"), "battleship"),
        ("illegal-move", after_one_shot("echo 99 99"), "battleship"),
        ("counts-from-zero", after_one_shot("echo 0 3"), "battleship"),
        ("swapped-coordinates", after_one_shot("echo 9 2"), "battleship --size 5x9 --fleet 3,2"),
        ("lost-on-first-move", filler("0 0"), "filler"),
    ];
    let mut causes_by_hint = BTreeMap::<String, BTreeSet<&str>>::new();
    let mut wrong = Vec::new();
    for (cause, script, game) in &bugs {
        if game.contains("--sandbox") && !cfg!(target_os = "linux") {
            continue;
        }
        let events =
            lab.script("bot", script).play(&format!("{game} --p1 ./bot --time 1 --startup 0 --seed 1"));
        let fault = event(&events, "fault").expect(cause);
        if fault["cause"] != *cause {
            wrong.push(format!("{cause}: {} {}", fault["cause"], fault["message"]));
        }
        if let Some(hint) = fault["hint"].as_str() {
            causes_by_hint.entry(hint.to_owned()).or_default().insert(cause);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(causes_by_hint.values().all(|causes| causes.len() == 1), "{causes_by_hint:#?}");
}

#[test]
fn a_result_tells_of_a_forfeit_or_a_crash() {
    let lab = Lab::new();
    let text = lab.run("referee play reversi --p1 false --format text").ok();
    assert!(text.contains("Player 2 (capture-most) wins: player 1 forfeited"), "{text}");
    assert_eq!(
        lab.play("filler --p1 false").pop().unwrap()["reason"],
        "player 1 crashed, and more pieces wins"
    );
}
