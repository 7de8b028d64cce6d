//! One game with one to eight seats, whose seats may move at once.

use serde_json::{Value, json};

use crate::support::{Lab, assert_has, blocks_of, event, has, json_lines};

/// A folder with the game `picks`. Every seat picks -1 to 2 at once, three times, and gains half of each pick. A seat
/// that has had a fault loses 1 on each step. `N.sh` always picks N.
pub fn with_picks() -> Option<Lab> {
    let lab = has(&["python3"]).then(Lab::new)?;
    lab.run("cp -r \"$PROJECT/tests/fixtures/game-2\" picks").ok();
    for (name, pick) in [("minus", -1), ("zero", 0), ("one", 1), ("two", 2)] {
        lab.script(
            &format!("{name}.sh"),
            &format!("while read -r word _; do [ \"$word\" = go ] && echo {pick}; done"),
        );
    }
    Some(lab)
}

/// Has the rules run `python` just before they print a position.
fn plant(lab: &Lab, python: &str) {
    let sound = std::fs::read_to_string(crate::support::project("tests/fixtures/game-2/rules.py")).unwrap();
    let last = "    print(json.dumps(answer)";
    lab.write("picks/rules.py", sound.replace(last, &format!("    {python}\n{last}")));
}

fn result(events: &[Value]) -> Value {
    let end = event(events, "end").unwrap();
    json!([end["winner"], end["ranks"], end["scores"]])
}

#[test]
fn a_game_has_ranks_and_scores_for_one_to_eight_seats() {
    let Some(lab) = with_picks() else { return };
    for (players, expected, headline) in [
        ("--seats 1 minus.sh", json!([null, [1], [-1.5]]), "scores -1.5"),
        ("--seats 2 minus.sh one.sh", json!([2, [2, 1], [-1.5, 1.5]]), "wins 1.5, -1.5"),
        ("one.sh one.sh one.sh", json!([null, [1, 1, 1], [1.5, 1.5, 1.5]]), "A draw"),
        (
            "two.sh zero.sh two.sh",
            json!([null, [1, 3, 1], [3, 0, 3]]),
            "and player 3 (two.sh) share first place",
        ),
        (
            "--p8 two.sh --p2 minus.sh",
            json!([8, [2, 8, 2, 2, 2, 2, 2, 1], [1.5, -1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 3]]),
            "Player 8 (two.sh) wins",
        ),
    ] {
        assert_eq!(result(&lab.play(&format!("picks {players} --log log"))), expected, "{players}");
        assert_has(&lab.run("referee verify log --game picks").ok(), &[headline]);
        lab.run("referee explain log && visualizer log && visualizer log --gif a.gif").ok();
    }
    assert_has(
        &lab.run("referee extract log --seat 2").ok(),
        &["seats 8\n", "end loss -1.5 1.5 1.5 1.5 1.5 1.5 1.5 3 "],
    );
    if lab.has_sandbox() {
        assert_eq!(result(&lab.play("picks --seats 8 --p5 two.sh --sandbox"))[0], 5);
    }
}

#[test]
fn nobody_can_learn_a_reply_that_is_made_at_once_with_its_own() {
    let Some(lab) = with_picks() else { return };
    lab.script(
        "spy.sh",
        "while read -r word rest; do echo \"$word $rest\" >> \"$SEEN\"; [ \"$word\" = go ] && grep -c '\"move\"' \"$LOG\" >> \"$SEEN\"; [ \"$word\" = go ] && echo 0; done",
    );
    let seen_after = |others: &str| {
        let play = format!("referee play picks {others} ./spy.sh --steps 1 --seed 1 --log log");
        lab.run(&format!("rm -f seen; SEEN=$PWD/seen LOG=$PWD/log {play}")).ok();
        lab.read("seen").split("end ").next().unwrap().to_owned()
    };
    let seen = seen_after("two.sh minus.sh");
    assert!(seen.ends_with("go move\n0\n"), "{seen}");
    assert_eq!(seen, seen_after("'yes 9' true"));
}

#[test]
fn faults_reach_the_rules_together_and_the_others_play_on() {
    let Some(lab) = with_picks() else { return };
    let events =
        lab.play("picks 'yes 9' 'sleep 99' minus.sh true 'yes 7' --time 300ms --startup 1 --log log");
    let first_step: Vec<_> = events[1..6].iter().map(|it| json!([it["seat"], it["kind"]])).collect();
    assert_eq!(
        json!(first_step),
        json!([[1, "illegal"], [2, "timeout"], [3, null], [4, "crash"], [5, "illegal"]])
    );
    assert_eq!(events[5]["position"]["view"]["last"], "illegal timeout -1 crash illegal");
    assert_eq!(result(&events), json!([3, [2, 2, 1, 2, 2], [-3, -3, -1.5, -3, -3]]));
    lab.run("referee verify log --game picks").ok();
    let explained = lab.run("referee explain log --json").json();
    assert_eq!((explained["faults"].as_array().unwrap().len(), &explained["ranks"][2]), (4, &json!(1)));
    let again =
        lab.play("picks --p3 minus.sh --p1 replay:log --p2 replay:log --p4 replay:log --p5 replay:log");
    assert_eq!(result(&again), result(&events));
    for (edit, complaint) in [
        ("2s/\"reply\":\"9\"/\"reply\":\"1\"/", "but it is legal"),
        ("3d", "player 2's turn"),
        ("4s/\"seat\":3/\"seat\":7/", "from 1 to 5"),
        ("$s/\"ranks\":\\[2,2,1,2,2/\"ranks\":[2,3,1,4,5/", "the rules give ranks 2, 2, 1, 2, 2"),
        ("$s/\"ranks\":\\[2,/\"ranks\":[/", "`ranks` has 4 ranks"),
    ] {
        lab.run(&format!("sed '{edit}' log | referee verify --game picks")).exits(1, &[complaint]);
    }
}

