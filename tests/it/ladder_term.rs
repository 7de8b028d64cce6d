//! The changes of a term: seasons, names, teams, deadlines and erasure.

use serde_json::{Value, json};

use crate::ladder::{INIT, passer, row_of};
use crate::ladder_site::{Site, assert_adds_up, with_roster};
use crate::support::{Lab, assert_has, has, wait_until};

const ROSTER: &str =
    "id,team\nsmithann_101,\nleebob_102,Red Team\nwucai_103,red team\nquitter_104,\nlate_105,\n";
const IDS: [&str; 6] = ["smithann", "leebob", "wucai", "Red Team", "quitter", "late_105"];

fn own(site: &Site, link: &str) -> Value {
    site.json(&format!("{link}/api/me"))
}

fn wait_for_own_rating(site: &Site, link: &str) {
    wait_until("a rating", || own(site, link)["standing"]["elo"].is_number());
}

/// Everything that a viewer can reach from the standings, as one text.
fn crawl(site: &Site, link: &str) -> String {
    let mut paths =
        ["/standings", "/projector", "/api/standings", "/api/ladder", "/seasons/1", "/api/seasons/1"]
            .map(String::from)
            .to_vec();
    for row in site.json("/api/standings").as_array().unwrap() {
        let entry = format!("/entries/{}", row["id"].as_str().unwrap());
        paths.extend([entry.clone(), format!("/api{entry}"), format!("{entry}/games?season=1")]);
        for game in site.json(&format!("/api{entry}"))["games"].as_array().unwrap().iter().take(2) {
            paths.extend([format!("/games/{}", game["game"]), format!("/games/{}/log", game["game"])]);
        }
    }
    paths.iter().map(|path| site.curl(&format!("{link}{path}"), "").1).collect()
}

