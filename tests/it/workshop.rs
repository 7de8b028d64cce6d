//! Starters, the checklist, and the cause of each planted bug.

use serde_json::Value;

use crate::support::{GAMES, Lab, assert_has, event, has};

fn starters_play(language: &str, tools: &[&str], games: &[&str]) {
    if !has(tools) {
        return;
    }
    let lab = Lab::new();
    let sandbox = if cfg!(target_os = "linux") { "--sandbox=best-effort" } else { "" };
    for game in games {
        assert_has(
            &lab.run(&format!("referee new {game} --lang {language} {game}")).ok(),
            &[&format!("referee play {game} --p1 ./{game}")],
        );
        let other_form = match *game {
            "filler" => "--dialect 01edu",
            "battleship" => "--rules course",
            _ => "--series",
        };
        for seat in [format!("--p1 {game} {sandbox}"), format!("--p2 {game} {other_form}")] {
            let events = lab.play(&format!("{game} {seat} --seed 1"));
            assert_eq!(event(&events, "fault").or(event(&events, "note")), None, "{game} {seat}");
        }
    }
}

#[test]
fn the_compiled_starters_play() {
    starters_play("c", &[], &GAMES);
    starters_play("rust", &["rustc"], &GAMES);
    starters_play("java", &["javac"], &GAMES);
    starters_play("go", &["go"], &GAMES);
}

#[test]
fn the_interpreted_starters_play() {
    starters_play("python", &["python3"], &GAMES);
    starters_play("javascript", &["node"], &GAMES);
    starters_play("sh", &[], &["battleship"]);
}

#[test]
fn each_reversi_starters_rules_pass_its_own_test_and_a_mistake_fails_it() {
    for (language, tool, test, source, right, wrong) in [
        ("python", "python3", "test_rules.py", "bot.py", "(1, -1)", "(1, 1)"),
        ("c", "cc", "test_rules.c", "bot.c", "far >= 0", "far > 0"),
        ("rust", "rustc", "test_rules.rs", "bot.rs", "1..=run", "1..run"),
        ("javascript", "node", "test_rules.mjs", "bot.mjs", "? null", "? 0"),
        ("java", "javac", "TestRules.java", "Bot.java", "taken.add(move);", ""),
        ("go", "go", "rules_test.go", "bot.go", "after.mover = now.mover", ""),
    ] {
        if !has(&[tool]) {
            continue;
        }
        let lab = Lab::new();
        lab.run(&format!("referee new reversi --lang {language} .")).ok();
        // The test's first comment has the two commands that run it.
        let text = lab.read(test);
        let commands = text.lines().skip_while(|line| !line.contains("referee positions")).take(2);
        let commands: Vec<&str> =
            commands.map(|line| line.trim_start_matches(['/', '!', '*', ' '])).collect();
        assert_has(&lab.run(&commands.join(" --seed 1 && ")).ok(), &["positions agree"]);
        lab.run("referee play reversi --p1 'yes pass' --log log; referee positions log >> positions.jsonl")
            .ok();
        assert_has(&lab.run(commands[1]).ok(), &["positions agree"]);
        lab.write(source, lab.read(source).replacen(right, wrong, 1));
        let failed = lab.run(&format!("rm -rf __pycache__ *.class; exec 2>&1; {}", commands[1]));
        assert!(failed.code != Some(0) && failed.stdout.contains("is wrong"), "{}", failed.stdout);
    }
}

#[test]
fn new_overwrites_nothing_and_a_folder_is_rebuilt_only_when_it_changes() {
    let lab = Lab::new();
    lab.write("mine/bot.toml", "precious")
        .run("referee new reversi --lang c mine")
        .exits(1, &["never overwritten"]);
    assert!(lab.read("mine/bot.toml") == "precious" && !lab.path("mine/bot.c").exists());
    lab.run("referee new reversi --lang c bot && referee play reversi --p1 bot").exits(0, &["building bot"]);
    assert_eq!(lab.run("referee play reversi --p1 bot").stderr, "");
    lab.run("echo oops >> bot/bot.c; referee play reversi --p1 bot")
        .exits(1, &["the build of bot failed", "bot.c:", "oops"]);
}

/// A starter in the folder `bot`, with one piece of its source replaced.
fn planted(game: &str, language: &str, old: &str, new: &str) -> Lab {
    let (lab, source) = (Lab::new(), if language == "c" { "bot/bot.c" } else { "bot/bot.py" });
    lab.run(&format!("referee new {game} --lang {language} bot")).ok();
    assert!(lab.read(source).contains(old), "{old}");
    lab.write(source, lab.read(source).replacen(old, new, 1));
    lab
}

#[test]
fn play_names_each_planted_bug() {
    let shot = "struct cell shot = choose(&position);";
    let before_shot = |code: &str| format!("{code} {shot}");
    for (game, language, old, new, named) in [
        ("battleship", "c", "fflush(stdout);", "", "Flush stdout"),
        ("battleship", "c", shot, &before_shot("puts(\"here\");"), "debug output to stderr"),
        ("battleship", "c", "shot.row, shot.column", "shot.column, shot.row", "row and column swapped"),
        ("battleship", "c", "row + 1, column + 1", "row, column", "counting from 0"),
        (
            "battleship",
            "c",
            shot,
            &before_shot("static int turn = 1; if (++turn == 30) *(volatile int *)0 = 1;"),
            "turn 30, crash: it was killed by SIGSEGV",
        ),
        ("battleship", "c", shot, &before_shot("for (;;) {}"), "endless loop"),
        ("battleship", "python", "unknown or [(1, 1)]", "unknown[100]", "IndexError"),
        ("reversi", "python", ", flush=True", "", "Flush stdout"),
        ("reversi", "c", "move.q, move.r, -move.q", "move.r, move.q, -move.q", "q and r swapped"),
        (
            "filler",
            "c",
            "anfield ? column : row, anfield ? row : column",
            "column, row",
            "row and column swapped",
        ),
        ("bytebattles", "c", "if (best)", "puts(\"ability 0 a\"); if (0)", "counting from 0"),
    ] {
        if language == "c" || has(&["python3"]) {
            let lab = planted(game, language, old, new);
            lab.run(&format!(
                "referee play {game} --p1 bot --p2 builtin:random --seed 2 --time 1 --startup 2"
            ))
            .exits(0, &[named]);
        }
    }
}

