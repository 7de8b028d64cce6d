//! `positions`, reviews of many games, and the suites that they save.

use serde_json::{Value, json};

use crate::support::{GAMES, Lab, assert_has, has, json_lines, project};

fn positions(lab: &Lab, arguments: &str) -> Vec<Value> {
    json_lines(&lab.run(&format!("referee positions {arguments}")).ok())
}

#[test]
fn a_line_holds_what_its_seat_was_sent_and_the_games_result() {
    let lab = Lab::new();
    for game in GAMES {
        let recorder = format!("json:sh -c 'tee sent | referee --as-builtin {game} random'");
        let events = lab.play(&format!(
            "{game} --p2 \"{recorder}\" --p1 builtin:random --legal-moves --seed 1 --log log"
        ));
        let (lines, end) = (positions(&lab, "log"), events.last().unwrap());
        let moves: Vec<&Value> = events.iter().filter(|event| event["event"] == "move").collect();
        assert!(lines.iter().map(|line| &line["reply"]).eq(moves.iter().map(|played| &played["reply"])));
        let sent = json_lines(&lab.read("sent"));
        let own: Vec<&Value> = lines.iter().filter(|line| line["seat"] == 2).collect();
        for (line, turn) in own.iter().zip(&sent[1..]) {
            assert_eq!([&line["view"], &line["legal"]], [&turn["view"], &turn["legal"]]);
            assert_eq!(
                json!([line["game"], line["rank"], line["final_score"]]),
                json!([game, end["ranks"][1], end["scores"][1]])
            );
            assert!(line["next_view"]["seat"] == 2 && line["next_view"] != line["view"]);
        }
        let asked =
            lab.run(&format!("referee ask builtin:random log --move {} --json", own[3]["move"])).json();
        assert_eq!(asked["recorded"], own[3]["reply"]);
    }
}

#[test]
fn a_text_players_moves_are_spelt_as_legal_spells_them() {
    let lab = Lab::new();
    lab.script("bot", "printf '(1, -2, 1)\\r\\n'").play("reversi --size 2 --p1 ./bot --log log");
    let lines = positions(&lab, "- < log");
    assert_eq!(json!([lines.len(), lines[0]["reply"], lines[0]["rank"]]), json!([2, "1 -2 1", 2]));
    assert_eq!(lines[0]["next_view"]["board"][0], "  _ O _");
    for original in ["filler_vm", "game_engine"] {
        let lines = positions(&lab, &format!("{}.txt", project("tests/fixtures").join(original).display()));
        assert!(
            !lines.is_empty()
                && lines.iter().all(|line| line["legal"].as_array().unwrap().contains(&line["reply"]))
        );
    }
}

#[test]
fn random_games_repeat_for_a_seed_and_end() {
    let lab = Lab::new();
    let mut games = vec![
        "reversi --size 3",
        "filler --map duel --seats 1",
        "battleship --map pond",
        "bytebattles --turns 9",
    ];
    games.extend(
        has(&["python3"])
            .then_some(["connect4", "lightcycles --seats 3", "gomoku --size 5"])
            .into_iter()
            .flatten(),
    );
    for game in games {
        let [lines, again, other] =
            [1, 1, 2].map(|seed| positions(&lab, &format!("{game} --games 3 --seed {seed}")));
        assert!(lines == again && lines != other, "{game}");
        assert_eq!(lines.last().unwrap()["source"], "random game 3");
        assert!(lines.iter().all(|line| line["rank"].is_number() && line["legal"].is_null() == game.starts_with("gomoku")));
    }
    assert_eq!(lab.run("referee positions reversi --games 99999999 | head -n 1 | wc -l").ok().trim(), "1");
    lab.run("referee positions reversi --size 1").exits(1, &["from 2 to 50"]);
    lab.run("referee positions reversy --games 3").exits(2, &["one game from `referee list`"]);
}

#[test]
fn folders_are_searched_and_a_damaged_log_costs_only_itself() {
    let lab = Lab::new();
    lab.run("mkdir -p all/mine empty && referee tournament reversi builtin:random builtin:corners --size 2 --rounds 1 --sandbox=off --out all/cup").ok();
    // The journal lists games as they end, which can be in any order.
    lab.run("cd all/cup; sort -r games.jsonl -o games.jsonl").ok();
    lab.play("reversi --size 2 --log all/mine/whole");
    lab.run("cd all/mine; head -n 3 whole > cut; sed 2d whole > damaged; echo notes > notes.txt").ok();
    let ran =
        lab.run("referee positions all").exits(1, &["damaged, line 2", "1 of 5 logs could not be read"]);
    let mut sources: Vec<Value> =
        json_lines(&ran.stdout).iter().map(|it| json!([it["source"], it["rank"].is_null()])).collect();
    sources.dedup();
    let expected = json!([
        ["all/cup/logs/1-000001.jsonl", false],
        ["all/cup/logs/1-000002.jsonl", false],
        ["all/mine/cut", true],
        ["all/mine/whole", false]
    ]);
    assert_eq!(json!(sources), expected);
    lab.run("referee positions empty").exits(1, &["empty holds no log"]);
}

