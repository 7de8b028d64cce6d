//! `referee grade`: the same games for everyone, and what is handed back.

use serde_json::{Value, json};

use crate::support::{Lab, assert_has, blocks_of, has, project, wait_until, zipped};

const RUBRIC: &str = "seed = 7\n[options]\nsize = 2\n
[[item]]\nname = 'Protocol'\ncheck = ['starts', 'first-seat']\npoints = 20\n
[[item]]\nname = 'Random'\nagainst = 'builtin:random'\ngames = 8\npoints = 80\n";
const GRADE: &str = "referee grade reversi bots/* --rubric rubric.toml --out out --sandbox=off";

/// Reversi bots that note each start in `starts`: two copies of a good one, a crasher, and one that does not build.
fn class() -> Lab {
    let lab = Lab::new();
    let start = format!("echo >> {}", lab.path("starts").display());
    for (id, body) in [
        ("ann", "exec referee --as-builtin reversi minmax"),
        ("bob", "exec referee --as-builtin reversi minmax"),
        ("cy", "read a; read b; echo '<b>secret of cy' >&2; exit 3"),
    ] {
        lab.write(
            &format!("bots/{id}/bot.toml"),
            format!("name = '{id}'\ncommand = 'sh {id}.sh'\nprotocol = 'json'"),
        );
        lab.write(&format!("bots/{id}/{id}.sh"), format!("{start}; {body}"));
    }
    lab.write("bots/=dee/bot.toml", "command = './bot'\nbuild = 'echo \"line 3: <oops>\"; false'");
    lab.write("bots/README.md", "").write("rubric.toml", RUBRIC);
    lab
}

fn row(lab: &Lab, id: &str) -> Value {
    lab.json("out/grades.json").as_array().unwrap().iter().find(|row| row["id"] == id).unwrap().clone()
}

fn starts(lab: &Lab) -> usize {
    lab.read_so_far("starts").len()
}

#[test]
fn everyone_gets_a_row_and_a_page_of_their_own() {
    let lab = class();
    lab.write(
        "class.csv",
        "\u{feff}Class of 2026\r\nName;ID;score\r\n\"A; Ann\";ANN;x\r\nEve;eve;\r\n=Cy();cy;\r\n",
    );
    let text = lab.run(&format!("{GRADE} --roster class.csv")).ok();
    assert_has(
        &text,
        &["Identical sources: ann, bob", "no submission): eve", "not on the roster): =dee, bob"],
    );
    let (ann, cy, dee) = (row(&lab, "ann"), row(&lab, "cy"), row(&lab, "=dee"));
    assert!(ann["score"].as_f64() > Some(30.0) && ann["max_score"] == 100.0, "{ann}");
    assert_eq!(ann["items"], row(&lab, "bob")["items"]);
    assert_eq!((&ann["roster"]["Name"], &ann["same_sources_as"]), (&json!("A; Ann"), &json!(["bob"])));
    assert_eq!((&cy["score"], &cy["status"]), (&json!(0.0), &json!("graded")));
    assert!(dee["score"] == 0.0 && dee["error"].as_str().unwrap().contains("line 3: <oops>"));
    assert_eq!(row(&lab, "eve")["status"], "missing");
    let csv = lab.read("out/grades.csv");
    assert!(csv.starts_with("\u{feff}id,Name,roster score,score,max_score,Protocol,Random,status,"), "{csv}");
    assert_has(&csv, &["\n'=dee,,,0,100,0,0,failed,", "\ncy,'=Cy(),,0,"]);

    let page = lab.read("out/feedback/cy.html");
    assert_has(&page, &["0 of 100", "in 6 games", "&lt;b&gt;secret of cy", "A loss against builtin:random"]);
    let page = lab.read("out/feedback/ann.html");
    assert!(page.contains("A win against") && !page.contains("secret of") && !page.contains("bots/bob"));
    assert_has(&lab.read("out/feedback/=dee.html"), &["line 3: &lt;oops&gt;"]);
    let results = lab.json("out/gradescope/ann/results.json");
    assert_eq!((&results["score"], &results["tests"][0]["max_score"]), (&ann["score"], &json!(20.0)));
}