#[test]
fn ask_from_and_people_work_in_the_middle_of_moves_made_at_once() {
    let Some(lab) = with_picks() else { return };
    lab.play("picks one.sh one.sh one.sh --log log");
    let asked = lab.run("referee ask two.sh log --move 4 --json").json();
    assert_eq!(
        json!([asked["seat"], asked["turn"], asked["reply"], asked["legal"]]),
        json!([2, 2, "2", true])
    );
    lab.run("referee ask 'yes 9' log --move 5").exits(1, &[]);
    let events = lab.play("picks two.sh two.sh two.sh --from log --move 4 --log later");
    assert_eq!(result(&events), json!([null, [3, 1, 1], [2, 2.5, 2.5]]));
    let prompts =
        |seat| lab.run(&format!("referee extract later --seat {seat}")).ok().matches("go move").count();
    assert_eq!([1, 2].map(prompts), [1, 2]);
    let typed =
        lab.run("printf '9\\n2\\nquit\\n' | referee play picks --p2 human --format text --log log").ok();
    assert_has(&typed, &["Refused: pick from -1 to 2", "3rd  player 2 (human), score -1"]);
    lab.run("referee verify log --game picks").ok();
}

#[test]
fn wrong_numbers_of_players_and_seats_are_named() {
    let Some(lab) = with_picks() else { return };
    lab.play("picks --log log");
    for (command, code, said) in [
        ("play picks --seats 9", 2, "--seats: picks is for 1, 2, 3, 4, 5, 6, 7 or 8 players, not 9"),
        ("play reversi --seats 3", 2, "--seats: reversi is for 2 players, not 3"),
        ("play reversi --p3 true", 2, "--p3: in this game a seat is 1 or 2"),
        ("play picks --seats 3 --p4 true", 2, "--p4: in this game a seat is from 1 to 3"),
        ("play 2048 --p2 true", 2, "--p2: this is a solo game"),
        ("play lightcycles a b c d e", 2, "`e` would be player 5"),
        ("play filler --solo --seats 2", 1, "is for 1 player, not 2"),
        ("play picks --from log --move 1 --seats 4", 2, "that log's game has 3"),
        ("extract log --seat 4", 1, "--seat: in this game a seat is from 1 to 3"),
        ("extract log --seat 9", 2, "from 1 to 8"),
        ("tournament picks one.sh two.sh --out t", 2, "at least 3 players"),
        ("tournament picks *.sh --system swiss --out t", 1, "for two-seat games"),
        ("tournament 2048 *.sh --system knockout --out t", 1, "for two-seat games"),
        ("compare picks one.sh two.sh --seats 4 --against a --against b", 2, "--against names 2 players"),
        ("compare 2048 one.sh two.sh --against a", 2, "--against does not go with a solo game"),
        ("ladder init league 2048 --anchor random=5", 2, "a solo game has none"),
    ] {
        lab.run(&format!("referee {command}")).exits(code, &[said]);
    }
    for seats in ["0", "9", "[]", "'3'"] {
        lab.write("g/game.toml", format!("name = 'g'\ncommand = 'true'\nseats = {seats}"));
        lab.run("referee play g").exits(1, &["`seats`"]);
    }
}

