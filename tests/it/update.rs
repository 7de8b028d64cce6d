//! `tournament --update`, `--dry-run`, `--same-seeds` and `--anchor`.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use crate::support::{Lab, assert_has, json_lines};
use crate::tournament::outcome;

const PLAY: &str = "referee tournament reversi bots/* --size 3 --seed 7 --sandbox=off";

/// A folder that plays as a built-in, and notes each start in `starts`.
fn enter(lab: &Lab, id: &str, strategy: &str) {
    lab.write(&format!("bots/{id}/bot.toml"), "command = 'sh bot.sh'\nprotocol = 'json'");
    let start = format!("echo {id} >> {}", lab.path("starts").display());
    lab.write(&format!("bots/{id}/bot.sh"), format!("{start}; exec referee --as-builtin reversi {strategy}"));
}

fn four() -> Lab {
    let lab = Lab::new();
    for (id, strategy) in [("b", "corners"), ("c", "minmax"), ("d", "capture-most"), ("e", "avoid-corners")] {
        enter(&lab, id, strategy);
    }
    lab
}

/// Each game by its players and seed, without its number.
fn games(lab: &Lab, folder: &str) -> BTreeMap<String, Value> {
    let keyed = |game: Value| {
        (format!("{} {}", game["players"], game["seed"]), json!([game["digest"], game["conduct"]]))
    };
    json_lines(&lab.read(&format!("{folder}/games.jsonl"))).into_iter().map(keyed).collect()
}

#[test]
fn it_keeps_the_games_of_unchanged_players_and_plays_only_the_rest() {
    let lab = four();
    lab.run(&format!("{PLAY} --out out && rm starts")).ok();
    let (before, journal) = (games(&lab, "out"), lab.read("out/games.jsonl"));
    enter(&lab, "a", "highest-score");
    enter(&lab, "c", "champion:1");
    lab.run(&format!("rm -r bots/e; {PLAY} --out out")).exits(1, &["--update"]);
    let preview = lab.run(&format!("{PLAY} --out out --update --rounds 2 --dry-run --json")).json();
    let statuses: Vec<&Value> =
        preview["entries"].as_array().unwrap().iter().map(|entry| &entry["status"]).collect();
    assert_eq!(statuses, ["new", "unchanged", "changed", "unchanged", "withdrawn"]);
    assert_eq!(
        (&preview["kept"], &preview["to_play"], lab.read("out/games.jsonl")),
        (&json!(2), &json!(22), journal.clone())
    );

    let said = ["changed: c", "new: a", "withdrawn: e", "2 kept, and 22 to play"];
    lab.run(&format!("{PLAY} --out out --update --rounds 2 --public")).exits(0, &said);
    let after = games(&lab, "out");
    assert_eq!((after.len(), lab.read("starts").lines().count()), (24, 2 * 22));
    let still_there = before.iter().filter(|(key, _)| after.contains_key(*key));
    assert_eq!(still_there.clone().count(), 6, "a resubmission plays its old seeds, while they are secret");
    assert_eq!(still_there.filter(|(key, game)| after[*key] == **game).count(), 2);
    assert_eq!(lab.read("out/before-update-1/games.jsonl"), journal);
    assert_has(&lab.run("referee verify out out/before-update-1").ok(), &["36 of 36"]);
    assert!(
        lab.path("out/public/entries/a.html").exists() && !lab.path("out/public/entries/e.html").exists()
    );

    lab.run(&format!("rm starts; {PLAY} --out out --rounds 2 && {PLAY} --out out --update")).ok();
    assert!(!lab.path("starts").exists() && !lab.path("out/before-update-2").exists());
    lab.run(&format!("rm -r bots/b; {PLAY} --out out --update")).exits(0, &["12 kept, and 0 to play"]);
    lab.run(&format!("{PLAY} --out out --update --time 1")).exits(1, &["--time=1s", "takes only"]);
}

