//! A ladder outlasts changes to its game's folder, to its own files and to the machine.

use serde_json::{Value, json};

use crate::ladder::{INIT, passer, row_of};
use crate::ladder_site::{Site, with_class};
use crate::support::{Lab, assert_has, has, wait_until};

/// A lab with the game `dice`, its players `loaded.sh` and `plain.sh`, and a ladder of version 1 for it in `league`.
fn with_dice() -> Option<Lab> {
    let lab = Lab::new();
    lab.run("cp -r \"$PROJECT/tests/fixtures/ladder-1-dice\"/* .").ok();
    (has(&["python3"]) && lab.has_sandbox()).then_some(lab)
}

fn lead(standings: &Value) -> f64 {
    let [loaded, plain] = ["loaded", "plain"].map(|id| row_of(standings, id)["elo"].as_f64().unwrap());
    loaded - plain
}

#[test]
fn it_plays_its_own_copy_of_the_rules_wherever_it_is() {
    let Some(lab) = with_dice() else { return };
    lab.run("referee ladder init own ./dice --seed 1 && referee ladder add own loaded.sh plain.sh").ok();
    lab.write("dice/percent.txt", "0");
    assert!(lead(&lab.run("referee ladder run own --games 100 --json").json()) > 100.0);
    assert_has(&lab.run("referee ladder backup own --out copy").ok(), &["a whole copy"]);
    lab.run("rm -r dice own && mv copy moved").ok();
    assert!(lead(&lab.run("referee ladder run moved --games 100 --json").json()) > 150.0);

    lab.run("echo '# Mended.' >> moved/rules/rules.py && referee ladder run moved --games 2").ok();
    lab.write("moved/rules/percent.txt", "0");
    lab.run("referee ladder run moved --games 2").exits(1, &["are not those of this ladder's games"]);
    lab.run("referee ladder backup moved --out second").exits(1, &["are not those of this ladder's games"]);
}

#[test]
fn rules_that_need_a_file_outside_their_folder_are_refused_at_the_start() {
    let Some(lab) = with_dice() else { return };
    lab.run("mv dice/percent.txt . && sed -i 's|\"percent.txt|\"../percent.txt|' dice/rules.py").ok();
    lab.run("referee ladder init own ./dice").exits(1, &["the copy does not work", "percent.txt"]);
    lab.run("cp percent.txt dice && sed -i 's|\\.\\./percent|percent|' dice/rules.py && referee ladder init own ./dice").ok();
}

#[test]
fn the_games_that_version_1_discarded_count_again() {
    let Some(lab) = with_dice() else { return };
    // The fixture has 168 wins in 200 games, and was stored with both players at 1000.
    let standings = lab.run("referee ladder show league --json").json();
    assert!((lead(&standings) - 286.0).abs() < 1.0 && standings[0]["games"] == 200, "{standings}");
    let database = rusqlite::Connection::open(lab.path("league/ladder.sqlite")).unwrap();
    let name_folder = |folder: &str| {
        database
            .execute(
                "UPDATE ladder SET settings = json_set(settings, '$.game_folder', ?)",
                [lab.path(folder).to_str()],
            )
            .unwrap();
        lab.run("rm -rf league/rules").ok();
    };
    name_folder("gone");
    lab.run("referee ladder run league --games 2").exits(1, &["no copy of its rules", "league/rules"]);
    lab.run("referee ladder show league").exits(0, &["no copy of its rules"]);
    name_folder("dice");
    lab.run("referee ladder show league && rm -r dice").ok();
    assert_eq!(lab.run("referee ladder run league --games 2 --json").json()[0]["games"], 202);
}

#[test]
fn a_stored_ladder_of_version_2_opens_and_plays_on() {
    let Some(lab) = with_dice() else { return };
    lab.run("cp -r \"$PROJECT/tests/fixtures/ladder-2\" stored").ok();
    let before = lab.run("referee ladder show stored --json").json();
    assert!(lead(&before) > 100.0 && before[0]["games"] == 40, "{before}");
    assert_eq!(lab.run("referee ladder run stored --games 0 --json").json(), before);
    assert_eq!(lab.run("referee ladder run stored --games 4 --json").json()[0]["games"], 44);
}

#[test]
fn a_damaged_version_is_named_and_the_same_files_repair_it() {
    let lab = Lab::new();
    lab.write("ann.sh", passer("x")).run(&format!("{INIT} && referee ladder add league ann.sh")).ok();
    lab.run("truncate -s -10 league/versions/*").ok();
    for command in ["backup league --out copy", "export league --out final"] {
        lab.run(&format!("referee ladder {command}")).exits(1, &["version 1 of ann is damaged"]);
    }
    let played =
        lab.run("referee ladder run league --games 10 --json").exits(0, &["ann v1", "sits out"]).json();
    assert_eq!(row_of(&played, "ann")["games"], 0);
    lab.run("referee ladder show league").exits(0, &["ann, version 1", "damaged"]);
    lab.run("referee ladder add league ann.sh && referee ladder backup league --out whole").ok();
    let played = lab.run("referee ladder run league --games 10 --json").json();
    assert!(row_of(&played, "ann")["games"].as_u64() > Some(0));
    assert_eq!(lab.run("referee ladder show league").stderr, "");
}