#[test]
fn only_what_changed_is_played_again() {
    let lab = class();
    lab.run(GRADE).ok();
    let (first, each) = (row(&lab, "ann"), starts(&lab));
    lab.run(&GRADE.replace("bots/*", "./bots/*/")).exits(0, &["3 unchanged"]);
    assert_eq!((row(&lab, "ann"), starts(&lab)), (first, each));
    lab.write("rubric.toml", RUBRIC.replace("points = 80", "points = 30\npass = '1/8'")).run(GRADE).ok();
    assert_eq!((&row(&lab, "ann")["score"], starts(&lab)), (&json!(50.0), each));
    lab.write("rubric.toml", RUBRIC.replace("games = 8", "games = 2")).run(GRADE).ok();
    // Each of the three plays two marked games. Two of them need two examples for their feedback, and cy needs one.
    assert_eq!(starts(&lab), each + 3 * 2 + 5);
    lab.run(&format!("cp bots/ann/ann.sh bots/cy/cy.sh; {GRADE}"))
        .exits(0, &["Marking 1 submission; 2 unchanged"]);
    assert_eq!(row(&lab, "cy")["score"], row(&lab, "ann")["score"]);
    lab.run(&GRADE.replace("bots/*", "bots/cy")).exits(0, &["leaves out 3 submissions"]);
    lab.write("out/grades.csv", "by hand").write("class.csv", "id\nann\ncy");
    lab.run(&(GRADE.replace("bots/*", "bots/cy") + " --roster class.csv")).exits(0, &["had been edited"]);
    assert_eq!(
        (&row(&lab, "ann")["status"], &row(&lab, "ann")["score"]),
        (&json!("earlier"), &row(&lab, "cy")["score"])
    );
    assert_eq!(lab.read("out/grades-edited-1.csv"), "by hand");
}

#[test]
fn a_killed_run_resumes_to_the_same_marks_and_so_does_a_host() {
    let lab = class();
    lab.write("rubric.toml", RUBRIC.replace("games = 8", "games = 16"));
    let whole = lab.run(&format!("{GRADE} --json && rm -r out")).ok();
    let mut referee = lab.start(&format!("{GRADE} --jobs 1 2> /dev/null"));
    wait_until("ann's match is stored", || lab.read_so_far("out/marks/ann.json").contains("wins"));
    referee.signal("KILL");
    referee.wait();
    assert_eq!(lab.run(&format!("{GRADE} --json")).ok(), whole);
    if has(&["parallel", "rsync"]) {
        let there =
            lab.write("hosts", ":").run(&format!("rm -r out; HOME=$PWD {GRADE} --json --hosts hosts")).ok();
        assert_eq!(there, whole);
    }
}

#[test]
fn copies_that_play_by_chance_of_their_own_get_one_mark() {
    let lab = Lab::new();
    // It plays well only on its very first start, whichever copy that is.
    let body =
        format!("mkdir {} || exit; exec referee --as-builtin reversi champion:1", lab.path("once").display());
    for id in ["a", "b"] {
        lab.write(
            &format!("bots/{id}/bot.toml"),
            format!("name = '{id}'\ncommand = 'sh bot.sh'\nprotocol = 'json'"),
        );
        lab.write(&format!("bots/{id}/bot.sh"), &body);
    }
    lab.write("rubric.toml", "[[item]]\nname = 'x'\nagainst = 'builtin:random'\ngames = 1\npoints = 10")
        .run(GRADE)
        .ok();
    assert_eq!([row(&lab, "a")["score"].clone(), row(&lab, "b")["score"].clone()], [5.0, 5.0]);
}

