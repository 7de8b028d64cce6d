//! Games whose rules write the players' text: Gomocup, Planet Wars, CodinGame and UCI.

use serde_json::{Value, json};

use crate::support::{Lab, assert_has, event, has, json_lines, skip};

/// A Gomoku bot that records its input, and plays down the column `$1`, chatting as it goes.
const COLUMN_BOT: &str = r#"row=0
while read -r word rest; do
  echo "$word${rest:+ $rest}" >> "heard-$1"
  case $word in
    START) echo "a banner"; printf 'OK\r\n' ;;
    BEGIN | TURN | DONE) echo "MESSAGE thinking"; echo "$1,$row"; echo "DEBUG done"; row=$((row + 1)) ;;
    END) exit ;;
  esac
done"#;

fn with_python() -> Option<Lab> {
    has(&["python3"]).then(Lab::new)
}

fn first_fault(lab: &Lab, arguments: &str) -> Value {
    event(&lab.play(arguments), "fault").unwrap().clone()
}

#[test]
fn a_gomoku_bot_hears_gomocups_protocol_and_nothing_else() {
    let Some(lab) = with_python() else { return };
    lab.script("bot", COLUMN_BOT);
    lab.run("referee play gomoku --p1 './bot 0' --p2 './bot 5' --size 15 --time 2 --log game.jsonl").ok();
    let info = "START 15\nINFO game_type 1\nINFO rule 0\nINFO max_memory 0\nINFO timeout_turn 2000\nINFO timeout_match 0\n";
    assert_eq!(lab.read("heard-0"), format!("{info}BEGIN\nTURN 5,0\nTURN 5,1\nTURN 5,2\nTURN 5,3\nEND\n"));
    for (seat, heard) in [(1, "heard-0"), (2, "heard-5")] {
        assert_eq!(lab.run(&format!("referee extract game.jsonl --seat {seat}")).ok(), lab.read(heard));
    }
    let mut log = json_lines(&lab.read("game.jsonl"));
    log.retain(|event| event["event"] != "note");
    assert_eq!(
        json!([log[1]["reply"], log[1]["stderr"], log.last().unwrap()["winner"]]),
        json!(["0,0", "a banner\nMESSAGE thinking\n", 1])
    );
    lab.run("referee verify game.jsonl && referee explain game.jsonl && visualizer game.jsonl").ok();

    // A bot that takes over is told the board, and the rules judge its reply.
    let board = "BOARD\n0,0,1\n5,0,2\n0,1,1\n5,1,2\nDONE\n";
    let ask = |column: u8| lab.run(&format!("referee ask './bot {column}' game.jsonl --move 4 --json"));
    assert_eq!(ask(9).json()["legal"], true);
    assert_eq!(lab.read("heard-9"), format!("{info}{board}END\n"));
    assert_has(&ask(5).exits(1, &[]).stdout, &["has a stone already"]);
    assert_eq!(lab.run("referee extract game.jsonl --seat 1 --turn 3 --only").ok(), format!("{info}{board}"));
    lab.run("referee play gomoku --from game.jsonl --move 4 --p1 './bot 7' --p2 './bot 8' --time 1 --bank 3 --log more.jsonl").ok();
    assert_has(
        &lab.read("heard-7"),
        &[&format!(
            "INFO timeout_turn 1000\nINFO timeout_match 4000\nINFO time_left 4000\n{board}INFO time_left 4000\nTURN 8,0\n"
        )],
    );
    assert_eq!(
        lab.run("referee verify more.jsonl >&2 && referee extract more.jsonl --seat 2").ok(),
        lab.read("heard-8")
    );
}

#[test]
fn the_rules_know_what_is_left_of_each_bank() {
    let Some(lab) = with_python() else { return };
    lab.script("bot", &COLUMN_BOT.replace("echo \"MESSAGE thinking\";", "[ $row = 1 ] && sleep 0.6;"));
    lab.run("referee play gomoku --p1 './bot 0' --p2 './bot 5' --time 0.2 --bank 5 --log game.jsonl && referee verify game.jsonl").ok();
    let heard = lab.read("heard-0");
    let left: Vec<u32> =
        heard.lines().filter_map(|line| line.strip_prefix("INFO time_left ")?.parse().ok()).collect();
    assert!(left[1] == 5200 && left[2] <= 4900 && left[2] > 2000, "{left:?}");
}

