//! The forms of `list`, `explain`, `verify` and `check` that scripts use.

use serde_json::Value;

use crate::support::{Lab, assert_has};

#[test]
fn list_and_explain_print_json() {
    let lab = Lab::new();
    let games = lab.run("referee list --json").json();
    assert_eq!((&games[1]["name"], &games[1]["builtins"][1]["name"]), (&"filler".into(), &"heatmap".into()));
    let explained = lab.run("referee play reversi --p1 false | referee explain --json").json();
    assert!(explained["winner"] == 2 && explained["faults"][0]["kind"] == "crash", "{explained}");
    assert_has(explained["commands"][0]["again"].as_str().unwrap(), &["--p1 false"]);
    let failed: Value =
        serde_json::from_str(&lab.run("referee explain none --json").exits(1, &[]).stdout).unwrap();
    assert_has(failed["error"].as_str().unwrap(), &["cannot read"]);
}

#[test]
fn verify_takes_several_logs_and_holds_a_folder_to_its_journal() {
    let lab = Lab::new();
    lab.run("referee tournament reversi builtin:random builtin:corners --size 3 --rounds 2 --out out").ok();
    assert_eq!(lab.run("referee verify out/logs/* --json").json()["logs"].as_array().unwrap().len(), 4);
    lab.run("cd out/logs; cp 1-000001.jsonl 1-000003.jsonl; sed -i.old 3d 1-000002.jsonl").ok();
    assert_has(
        &lab.run("referee verify out").exits(1, &[]).stdout,
        &["1-000002.jsonl, line 3", "1-000003.jsonl is a valid game, but", "2 of 4"],
    );
    let verdict: Value =
        serde_json::from_str(&lab.run("referee verify out/logs/*.jsonl --json").exits(1, &[]).stdout)
            .unwrap();
    assert!(
        verdict["verified"] == false
            && verdict["logs"][0]["verified"] == true
            && verdict["logs"][1]["error"].is_string()
    );
    lab.run("referee verify out/logs").exits(1, &["not a tournament's folder"]);
}

#[test]
fn a_quiet_check_shows_only_failures() {
    let lab = Lab::new();
    let passed = lab.run("referee check bytebattles builtin:greedy -q").exits(0, &[]);
    assert_eq!((&*passed.stdout, &*passed.stderr), ("All 8 checks passed.\n", ""));
    let failed = lab.run("referee check bytebattles false -q").exits(1, &[]).stdout;
    assert!(failed.starts_with("FAIL") && !failed.contains("skipped"), "{failed}");
}
