//! Tournaments, comparisons, grades and ladders of games that do not have two seats.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::seats::with_picks;
use crate::support::{Lab, assert_has, has, json_lines};

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

fn journal(lab: &Lab, folder: &str) -> Vec<Value> {
    let mut games = json_lines(&lab.read(&format!("{folder}/games.jsonl")));
    games.sort_by_key(|game| game["game"].as_u64());
    games
}

#[test]
fn a_tournament_seats_everyone_equally_and_rates_them_by_their_ranks() {
    let Some(lab) = with_picks() else { return };
    let tournament = "referee tournament picks minus.sh zero.sh one.sh two.sh true --seats 4 --seed 1 --json";
    let standings = lab.run(&format!("{tournament} --out out")).json();
    assert_eq!(column(&standings, "id"), json!(["two", "one", "zero", "minus", "true"]));
    assert_eq!(column(&standings, "points"), json!([4.0, 3.0, 2.0, 1.0, 0.0]));
    let mut in_seat = BTreeMap::new();
    for game in journal(&lab, "out") {
        for (seat, player) in game["players"].as_array().unwrap().iter().enumerate() {
            *in_seat.entry((player.to_string(), seat)).or_insert(0) += 1;
        }
    }
    assert!(in_seat.len() == 20 && in_seat.values().all(|&games| games == 1), "{in_seat:?}");
    lab.run("referee verify out --game picks").ok();
    assert_has(&lab.read("out/entries/zero.html"), &["3rd of 4"]);

    let more_rounds =
        lab.run(&format!("{tournament} --out out --rounds 3 --update")).exits(0, &["5 kept, and 10 to play"]);
    lab.run(&format!(
        "{tournament} --out a --rounds 3 --shard 1/2 && {tournament} --out b --rounds 3 --shard 2/2"
    ))
    .ok();
    assert_eq!(
        column(&lab.run("referee merge a b --out whole --json").json(), "elo"),
        column(&more_rounds.json(), "elo")
    );
    lab.run(&format!("{} --out out --rounds 3", tournament.replace("seats 4", "seats 3")))
        .exits(1, &["--seats was `4`"]);
    let gauntlet = lab.run(&format!("{tournament} --out gauntlet --system gauntlet")).json();
    assert_eq!(column(&gauntlet, "games"), json!([12, 12, 12, 16, 12]));
    if has(&["parallel", "rsync"]) {
        lab.write("hosts", ":\n");
        assert_eq!(
            column(&lab.run(&format!("{tournament} --out far --hosts hosts")).json(), "elo"),
            column(&standings, "elo")
        );
    }
}

#[test]
fn a_solo_tournament_ranks_by_mean_score_on_the_same_seeds() {
    let Some(lab) = with_picks() else { return };
    let tournament =
        "referee tournament picks --seats 1 --luck 100 --rounds 4 --seed 1 --out out --json minus.sh two.sh";
    let standings = lab.run(tournament).json();
    let [best, worst] = [0, 1].map(|place| standings[place]["mean_score"].as_f64().unwrap());
    assert_eq!((&standings[0]["id"], best - worst, standings[0].get("elo")), (&json!("two"), 4.5, None));
    assert!(standings[0]["mean_score_low"].as_f64() < Some(best - 1.0));
    assert!(lab.read("out/standings.csv").starts_with("\u{feff}rank,name,games,mean_score,"));
    let updated =
        lab.run(&format!("{tournament} one.sh --update")).exits(0, &["8 kept, and 4 to play"]).json();
    assert_eq!(updated[1]["mean_score"], best - 1.5);
}

#[test]
fn compare_gives_new_and_old_the_same_seeds_seats_and_opponents() {
    let Some(lab) = with_picks() else { return };
    let compare = "referee compare picks two.sh minus.sh --luck 4 --seed 1 --json";
    let report =
        lab.run(&format!("{compare} --against zero.sh --against one.sh --games 24 --out out")).json();
    assert_eq!(
        (&report["verdict"], &report["games"], &report["losses"]),
        (&json!("stronger"), &json!(24), &json!(0))
    );
    let mut seats = BTreeSet::new();
    for pair in journal(&lab, "out").chunks(2) {
        assert_eq!(pair[0]["seed"], pair[1]["seed"]);
        assert_eq!(pair[0]["players"].to_string().replace("two", "minus"), pair[1]["players"].to_string());
        seats.insert(pair[0]["players"].as_array().unwrap().iter().position(|it| it == "two.sh"));
    }
    assert_eq!(seats.len(), 3);
    let broken = lab.run(&format!("{compare} --against true")).json();
    assert_eq!(broken["verdict"], "no-contest");
    let level =
        lab.run("referee compare picks two.sh one.sh --against minus.sh --luck 2 --max-games 400").ok();
    assert_has(&level, &["did equally well in every pair", "in 100 pairs"]);

    // The luck of a seed is far larger than the gap between the players, so only paired scores can show that gap.
    let solo = "referee compare picks --seats 1 --luck 10000 --games 12 --json";
    let verdict = |players| lab.run(&format!("{solo} {players}")).json()["verdict"].clone();
    assert_eq!(
        json!(["one.sh zero.sh", "zero.sh one.sh", "one.sh builtin:one"].map(verdict)),
        json!(["stronger", "weaker", "undecided"])
    );
}