#[test]
fn six_in_a_row_win_only_in_freestyle_and_renju_is_refused() {
    let Some(lab) = with_python() else { return };
    lab.write("opening", "0,0 9,0 0,1 9,2 0,2 9,4 0,4 9,6 0,5 9,8 # Player 1 has a gap at 0,3.");
    lab.script("bot", "read -r a; echo OK; while read -r a && [ \"$a\" != DONE ]; do :; done; echo 0,3");
    let winner = |rule: &str| {
        lab.play(&format!("gomoku --map opening --rule {rule} --p1 ./bot")).last().unwrap()["winner"].clone()
    };
    assert_eq!([winner("freestyle"), winner("standard")], [1, 2]);
    lab.run("referee play gomoku --rule renju").exits(1, &["Renju is not supported"]);
    lab.run("referee play gomoku --map opening --size 5").exits(1, &["the map's move 9,0", "off the board"]);
}

#[test]
fn each_way_to_break_a_wire_has_its_own_cause() {
    let Some(lab) = with_python() else { return };
    let waits = "while read -r line; do :; done";
    for (game, script, cause, said) in [
        ("gomoku", format!("echo ERROR too large; {waits}"), "wrong-handshake", "a refusal of \"START 20\""),
        ("gomoku", format!("echo hello; {waits}"), "no-handshake", "hello"),
        ("gomoku", "echo OK; exec yes MESSAGE more".to_owned(), "chatter-flood", "MESSAGE more"),
        ("gomoku", format!("echo OK; echo 3 4; {waits}"), "only-chatter", "looks like `10,7`"),
        ("gomoku", "echo OK; tr -d '\\n' < /dev/zero | tr '\\0' 1".to_owned(), "endless-line", "65536"),
        ("gomoku", format!("echo OK; echo 20,3; {waits}"), "illegal-move", "off the board"),
        (
            "gomoku",
            format!("echo OK; echo 3,3; echo 3,3; echo 4,4; {waits}"),
            "extra-lines",
            "column 3, row 3",
        ),
        ("planets", waits.to_owned(), "wants-more-input", "the line `go`"),
        ("planets", "exec yes 1 2 0".to_owned(), "endless-reply", "the line `go`"),
        ("planets", format!("echo 1 2 0; {waits}"), "unfinished-reply", "the line `go`"),
        ("planets", format!("echo 1 0 60; echo 1 0 60; echo go; {waits}"), "illegal-move", "has 40 ships"),
    ] {
        lab.script("bot", &script);
        let fault = first_fault(&lab, &format!("{game} --p1 ./bot --p2 builtin:random --time 1 --startup 0"));
        assert_eq!(json!([fault["cause"], fault["seat"]]), json!([cause, 1]), "{fault}");
        assert_has(fault["message"].as_str().unwrap(), &[said]);
    }
}

#[test]
fn a_submission_plays_the_program_that_the_game_names() {
    let Some(lab) = with_python().filter(|_| has(&["make"])) else { return };
    lab.run("referee new gomoku --lang python ann && rm ann/bot.toml && (echo '#!/usr/bin/env python3'; cat ann/bot.py) > ann/brain.txt").ok();
    lab.write("ann/bot.py", "input()")
        .write("ann/Makefile", "NAME = pbrain-ann\nall:\n\tinstall brain.txt $(NAME)\n");
    let report = lab.run("referee check gomoku ann --json").exits(0, &["playing pbrain-ann (Make)"]).json();
    assert_eq!(report["checks"].as_array().unwrap().last().unwrap()["check"], "board");
}

