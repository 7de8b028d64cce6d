//! Tournaments: the same table however they are run, and nothing lost when they are stopped.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::{Lab, assert_has, json_lines, wait_until};

pub const FIVE: &str = "reversi builtin:random builtin:corners builtin:minmax builtin:capture-most builtin:avoid-corners --size 2 --seed 7";

/// The standings without their times, and the games without their order.
pub fn outcome(lab: &Lab, folder: &str) -> (Vec<Value>, Vec<String>) {
    let mut table: Vec<Value> = serde_json::from_str(&lab.read(&format!("{folder}/standings.json"))).unwrap();
    table.iter_mut().for_each(|row| row.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_ms")));
    let game = |game: &Value| {
        ["stage", "game", "players", "seed", "winner", "digest"].map(|key| game[key].to_string()).join(" ")
    };
    let mut games: Vec<String> =
        json_lines(&lab.read(&format!("{folder}/games.jsonl"))).iter().map(game).collect();
    games.sort();
    (table, games)
}

#[test]
fn unbroken_resumed_and_sharded_runs_agree() {
    let (lab, command) = (Lab::new(), format!("referee tournament {FIVE} --rounds 6 --logs none"));
    lab.run(&format!("{command} --out whole --jobs 1")).ok();
    let whole = outcome(&lab, "whole");
    assert_eq!(whole.1.len(), 120);

    for signal in ["KILL", "INT"] {
        let before = lab.read_so_far("broken/games.jsonl").lines().count();
        let mut referee = lab.start(&format!("{command} --out broken --jobs 1 2> stderr"));
        wait_until("more games are played", || {
            lab.read_so_far("broken/games.jsonl").lines().count() > before + 4
        });
        referee.signal("STOP");
        lab.run(&format!("{command} --out broken")).exits(1, &["another referee is writing in broken"]);
        referee.signal(signal);
        referee.signal("CONT");
        assert!(!referee.wait().success());
    }
    assert_has(&lab.read("stderr"), &["same command again to resume"]);
    let journal = lab.read("broken/games.jsonl");
    lab.write("broken/games.jsonl", &journal[..journal.len() - 40])
        .run(&format!("{command} --out broken --jobs 8"))
        .exits(0, &["Resuming"]);
    assert_eq!(outcome(&lab, "broken"), whole);

    (1..=3).for_each(|shard| drop(lab.run(&format!("{command} --shard {shard}/3 --out part{shard}")).ok()));
    lab.run("referee merge part1 part3 --out merged").exits(1, &["lacks 40 games", "--shard 2/3"]);
    lab.run("referee merge part1 part2 part2 part3 --out merged").ok();
    assert_eq!(outcome(&lab, "merged"), whole);
    lab.run(&format!("referee tournament {FIVE} --out other && referee merge part1 other --out mixed"))
        .exits(1, &["--rounds was `6`"]);
}

#[test]
fn each_system_pairs_as_it_should() {
    let lab = Lab::new();
    for (system, pairings) in [("round-robin", 10), ("gauntlet", 4), ("swiss", 6), ("knockout", 4)] {
        lab.run(&format!("referee tournament {FIVE} --system {system} --out {system}")).ok();
        let games = json_lines(&lab.read(&format!("{system}/games.jsonl")));
        let seatings: HashSet<String> = games.iter().map(|game| game["players"].to_string()).collect();
        assert_eq!((games.len(), seatings.len()), (2 * pairings, 2 * pairings), "{system} repeats a meeting");
        assert!(system != "gauntlet" || seatings.iter().all(|players| players.contains("random")));
    }
    assert_has(&lab.read("knockout/index.html"), &["Bracket", "replay.html?game=3-000002"]);
}

#[test]
fn swiss_and_knockout_are_sharded_a_stage_at_a_time() {
    let lab = Lab::new();
    for system in ["swiss", "knockout"] {
        let command = format!("referee tournament {FIVE} --system {system} --rounds 2");
        lab.run(&format!("rm -rf *; {command} --out whole")).ok();
        for after in ["", "--after all", "--after all"] {
            lab.run(&format!("{command} --shard 1/2 {after} --out a && {command} --shard 2/2 {after} --out b && referee merge a b --out all")).ok();
        }
        assert_eq!(outcome(&lab, "all"), outcome(&lab, "whole"));
    }
}

pub fn entry(lab: &Lab, folder: &str, extra: &str) {
    lab.write(&format!("{folder}/bot.toml"), format!("command = 'sh bot.sh'\n{extra}\n"));
    lab.write(
        &format!("{folder}/bot.sh"),
        "touch debug.txt; while read -r word _; do [ $word = go ] && echo pass; done 2> /dev/null\n",
    );
}

#[test]
fn folders_are_built_once_and_a_change_is_refused_by_name() {
    let lab = Lab::new();
    entry(&lab, "bots/good", "build = 'echo built >> ../../builds; date > product'");
    entry(&lab, "bots/broken", "build = 'echo line 3: oops; false'");
    entry(&lab, "more/good", "");
    lab.write("cup.toml", "game = 'reversi'\nplayers = ['bots/*', 'more/good']\nout = 'out'\ntime = 5\nsandbox = false\nrounds = 2\n[options]\nsize = 2\n");
    let text = lab.run("referee tournament --config cup.toml").ok();
    assert_has(&text, &["bots/good", "more/good", "broken did not play", "line 3: oops", "4 games"]);
    assert_eq!(lab.run("referee tournament --config cup.toml --jobs 1").ok(), text);
    assert_eq!(lab.read("builds"), "built\n");
    for (change, named) in
        [("--seed 1", "--seed was"), ("--time 1", "--time=5s"), ("reversi --size 3", "--size=2")]
    {
        lab.run(&format!("referee tournament --config cup.toml {change}")).exits(1, &[named]);
    }
    lab.run("echo >> more/good/bot.sh; referee tournament --config cup.toml")
        .exits(1, &["the player more/good has changed"]);
}

#[test]
fn resuming_notices_a_new_file_but_not_a_log_or_another_spelling() {
    let lab = Lab::new();
    entry(&lab, "a", "");
    entry(&lab, "b", "");
    entry(&lab, "unbuilt", "build = 'cat bot.c'");
    lab.write("a/debug.log", "").run("referee tournament reversi a b unbuilt --out out").ok();
    let again = "referee tournament reversi ./a b/ unbuilt --out out";
    lab.write("a/debug.log", "more").run(again).exits(0, &["Resuming"]);
    lab.write("a/debug.txt", "from a single game").run(again).exits(0, &["Resuming"]);
    lab.write("a/more.sh", "").run(again).exits(1, &["a/more.sh is new"]);
    lab.run("rm a/more.sh").ok();
    lab.write("unbuilt/bot.c", "").run(again).exits(1, &["unbuilt has changed (unbuilt/bot.c is new)"]);
}

#[test]
fn a_gauntlet_needs_its_first_player() {
    let lab = Lab::new();
    entry(&lab, "unbuilt", "build = 'false'");
    lab.run("referee tournament reversi unbuilt builtin:random builtin:corners --system gauntlet --out out")
        .exits(1, &["unbuilt cannot play"]);
}

#[test]
fn a_swiss_bye_is_shown_and_is_paid_once_its_stage_is_over() {
    let lab = Lab::new();
    let text = lab.run(&format!("referee tournament {FIVE} --system swiss --shard 1/1 --out out")).ok();
    assert_has(&text, &["Points for byes: "]);
    let points: f64 = outcome(&lab, "out").0.iter().map(|row| row["points"].as_f64().unwrap()).sum();
    assert_eq!(points, 6.0, "four games, and one bye worth two");
}

#[test]
fn names_stay_text_in_every_output() {
    let lab = Lab::new();
    entry(&lab, "a", "name = '=1+1'");
    entry(&lab, "b", r#"name = "</script><b>\u001b[31m""#);
    let ran = lab.run("referee tournament reversi a b --out out").exits(0, &[]);
    assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b'));
    assert_has(&lab.read("out/standings.csv"), &[",'=1+1,"]);
    for page in ["out/index.html", "out/replays/1-000001.js"] {
        assert!(lab.read(page).contains("=1+1") && !lab.read(page).contains("</script><b>"));
    }
}

#[test]
fn a_failed_write_stops_it_with_nothing_lost() {
    let (lab, command) = (Lab::new(), format!("referee tournament {FIVE} --rounds 3 --logs none"));
    // A limit on file size fails a write part-way through, as a full disk does.
    lab.run(&format!("trap '' XFSZ; ulimit -f 8; {command} --out out"))
        .exits(1, &["cannot write out/games.jsonl", "resume"]);
    assert!(json_lines(&lab.read("out/games.jsonl")).len() > 5);
    lab.run(&format!("{command} --out out && {command} --out whole")).ok();
    assert_eq!(outcome(&lab, "out"), outcome(&lab, "whole"));
}

#[test]
fn a_version_1_folder_opens_and_resumes() {
    let lab = Lab::new();
    lab.run("cp -R \"$PROJECT/tests/fixtures/v1/tournament\" old && referee merge old --out new").ok();
    let stored = outcome(&lab, "old");
    let mut opened = outcome(&lab, "new");
    for row in &mut opened.0 {
        row.as_object_mut().unwrap().retain(|field, _| stored.0[0].get(field).is_some());
    }
    assert_eq!(opened, stored);
    lab.assert_table_extends("new/standings.csv", "old/standings.csv");
    lab.run("sed '$d' new/games.jsonl > old/games.jsonl").ok();
    lab.run("referee tournament reversi builtin:corners builtin:minmax builtin:capture-most --size 3 --system swiss --out old").exits(0, &["Resuming"]);
    assert_eq!(outcome(&lab, "old"), outcome(&lab, "new"));
}

#[test]
fn a_version_1_bot_toml_opens() {
    let events = Lab::new().play("reversi --p1 \"$PROJECT/tests/fixtures/v1/bot\"");
    let player = &events[0]["players"][0];
    assert!(
        player["name"] == "Passer"
            && player["protocol"] == "json"
            && player["legal_moves"] == true
            && events[1]["reply"] == "pass"
    );
}

#[test]
fn deleting_a_damaged_line_plays_that_game_again() {
    let lab = Lab::new();
    for system in ["swiss", "round-robin"] {
        let command = format!("referee tournament {FIVE} --system {system} --out {system}");
        lab.run(&command).ok();
        let whole = outcome(&lab, system);
        let (journal, replay) = (format!("{system}/games.jsonl"), format!("{system}/replays/1-000001.js"));
        let damaged = lab.read(&journal).replace(r#"{"stage":1,"game":1,"#, "oops");
        lab.write(&journal, &damaged).write(&replay, "old").run(&command).exits(1, &["delete that line"]);
        lab.run(&format!("grep -v oops {journal} > rest; mv rest {journal}; {command}")).ok();
        assert_eq!(outcome(&lab, system), whole);
        assert!(lab.read(&replay).len() > 100);
    }
}

/// The fixture's fifth stage has rematches that today's pairing would avoid.
#[test]
fn a_swiss_of_version_1_resumes_from_any_point_with_its_own_pairings() {
    let players = ["random", "corners", "minmax", "capture-most", "avoid-corners", "highest-score"]
        .map(|name| format!("builtin:{name}"));
    let play = format!(
        "referee tournament reversi {} --size 2 --system swiss --stages 5 --out old --json",
        players.join(" ")
    );
    for kept in [30, 27, 25] {
        let lab = Lab::new();
        lab.run(&format!(
            "cp -R \"$PROJECT/tests/fixtures/swiss-1\" old && sed -i '{},$d' old/games.jsonl",
            kept + 1
        ))
        .ok();
        let before = lab.read("old/games.jsonl");
        let table = lab.run(&play).exits(0, &[&format!("after {kept} of 30")]).json();
        assert!(lab.read("old/games.jsonl").starts_with(&before));
        let games = |row: &Value| {
            ["wins", "draws", "losses"].iter().map(|key| row[key].as_u64().unwrap()).sum::<u64>()
        };
        assert!(table.as_array().unwrap().iter().all(|row| games(row) == 10), "{table}");
        assert_eq!(lab.run(&play).exits(0, &["after 30 of 30"]).json(), table);
    }
}

#[test]
fn a_journal_that_an_editor_saved_as_utf_16_resumes() {
    let lab = Lab::new();
    let play = "referee tournament reversi builtin:corners builtin:minmax --size 2 --rounds 2 --out out";
    lab.run(play).ok();
    let half: String =
        lab.read("out/games.jsonl").lines().take(2).map(|line| format!("{line}\r\n")).collect();
    lab.write(
        "out/games.jsonl",
        format!("\u{feff}{half}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    lab.run(play).exits(0, &["after 2 of 4"]);
    assert_eq!(json_lines(&lab.read("out/games.jsonl")).len(), 4);
}