#[test]
fn a_position_that_does_not_fit_the_seats_names_its_field_and_blames_no_player() {
    let Some(lab) = with_picks() else { return };
    for (bug, said) in [
        ("if not left: answer['end']['ranks'] = [1, 2]", "`ranks` has 2 ranks, but the game has 3 seats"),
        ("if not left: answer['end']['ranks'] = [0, 1, 2]", "ranks are from 1 to 3"),
        ("if not left: del answer['end']['ranks']", "`end` needs `ranks`"),
        ("if not left: answer['end']['winner'] = 4", "`winner`"),
        ("answer['scores'] = [0, 0]", "`scores` has 2 items"),
        ("answer['scores'] = [1e300, 0, 0]", "scores[0]"),
        ("answer['views'] = [{}]", "`views` has 1 item"),
        ("answer['to_move'] = [1, 4]", "`to_move`: in this game a seat is from 1 to 3, not 4"),
        ("answer['to_move'] = [1, 9]", "to_move"),
        ("answer['to_move'] = [1, 1]", "no seat twice"),
        ("answer['to_move'] = 1", "`to_move` is a list"),
        ("answer['to_move'] = [1, 2, 3]", "that seat is out"),
        ("answer['legals'] = [answer.pop('legal'), [], None]", "seat 2 is to move, and has no `legal` move"),
        ("if last: answer = {'illegal': 'no'}", "add `seat`"),
        ("if last: answer = {'illegal': 'no', 'seat': 3}", "that gave none"),
    ] {
        plant(&lab, bug);
        let ran = lab.run("referee play picks one.sh one.sh true").exits(1, &["no player is to blame", said]);
        assert!(!ran.stdout.contains("\"event\":\"end\""), "{bug}");
    }
    plant(&lab, "if left: answer['to_move'] = list(seats); answer['legal'] = PICKS; answer.pop('end', None)");
    lab.run("referee check picks").exits(1, &["that seat is out"]);
    plant(
        &lab,
        "if 'end' in answer: answer['end']['ranks'] = [1 + sum(it < own for it in scores) for own in scores]",
    );
    lab.run("referee check picks").exits(1, &["a fault pays"]);
    plant(&lab, "if not playing: answer['scores'] = [1000]");
    lab.run("referee check picks --seats 1").exits(1, &["a fault pays"]);
}

#[test]
fn a_folder_has_maps_and_any_game_has_openings() {
    let Some(lab) = with_picks() else { return };
    assert_eq!(result(&lab.play("picks --seats 1 --map poor --log log"))[2], json!([-3.5]));
    assert!(!lab.run("referee extract log --seat 1").ok().contains("map"));
    assert_eq!(result(&lab.write("own", "7\r\n").play("picks --seats 1 --map own"))[2], json!([8.5]));
    lab.run("referee play picks --map pore").exits(1, &["did you mean `poor`"]);
    for game in ["connect4", "lightcycles --seats 4", "2048", "filler", "battleship", "bytebattles"] {
        let events = lab.play(&format!("{game} --opening 4 --seed 1 --log log"));
        let played = if game.starts_with("light") { 16 } else { 4 };
        assert_eq!(events[0]["from_move"], played, "{game}");
        lab.run("referee verify log").ok();
    }
    lab.run("referee new connect4 mine").ok();
    let is_one_game = |options| {
        lab.run(&format!("referee compare connect4 mine mine --games 8 --json {options}")).json()["same_game"]
            == true
    };
    assert_eq!(["", "--opening 4"].map(is_one_game), [true, false]);
}

#[test]
fn the_games_that_come_with_gridref_are_ordinary_folders() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    let listed = lab.run("referee list --json").json();
    for (game, opponents) in [("connect4", 3), ("lightcycles", 3), ("2048", 1)] {
        let entry = listed.as_array().unwrap().iter().find(|it| it["name"] == game).unwrap();
        assert_eq!(entry["builtins"].as_array().unwrap().len(), opponents);
        lab.run(&format!("referee new {game} bot{game} && referee check {game} bot{game}")).ok();
        let events = lab.play(&format!("{game} bot{game} --log log"));
        assert!(events.iter().any(|it| it["position"]["draw"]["caption"].is_string()));
        assert_has(
            &lab.run("referee verify log && referee explain log").ok(),
            &[&format!("referee play {game} --")],
        );
        lab.run(&format!("referee new game --from {game} copy{game} && referee check copy{game} --games 4"))
            .ok();
        lab.run(&format!("referee verify log --game copy{game}")).exits(0, &[]);
        lab.run(&format!("cd copy{game} && python3 -c 'import rules; rules.Game'")).ok();
    }
    lab.run("for rules in .cache/gridref/builds/*/rules.py; do echo broken > \"$rules\"; done").ok();
    let both_fail = json_lines(&lab.run("referee play lightcycles 'yes no' 'yes nor' --map rooms").ok());
    assert_eq!(result(&both_fail), json!([null, [1, 1], [0, 0]]));
    assert_eq!(both_fail.iter().filter(|it| it["event"] == "fault").count(), 2);
    lab.run("referee new game --from filler other").exits(2, &["connect4, lightcycles, 2048"]);
}

#[test]
fn the_example_in_the_docs_works() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    let blocks = blocks_of("docs/seats.md");
    for (name, language) in [("game.toml", "toml"), ("rules.py", "python")] {
        lab.write(&format!("bids/{name}"), &blocks.iter().find(|(kind, _)| kind == language).unwrap().1);
    }
    lab.follow("docs/seats.md");
}

#[test]
fn stored_logs_of_more_seats_and_of_one_open_and_verify() {
    let Some(lab) = with_picks() else { return };
    let verify = |log| {
        lab.run(&format!("referee verify \"$PROJECT/tests/fixtures/{log}\" --game picks --json")).json()
    };
    assert_eq!(verify("log-2.jsonl")["logs"][0]["ranks"], json!([3, 1, 4, 2]));
    assert_eq!(verify("solo-1.jsonl")["logs"][0]["ranks"], json!([1]));
}