#[test]
fn a_whole_term() {
    let Some((lab, links)) = with_roster(INIT, ROSTER) else { return };
    let [ann, bob, cai, quitter, late, teacher] =
        ["smithann_101", "leebob_102", "wucai_103", "quitter_104", "late_105", "teacher"]
            .map(|id| &links[id]);
    lab.run("referee ladder retire league builtin:champion").ok();
    let site = Site::start(&lab, "", "");
    site.upload(ann, "smithann_101.sh", passer("ann"));
    site.upload(bob, "bot.sh", passer("team"));
    site.upload(quitter, "quitter_104.sh", passer("quitter"));
    [ann, cai, quitter].iter().for_each(|link| wait_for_own_rating(&site, link));
    assert_eq!(own(&site, cai)["members"], json!(["leebob_102", "wucai_103"]));

    // Only the owner and the teacher see an id.
    let alias = own(&site, ann)["alias"].as_str().unwrap().to_owned();
    let who_is_in = |text: String| IDS.into_iter().filter(|id| text.contains(id)).collect::<Vec<_>>();
    assert_eq!(who_is_in(crawl(&site, "")), [""; 0]);
    assert_eq!(who_is_in(crawl(&site, ann)), ["smithann"]);
    assert_eq!(row_of(&site.json(&format!("{teacher}/api/standings")), "smithann_101")["alias"], alias);
    assert_eq!(
        ["", bob, ann].map(|link| site.curl(&format!("{link}/entries/smithann_101"), "").0),
        [404, 404, 200]
    );
    assert_eq!(
        ["smithann_101", &alias].map(|it| site.post(&format!("{bob}/challenge"), json!({"opponent": it}))),
        [404, 200]
    );

    // A new season keeps the links and versions, and none of the games.
    site.post(&format!("{teacher}/pause"), json!({"paused": true}));
    let before = lab.run("referee ladder show league --json").json();
    assert_eq!(lab.run("referee ladder set league --size 3 --time 2 --json").json()["season"], 2);
    let terms = site.json("/api/ladder");
    assert_eq!(
        json!([terms["season"], terms["games"], terms["terms"]["options"], terms["terms"]["time_ms"]]),
        json!([2, 0, ["--size=3"], 2000])
    );
    let past = lab.run("referee ladder show league --season 1 --json").json();
    assert!(
        row_of(&past, "smithann_101")["games"].as_u64() >= row_of(&before, "smithann_101")["games"].as_u64()
    );
    assert_eq!(site.json("/api/seasons/1")["terms"]["options"], json!(["--size=2"]));
    assert_eq!(row_of(&lab.run("referee ladder show league --json").json(), "smithann_101")["games"], 0);
    site.post(&format!("{teacher}/pause"), json!({"paused": false}));
    wait_until("ratings in the new season", || {
        let standings = lab.run("referee ladder show league --json").json();
        standings.as_array().unwrap().iter().all(|row| row["games"].as_u64() > Some(0))
    });
    for (season, radius) in [(1, "\"radius\":2"), (2, "\"radius\":3")] {
        let games = site.json(&format!("/api/entries/{alias}/games?show=replays&season={season}"));
        assert_has(&site.curl(&format!("/games/{}/log", games["games"][0]["game"]), "").1, &[radius]);
    }

    lab.run("referee ladder rename league smithann_101 smithanne_101").ok();
    assert_eq!(json!([own(&site, ann)["id"], own(&site, ann)["alias"]]), json!(["smithanne_101", alias]));

    lab.run("referee ladder rename league smithanne_101 late_105")
        .exits(1, &["already an entry or a student"]);
    let again =
        lab.run("referee ladder invite league --id smithann_101 --json").exits(0, &["was renamed"]).json();
    assert_eq!(own(&site, again[0]["link"].as_str().unwrap())["id"], "smithanne_101");

    let deadline = |body| site.post(&format!("{teacher}/deadline"), body);
    assert_eq!(
        [json!({"deadline": 5}), json!({}), json!({"deadline": 4, "id": "late_105"})].map(deadline),
        [200, 400, 400]
    );
    assert_eq!(deadline(json!({"deadline": 4_000_000_000_u32, "id": "late_105"})), 200);
    assert_eq!([ann, late].map(|link| site.upload(link, "bot.sh", passer("later")).0), [403, 200]);
    assert_eq!(site.post(&format!("{ann}/go-back"), json!({"version": 1})), 403);
    wait_for_own_rating(&site, late);

    // An erasure leaves no trace of the student, and moves no rating.
    site.post(&format!("{teacher}/pause"), json!({"paused": true}));
    lab.run("referee ladder erase league quitter_104").exits(1, &["cannot be undone", "--yes"]);
    assert_eq!(site.curl(quitter, "").0, 200);
    lab.run("referee ladder backup league --out before").ok();
    lab.run("echo quitter_104 | referee ladder erase league quitter_104 && referee ladder erase league wucai_103 --yes").ok();
    assert_eq!([quitter, cai, bob].map(|link| site.curl(link, "").0), [404, 404, 200]);
    lab.run("grep -rlaE 'quitter|wucai' league .cache || zcat league/versions/* | grep -a quitter")
        .exits(1, &[]);
    wait_until("the standings", || site.json("/api/standings").as_array().unwrap().len() == 5);
    assert_eq!(who_is_in(crawl(&site, teacher)), ["smithann", "leebob", "Red Team", "late_105"]);
    drop(site);
    assert_adds_up(&lab);
    let refit = |ladder: &str| lab.run(&format!("referee ladder run {ladder} --games 0 --json")).json();
    let kept = refit("before");
    lab.run("referee ladder erase before quitter_104 --yes").ok();
    for row in refit("before").as_array().unwrap() {
        let was = row_of(&kept, row["id"].as_str().unwrap());
        assert!(
            (row["elo"].as_f64().unwrap() - was["elo"].as_f64().unwrap()).abs() < 0.2
                && row["games"] == was["games"]
        );
    }

    // A backup works elsewhere, and the final is published under the same aliases.
    let elsewhere = Lab::new();
    lab.run(&format!("referee ladder backup league --out {}", elsewhere.path("league").display())).ok();
    let site = Site::start(&elsewhere, "", "");
    assert_eq!(own(&site, ann)["alias"], alias);
    assert_eq!(site.json("/api/seasons/1")["standings"].as_array().unwrap().len(), 5);
    elsewhere.run("referee ladder export league --out final && referee tournament reversi --size 3 final/* --out cup --public site").ok();
    assert_has(&elsewhere.read("site/index.html"), &[&alias]);
    assert_has(&elsewhere.read("cup/index.html"), &[&alias, "smithanne_101"]);
    assert_eq!(who_is_in(elsewhere.run("find site; cat $(find site -type f)").ok()), [""; 0]);
}

