//! From their link alone, a student finds all that they need.

use serde_json::json;

use crate::ladder_site::{Site, with_roster};
use crate::support::{Lab, assert_has, has, wait_until};

/// Downloads a zip through `link`, and unpacks it in the folder of `home`.
fn unpack(site: &Site, address: &str, home: &Lab) {
    assert_eq!(site.curl(address, &format!("-o {}", home.path("got.zip").display())).0, 200);
    home.run("python3 -m zipfile -e got.zip .").ok();
}

#[test]
fn the_site_gives_the_terms_a_starter_and_a_command_that_works_at_home() {
    let init = "mkdir private && printf 'O....\\n.....\\n....X\\n' > private/tiny.map && printf '# Week 1\\n<script>x</script>' > notes.md \
                && referee ladder init league filler --map $PWD/private/tiny.map --time 2 --max-memory 512MiB --page notes.md";
    let Some((lab, links)) = with_roster(init, "id\nann\n").filter(|_| has(&["python3"])) else { return };
    let (site, home, ann) = (Site::start(&lab, "", "--jobs 1"), Lab::new(), &links["ann"]);
    let terms = site.json("/api/ladder")["terms"].clone();
    assert_eq!(
        json!([terms["maps"], terms["time_ms"], terms["limits"]["memory"], terms["cores"]]),
        json!([["tiny.map"], 2000, 512 << 20, 1])
    );
    assert!(terms["languages"].as_array().unwrap().iter().any(|it| it["name"] == "Python"), "{terms}");
    let command = terms["check_command"].as_str().unwrap();
    assert_has(&site.curl(&format!("{ann}/game"), "").1, &[command, "512.0 MiB", "a command of gridref"]);
    assert_has(&site.curl("/notes", "").1, &["Week 1</h1>", "&lt;script&gt;"]);
    let protocol = site.curl("/protocol", "").1;
    assert_has(&protocol, &["Plateau 15 17:", "flush", "legal_moves = false"]);
    assert!(!protocol.contains("go fire") && !protocol.contains("docs/"));

    unpack(&site, &format!("{ann}/starters/python.zip"), &home);
    site.curl(&format!("{ann}/submit"), &format!("-F file=@{}", home.path("got.zip").display()));
    unpack(&site, &format!("{ann}/game-files.zip"), &home);
    home.run(command).ok();
    home.run(&format!("{} -q", command.replace("check", "play"))).ok();
    let own = || site.json(&format!("{ann}/api/me"));
    wait_until("a rating", || own()["standing"]["elo"].is_number());

    site.upload(ann, "bot.py", "input()\n1 / 0\n");
    wait_until("its failure", || own()["versions"][0]["status"] == "failed");
    let report = own()["versions"][0]["report"].as_str().unwrap().to_owned();
    assert_has(&report, &["File \"./bot.py\", line 2", "--map=game-files/tiny.map"]);
    let log = site.curl(&format!("{ann}/games/{}/log", own()["games"][0]["game"]), "").1;
    assert!(!report.contains("/tmp") && !log.contains("/tmp"), "{report}{log}");
}

#[test]
fn a_student_gets_the_rules_of_a_folder_and_none_of_the_teachers_players() {
    let init = "referee new game c4 && cp c4/searcher.py c4/solution.py && echo 'import helper' >> c4/rules.py && touch c4/helper.py \
                && referee ladder init league ./c4 --rows 5";
    let Some((lab, links)) = has(&["python3"]).then(|| with_roster(init, "id\nann\n")).flatten() else {
        return;
    };
    let (site, home, ann) = (Site::start(&lab, "", "--jobs 1"), Lab::new(), &links["ann"]);
    site.post(&format!("{}/pause", links["teacher"]), json!({"paused": true}));
    assert_has(&site.curl("/protocol", "").1, &["This game", "Game folders"]);
    unpack(&site, &format!("{ann}/starters/python.zip"), &home);
    unpack(&site, &format!("{ann}/game-files.zip"), &home);
    assert_eq!(home.run("ls game-files/connect4").ok(), "game.toml\nhelper.py\nrules.py\n");
    home.run(site.json("/api/ladder")["terms"]["check_command"].as_str().unwrap()).ok();
    lab.run("referee ladder set league --private-rules").ok();
    assert_eq!(site.curl(&format!("{ann}/game-files.zip"), "").0, 404);
}
