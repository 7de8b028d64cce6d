//! `referee compare`.

use crate::support::{GAMES, Lab, assert_has, json_lines, wait_until};

#[test]
fn the_test_concludes_and_does_not_depend_on_the_jobs() {
    let lab = Lab::new();
    let compare = |players: &str, jobs| {
        lab.run(&format!("referee compare battleship --map pond {players} --seed 1 --jobs {jobs} --json"))
            .json()
    };
    let [one, three] = [1, 3].map(|jobs| compare("builtin:hunter builtin:random", jobs));
    assert_eq!(
        (&one["verdict"], &one["pairs"], &one["wins"]),
        (&"stronger".into(), &three["pairs"], &three["wins"])
    );
    assert_eq!(compare("builtin:random builtin:hunter", 2)["verdict"], "weaker");
}

#[test]
fn a_clean_sweep_has_finite_figures_and_a_pass_mark_sets_the_exit_code() {
    let lab = Lab::new();
    let sweep = "referee compare battleship builtin:hunter './rogue illegal' --games 13";
    lab.run("cc -o rogue \"$PROJECT/tests/players/rogue.c\"").ok();
    let text = lab.run(&format!("{sweep} --pass 4/5 --pass no-faults")).ok();
    assert_has(&text, &["in 13 games", "13 illegal", "To replay a fault of rogue (illegal)"]);
    assert!(!text.contains("NaN") && !text.contains("inf"));
    let lost = "referee compare reversi false builtin:random --games 5";
    lab.run(&format!("{lost} --pass 0% --pass no-faults --pass not-weaker"))
        .exits(3, &["not met: no-faults, not-weaker"]);
    assert_eq!(lab.run(&format!("({lost} --pass 80%; echo $? > code) | true; cat code")).ok(), "3\n");
}

#[test]
fn beating_a_player_that_never_moves_proves_nothing() {
    for game in GAMES {
        let ran = Lab::new()
            .run(&format!("referee compare {game} builtin:random false --pass stronger"))
            .exits(3, &[]);
        assert_has(&ran.stdout, &["false never made a legal move"]);
    }
}

#[test]
fn the_verdict_follows_the_bounds_that_were_tested() {
    let lab = Lab::new();
    let compare = |rest: &str| lab.run(&format!("referee compare reversi --size 3 --seed 1 {rest}"));
    let far_below =
        compare("builtin:random builtin:corners --elo0=-1000 --elo1=-500 --pass stronger").exits(3, &[]);
    assert_has(&far_below.stdout, &["not weaker than corners by as much as 1000 Elo"]);
    let equal =
        compare("builtin:corners builtin:corners --elo0=-60 --elo1=0 --pass not-weaker --json").json();
    assert_eq!(equal["verdict"], "not-weaker");
    assert!(
        ["score", "elo", "los", "llr"].iter().all(|figure| equal[figure].to_string().len() < 10),
        "{equal}"
    );
    let worse = lab
        .run("referee compare battleship builtin:random builtin:hunter --map pond --pass not-weaker")
        .exits(3, &[]);
    assert_has(&worse.stdout, &["random is weaker"]);
}

#[test]
fn a_comparison_keeps_its_games_and_resumes() {
    let (lab, command) =
        (Lab::new(), "referee compare battleship builtin:hunter builtin:random --map pond --seed 1 --json");
    let figures = |options: &str| {
        let report = lab.run(&format!("{command} {options}")).json();
        ["verdict", "games", "pairs", "llr"].map(|key| report[key].clone())
    };
    let whole = figures("");
    assert_eq!(figures("--out out"), whole);
    lab.run("sed 3d out/games.jsonl | head -n 9 > rest && mv rest out/games.jsonl").ok();
    assert_eq!(figures("--out out"), whole);
    assert_eq!(lab.read("out/games.jsonl").lines().count(), whole[1]);
    let seed = || {
        lab.run(
            "referee compare reversi builtin:random builtin:corners --size 2 --games 2 --out seeded --json",
        )
        .json()["seed"]
            .clone()
    };
    assert_eq!(seed(), seed());
    lab.run("referee verify out/logs/1-000003.jsonl && test -s out/replays/1-000003.js").ok();
}

