//! Games whose rules are another program.

use serde_json::json;

use crate::support::{Lab, assert_has, event, has, json_lines, project, skip};

const RULES: &str = "connect4/rules.py";

fn with_connect_four() -> Option<Lab> {
    let lab = Lab::new();
    lab.run("referee new game --lang python connect4").ok();
    has(&["python3"]).then_some(lab)
}

/// Has the rules run `python` just before they print each answer.
fn plant(lab: &Lab, python: &str) {
    let sound = std::fs::read_to_string(project("games/connect4/python/rules.py")).unwrap();
    let last = "        print(json.dumps(answer)";
    assert!(sound.contains(last));
    lab.write(RULES, sound.replace(last, &format!("        {python}\n{last}")));
}

#[test]
fn the_pages_commands_work_and_a_log_outlives_its_rules() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    lab.follow("docs/your-own-game.md");
    let events = json_lines(&lab.read("game.jsonl"));
    let by_hand = lab.run("referee extract game.jsonl --seat 1 | python3 mybot/bot.py").ok();
    let own =
        events.iter().filter(|it| it["seat"] == 1).map(|it| format!("{}\n", it["reply"].as_str().unwrap()));
    assert_eq!(by_hand, own.collect::<String>());
    lab.run("referee verify results --game connect4").ok();
    let unjudged = lab.run("referee verify results");
    assert_eq!((unjudged.stdout.as_str(), unjudged.stderr.matches("--game DIR").count()), ("", 1));
    unjudged.exits(1, &[]);
    let again = lab.play("./connect4 --from game.jsonl --move 3 --p1 mybot --p2 replay:game.jsonl");
    assert_eq!(again.last().unwrap()["digest"], events.last().unwrap()["digest"]);

    lab.write(RULES, "open('../ran', 'w')");
    assert_has(&lab.run("referee explain game.jsonl").ok(), &["X", "referee play ./connect4 --p1"]);
    lab.run(
        "visualizer game.jsonl && visualizer game.jsonl --html a.html && visualizer game.jsonl --gif a.gif",
    )
    .ok();
    assert_eq!(lab.run("referee ask mybot game.jsonl --move 2 --json").json()["reply"], events[3]["reply"]);
    lab.run("referee ask 'echo 7' game.jsonl --move 2").exits(1, &[]);
    lab.run("referee verify game.jsonl").exits(1, &["--game DIR"]);
    lab.run("referee review game.jsonl --seat 1")
        .exits(1, &["has no reviewer", "can be reviewed: battleship, filler"]);
    assert!(!lab.path("ran").exists());
}

#[test]
fn the_series_commands_take_a_folder() {
    let Some(lab) = with_connect_four() else { return };
    lab.run("referee check connect4 connect4/starter --rows 5").ok();
    let graded = lab.run("referee grade connect4 connect4/starter --out marks --json").json();
    assert!(graded[0]["score"].as_f64() > Some(29.0), "{graded}");
    plant(&lab, "open('../starts', 'a').write(str(__import__('os').getpid()) + '\\n')");
    let sandbox = if lab.has_sandbox() { "--sandbox" } else { "" };
    lab.run(&format!(
        "referee compare connect4 connect4/starter builtin:random --games 12 --jobs 2 {sandbox}"
    ))
    .ok();
    let processes = lab.run("sort -u starts | wc -l").ok();
    assert!(processes.trim().parse::<u32>().unwrap() <= 2, "{processes}");
    if has(&["parallel", "rsync"]) {
        lab.write("hosts", ":\n");
        let cycles =
            "referee tournament \"$PROJECT/games/lightcycles\" builtin:roomy builtin:random --seed 1 --json";
        let [here, there] =
            ["--out a", "--out b --hosts hosts"].map(|place| lab.run(&format!("{cycles} {place}")).json());
        assert_eq!((&here[0]["id"], &here[0]["wins"]), (&there[0]["id"], &there[0]["wins"]));
        assert_eq!(here[0]["id"], "builtin:roomy");
    }
}

#[test]
fn players_are_judged_by_the_rules_words() {
    let Some(lab) = with_connect_four() else { return };
    let events = lab.play("connect4 --rows 4 --p1 'yes 2' --p2 'yes (2)' --log log");
    let fault = event(&events, "fault").unwrap();
    assert_eq!((&fault["kind"], &fault["marks"][0]["column"]), (&json!("illegal"), &json!(2)));
    assert_has(&lab.run("referee explain log").ok(), &["that column is full", "[O]"]);
    assert_eq!(event(&lab.play("connect4 --p1 'yes thinking'"), "fault").unwrap()["cause"], "debug-output");
    let person = lab
        .run("printf '9\\n0\\n0\\n0\\n0\\n' | referee play connect4 --p1 human --p2 'yes 1' --format text");
    assert_has(
        &person.ok(),
        &["Refused: \"9\" is not a move: expected a column", "(human) wins: four in a line"],
    );
    lab.run("referee play connect4 --rows 3").exits(1, &["connect4: --rows and --columns are from 4 to 20"]);
}

