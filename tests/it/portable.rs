//! What differs on a system that is not Linux, such as macOS. `.ci/test-portable` runs these tests on Linux too.

use crate::support::{Lab, assert_has, event};

#[test]
fn the_log_names_the_clock_that_was_used() {
    let events = Lab::new().play("reversi --size 2 --clock fair");
    assert_eq!(event(&events, "start").unwrap()["clock"], "wall");
}

#[test]
fn a_tournament_refuses_to_play_unconfined_unless_it_is_told_to() {
    let lab = Lab::new();
    lab.run("referee new reversi --lang c bot").ok();
    let tournament = "referee tournament reversi bot builtin:random --size 3 --out results";
    lab.run(tournament).exits(1, &["it needs Linux", "--sandbox=off"]);
    assert_has(&lab.run(&format!("{tournament} --sandbox=off")).ok(), &["bot"]);
    assert_eq!(lab.json("results/standings.json")[0]["faults"], serde_json::json!({}));
}

#[test]
fn a_slow_player_times_out_and_a_crash_is_seen() {
    for (player, kind) in [("'sleep 30'", "timeout"), ("false", "crash")] {
        let events = Lab::new().play(&format!("reversi --p1 {player} --time 200ms --startup 0"));
        assert_eq!(event(&events, "fault").unwrap()["kind"], kind);
    }
}