#[test]
fn a_review_of_many_games_saves_a_suite_that_a_better_bot_passes() {
    let lab = Lab::new();
    lab.run("referee tournament battleship builtin:random builtin:hunter --map pond,strait --rounds 2 --seed 1 --sandbox=off --out cup").ok();
    let review = "referee review cup cup/logs --player builtin:random --top 6 --save suite.json";
    let found = lab.run(&format!("{review} --json")).exits(0, &["Added 6 positions"]).json();
    assert_eq!(
        json!([
            found["all"]["games"],
            found["all"]["lost"],
            found["by_map"]["pond"]["games"],
            found["by_seat"]["2"]["games"]
        ]),
        json!([4, 4, 2, 2])
    );
    let by_phase: f64 =
        found["loss_by_phase"].as_array().unwrap().iter().map(|loss| loss.as_f64().unwrap()).sum();
    assert!((by_phase - found["all"]["loss"].as_f64().unwrap()).abs() < 0.05, "{found}");
    let worst = &found["moves"][0];
    let asked = lab
        .run(&(worst["command"].as_str().unwrap().replace("YOUR_BOT", "builtin:hunter") + " --json"))
        .json();
    assert_eq!(asked["recorded"], worst["played"]);
    lab.write("suite.json", lab.read("suite.json").replace("\"log\"", "\"note\": \"mine\", \"log\""));
    let text = lab.run(review).exits(0, &["Added 0 positions to suite.json, which now has 6"]).stdout;
    assert_eq!(lab.json("suite.json")["positions"][5]["note"], "mine");
    assert_has(&text, &["Map strait", "Seat 1", "The last third", "6. Move "]);

    lab.run("rm -r cup").ok();
    assert_has(&lab.run("referee ask builtin:champion:50 --suite suite.json").ok(), &["6 of 6 fixed"]);
    let mistake =
        format!("referee ask 'echo {}' --suite suite.json --json", worst["played"].as_str().unwrap());
    let verdicts: Value = serde_json::from_str(&lab.run(&mistake).exits(3, &[]).stdout).unwrap();
    assert_eq!(
        json!([verdicts["total"], verdicts["positions"][0]["passed"], verdicts["positions"][0]["loss"]]),
        json!([6, false, worst["loss"]])
    );
    assert_has(
        &lab.run("referee ask false --suite suite.json").exits(3, &[]).stdout,
        &["crash", "0 of 6 fixed"],
    );
}

#[test]
fn a_stored_suite_accepts_any_move_that_is_about_as_good() {
    let lab = Lab::new();
    // One cell has been hit, in the middle of the board. Each of its four neighbours is about as likely to hit.
    let ask = |reply: &str| {
        lab.run(&format!("referee ask 'echo {reply}' --suite \"$PROJECT/tests/fixtures/suite-1.json\"")).code
    };
    assert_eq!(["2 3", "4 3", "3 2", "3 4", "1 1"].map(ask), [0, 0, 0, 0, 3].map(Some));
}

#[test]
fn a_suite_works_for_a_text_player_in_each_game() {
    let lab = Lab::new();
    for game in ["reversi --size 3", "filler --map duel --dialect 01edu", "bytebattles --turns 14"] {
        let name = game.split(' ').next().unwrap();
        lab.run(&format!("referee new {name} --lang c {name}")).ok();
        lab.play(&format!("{game} --p2 ./{name} --seed 1 --log log"));
        lab.run(&format!("referee review log --player {name} --top 2 --save {name}.json")).ok();
        let ran = lab.run(&format!("referee ask ./{name} --suite {name}.json --json")).exits(3, &[]);
        let (verdicts, saved) = (json_lines(&ran.stdout).remove(0), lab.json(&format!("{name}.json")));
        assert_eq!(verdicts["positions"][0]["reply"], saved["positions"][0]["played"]);
    }
    lab.run("referee review log --seat 2 --save reversi.json").exits(1, &["is a suite of reversi"]);
}

#[test]
fn a_wrong_suite_or_player_is_named_and_no_file_is_lost() {
    let lab = Lab::new();
    lab.play("battleship --map pond --log log");
    lab.write("notes.json", "{\"mine\": 1}")
        .run("referee review log --seat 1 --save notes.json")
        .exits(1, &["replaces no file"]);
    assert_eq!(lab.read("notes.json"), "{\"mine\": 1}");
    lab.run("referee review log --player huntr").exits(1, &["--player", "hunter"]);
    let whole = std::fs::read_to_string(project("tests/fixtures/suite-1.json")).unwrap();
    for (old, new, said) in [
        ("\"suite\": 1", "\"suite\": 2", "newer gridref"),
        ("\"allowed_loss\"", "\"allowed\"", "positions[0]: missing field `allowed_loss`"),
        ("\"battleship\"", "\"reversi\"", "position 1: that is not a view of reversi"),
        ("\"..x..\"", "\"..x.\"", "the same size"),
        ("\"better\": \"", "\"better\": \"banana", "`better` is not a legal move"),
        ("\"allowed_loss\": ", "\"allowed_loss\": -", "below 0"),
        ("]\n}", "", "is damaged"),
    ] {
        lab.write("suite", whole.replace(old, new))
            .run("referee ask builtin:hunter --suite suite")
            .exits(1, &[said]);
    }
}
