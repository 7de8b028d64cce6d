//! What a player is charged for, on a core that others keep busy.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Lab, Running, assert_has, event, json_lines, wait_until};

const ON_ONE_CORE: &str = "taskset -c 0";

/// Keeps the other tests of the clock off core 0 until it is dropped, so that each meets only the load that it makes.
fn take_core() -> File {
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("core-0")).unwrap();
    lock.lock().unwrap();
    lock
}

fn busy_loops(lab: &Lab, count: usize) -> Vec<Running> {
    (0..count).map(|_| lab.start(&format!("{ON_ONE_CORE} sh -c 'while :; do :; done'"))).collect()
}

fn play(lab: &Lab, first: &str, second: &str, options: &str) -> Vec<Value> {
    let game = format!("battleship --p1 './timed {first}' --p2 './timed {second}' --shots 3 {options}");
    json_lines(&lab.run(&format!("{ON_ONE_CORE} referee play {game}")).ok())
}

fn fault_of(events: &[Value]) -> Option<String> {
    event(events, "fault").map(|fault| format!("{} {}", fault["seat"], fault["cause"].as_str().unwrap()))
}

#[test]
fn a_busy_core_is_charged_only_by_the_wall_clock() {
    let _core = take_core();
    let lab = Lab::with("timed");
    let _load = busy_loops(&lab, 5);
    let events = play(&lab, "think 60", "think 0", "--time 200ms");
    assert_eq!(fault_of(&events), None);
    let shot = events.iter().find(|event| event["reply"] == "1 1").unwrap();
    assert!(shot["time_ms"].as_f64().unwrap() > 30.0 && shot["wall_ms"].as_f64().unwrap() > 200.0, "{shot}");
    assert_eq!(
        fault_of(&play(&lab, "think 60", "think 0", "--time 200ms --clock wall")).unwrap(),
        "1 computing"
    );
    for (way, cause) in [("sleep 600", "1 asleep"), ("spin", "1 computing"), ("think 300", "1 computing")] {
        assert_eq!(fault_of(&play(&lab, way, "think 0", "--time 200ms")).unwrap(), cause, "{way}");
    }
    let series = "referee compare battleship './timed think 60' builtin:random --shots 4 --games 2 --time 200ms --pass no-faults";
    lab.run(&format!("{ON_ONE_CORE} {series}")).exits(0, &["the machine was busy"]);
}

#[test]
fn a_busy_core_does_not_use_up_the_shortest_limit() {
    let _core = take_core();
    let lab = Lab::with("timed");
    let _load = busy_loops(&lab, 3);
    for _ in 0..5 {
        let options = "--time 1ms --sandbox=best-effort";
        assert_eq!(fault_of(&play(&lab, "think 0", "think 0", options)), None);
    }
    assert_eq!(fault_of(&play(&lab, "think 30", "think 0", "--time 1ms")).unwrap(), "1 computing");
}

#[test]
fn an_opponents_threads_cost_a_player_nothing_and_its_own_gain_it_nothing() {
    let _core = take_core();
    let lab = Lab::with("timed");
    let events = play(&lab, "threads 0", "think 100", "--time 300ms");
    assert_eq!(fault_of(&events), None);
    for way in ["threads", "children", "orphans", "brief-children"] {
        let events = play(&lab, &format!("{way} 100"), "think 0", "--time 300ms");
        assert_eq!(fault_of(&events).as_deref(), Some("1 computing"), "{way}");
    }
}

/// A player that wakes may have done its thinking before the referee has its core again.
#[test]
fn a_short_turn_on_a_shared_core_is_charged_in_full() {
    let _core = take_core();
    let lab = Lab::with("timed");
    let line =
        "referee play battleship --p1 './timed think 1' --p2 './timed think 0' --size 20x20 --shots 99";
    let events = json_lines(&lab.run(&format!("{ON_ONE_CORE} {line}")).ok());
    let shots = events.iter().filter(|event| event["seat"] == 1 && event["turn"].as_u64() > Some(1));
    let times: Vec<f64> = shots.map(|shot| shot["time_ms"].as_f64().unwrap()).collect();
    assert!(times.len() > 16 && times.iter().all(|&time| time >= 1.0), "{times:?}");
}

#[test]
fn a_suspended_referee_faults_nobody() {
    let _core = take_core();
    let lab = Lab::with("timed");
    // The prompts that a full pipe holds back are ours to send, so the board is large.
    for (clock, size) in [("fair", "10x10"), ("wall", "10x10"), ("fair", "200x200")] {
        let game =
            format!("battleship --p1 './timed think 5' --p2 './timed sleep 20' --shots 25 --size {size}");
        let mut referee =
            lab.write("log", "").start(&format!("referee play {game} --time 1 --clock {clock} > log"));
        wait_until("the game is under way", || lab.read_so_far("log").lines().count() > 4);
        referee.signal("STOP");
        std::thread::sleep(Duration::from_millis(1300));
        referee.signal("CONT");
        assert!(referee.wait().success());
        assert_eq!(fault_of(&json_lines(&lab.read("log"))), None, "{clock} {size}");
    }
}

#[test]
fn in_a_series_a_suspension_does_not_save_a_late_reply() {
    let _core = take_core();
    let lab = Lab::new();
    // It suspends the referee for the whole of its one slow turn, on the first try only.
    lab.script(
        "sleeper",
        r#"while read -r word rest; do [ "$word" = go ] || continue
           [ "$rest" != "${rest#place}" ] && echo random && continue
           mkdir "$1" && kill -STOP $PPID; sleep 1; echo 1 1; sleep 0.1; kill -CONT $PPID; done"#,
    );
    let players = format!("'./sleeper {}' builtin:random", lab.path("once").display());
    let ran = lab.run(&format!(
        "referee compare battleship {players} --shots 1 --games 1 --time 300ms --pass no-faults"
    ));
    assert_has(&ran.exits(3, &["played again"]).stdout, &["1 timeout"]);
}