#[test]
fn it_says_when_the_seat_decides() {
    let text = Lab::new()
        .run("referee new filler --lang c bot && referee compare filler bot bot --map meadow --games 60 --seed 1")
        .ok();
    assert_has(&text, &["On meadow, the seat decides: player 1", "--map rooms"]);
}

#[test]
fn a_failure_is_one_json_value_too() {
    for (command, code) in [
        ("compare filler ./none ./none", 1),
        ("compare filler --games x", 2),
        ("import none --out x", 1),
        ("check filler ./none", 1),
    ] {
        let stdout = Lab::new().run(&format!("referee {command} --json")).exits(code, &[]).stdout;
        assert!(serde_json::from_str::<serde_json::Value>(&stdout).unwrap().is_object(), "{command}");
    }
}

#[test]
fn the_suggested_command_replays_a_loss() {
    let lab = Lab::new();
    for options in [
        "reversi builtin:random builtin:minmax --size 3",
        "filler builtin:random builtin:heatmap --map duel,map00 --dialect 01edu",
    ] {
        let report = lab.run(&format!("referee compare {options} --games 8 --seed 5 --json")).json();
        let events = json_lines(&lab.run(report["replay_loss"].as_str().unwrap()).ok());
        let winner = events.last().unwrap()["winner"].as_u64().unwrap() as usize;
        assert_ne!(events[0]["players"][winner - 1]["name"], "random");
        assert!(events[0]["settings"]["opening"] == 4 || report["by_map"]["duel"]["losses"].is_u64());
    }
}

#[test]
fn an_interrupted_comparison_gives_its_score_so_far() {
    let lab = Lab::new();
    let mut referee = lab.start(
        "referee compare reversi builtin:random builtin:corners --size 2 --games 1000000 --seed 9 2> stderr",
    );
    wait_until("it reports progress", || lab.read_so_far("stderr").contains("games"));
    referee.signal("INT");
    referee.wait();
    assert_has(&lab.read("stderr"), &["Stopped with no verdict", "of random", "Seed 9"]);
}

#[test]
fn a_game_that_only_repeats_is_no_evidence() {
    let (lab, players) = (Lab::new(), "reversi builtin:minmax builtin:capture-most --size 3 --seed 1");
    let ran = lab
        .run(&format!("referee compare {players} --opening 0 --games 100 --pass stronger"))
        .exits(3, &["the same game"]);
    assert_has(&ran.stdout, &["Undecided", "98 games only repeated"]);
    assert_eq!(lab.run(&format!("referee compare {players} --opening 0 --json")).json()["games"], 24);
    assert_eq!(lab.run(&format!("referee compare {players} --games 8 --json")).json()["repeats"], 0);
    let interval = |rounds: u32| {
        let table = lab
            .run(&format!("referee tournament {players} --opening 0 --rounds {rounds} --out {rounds} --json"))
            .json();
        ["elo_low", "elo_high"].map(|key| table[0][key].clone())
    };
    assert_eq!(interval(1), interval(20));
}

#[test]
fn a_shortage_of_descriptors_costs_jobs_and_blames_no_player() {
    let ran = Lab::new().run("ulimit -n 70; referee compare reversi builtin:random builtin:random --size 2 --games 40 --jobs 50 --json");
    let report = ran.exits(0, &["open files"]).json();
    assert_eq!((&report["games"], report["new"]["faults"].to_string()), (&40.into(), "{}".to_owned()));
    let raised = Lab::new().run(
        "ulimit -S -n 70; referee compare reversi builtin:random builtin:random --size 2 --games 12 --jobs 6",
    );
    assert!(!raised.exits(0, &[]).stderr.contains("open files"));
}

#[test]
fn each_champion_beats_the_rung_below() {
    let lab = Lab::new();
    for (game, rival) in GAMES.into_iter().zip(["hunter", "heatmap", "minmax --size 4", "greedy"]) {
        lab.run(&format!(
            "referee compare {game} builtin:champion:2 builtin:{rival} --games 60 --seed 1 --pass stronger"
        ))
        .ok();
    }
}