#[test]
fn a_wrong_rubric_is_refused_with_its_line_before_any_play() {
    let lab = class();
    for (right, wrong, said) in [
        ("points = 80", "point = 80", ["line 14", "`point`"]),
        ("points = 80", "points = -1", ["line 14", "from 0"]),
        ("points = 80", "points = 80\npass = 60", ["line 15", "80%"]),
        ("games = 8", "games = 0", ["line 13", "from 1"]),
        ("games = 8", "maps = ['map00']", ["line 13", "no maps"]),
        ("builtin:random", "builtin:randon", ["line 12", "did you mean"]),
        ("'first-seat'", "'frist-seat'", ["line 7", "did you mean `first-seat`"]),
        ("'Random'", "'protocol'", ["line 11", "another name"]),
        ("against = 'builtin:random'", "", ["line 10", "either"]),
        ("size = 2", "sise = 2", ["line 3", "`size`"]),
        ("seed = 7", "game = 'filler'", ["line 1", "for filler"]),
    ] {
        lab.write("rubric.toml", RUBRIC.replace(right, wrong)).run(GRADE).exits(1, &said);
        assert!(starts(&lab) == 0 && !lab.path("out").exists());
    }
    lab.write("rubric.toml", RUBRIC.replace("builtin:random", "false"))
        .run(GRADE)
        .exits(1, &["false never made a legal move"]);
}

#[test]
fn every_game_has_a_usual_rubric_that_can_be_edited() {
    let lab = Lab::new();
    for game in crate::support::GAMES {
        lab.run(&format!("referee grade {game} --print-rubric > {game}.toml")).ok();
        let grade = format!("referee grade {game} true --json --out {game}");
        let usual = lab.run(&grade).json();
        let printed = lab.read(&format!("{game}.toml"));
        let without_seed: Vec<&str> = printed.lines().filter(|line| !line.starts_with("seed")).collect();
        lab.write("edited.toml", without_seed.join("\n"));
        assert_eq!(
            usual,
            lab.run(&format!("{grade} --rubric edited.toml")).exits(0, &["1 unchanged"]).json()
        );
        assert_eq!((&usual[0]["score"], &usual[0]["max_score"]), (&json!(0.0), &json!(100.0)));
    }
}

#[test]
fn a_stored_folder_of_version_1_needs_no_new_games() {
    let lab = Lab::new();
    lab.run("cp -R \"$PROJECT/tests/fixtures/grades-1\"/* . && mv out/grades.csv stored.csv").ok();
    lab.run("referee grade reversi builtin:corners --rubric rubric.toml --out out")
        .exits(0, &["1 unchanged"]);
    lab.assert_table_extends("out/grades.csv", "stored.csv");
}

#[test]
fn the_documented_autograder_ci_step_and_audit_run() {
    let lab = Lab::with("first");
    if !has(&["python3"]) || !lab.has_sandbox() {
        return;
    }
    let block = |part: &str| {
        blocks_of("docs/grading.md").into_iter().find(|(_, text)| text.contains(part)).unwrap().1
    };
    let rubric = block("Beats the heatmap").replace("map01", "map00").replace("\"all\"", "[\"starts\"]");
    lab.write("ag/source/rubric.toml", &rubric).write("rubric.toml", &rubric);
    lab.run("cp $(command -v referee) ag/source; referee new filler --lang c ag/submission; cp -R ag/submission mybot").ok();
    lab.write("run", block("/autograder/results").replace("/autograder", "ag")).run("sh run").ok();
    assert_eq!(lab.json("ag/results/results.json")["tests"][0]["score"], 20.0);

    let step =
        block("junit:").lines().find_map(|line| line.strip_prefix("    - ").map(str::to_owned)).unwrap();
    lab.run(&step).exits(3, &["Below the pass mark of 60%: mybot"]);
    let count = "import xml.dom.minidom as x; print(len(x.parse('grades/junit/mybot.xml').getElementsByTagName('failure')))";
    assert_eq!(lab.run(&format!("python3 -c \"{count}\"")).ok(), "1\n");

    lab.write("audit.toml", block("wall_e").replace("map02", "map00"));
    lab.run("for robot in wall_e h2_d2 bender terminator; do install -D first robots/$robot; done").ok();
    let grades =
        lab.run("referee grade filler builtin:heatmap --rubric audit.toml --out audit --json").json();
    assert_eq!((&grades[0]["score"], &grades[0]["max_score"]), (&json!(5.0), &json!(4.0)), "{grades}");
}

