//! No student can take the others' share of a ladder's machine.

use serde_json::json;

use crate::ladder::{INIT, passer, row_of};
use crate::ladder_site::{Site, assert_adds_up, with_class, with_roster};
use crate::support::{Lab, assert_has, wait_until};

/// A bot that takes `seconds` for each move.
fn slow(seconds: &str) -> String {
    passer("x").replace("echo pass", &format!("sleep {seconds}; echo pass"))
}

#[test]
fn a_build_that_never_ends_holds_up_only_its_own_student() {
    let Some((lab, links)) = with_class() else { return };
    lab.write("stuck/bot.toml", "command = 'sh bot.sh'\nbuild = 'sleep 280'")
        .write("stuck/bot.sh", passer("x"));
    lab.run("tar -czf stuck.tar.gz stuck").ok();
    let site = Site::start(&lab, "", "--jobs 1");
    let versions = || site.json(&format!("{}/api/me", links["ann"]))["versions"].clone();
    site.curl(&format!("{}/submit", links["ann"]), "-F file=@stuck.tar.gz");
    wait_until("its build", || versions()[0]["status"] == "checking");
    site.upload(&links["ann"], "bot.sh", passer("second"));
    site.upload(&links["bob"], "bot.sh", passer("bob"));
    site.wait_for_rating("bob");
    assert_eq!(json!([versions()[0]["queue_place"], versions()[1]["status"]]), json!([1, "checking"]));
    assert_has(&site.curl(&links["ann"], "").1, &["next in the queue"]);
}

#[test]
fn a_slow_game_is_held_while_quick_ones_are_played_on_the_same_job() {
    // The slow bot needs over a minute for one game, and its check is cut short.
    let init = "referee ladder init league reversi --size 12 --public-names ids && referee ladder retire league builtin:champion";
    let Some((lab, links)) = with_roster(init, "id\nslow\nquick\n") else { return };
    lab.run("referee new reversi --lang c quick && cp -r quick slow").ok();
    lab.write("slow/bot.toml", "build = 'cc -o bot bot.c'\ncommand = 'sh run.sh'");
    lab.write("slow/run.sh", "./bot | while read -r reply; do sleep 0.8; echo \"$reply\"; done");
    assert_has(&lab.run("referee ladder add league slow").ok(), &["only the first moves"]);
    lab.run("referee ladder retire league builtin:capture-most").ok();
    let site = Site::start(&lab, "", "--jobs 1");
    wait_until("a slow game", || lab.run("ps -eo args | grep -c '^sleep 0.8'").stdout.trim() != "0");
    site.curl(&format!("{}/submit", links["quick"]), "-F file=@quick/bot.c");
    site.wait_for_rating("quick");
    assert_eq!(row_of(&site.json("/api/standings"), "slow")["games"], 0);
}

#[test]
fn a_game_that_was_held_ends_with_no_fault() {
    let lab = Lab::new();
    lab.write("slow.sh", slow("0.6"))
        .run(&format!("{INIT} --time 1 && referee ladder add league slow.sh"))
        .ok();
    let standings = lab.run("referee ladder run league --games 120 --jobs 1 --json").json();
    let slow = row_of(&standings, "slow");
    assert!((1..=6).contains(&slow["games"].as_u64().unwrap()) && slow["faults"] == 0, "{standings}");
    assert_eq!(assert_adds_up(&lab), 120);
}

#[test]
fn a_bot_that_draws_much_pushes_out_only_its_own_logs() {
    let lab = Lab::new();
    let drawer = passer("x").replace("echo x >&2", "yes '@mark 0 0 0 some words' | head -n 900 >&2");
    lab.write("ann.sh", passer("x")).write("drawer.sh", drawer).run(&format!("{INIT} --max-logs 600kB")).ok();
    lab.run("referee ladder add league ann.sh && referee ladder run league --games 20").ok();
    let before = lab.run("ls league/logs").ok();
    lab.run("referee ladder add league drawer.sh && referee ladder run league --games 30").ok();
    assert_has(&lab.run("ls league/logs").ok(), &before.lines().collect::<Vec<_>>());
    let drawn = lab.run("grep -l 'some words' league/logs/* | wc -l").ok().trim().parse::<u64>().unwrap();
    let played =
        row_of(&lab.run("referee ladder show league --json").json(), "drawer")["games"].as_u64().unwrap();
    assert!(0 < drawn && drawn < played, "{drawn} logs of {played} games");
    assert_adds_up(&lab);
}

#[test]
fn an_entry_keeps_one_build_within_its_share() {
    let lab = Lab::new();
    lab.run(&format!("{INIT} --max-build 100kB")).ok();
    let add = |word: &str, bytes: u32| {
        lab.write(
            "ann/bot.toml",
            format!("command = 'sh bot.sh'\nbuild = 'head -c {bytes} /dev/zero > made'"),
        );
        lab.write("ann/bot.sh", passer(word)).run("referee ladder add league ann")
    };
    let built = || lab.run("cat .cache/gridref/builds/*/bot.sh").ok();
    for word in ["one", "two"] {
        add(word, 1000).ok();
        assert_eq!(built(), passer(word));
    }
    assert_has(&add("large", 200_000).exits(1, &[]).stdout, &["--max-build"]);
    assert_eq!(built(), passer("two"));
    add("one", 1000).ok();
    assert!(
        row_of(&lab.run("referee ladder run league --games 6 --json").json(), "ann")["games"].as_u64()
            > Some(0)
    );
    assert_eq!(built(), passer("one"));
}

#[test]
fn an_unrated_game_outlasts_a_change_of_version_and_stays_listed() {
    let Some((lab, links)) = with_class() else { return };
    lab.write("a.sh", passer("a")).write("b.sh", passer("b")).write("c.sh", passer("c"));
    lab.run("referee ladder add league a.sh --id ann && referee ladder add league b.sh --id bob && referee ladder add league b.sh --id gone").ok();
    let database = rusqlite::Connection::open(lab.path("league/ladder.sqlite")).unwrap();
    let ask = "INSERT INTO challenges (version, opponent) SELECT own.current, other.current FROM entries AS own, entries AS other
               WHERE own.id = 'ann' AND other.id IN ('bob', 'gone') ORDER BY other.id";
    database.execute(ask, []).unwrap();
    lab.run("referee ladder add league c.sh --id bob && referee ladder retire league gone && referee ladder run league --games 150").ok();
    let site = Site::start(&lab, "", "");
    let unrated = site.json(&format!("{}/api/me", links["ann"]))["unrated"].clone();
    assert_has(unrated[0]["problem"].as_str().unwrap(), &["retired"]);
    assert_eq!(unrated[1]["game"]["versions"], json!([1, 2]));
    site.post(&format!("{}/pause", links["teacher"]), json!({"paused": true}));
    let page = |query: &str| {
        site.json(&format!("/api/entries/ann/games?{query}"))["games"].as_array().unwrap().clone()
    };
    assert_eq!(page("show=unrated"), [unrated[1]["game"].clone()]);
    assert!(
        page("page=1").len() == 50
            && page("page=2")[0]["game"].as_u64() <= page("page=1")[0]["game"].as_u64()
    );
    let is_loss =
        |game: &serde_json::Value| game["players"][game["winner"].as_u64().unwrap() as usize - 1] != "ann";
    assert!(!page("show=losses").is_empty() && page("show=losses").iter().all(is_loss));
}