#[test]
fn with_the_same_seeds_an_update_gives_what_a_fresh_run_does() {
    let lab = four();
    for system in ["round-robin", "gauntlet"] {
        let play = format!("{PLAY} --same-seeds --system {system}");
        lab.run(&format!("rm -rf out fresh bots/bb; {play} --out out")).ok();
        enter(&lab, "bb", "highest-score");
        lab.run(&format!("{play} --out out --update --rounds 2 && {play} --out fresh --rounds 2")).ok();
        assert_eq!(outcome(&lab, "out"), outcome(&lab, "fresh"));
        let seeds: HashSet<String> =
            json_lines(&lab.read("out/games.jsonl")).iter().map(|game| game["seed"].to_string()).collect();
        assert_eq!(seeds.len(), 2);
    }
}

#[test]
fn swiss_and_knockout_refuse_it() {
    let lab = four();
    for system in ["swiss", "knockout"] {
        let play = format!("{PLAY} --system {system} --out {system}");
        lab.run(&format!("{play} && {play} --update")).exits(1, &["depends on earlier results"]);
    }
}

#[test]
fn a_swap_that_was_cut_short_is_finished() {
    let lab = four();
    lab.run(&format!("{PLAY} --out out && {PLAY} --out out --update --rounds 2")).ok();
    let whole = outcome(&lab, "out");
    // The logs have been swapped, the old journal has been moved away, and the old plan has not.
    lab.run("cd out; mv before-update-1 .update-ready; mkdir .update-ready/new; mv games.jsonl tournament.json .update-ready/new; mv .update-ready/tournament.json .").ok();
    lab.run(&format!("rm starts; {PLAY} --out out --rounds 2")).ok();
    assert!(outcome(&lab, "out") == whole && !lab.path("starts").exists());
    assert_has(&lab.run("referee verify out/before-update-1").ok(), &["12 of 12"]);
}

#[test]
fn stored_folders_of_each_version_take_an_update() {
    for (fixture, players, kept) in [
        ("round-robin-1", "corners minmax", "4 kept"),
        ("tournament-2", "random corners minmax", "12 kept"),
        ("tournament-3", "corners minmax", "2 kept"),
    ] {
        let lab = Lab::new();
        let players = format!("capture-most {players}")
            .split(' ')
            .map(|name| format!("builtin:{name} "))
            .collect::<String>();
        lab.run(&format!("cp -R \"$PROJECT/tests/fixtures/{fixture}\" old")).ok();
        lab.run(&format!("referee tournament reversi {players} --size 2 --out old --update"))
            .exits(0, &[kept]);
        lab.run("referee verify old").ok();
    }
}

#[test]
fn an_anchor_fixes_the_scale_and_a_dry_run_touches_nothing() {
    let lab = four();
    lab.write("bots/b/bot.toml", "command = 'sh bot.sh'\nprotocol = 'json'\nbuild = 'touch ../../built'");
    assert_has(&lab.run(&format!("{PLAY} --out out --dry-run")).ok(), &["bots/d", "12 games"]);
    lab.run(&format!("{PLAY} --dry-run --anchor x=1000")).exits(1, &["no player named \"x\""]);
    assert!(["out", "built", "starts"].iter().all(|name| !lab.path(name).exists()));
    let elos = |options: &str| -> BTreeMap<String, f64> {
        let table = lab.run(&format!("{PLAY} --out out --json {options}")).json();
        table
            .as_array()
            .unwrap()
            .iter()
            .map(|row| (row["id"].as_str().unwrap().to_owned(), row["elo"].as_f64().unwrap()))
            .collect()
    };
    let (free, anchored) = (elos(""), elos("--anchor d=1500"));
    assert!(anchored["d"] == 1500.0 && (anchored["c"] - 1500.0 - free["c"] + free["d"]).abs() < 0.2);
    assert_eq!(elos(""), anchored);
}
