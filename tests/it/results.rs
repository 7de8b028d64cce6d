//! What a tournament's pages show, keep and hide.

use std::collections::HashSet;

use crate::support::{Lab, assert_has, json_lines};
use crate::tournament::{FIVE, entry, outcome};

#[test]
fn a_long_run_lists_every_game_keeps_a_sample_and_can_recover_the_rest() {
    let lab = Lab::new();
    let command = format!("referee tournament {FIVE} false 'false again' --rounds 13 --out out");
    lab.run(&command).exits(0, &["a game of each pairing", "256"]);
    let before = outcome(&lab, "out");
    let games = json_lines(&lab.read("out/games.jsonl"));
    let kept: Vec<_> = games.iter().filter(|game| game["logged"] == true).collect();
    let pairings: HashSet<_> = kept
        .iter()
        .map(|game| [0, 1].map(|seat| game["players"][seat].to_string()))
        .map(|mut pair| {
            pair.sort();
            pair
        })
        .collect();
    let duds = kept.iter().filter(|game| game["players"].to_string().contains("false")).count();
    assert!(
        games.len() == 546 && pairings.len() == 21 && duds < 20 && kept.len() - duds > 40,
        "{duds} of {}",
        kept.len()
    );
    let listed = lab.read("out/index.html") + &lab.read("out/games-2.html");
    assert!((1..=546).all(|game| listed.contains(&format!(">1-{game:06}<"))));
    let page = lab.run("cat out/entries/builtin_random-*.html").ok();
    assert!(page.matches(">1-000").count() == 156 && page.matches("../replay.html?game=").count() >= 10);

    lab.run(&format!("{command} --logs all")).exits(0, &["again for their logs"]);
    assert_eq!(outcome(&lab, "out"), before);
    assert_has(&lab.run("referee verify out").ok(), &["546 of 546"]);
}

#[test]
fn a_sample_keeps_to_its_budget_and_a_game_that_goes_another_way_gets_no_log() {
    let lab = Lab::new();
    lab.run(&format!("referee tournament {FIVE} --max-logs 10kB --out small")).ok();
    let bytes: usize = lab.run("cat small/logs/* | wc -c").ok().trim().parse().unwrap();
    assert!((4000..=10_000).contains(&bytes), "{bytes}");
    lab.script(
        "fickle",
        &format!("exec referee --as-builtin reversi $(cat {})", lab.path("mood/is").display()),
    );
    let command = "referee tournament reversi json:./fickle builtin:corners --sandbox=off --seed 1 --out out";
    lab.write("mood/is", "minmax").run(&format!("{command} --logs none")).ok();
    let before = outcome(&lab, "out");
    lab.write("mood/is", "champion:1")
        .run(&format!("{command} --logs all"))
        .exits(0, &["2 games went another way"]);
    assert!(outcome(&lab, "out") == before && lab.run("ls out/logs").ok().is_empty());
}

#[test]
fn bots_that_never_moved_earn_nothing() {
    let lab = Lab::new();
    for game in ["battleship", "filler"] {
        let table = lab
            .run(&format!("referee tournament {game} true false builtin:random --json --out {game}"))
            .json();
        let points: Vec<_> =
            table.as_array().unwrap().iter().map(|row| row["points"].as_f64().unwrap()).collect();
        assert_eq!(points, [4.0, 0.0, 0.0], "{game}");
        assert_has(&lab.read(&format!("{game}/entries/true.html")), &["no contest"]);
    }
}

#[test]
fn stages_say_how_each_pairing_was_decided() {
    let lab = Lab::new();
    let knockout = |players: &str| {
        lab.run(&format!("rm -rf out; referee tournament {players} --system knockout --seed 1 --out out"))
            .ok()
    };
    assert_has(
        &knockout("reversi builtin:corners builtin:corners --size 3"),
        &["the final", "by lot", "Champion: "],
    );
    assert_has(&lab.read("out/index.html"), &["by lot", "Champion: ", "then by lot"]);
    assert_has(&knockout("reversi builtin:minmax builtin:corners --size 3"), &["on the sum of scores"]);
    assert_has(
        &lab.run(&format!("referee tournament {FIVE} --system swiss --out swiss")).ok(),
        &["Stage 3", "like points"],
    );
    assert_has(&lab.read("swiss/index.html"), &["Stage 3", "bye", "like points"]);
}

#[test]
fn nobody_passes_as_another_and_the_public_copy_holds_no_secrets() {
    let lab = Lab::new();
    entry(&lab, "bots/ann", "name = 'Deep Thought'");
    entry(&lab, "bots/mal", "name = 'ANN'");
    entry(&lab, "bots/max", "name = 'champion'");
    entry(&lab, "bots/unbuilt", "build = 'echo SECRET build; false'");
    lab.write("bots/mal/bot.sh", "echo \"SECRET in $PWD\" >&2; exit 1")
        .write("bots/max/bot.sh", "echo SECRET debug; ");
    entry(&lab, "late/ann", "");
    for id in ["bots/ann", "late/ann"] {
        lab.write(&format!("{id}/bot.sh"), "echo 0 0");
    }
    lab.write("maps/mine", "O...........\n............\n...........X\n");
    let command = "referee tournament filler $PWD/bots/* $PWD/late/ann builtin:random --map $PWD/maps/mine --time 1 --out out";
    let table =
        lab.run(&format!("{command} --json --public site")).exits(0, &["max calls itself `champion`"]).json();
    assert!(
        table
            .as_array()
            .unwrap()
            .iter()
            .all(|row| !["ANN", "champion"].contains(&row["name"].as_str().unwrap())),
        "{table}"
    );
    assert_has(&lab.read("out/index.html"), &["SECRET build", "Deep Thought"]);
    assert!(lab.run("grep -rl SECRET out/replays").ok().lines().count() > 4);
    let leaks =
        lab.run("grep -r -e SECRET -e $PWD site; find site | grep $(basename $PWD)").exits(1, &[]).stdout;
    assert!(leaks.is_empty(), "{leaks:.200}");
    assert_has(&lab.read("site/index.html"), &["unbuilt", "late/ann", "replay.html?game=1-000001"]);
    lab.run(&format!("{command} --public bots")).exits(1, &["holds other files"]);
}

#[test]
fn pages_show_stages_byes_and_the_default_map_under_names_that_windows_takes() {
    let lab = Lab::new();
    for system in ["knockout", "swiss"] {
        lab.run(&format!("referee tournament filler builtin:random builtin:heatmap builtin:champion --system {system} --sandbox=off --seed 1 --out {system}")).ok();
    }
    assert_has(&lab.read("knockout/index.html"), &["Stages<br>won", ">map00<"]);
    assert_has(&lab.run("cat swiss/entries/*").ok(), &["for a bye"]);
    assert!(!lab.run("find knockout swiss").ok().contains(':'));
}
