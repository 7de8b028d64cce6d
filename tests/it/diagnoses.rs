//! Hints and checks that must not mislead: each names only what the evidence shows.

use serde_json::Value;

use crate::support::{Lab, assert_has, event, has};

/// The Python starter of `game` in the folder `bot`, with `new` in place of `old`.
fn changed_starter(game: &str, old: &str, new: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("referee new {game} bot")).ok();
    assert!(lab.read("bot/bot.py").contains(old), "{old}");
    lab.write("bot/bot.py", lab.read("bot/bot.py").replacen(old, new, 1));
    lab
}

/// Runs `check`, and returns each check that did not pass.
fn unpassed_checks(lab: &Lab, arguments: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&lab.run(&format!("referee check {arguments} --seed 1 --json")).stdout).unwrap();
    report["checks"].as_array().unwrap().iter().filter(|check| check["status"] != "ok").cloned().collect()
}

fn names(checks: &[Value]) -> Vec<&str> {
    checks.iter().map(|check| check["check"].as_str().unwrap()).collect()
}

#[test]
fn a_bot_that_waits_for_more_input_is_not_only_told_to_flush() {
    let lab = Lab::new();
    lab.script("bot", "cat > /dev/null; echo 0 0");
    let events = lab.play("filler --dialect 01edu --p1 ./bot --time 300ms --startup 0");
    assert_has(
        event(&events, "fault").unwrap()["hint"].as_str().unwrap(),
        &["Flush", "waiting for more input"],
    );
}

#[test]
fn a_filler_bot_that_stops_once_it_leads_gives_up_early_and_is_checked_on() {
    if !has(&["python3"]) {
        return;
    }
    let stop = "sys.stdout.flush()\n        if len(cells(board, position.mine)) > 30: print('0 0'); return";
    let lab = changed_starter("filler", "sys.stdout.flush()", stop);
    for dialect in ["42", "01edu"] {
        let checks = unpassed_checks(&lab, &format!("filler bot --dialect {dialect}"));
        let mut failed = names(&checks);
        // 01-edu's referee rejects two lines that arrive together, which depends on the timing.
        failed.retain(|name| *name != "original-accepts");
        assert_eq!(failed, ["plays-on"], "{checks:?}");
        assert_eq!(checks[0]["cause"], "gave-up-early");
    }
}

#[test]
fn one_bug_in_mid_game_costs_no_other_check_and_is_listed_once() {
    if !has(&["python3"]) {
        return;
    }
    let crash = "choose(position, legal) if len(cells(board, position.mine)) < 30 else 1 / 0 if legal";
    let lab = changed_starter("filler", "choose(position, legal) if legal", crash);
    let checks = unpassed_checks(&lab, "filler bot");
    assert_eq!(names(&checks), ["first-seat", "second-seat"], "{checks:?}");

    lab.write("rubric.toml", "[[item]]\nname = 'A'\ncheck = 'all'\npoints = 1\n[[item]]\nname = 'B'\nagainst = 'builtin:random'\ngames = 2\npoints = 1");
    lab.run("referee grade filler bot --rubric rubric.toml --sandbox=off --out grades --seed 1").ok();
    let page = lab.read("grades/feedback/bot.html");
    let problems = page.split("<iframe").next().unwrap();
    assert_has(problems, &["plays as player 1", "plays as player 2", "in 2 games"]);
    assert_eq!(problems.matches("before replying").count(), 1, "{problems}");
}

#[test]
fn a_late_failure_on_a_large_board_gets_no_guess_about_arrays() {
    if !has(&["python3"]) {
        return;
    }
    for (cells, is_guessed) in [(0, true), (20, false)] {
        let crash = format!(
            "assert len(board) < 50 or len(cells(board, position.mine)) < {cells}; legal = placements("
        );
        let checks = unpassed_checks(&changed_starter("filler", "legal = placements(", &crash), "filler bot");
        assert_eq!(names(&checks), ["largest-board"]);
        assert_eq!(checks[0]["fix"].as_str().unwrap().contains("Size arrays"), is_guessed);
    }
}

#[test]
fn a_bot_that_is_killed_while_it_saves_is_told_how_to_get_longer() {
    let lab = Lab::new();
    let save = format!("sleep 0.6; touch {}", lab.path("saved").display());
    lab.script("bot", &format!("echo random; echo 1 1; cat > /dev/null; {save}"));
    let game = "battleship --p1 ./bot --shots 1";
    assert_has(
        event(&lab.play(game), "note").unwrap()["message"].as_str().unwrap(),
        &["250ms", "--exit-time"],
    );
    assert!(!lab.path("saved").exists());
    assert!(event(&lab.play(&format!("{game} --exit-time 20s")), "note").is_none());
    lab.run("rm saved; referee compare battleship ./bot builtin:random --shots 1 --games 2 --exit-time 20s; ls saved").ok();
}

#[test]
fn a_breakpoint_is_named_and_the_tutorials_way_to_debug_works() {
    if !has(&["python3", "script"]) {
        return;
    }
    let before_choice = |code: &str| {
        changed_starter("filler", "legal = placements(", &format!("{code}\n        legal = placements("))
    };
    let events = before_choice("breakpoint()").play("filler --p1 bot --time none");
    assert_eq!(event(&events, "fault").unwrap()["cause"], "debugger");

    let tutorial = std::fs::read_to_string(crate::support::project("docs/tutorial.md")).unwrap();
    let lab = before_choice(tutorial.split('`').find(|code| code.contains("pdb.Pdb")).unwrap());
    lab.run("referee new filler plain && referee play filler --p1 plain --log log -q && referee extract log --seat 1 > input.txt").ok();
    let session =
        "printf 'p len(board) * 1000\\nq\\n' | script -qc 'python3 bot/bot.py < input.txt' /dev/null";
    assert_has(&lab.run(session).stdout, &["15000"]);
}

#[test]
fn an_undecided_comparison_says_who_leads() {
    let compare = "referee compare reversi builtin:random builtin:champion --size 3 --games 4 --seed 1";
    assert_has(&Lab::new().run(compare).stdout, &["Too few games to be sure", "champion leads random"]);
}

#[test]
fn a_slow_start_within_the_start_up_time_costs_no_check() {
    let lab = Lab::new();
    lab.run("referee new filler --lang c bot && cc -O2 -o quick bot/bot.c").ok();
    lab.script("slow", &format!("sleep 0.6; exec {}", lab.path("quick").display()));
    let checks = unpassed_checks(&lab, "filler ./slow --time 400ms");
    assert!(checks.is_empty(), "{checks:?}");
}