const RUBRIC: &str = "seed = 7716150413327281901
[[item]]\nname = 'Solo'\nseats = 1\nmean_score = [-0.5, 2.5]\ngames = 2\npoints = 60
[[item]]\nname = 'Four'\nseats = 4\nagainst = ['builtin:zero', 'builtin:one', 'builtin:one']\ngames = 4\npoints = 30
[[item]]\nname = 'Wins'\nagainst = 'builtin:one'\ngames = 3\npass = '100%'\npoints = 10\n";

#[test]
fn grade_marks_by_mean_score_and_by_rank() {
    let Some(lab) = with_picks() else { return };
    lab.write("rubric.toml", RUBRIC);
    let grade =
        "referee grade picks --rubric rubric.toml --out out --json minus.sh zero.sh one.sh two.sh true";
    let rows = lab.run(grade).json();
    let points: Value = rows.as_array().unwrap().iter().map(|row| column(&row["items"], "points")).collect();
    assert_eq!(
        points,
        json!([[0.0, 0.0, 0.0], [10.0, 5.0, 0.0], [40.0, 20.0, 0.0], [60.0, 30.0, 10.0], [0.0, 0.0, 0.0]])
    );
    assert_has(
        &lab.read("out/feedback/zero.html"),
        &["mean score in 2 games was 0", "mean rank was 3 of 4", "A game"],
    );
    lab.write("rubric.toml", RUBRIC.replace("[-0.5, 2.5]", "[1.5, 1.5]"));
    let rows = lab.run(grade).exits(0, &["5 unchanged"]).json();
    assert_eq!(column(&rows, "score"), json!([0.0, 5.0, 80.0, 100.0, 0.0]));
    for (right, wrong, said) in [
        ("[-0.5, 2.5]", "[2.5, -0.5]", "line 5: `mean_score`"),
        ("[-0.5, 2.5]", "1000", "line 5: `mean_score`"),
        ("seats = 1", "seats = 2", "is for a solo game"),
        ("seats = 4", "seats = 1", "nobody to play `against`"),
        ("seats = 4", "seats = 3", "`against` names 3 players"),
        ("seats = 4", "seats = 9", "`seats`"),
        ("'builtin:zero'", "'false'", "opponent false never made a legal move"),
    ] {
        lab.write("rubric.toml", RUBRIC.replace(right, wrong)).run(grade).exits(1, &[said]);
    }
    let usual = lab.run("referee grade picks --seats 1 --out usual --json one.sh").json();
    assert_eq!(usual[0]["score"], 30.0 + 35.0);
    lab.run("referee grade filler --solo --out other builtin:random").exits(2, &["which scores are good"]);
}

#[test]
fn a_ladder_takes_more_seats_than_it_has_entries() {
    let Some(lab) = with_picks() else { return };
    lab.run("referee ladder init league picks --seats 5 --luck 3 && referee ladder add league two.sh").ok();
    let standings = lab.run("referee ladder run league --games 40 --json").json();
    assert_eq!(standings[0]["id"], "two");
    assert!(standings[0]["elo_low"].as_f64() > Some(1000.0), "{standings}");
}

#[test]
fn a_solo_ladder_ranks_by_mean_score_and_uses_no_seed_twice() {
    let Some(lab) = with_picks() else { return };
    lab.write("rich", "1").run("referee ladder init league picks --seats 1 --map poor,rich").ok();
    lab.run("referee ladder add league two.sh minus.sh && referee ladder retire league builtin:random builtin:one").ok();
    let standings = lab.run("referee ladder run league --games 8 --jobs 1 --json").json();
    assert_eq!(
        json!([column(&standings, "id"), column(&standings, "mean_score")]),
        json!([["two", "minus"], [1.0, -3.5]])
    );
    let starts = json_lines(&lab.run("head -qn 1 league/logs/*").ok());
    assert_eq!(starts.iter().map(|start| start["seed"].to_string()).collect::<BTreeSet<_>>().len(), 8);
    assert_has(&lab.run("referee ladder show league").ok(), &["Mean score"]);
}

#[test]
fn stored_results_of_more_seats_open_whole() {
    let Some(lab) = with_picks() else { return };
    lab.run("cd \"$PROJECT/tests/fixtures\" && cp -R tournament-4 grades-3 ladder-3 \"$OLDPWD\"").ok();
    let standings = lab.run("referee merge tournament-4 --out merged --json").json();
    assert_eq!(column(&standings, "games"), json!([12, 12, 12, 12, 12]));
    assert_eq!(standings, lab.json("tournament-4/standings.json"));
    let ladder = lab.run("referee ladder show ladder-3 --json").json();
    assert_eq!((&ladder[0]["id"], &ladder[0]["games"]), (&json!("two"), &json!(18)));
    assert_eq!(lab.run("referee ladder run ladder-3 --games 0 --json").json(), ladder);
    lab.run("cp grades-3/out/grades.csv stored.csv").ok();
    lab.run("referee grade filler builtin:random --rubric grades-3/rubric.toml --out grades-3/out")
        .exits(0, &["1 unchanged"]);
    lab.assert_table_extends("grades-3/out/grades.csv", "stored.csv");
}
