//! No player can break the referee.

use std::os::unix::process::ExitStatusExt;

use crate::support::{Lab, assert_has, event, is_running, json_lines, wait_until};

#[test]
fn each_fault_is_named_and_forfeits() {
    let lab = Lab::with("rogue");
    let timed = "--time 1 --startup 0";
    // Those with no time limit would hang if the fault were not noticed at once.
    let cases: [(&str, &str, &str, &[&str]); 16] = [
        ("loop", timed, "timeout", &["no bytes arrived", "endless loop"]),
        ("sleep", timed, "timeout", &["no reply within 1s"]),
        ("babble", timed, "timeout", &["still here"]),
        ("no-flush", timed, "timeout", &["no bytes arrived", "Flush"]),
        ("no-newline", timed, "timeout", &["random", "no newline"]),
        ("deaf", "--time 1 --size 200x200", "timeout", &["did not read its input"]),
        ("exit", "--time none", "crash", &["status 3", "goodbye, world"]),
        ("orphan", "--time none", "crash", &["status 3"]),
        ("abort", "--time none", "crash", &["SIGABRT"]),
        ("segfault", "--time none", "crash", &["SIGSEGV"]),
        ("close", "--time none", "crash", &["closed its stdout"]),
        ("debug", "--time none", "malformed", &["thinking hard", "stderr"]),
        ("nul", "--time none", "malformed", &["NUL"]),
        ("binary", "--time none", "malformed", &["not UTF-8"]),
        ("endless", "--time none", "malformed", &["more than 4096 bytes"]),
        ("illegal", "--time none", "illegal", &["(99,99) is off the board"]),
    ];
    for (mode, options, kind, words) in cases {
        let events = lab.play(&format!("battleship --p1 './rogue {mode}' --p2 ./rogue {options} --log log"));
        let fault = event(&events, "fault").expect(mode);
        assert_eq!(
            (&fault["seat"], &fault["kind"], &events.last().unwrap()["winner"]),
            (&1.into(), &kind.into(), &2.into()),
            "{mode}"
        );
        assert_has(&fault.to_string(), words);
        lab.run("referee verify log").ok();
    }
}

#[test]
fn harmless_habits_are_no_fault() {
    let lab = Lab::with("rogue");
    for (mode, options) in [
        ("parts", ""),
        ("crlf", ""),
        ("spin-at-end", ""),
        ("segfault-at-end", ""),
        ("slow-start", "--time 1 --startup 30"),
        ("leave", "--shots 2"),
    ] {
        let events = lab.play(&format!("battleship --p1 './rogue {mode}' --p2 ./rogue {options}"));
        assert!(event(&events, "fault").is_none() && event(&events, "end").is_some(), "{mode}: {events:?}");
    }
    assert!(event(&lab.play("battleship --p1 './rogue slow-start' --time 1 --startup 0"), "fault").is_some());
}

/// The child keeps the pipes open, so only the exit itself can tell.
#[test]
fn an_exit_is_noticed_on_an_old_kernel_and_with_sigchld_ignored() {
    let lab = Lab::with("without_pidfd");
    lab.script("bot", "sleep 1000 &\nread -r greeting\nexit 3");
    for before in ["./without_pidfd", r#"bash -c 'trap "" CHLD; exec "$@"' bash"#] {
        let log = lab.run(&format!("{before} referee play battleship --p1 ./bot --time 30")).ok();
        assert_has(&event(&json_lines(&log), "fault").unwrap().to_string(), &["crash", "status 3"]);
    }
}

#[test]
fn the_opponent_is_looked_after_while_a_player_thinks() {
    let lab = Lab::new();
    lab.script(
        "talker",
        "echo random; sleep 0.2; head -c 1000000 /dev/zero >&2; touch said; echo 1 1; cat > /dev/null",
    );
    lab.script("listener", "until [ -e said ]; do sleep 0.05; done; echo random; echo 1 1; cat > /dev/null");
    let events = lab.play("battleship --p1 ./talker --p2 ./listener --shots 1 --time 30");
    assert_eq!(event(&events, "fault"), None, "its stderr is read");

    lab.script("stayer", "echo $$ > pid; echo -9 -9; exec sleep 1000");
    lab.script("waiter", "while [ ! -s pid ] || kill -0 $(cat pid); do sleep 0.05; done; echo -9 -9");
    let events = lab.play("filler --p1 ./stayer --p2 ./waiter --time 30");
    let kinds: Vec<&str> = events.iter().filter_map(|event| event["kind"].as_str()).collect();
    assert_eq!(kinds, ["illegal", "illegal"], "one that has stopped playing is killed");
}

#[test]
fn stderr_stays_with_its_turn_and_within_a_cap() {
    let lab = Lab::with("rogue");
    let events = lab.play("battleship --p1 './rogue chatty' --p2 './rogue flood' --log log --seed 1");
    assert!(event(&events, "fault").is_none());
    for played in events.iter().filter(|event| event["event"] == "move" && event["seat"] == 1) {
        assert_eq!(played["stderr"], format!("turn {}\n", played["turn"]));
    }
    assert!(lab.read("log").len() < 400_000 && lab.read("log").contains("bytes left out"));
    assert_eq!(lab.run("referee play battleship --p1 './rogue chatty'").exits(0, &[]).stderr, "");
    lab.run("referee play battleship --p1 './rogue chatty' --show-stderr").exits(0, &["[p1] turn 2\n"]);
}