#[test]
fn a_games_own_checks_are_marked_and_its_rules_are_needed_to_judge_a_sample() {
    let Some(lab) = with_python() else { return };
    lab.run("referee new game --from gomoku mine && sed -i 's/^name = .*/name = \"mine\"/' mine/game.toml")
        .ok();
    lab.write("mine/maps/centre.txt", "0,0 9,9 0,1 9,11 0,2 9,13 0,3 9,15");
    let check = "[checks.takes-a-win]\ntitle = 'takes a win'\nfix = 'Count.'\nmap = 'centre'\nfirst_reply = ['0,4']\n";
    lab.write("mine/game.toml", lab.read("mine/game.toml") + check);
    lab.write("rubric.toml", "[[item]]\nname = 'Wins'\ncheck = 'takes-a-win'\npoints = 10");
    lab.run("referee new mine --lang c plain").ok();
    let rows = lab
        .run("referee grade mine plain mine/attacker --rubric rubric.toml --out marks --sandbox=off --json")
        .json();
    assert_eq!(
        json!([[rows[0]["id"], rows[0]["score"]], [rows[1]["id"], rows[1]["score"]]]),
        json!([["plain", 0.0], ["attacker", 10.0]])
    );
    lab.run("referee play mine --map centre --log game.jsonl && referee check mine --games 2").ok();
    let legal = |options: &str| {
        lab.run(&format!("referee ask plain game.jsonl --move 0 --json {options}")).json()["legal"].clone()
    };
    assert_eq!([legal(""), legal("--game mine")], [Value::Null, json!(true)]);
    lab.write("mine/game.toml", lab.read("mine/game.toml").replace("\"DEBUG\"", "'two words'"));
    lab.run("referee play mine").exits(1, &["each item of `chatter` is one word"]);
}

#[test]
fn planets_battles_follow_the_contests_rules() {
    let Some(lab) = with_python() else { return };
    // Both fleets need two turns to the middle planet, and arrive together.
    lab.write("map", "P 0 0 1 50 1\nP 4 0 2 50 1\nP 2 0 0 10 3 # the middle\n");
    lab.script(
        "bot",
        "tee heard-$1 | { echo \"$1 2 $2\"; while read -r line; do [ \"$line\" = go ] && echo go; done; }",
    );
    let last_scores = |ships: u8| {
        lab.play(&format!("planets --map map --turns 3 --p1 './bot 0 30' --p2 './bot 1 {ships}'"))
            .pop()
            .unwrap()["scores"]
            .clone()
    };
    assert_eq!([last_scores(30), last_scores(18)], [json!([23, 23]), json!([23 + 12 + 3, 35])]);
    assert_has(
        &lab.read("heard-1"),
        &["go\nP 0.0 0.0 2 21 1\nP 4.0 0.0 1 33 1\nP 2.0 0.0 0 10 3\nF 2 30 0 2 2 1\nF 1 18 1 2 2 1\ngo\n"],
    );
    lab.write("map", "P 0 0 1 50\n").run("referee play planets --map map").exits(1, &["line 1 of the map"]);
}

#[test]
fn the_planets_starter_beats_a_bot_that_does_nothing() {
    let Some(lab) = with_python().filter(Lab::has_sandbox) else { return };
    let standings = lab.run("referee new planets mybot >&2 && referee tournament planets mybot builtin:idle --rounds 3 --logs all --out cup --json").json();
    assert_eq!(json!([standings[0]["id"], standings[0]["wins"]]), json!(["mybot", 6]));
    lab.run("referee verify cup && referee play planets --p2 builtin:random --turns 20 --log game.jsonl && referee ask mybot game.jsonl --move 7").ok();
}

/// A lab with our own referee in `relay.jar`, and a bot that prints its argument on both lines of each reply.
fn with_relay() -> Option<Lab> {
    let lab = with_python().filter(|_| has(&["javac", "jar"]))?;
    lab.run("javac -d classes $(find \"$PROJECT/tests/games/relay\" -name '*.java') && jar cf relay.jar -C classes .").ok();
    lab.script("bot", "while read -r word rest; do if [ \"$word\" = turn ]; then echo $1; echo $1; fi; done");
    Some(lab)
}