#[test]
fn a_bug_in_the_rules_stops_the_run_and_blames_no_player() {
    let Some(lab) = with_connect_four() else { return };
    lab.write(
        "connect4/game.toml",
        format!("timeout = 3\nmax_moves = 42\n{}", lab.read("connect4/game.toml")),
    );
    for (bug, said) in [
        ("1 / 0", "ZeroDivisionError"),
        ("__import__('time').sleep(99)", "no whole line within 3"),
        ("sys.stdout.write('x' * 3000000)", "more than 1 MiB"),
        ("print('hello')", "debugging output goes to stderr"),
        ("answer = {'illegal': 'no'}", "had listed as legal"),
        ("answer['legal'] = []", "no `legal` move"),
        ("answer['to_move'] = 3", "`to_move`: in this game a seat is 1 or 2"),
        ("answer['view']['go'] = 3", "cannot be named \"go\""),
        ("answer['draw'] = {'text': []}", "draw.text: invalid type"),
        ("answer['veiw'] = 3", "unknown field `veiw`"),
        ("game = Game(6, 7); answer = game.position(1, [])", "max_moves"),
    ] {
        plant(&lab, &format!("if message['type'] == 'reply': {bug}"));
        let ran =
            lab.run("referee play connect4 --seed 1").exits(1, &["no player is to blame", "\"reply\"", said]);
        assert!(!ran.stdout.contains("\"fault\"") && !ran.stdout.contains("\"end\""), "{bug}");
    }
}

#[test]
fn a_series_resumes_once_the_rules_are_mended() {
    let Some(lab) = with_connect_four() else { return };
    let tournament = "referee tournament connect4 connect4/starter builtin:random --rounds 4 --jobs 1 --seed 1 --json --out";
    plant(&lab, "starts = locals().get('starts', 0) + (message['type'] == 'start'); assert starts < 6");
    lab.run(&format!("{tournament} out")).exits(1, &["AssertionError"]);
    let kept = lab.run("cat out/*.jsonl | wc -l").ok().trim().parse::<u32>().unwrap();
    assert!((1..8).contains(&kept), "{kept}");
    plant(&lab, "pass");
    let resumed = lab
        .run(&format!("{tournament} out"))
        .exits(0, &["have changed", &format!("after {kept} of 8")])
        .json();
    assert_eq!(resumed[0]["wins"], lab.run(&format!("{tournament} fresh")).json()[0]["wins"]);
    lab.run("referee verify out --game connect4").exits(0, &["have changed"]);
    plant(&lab, "answer['scores'] = [1, 0]");
    lab.run("referee verify fresh --game connect4").exits(1, &["have changed"]);
}

#[test]
fn check_finds_flaws_in_the_rules() {
    let Some(lab) = with_connect_four() else { return };
    for (bug, said) in [
        ("if 'view' in answer: answer['result'] = str(__import__('os').getpid())", "do not repeat"),
        ("if 'malformed' in answer: game.board[-1][0] = 'O'", "a refused move changed the game"),
        ("if 'malformed' in answer: answer = game.position(1, [])", "had not listed"),
        ("if message.get('reply') == '6': answer = {'illegal': 'off by one'}", "had listed as legal"),
    ] {
        plant(&lab, bug);
        lab.run("referee check connect4 --games 3").exits(1, &[said]);
    }
    lab.run("referee check \"$PROJECT/games/lightcycles\" --games 20").ok();
}

#[test]
fn a_wrong_game_toml_is_explained() {
    let lab = Lab::new();
    for (text, said) in [
        ("name = 'filler'\ncommand = 'true'", "another `name`"),
        ("name = 'My Game'\ncommand = 'true'", "cannot be a name"),
        ("name = 'g'\ncomand = 'true'", "line 2"),
        ("name = 'g'\ncommand = 'nonesuch rules'", "nonesuch"),
        ("name = 'g'\ncommand = 'true'\n[options]\ntime = {default = 1}", "another name"),
        ("name = 'g'\ncommand = 'true'\n[options]\nodds = {default = 0.5}", "whole number"),
        ("name = 'g'\ncommand = 'true'\n[starters]\nc = 'gone'", "must be a folder"),
        ("name = 'g'\ncommand = 'true'\nbuild = 'echo oops >&2; false'", "oops"),
    ] {
        lab.write("g/game.toml", text).run("referee play g").exits(1, &[said]);
    }
    lab.run("referee play ./nowhere").exits(2, &["a folder that has a game.toml"]);
}