#[test]
fn a_player_that_cannot_start_is_explained_and_no_result_is_recorded() {
    let lab = Lab::new();
    lab.write("plain", "#!/bin/sh\n").program("odd", "#!/no/such\n").program("bare", "echo\n");
    lab.program("env", "#!/usr/bin/env no-such-language\n").write("empty/readme", "");
    lab.program("blank", "").write("bot.c", "int main;").write("bot.toml", "command = './bot'");
    lab.program("foreign", if cfg!(target_os = "macos") { b"\x7fELF\0" } else { b"\xcf\xfa\xed\xfe\0" });
    for (player, cause) in [
        ("./missing", "no such file"),
        ("no-such-command", "installed command"),
        ("'sh missing.sh'", "missing.sh"),
        ("./plain", "chmod +x"),
        ("./blank", "empty file"),
        ("bot.c", "no player was recognized"),
        ("bot.toml", "name its folder"),
        ("sh", "put both in quotes"),
        ("hunter", "did you mean builtin:hunter"),
        ("./odd", "/no/such"),
        ("./env", "no-such-language"),
        ("./bare", "no #! line"),
        ("./foreign", "binary, which this system cannot run"),
        ("empty", "no bot.toml"),
        ("builtin:huntr", "did you mean `hunter`"),
    ] {
        assert_eq!(
            lab.run(&format!("referee play battleship --p2 {player} --log log"))
                .exits(1, &["player 2", cause])
                .stdout,
            ""
        );
    }
    assert!(!lab.path("log").exists());
}

#[test]
fn a_path_with_a_space_runs_that_file_and_is_passed_as_typed() {
    let lab = Lab::new();
    lab.script("my", "touch wrong").script("my bot", "read -r greeting; echo \"$greeting\" > greeting");
    lab.play("filler --p1 './/my bot'");
    assert_eq!(
        (lab.read("greeting").as_str(), lab.path("wrong").exists()),
        ("$$$ exec p1 : [.//my bot]\n", false)
    );
}

fn assert_all_gone(lab: &Lab, expected: usize) {
    assert_eq!(lab.read("pids").lines().count(), expected);
    wait_until("every player is gone", || !lab.read("pids").lines().any(is_running));
}

#[test]
fn a_stubborn_player_and_its_child_die_with_the_game() {
    let lab = Lab::with("rogue");
    lab.run("ROGUE_PIDS=pids referee play battleship --p1 './rogue stubborn' --time 1").ok();
    assert_all_gone(&lab, 2);
}

#[test]
fn a_signal_leaves_no_player_and_no_score() {
    let lab = Lab::with("rogue");
    let signals = [("INT", 2), ("TERM", 15), ("KILL", 9), ("HUP", 1)];
    // Under nohup the referee rightly ignores a hang-up too.
    let hears_hang_up = lab.run("kill -HUP $$").code.is_none();
    for (name, number) in signals.into_iter().filter(|(name, _)| {
        (*name != "KILL" || cfg!(target_os = "linux")) && (*name != "HUP" || hears_hang_up)
    }) {
        lab.write("pids", "").write("log", "");
        let mut referee = lab.start("env ROGUE_PIDS=pids referee play battleship --p1 './rogue stubborn' --p2 ./rogue --time none > log");
        wait_until("play is under way", || {
            lab.read("log").lines().count() == 5 && lab.read("pids").lines().count() == 3
        });
        referee.signal(name);
        assert_eq!(referee.wait().signal(), Some(number));
        assert_all_gone(&lab, 3);
        assert_eq!(lab.read("log").lines().count(), 5, "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_series_takes_the_players_of_a_later_game_with_it() {
    let lab = Lab::new();
    lab.script("bot", r#"read -r greeting; echo $$ >> "$1"; [ "$(wc -l < "$1")" -lt 4 ] || exec sleep 1000"#);
    let bot = format!("'./bot {}'", lab.path("pids").display());
    let referee = lab.start(&format!("referee compare battleship {bot} builtin:random --jobs 1 --time none"));
    wait_until("the fourth game", || lab.read_so_far("pids").lines().count() == 4);
    referee.signal("KILL");
    assert_all_gone(&lab, 4);
}

#[test]
fn a_stalled_reader_costs_no_clock_time_and_a_closed_one_is_a_quiet_exit() {
    let lab = Lab::with("rogue");
    let long_game = "referee play battleship --p1 ./rogue --p2 ./rogue --size 40x40 --seed 1 --time 1";
    let log = lab.run(&format!("{long_game} | (sleep 2; cat)")).ok();
    assert!(log.len() > 100_000 && !log.contains("fault"));
    let ran = lab.run(&format!("({long_game}; echo $? > code) | head -n 1"));
    assert_eq!((ran.stderr.as_str(), lab.read("code").as_str()), ("", "0\n"));
}