#[test]
fn a_cpu_quota_is_not_taken_for_a_suspension() {
    let _core = take_core();
    let lab = Lab::with("timed");
    // The first form is cgroup 1's, and the second is cgroup 2's. Both give a fifth of a core.
    let limit = "g=/sys/fs/cgroup/cpu/gridref-$$; { mkdir $g && echo 20000 > $g/cpu.cfs_quota_us; } ||
                 { g=/sys/fs/cgroup/gridref-$$; mkdir $g && echo 20000 100000 > $g/cpu.max; } && echo $g";
    let group = lab.run(limit).stdout;
    if group.is_empty() {
        return eprintln!("SKIPPED: this account may not set a CPU quota");
    }
    let compare =
        "referee compare battleship './timed think 60' builtin:random --shots 3 --games 2 --time 0.1";
    let ran = lab.run(&format!("echo $$ > {}/cgroup.procs && {compare}", group.trim()));
    lab.run(&format!("rmdir {group}"));
    assert!(
        !ran.stderr.contains("played again") && !ran.stdout.contains("timeout"),
        "{}{}",
        ran.stderr,
        ran.stdout
    );
    assert_has(&ran.stdout, &["random"]);
}

/// This test holds the core for half a minute. Its name sorts last, so that no other test waits for that.
#[test]
fn when_the_machine_starves_a_turn_there_is_no_verdict() {
    let _core = take_core();
    let lab = Lab::with("timed");
    // The lowest priority, against two busy loops, gets under a hundredth of the core.
    let _load = busy_loops(&lab, 2);
    let starved = |task: &str| {
        let line = format!("{ON_ONE_CORE} nice -n 19 referee {task} --shots 1 --time 100ms > out");
        lab.run(&line)
    };
    starved("play battleship --p1 './timed spin' --p2 './timed think'").exits(1, &["too busy", "no fault"]);
    assert!(!lab.read("out").contains("\"fault\""));
    starved("compare battleship './timed spin' './timed think' --games 1")
        .exits(1, &["played again", "after 3 tries"]);
}

#[test]
fn a_late_move_draws_on_the_bank_and_the_player_is_told_what_is_left() {
    let _core = take_core();
    let lab = Lab::with("timed");
    assert!(fault_of(&play(&lab, "sleep 300", "think 0", "--time 200ms")).is_some());
    assert!(fault_of(&play(&lab, "sleep 400", "think 0", "--time 200ms --bank 300ms")).is_some());
    let events = play(&lab, "sleep 300", "think 0", "--time 200ms --bank 2 --log log");
    assert_eq!(fault_of(&events), None);
    let told: String = events
        .iter()
        .filter(|event| event["seat"] == 1)
        .filter_map(|event| event["stderr"].as_str())
        .collect();
    let left: Vec<u64> = told.lines().map(|line| line[5..].parse().unwrap()).collect();
    assert!(left.len() == 4 && left[1] == 2000 && left[3] < left[2] && left[2] < 1950, "{left:?}");
    assert_eq!(lab.run("referee extract log --seat 1 | grep ^bank").ok(), told);
    lab.script("echo", "head -n 2 >&2");
    assert_has(&lab.play("reversi --p1 json:./echo --bank 1")[1].to_string(), &["bank_ms"]);
    assert!(!lab.play("filler --p1 ./echo --bank 1")[1].to_string().contains("bank"));
}

/// Such players' replies are read without waiting for them.
#[test]
fn a_run_of_quick_turns_on_one_core_hides_no_fault_and_no_stderr() {
    let _core = take_core();
    let lab = Lab::with("rogue");
    let play = |mode: &str| {
        let game = format!("battleship --p1 './rogue {mode}' --p2 './rogue chatty' --size 30x30 --seed 1");
        json_lines(&lab.run(&format!("ROGUE_TURN=200 {ON_ONE_CORE} referee play {game} --time 1")).ok())
    };
    for (mode, turn, words) in [
        ("loop", 200, "endless loop"),
        ("exit", 200, "goodbye, world"),
        ("orphan", 200, "status 3"),
        ("close", 200, "closed its stdout"),
        ("endless", 200, "more than 4096 bytes"),
        ("leave", 201, "status 0"),
    ] {
        let events = play(mode);
        let fault = event(&events, "fault").expect(mode);
        assert_eq!((&fault["seat"], &fault["turn"]), (&1.into(), &turn.into()), "{mode}");
        assert_has(&fault.to_string(), &[words]);
        for played in events.iter().filter(|event| event["event"] == "move" && event["seat"] == 2) {
            assert_eq!(played["stderr"], format!("turn {}\n", played["turn"]), "{mode}");
        }
    }
}

#[test]
fn a_small_players_peak_memory_is_its_own() {
    let _core = take_core();
    let lab = Lab::new();
    let mut map = vec![".".repeat(1000); 1000];
    map[0].replace_range(..2, "OX");
    let events = lab.write("map", map.join("\n")).play("filler --map map --p1 true --p2 true");
    assert!(
        events.last().unwrap()["usage"][0]["peak_memory_kib"].as_u64().unwrap() < 4096,
        "{}",
        events.last().unwrap()
    );
}