#[test]
fn a_waiting_move_is_not_in_what_the_opponent_is_sent() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    let sent_to_second = |first_move: &str| {
        lab.play(&format!("\"$PROJECT/games/lightcycles\" --p1 'yes {first_move}' --legal-moves --p2 'json:yes up' --seed 2 --log log"));
        lab.run("referee extract log --seat 2 --turn 1").ok()
    };
    assert_eq!(sent_to_second("left"), sent_to_second("DOWN"));
    assert_has(
        &lab.run("referee extract log --seat 1 --turn 1").ok(),
        &["size 15\nseats 2\nyou ", "board 15 15\n", "legal 4\nup\n", "go move\n"],
    );
}

#[test]
fn the_javascript_rules_are_the_python_rules() {
    let Some(lab) = with_connect_four().filter(|_| has(&["node"])) else { return };
    lab.run("referee new game --lang js other && referee check other --games 20").ok();
    lab.run("referee compare other other/starter builtin:random --games 10 --out out && referee verify out --game connect4").ok();
}

#[test]
fn a_stored_log_opens_and_verifies() {
    let lab = Lab::new();
    let log = "\"$PROJECT/tests/fixtures/outside-1.jsonl\"";
    assert_has(&lab.run(&format!("referee explain {log}")).ok(), &["the other crashed"]);
    if has(&["python3"]) {
        lab.run(&format!("referee verify {log} --game \"$PROJECT/tests/fixtures/game-1\"")).ok();
    }
    lab.run(&format!("sed '3s/\"views\"/\"view\"/' {log} | referee explain")).exits(1, &["line 3"]);
}

/// Put before a command, this has it find OpenSpiel where `.ci/run` installs it.
const WITH_OPEN_SPIEL: &str = "PATH=\"$PROJECT/target/open-spiel/bin:$PATH\"";

fn with_open_spiel() -> Option<Lab> {
    let lab = Lab::new();
    let is_there = lab.run(&format!("{WITH_OPEN_SPIEL} python3 -c 'import pyspiel'")).code == Some(0);
    (is_there || skip("OpenSpiel (pip install open-spiel)")).then_some(lab)
}

#[test]
fn our_connect_four_agrees_with_open_spiels() {
    let Some(lab) = with_open_spiel() else { return };
    let said = lab.run(&format!(
        "cd \"$PROJECT\" && {WITH_OPEN_SPIEL} python3 tests/players/agrees_with_open_spiel.py games/connect4/python/rules.py"
    ));
    assert_has(&said.ok(), &["1000 games agree"]);
}

#[test]
fn open_spiels_games_play_and_verify() {
    let Some(lab) = with_open_spiel() else { return };
    let folder = "\"$PROJECT/games/openspiel\"";
    let play = |options: &str| {
        lab.run(&format!("{WITH_OPEN_SPIEL} referee play {folder} {options} --seed 1 --log log"))
    };
    for (spiel, rows) in
        [("othello", 8), ("breakthrough", 8), ("'hex(board_size=5)'", 5), ("kuhn_poker", 0), ("goofspiel", 0)]
    {
        let events = json_lines(&play(&format!("--spiel {spiel}")).ok());
        assert_eq!(events[1]["position"]["draw"]["board"].as_array().map_or(0, Vec::len), rows, "{spiel}");
        assert!(event(&events, "fault").is_none(), "{spiel}");
        lab.run(&format!("{WITH_OPEN_SPIEL} referee verify log --game {folder}")).ok();
    }
    for options in ["--spiel catch --seats 1", "--spiel hearts --seats 4", "--spiel goofspiel --seats 3"] {
        let events = json_lines(&play(&format!("{options} --p1 true")).ok());
        let ranks = event(&events, "end").unwrap()["ranks"].as_array().unwrap();
        assert_eq!(ranks[0], ranks.len(), "{options}");
        lab.run(&format!("{WITH_OPEN_SPIEL} referee verify log --game {folder}")).ok();
    }
    play("--spiel hearts").exits(1, &["give --seats 4"]);
    assert_eq!(json_lines(&play("--p2 builtin:mcts -q").ok())[0]["winner"], 2);
    play("--spiel nonesuch").exits(1, &["no such game"]);
}