#[test]
fn a_codingame_referee_plays_any_number_of_seats() {
    let Some(lab) = with_relay() else { return };
    lab.script("late", "read -r a; read -r b; echo 1; echo 1; read -r c; sleep 5");
    lab.run("referee play codingame --jar relay.jar --league 2 --seats 3 --p1 './bot 1' --p2 ./late --p3 './bot 2' --log game.jsonl").ok();
    let log = json_lines(&lab.read("game.jsonl"));
    assert_eq!(
        json!([log.last().unwrap()["scores"], log.last().unwrap()["ranks"]]),
        json!([[8, -1, 16], [2, 3, 1]])
    );
    assert_has(event(&log, "fault").unwrap()["message"].as_str().unwrap(), &["within 700ms"]);
    assert_eq!(lab.run("referee extract game.jsonl --seat 3").ok(), "hello 2\nturn 1\nturn 2\n");
    assert_has(&lab.run("referee verify game.jsonl && visualizer game.jsonl").ok(), &["Player 3 has 8"]);
    for command in [
        "ask ./bot game.jsonl --move 2",
        "play codingame --from game.jsonl --move 2",
        "play codingame --opening 2",
    ] {
        lab.run(&format!("referee {command}")).exits(1, &["cannot resume in mid-game"]);
    }
    lab.write("test1.json", r#"{"testIn": "100"}"#);
    assert_eq!(
        lab.play("codingame --jar relay.jar --seats 1 --map test1.json --p1 './bot 3'").last().unwrap()["scores"],
        json!([112])
    );
}

#[test]
fn a_codingame_referee_starts_anew_for_each_game_and_its_failure_blames_nobody() {
    let Some(lab) = with_relay().filter(Lab::has_sandbox) else { return };
    lab.run("referee new game --from codingame relay && cp relay.jar relay").ok();
    lab.run("referee tournament ./relay './bot 2' builtin:random --idle 1 --rounds 2 --jobs 1 --out cup")
        .ok();
    let mut scores: Vec<Value> =
        json_lines(&lab.read("cup/games.jsonl")).iter().map(|game| game["scores"].clone()).collect();
    scores.dedup_by(|later, earlier| later[0] == earlier[1] && later[1] == earlier[0] || later == earlier);
    assert!(scores == [json!([8, 4])] || scores == [json!([4, 8])], "{scores:?}");
    lab.run("referee play ./relay --p1 './bot boom'")
        .exits(1, &["no player is to blame", "the referee's own bug"]);
    lab.run("referee play codingame").exits(1, &["give the referee's jar as --jar"]);
    lab.run("referee play codingame --jar relay/game.toml").exits(1, &["--jar must hold the game"]);
    lab.run("referee play ./relay --seats 1").exits(1, &["needs a test case"]);
}

#[test]
fn stockfish_plays_chess_over_uci() {
    let Some(lab) = has(&["/usr/games/stockfish"]).then(Lab::new).filter(Lab::has_sandbox) else { return };
    let run = |command: &str| {
        lab.run(&format!("PATH=\"$PROJECT/target/open-spiel/bin:$PATH:/usr/games\"; {command}"))
    };
    if run("cp -r \"$PROJECT/games/chess\" . && python3 -c 'import chess'").code != Some(0)
        && !skip("python-chess")
    {
        return;
    }
    let standings = run("referee tournament ./chess stockfish builtin:random --depth 3 --rounds 1 --opening 2 --logs all --out cup --json").json();
    assert_eq!(json!([standings[0]["id"], standings[0]["wins"]]), json!(["stockfish", 2]));
    run("referee verify cup --game chess").ok();
    run("referee play ./chess --p1 stockfish --fen '6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1' --time 0.5 --log mate.jsonl").ok();
    assert_has(&lab.read("mate.jsonl"), &["go movetime 400", "bestmove a1a8", "info depth", "checkmate"]);
}

#[test]
fn the_pages_commands_work() {
    if let Some(lab) = with_python().filter(Lab::has_sandbox) {
        lab.follow("docs/existing-bots.md");
    }
}

#[test]
fn check_reports_a_line_that_the_protocol_does_not_allow_and_runs_the_other_checks() {
    let Some(lab) = with_python() else { return };
    lab.run("referee new gomoku --lang python ann && sed -i 's/^        if command in .*/&\\n            print(size)/' ann/bot.py").ok();
    let report = lab.run("referee check gomoku ann").exits(1, &[]).stdout;
    assert_has(&report, &["FAIL    keeps stdout clean", "it printed \"20\"", "1 of 9 checks failed"]);
    assert!(!report.contains("skipped"), "{report}");
}