#[test]
fn new_terms_check_versions_again_and_fall_back_to_one_that_passes() {
    let lab = Lab::new();
    let only_small = passer("x").replace("while", "read -r a; read -r a; read -r a; read -r a; read -r a; read -r a; [ \"$a\" = 'radius 2' ] || exit\nwhile");
    lab.write("any.sh", passer("x"))
        .write("small.sh", only_small)
        .write("notes.md", "# Week 2")
        .run(INIT)
        .ok();
    lab.run(
        "referee ladder add league any.sh small.sh --id ann && referee ladder add league small.sh --id bob",
    )
    .ok();
    assert_eq!(
        lab.run("referee ladder set league --size 2 --page notes.md --max-logs 1MB --json").json()["is_new"],
        false
    );
    assert_eq!(lab.run("referee ladder set league --size 3 --json").json()["not_playing"], json!(["bob"]));
    let version_of =
        |id: &str| row_of(&lab.run("referee ladder show league --json").json(), id)["version"].clone();
    assert_eq!([version_of("ann"), version_of("bob")], [json!(1), Value::Null]);
    lab.run("referee ladder set league --unset size --size 2").ok();
    assert_eq!([version_of("ann"), version_of("bob")], [2, 1]);
    for (command, code, said) in [
        ("set league filler", 1, "Another game needs a new ladder"),
        ("set league --size 99", 1, "50"),
        ("set league --unset colour", 2, "no option named"),
        ("set nowhere --time 1", 1, "is not a ladder"),
        ("show league --season 7", 1, "The present one is 3"),
        ("rename league ann bob", 1, "already an entry"),
        ("rename league nobody x", 1, "no entry"),
        ("rename league ann ../x", 1, "cannot be an id"),
        ("backup league --out league/copy", 1, "somewhere else"),
        ("erase league builtin:random --yes", 1, "retire"),
    ] {
        lab.run(&format!("referee ladder {command}")).exits(code, &[said]);
    }
}

#[test]
fn new_rules_and_maps_start_a_season_and_unnamed_files_stay_as_they_were() {
    let Some(lab) = has(&["python3"]).then(Lab::new) else { return };
    lab.run("referee new game --from lightcycles cycles && cp cycles/maps/rooms.txt own.txt").ok();
    lab.run("referee ladder init league ./cycles --map own.txt && rm own.txt").ok();
    let is_new = |options: &str| {
        lab.run(&format!("referee ladder set league {options} --json")).json()["is_new"] == true
    };
    assert!(!is_new("./cycles") && is_new("--seats 3"));
    lab.run("echo '# Changed.' >> cycles/rules.py").ok();
    assert!(!is_new("") && is_new("./cycles") && is_new("--map pillars"));
    lab.run("rm -r cycles && referee ladder backup league --out copy && referee ladder run copy --games 1")
        .ok();
    assert_has(&lab.run("cat copy/rules-4/rules.py").ok(), &["# Changed."]);
}

#[test]
fn a_mistyped_id_is_pointed_out_and_can_be_given_to_its_student() {
    let Some((lab, links)) = with_roster(INIT, "id\nann\n") else { return };
    lab.write("bot.sh", passer("x"))
        .run("referee ladder add league bot.sh --id anne")
        .exits(0, &["anne is on no roster"]);
    lab.run("referee ladder rename league anne ann").ok();
    assert!(!lab.run("referee ladder add league bot.sh --id ann").exits(0, &[]).stderr.contains("roster"));
    let site = Site::start(&lab, "", "");
    let report = own(&site, &links["ann"]);
    assert_eq!(report["versions"][0]["status"], "playing");
    let page = format!("/entries/{}", report["alias"].as_str().unwrap());
    assert_eq!(site.curl(&page, "").0, 200);
    lab.run("referee ladder retire league ann").ok();
    assert_eq!(["", &links["ann"]].map(|link| site.curl(&format!("{link}{page}"), "").0), [404, 200]);
    assert!(!site.curl(&links["ann"], "").1.contains("id=\"drop\""));
}

#[test]
fn imported_ids_stay_off_a_tournaments_public_pages_and_a_ladders() {
    let lab = Lab::new();
    lab.write("download/smithann_101_5001_bot.sh", passer("a"))
        .write("download/leebob_102_5002_bot.sh", passer("b"));
    let play = "referee tournament reversi --size 2 class/* builtin:random --out cup --public site";
    lab.run(&format!("referee import download --out class && {play}")).exits(0, &["aliases.csv"]);
    lab.run("find site | grep -e smithann -e leebob || grep -rlE 'smithann|leebob' site").exits(1, &[]);
    let aliases = lab.read("cup/aliases.csv");
    lab.run(play).ok();
    assert_eq!((lab.read("cup/aliases.csv"), aliases.lines().count()), (aliases.clone(), 3));
    lab.run(&format!("{play} --public-names ids && grep -q smithann_101 site/index.html")).ok();
    let standings = lab
        .run(&format!(
            "({INIT} && referee ladder add league class/*) >&2 && referee ladder show league --json"
        ))
        .json();
    assert!(
        row_of(&standings, "smithann_101")["alias"].is_string()
            && row_of(&standings, "builtin:random")["alias"].is_null()
    );
}

#[test]
fn a_stored_ladder_of_version_4_opens_whole() {
    let lab = Lab::new();
    lab.run("cp -r \"$PROJECT/tests/fixtures/ladder-4\" league").ok();
    let games = |options: &str| {
        row_of(&lab.run(&format!("referee ladder {options} --json")).json(), "reds")["games"].clone()
    };
    assert_eq!(
        [games("show league --season 1"), games("show league"), games("run league --games 4")],
        [4, 2, 6]
    );
    assert_adds_up(&lab);
}