#[test]
fn a_served_ladder_survives_cleaning_and_keeps_its_builds() {
    let Some((lab, links)) = with_class() else { return };
    lab.run("referee new reversi --lang c ann && referee ladder add league ann").ok();
    let site = Site::start(&lab, "", "");
    site.wait_for_rating("ann");

    let builds = || lab.run("ls -d .cache/gridref/builds/*/").ok();
    let in_play = builds();
    lab.write("late.sh", passer("late"))
        .run("touch -d '40 days ago' .cache/gridref/builds/* && referee ladder add league late.sh")
        .ok();
    assert_has(&builds(), &in_play.lines().collect::<Vec<_>>());

    for cleaning in ["rm -rf .cache/gridref", "rm -rf \"$TMPDIR\"/* \"$TMPDIR\"/.[a-z]*"] {
        lab.run(cleaning);
        site.upload(&links["bob"], "bot.sh", passer(&cleaning.len().to_string()));
        let status = || site.json(&format!("{}/api/me", links["bob"]))["versions"][0]["status"].clone();
        wait_until("the upload is checked", || status() == "playing" || status() == "failed");
        assert_eq!(status(), "playing", "{cleaning}");
        site.post(&format!("{}/challenge", links["bob"]), json!({"opponent": "ann"}));
        site.wait_for_rating("bob");
    }
    let standings = site.json("/api/standings");
    assert!(standings.as_array().unwrap().iter().all(|row| row["faults"] == 0), "{standings}");
    assert_eq!(site.json(&format!("{}/api/queue", links["teacher"]))["trouble"], Value::Null);
}

#[test]
fn an_entry_whose_interpreter_is_removed_sits_out_until_it_is_back() {
    let Some((lab, links)) = with_class() else { return };
    lab.run("mkdir bin && ln -s /bin/sh bin/rare-shell").ok();
    lab.write("ann/bot.toml", "command = 'sh run.sh'")
        .write("ann/run.sh", "exec rare-shell bot.sh")
        .write("ann/bot.sh", passer("x"));
    lab.run("PATH=$PWD/bin:$PATH referee ladder add league ann").ok();
    let site = Site::start(&lab, "PATH=$PWD/bin:$PATH;", "");
    site.wait_for_rating("ann");
    let trouble = || site.json(&format!("{}/api/queue", links["teacher"]))["trouble"].clone();

    lab.run("rm bin/rare-shell").ok();
    site.post(&format!("{}/challenge", links["ann"]), json!({"opponent": "builtin:random"}));
    wait_until("the teacher is told", || trouble().is_string());
    assert_has(trouble().as_str().unwrap(), &["ann, version 1", "sits out", "`rare-shell`"]);
    assert_has(&site.curl(&links["ann"], "").1, &["sits out"]);
    site.upload(&links["bob"], "bot.sh", passer("b"));
    site.wait_for_rating("bob");

    lab.run("ln -s /bin/sh bin/rare-shell").ok();
    wait_until("it is back", || trouble().is_null());
    assert_eq!(row_of(&site.json("/api/standings"), "ann")["faults"], 0);
}

#[test]
fn a_package_that_is_installed_while_it_is_served_lets_a_pending_upload_in() {
    let Some((lab, links)) = with_class().filter(|_| has(&["/usr/bin/python3"])) else { return };
    let environment = "export PYTHONUSERBASE=$PWD/packages PATH=/usr/bin:$PATH;";
    lab.run("referee new reversi --lang python ann && sed -i 's/^import sys/import sys, course_tools/' ann/bot.py").ok();
    lab.write("ann/requirements.txt", "course-tools").run("tar -czf ann.tar.gz ann").ok();
    let site = Site::start(&lab, environment, "");
    site.curl(&format!("{}/submit", links["ann"]), "-F file=@ann.tar.gz");
    let version = || site.json(&format!("{}/api/me", links["ann"]))["versions"][0].clone();
    wait_until("it is pending", || version()["has_trouble"] == true);
    assert_has(version()["report"].as_str().unwrap(), &["`course_tools`"]);

    lab.run(&format!(
        "{environment} site=$(python3 -m site --user-site); mkdir -p $site; touch $site/course_tools.py"
    ))
    .ok();
    site.wait_for_rating("ann");
    lab.run("rm -r packages").ok();
    site.upload(&links["bob"], "bot.sh", passer("b"));
    site.wait_for_rating("bob");
    assert_eq!(row_of(&site.json("/api/standings"), "ann")["faults"], 0);
}