#[test]
fn a_crash_with_no_move_left_is_no_fault_but_is_explained() {
    let lab = Lab::new();
    lab.write("map", "O#..\n##..\n....\n...X\n").script("bot", "echo IndexError >&2; exit 1");
    assert!(event(&lab.play("filler --map map --p1 ./bot --seed 3 --log log"), "fault").is_none());
    assert_has(&lab.run("referee explain log").ok(), &["That is no fault, but it exited", "IndexError"]);
}

#[test]
fn explain_shows_a_fault_and_its_commands_reproduce_it() {
    let lab = planted(
        "filler",
        "c",
        "fflush(stdout);",
        "fflush(stdout); fputs(\"pondering\\n\", stderr); anfield = 0; seat = 2;",
    );
    lab.run("referee play filler --p1 bot --seed 42 --log log").exits(0, &["referee explain log"]);
    let text = lab.run("referee explain log").ok();
    assert_has(
        &text,
        &[
            "on its turn 2: illegal",
            "[X]",
            "opponent's cell",
            "It sent",
            "Legal was",
            "It took",
            "| pondering",
        ],
    );
    let commands: Vec<&str> =
        text.lines().filter(|line| line.starts_with("  referee ") || line.starts_with("  (cd ")).collect();
    let reply = event(&crate::support::json_lines(&lab.read("log")), "fault").unwrap()["reply"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(lab.run(&commands[..2].join("\n")).ok().lines().last(), Some(&*reply));
    lab.run(commands[2]).exits(0, &["turn 2, illegal"]);
}

fn failed_checks(lab: &Lab, arguments: &str) -> Vec<String> {
    let ran = lab.run(&format!("referee check {arguments} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let failed: Vec<&Value> =
        report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed").collect();
    assert!(
        failed.iter().all(|check| check["fix"].is_string())
            && ran.code == Some(i32::from(!failed.is_empty()))
    );
    failed.iter().map(|check| check["check"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_general_check_has_a_player_that_fails_it() {
    let go = "struct hex move = choose(&position);";
    let before = |code: &str| format!("{code} {go}");
    for (old, new, check) in [
        ("int count;", "int count;", None),
        ("int count;", "int count; return 1;", Some("starts")),
        ("fflush(stdout);", "", Some("flushes")),
        (go, &before("puts(\"hm\");"), Some("clean-stdout")),
        (go, &before("for (;;) {}"), Some("in-time")),
        (go, &format!("{go} if (position.mover == 'O') move.q = 99;"), Some("first-seat")),
        (go, &before("position.mover = 'O';"), Some("second-seat")),
        ("radius = count / 2;", "radius = count < 11 ? 5 : count / 2;", Some("smallest-board")),
        ("radius = count / 2;", "radius = count / 2; if (count > 17) abort();", Some("largest-board")),
        ("    }\n    return 0;", "} for (;;) {}", Some("end-of-input")),
    ] {
        let lab = planted("reversi", "c", old, new);
        assert_eq!(failed_checks(&lab, "reversi bot --time 1 --startup 1"), Vec::from_iter(check));
    }
    // It takes each read for a whole prompt.
    let lab = Lab::new();
    lab.script("bot", "while text=$(dd bs=65536 count=1 2> /dev/null); [ \"$text\" ]; do case $text in *'go move') echo pass;; gridref*[OX]|end*) ;; *) exit 1;; esac; done");
    assert_eq!(failed_checks(&lab, "reversi ./bot"), ["prompt-in-parts"]);
}

#[test]
fn each_filler_check_has_a_player_that_fails_it() {
    // It never lets a piece hang over an edge.
    assert_eq!(failed_checks(&Lab::with("first"), "filler ./first"), ["plays-on"]);
    for (old, new, options, check) in [
        (
            "if (scanf(\"$$$ exec p%d%*[^\\n]\", &seat) != 1)",
            "char path[999]; if (scanf(\"$$$ exec p%d : %s\", &seat, path) != 2 || !strstr(path, \"/bot]\"))",
            "",
            "any-name",
        ),
        ("\"%d %d\\n\"", "\"%d %d\\r\\n\"", "--dialect 01edu", "original-accepts"),
    ] {
        assert_eq!(
            failed_checks(&planted("filler", "c", old, new), &format!("filler bot {options}")),
            [check]
        );
    }
}

#[test]
fn the_tutorials_commands_run_and_print_what_it_says() {
    if !has(&["python3", "git"]) {
        return;
    }
    Lab::new().follow("docs/tutorial.md");
}

#[test]
fn list_and_completions_name_everything() {
    let lab = Lab::new();
    assert_has(&lab.run("referee list").ok(), &["bytebattles", "builtin:champion", "--map pillars", "java"]);
    assert_has(&lab.run("referee completions bash").ok(), &["tournament", "--ability1"]);
}