#[test]
fn the_teachers_guide_runs_from_a_download_to_late_work() {
    let lab = Lab::new();
    if !lab.has_sandbox() || !has(&["pip3"]) {
        return;
    }
    // `.ci/run` downloads the real numpy. Without it, a module of that name stands in.
    if lab.run("cp -R \"$PROJECT/target/wheels\" .").code != Some(0) {
        lab.wheel("numpy", "1.0", "");
    }
    let with_numpy =
        include_str!("../../players/filler/python/bot.py").replacen("import sys", "import numpy, sys", 1);
    let starter = std::fs::read_to_string(project("players/filler/c/bot.c")).unwrap();
    let download = |students: &[(&str, &str)]| {
        let files = students
            .iter()
            .map(|(id, source)| (format!("{id}_9001_bot.zip"), zipped(&[("bot/bot.c", source.as_bytes())])));
        let mut files: Vec<_> = files.collect();
        files.push(("g_LATE_7_9002_bot.py".to_owned(), with_numpy.clone().into()));
        files.push(("g_LATE_7_9003_requirements.txt".to_owned(), "numpy\n".into()));
        zipped(&files.iter().map(|(name, bytes)| (&**name, &bytes[..])).collect::<Vec<_>>())
    };
    let (crashes, edited) = ("int main(void) { return 1; }", format!("{starter}\n/* edited */"));
    let (first, late) = (
        [("a_1", &*starter), ("b_2", crashes), ("c_3", "int main(void) { oops"), ("d_4", crashes)],
        [
            ("b_2", &*starter),
            ("c_3", crashes),
            ("d_4", "int main(void) { return 2; }"),
            ("e_LATE_5", &*edited),
        ],
    );
    lab.write("submissions.zip", download(&first)).write("late.zip", download(&late));
    let students = (1..).zip("ABCDEFG".chars()).map(|(id, name)| format!("{name},{id},u{id},X,1,\n"));
    let header = "Student,ID,SIS Login ID,Section,Essay (1),Bot (2)\n    Points Possible,,,,1.00,10.00\n";
    lab.write("canvas.csv", header.to_owned() + &students.collect::<String>()).follow("docs/teaching.md");
    assert_has(&lab.run("referee import submissions.zip --out bots").ok(), &["b_2  older"]);
    assert_has(&lab.run("referee import late.zip --out bots").ok(), &["unchanged, late"]);
    let gradebook = lab.read("grades/gradebook.csv");
    let marks: Vec<f64> =
        gradebook.lines().skip(2).map(|line| line.rsplit(',').next().unwrap().parse().unwrap()).collect();
    let (full, late) = (marks[0], marks[4]);
    assert!(full >= 3.0 && (late - 0.9 * full).abs() < 0.011, "{gradebook}");
    assert_eq!(marks[..6], [full, full, 0.0, 0.0, late, full]);
    // The Python starter breaks ties in another way, so it may win other games. It has the protocol's 3 points, less 10%.
    assert!(marks.len() == 7 && marks[6] >= 2.7, "{gradebook}");
    assert_eq!(lab.read("results/games.jsonl").lines().count(), 15 * 4);
    assert_has(&lab.read("results/aliases.csv"), &["e_5,"]);
    lab.run("grep -l 'replay.html?game=' site/entries/* && ! grep -rw e_5 site").ok();
}

#[test]
fn a_printed_rubric_keeps_the_options_that_it_was_printed_with() {
    let lab = Lab::new();
    let options = "--dialect 01edu --trim-pieces --time 3 --seed 81726354091827";
    let grade = "referee grade filler false --out out --sandbox=off";
    lab.run(&format!("referee grade filler --print-rubric {options} > rubric.toml && {grade} {options}"))
        .ok();
    lab.run(&format!("{grade} --rubric rubric.toml")).exits(0, &["1 unchanged"]);
}
