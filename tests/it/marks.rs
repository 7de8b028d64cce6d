//! A mark is made again when anything that decided it has changed, and goes to the right student.

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::ladder::{passer, row_of};
use crate::support::{Lab, assert_has, has};

const RUBRIC: &str = "[[item]]\nname = 'Match'\nagainst = 'builtin:random'\ngames = 20\npoints = 100\n";
const CHECKS: &str = "[[item]]\nname = 'Starts'\ncheck = ['starts']\npoints = 10\n";

#[test]
fn a_change_of_packages_or_of_the_interpreter_marks_again() {
    let Some(cell) = Cell::new(&["files", "network"]).filter(|_| has(&["/usr/bin/python3"])) else { return };
    cell.0.write("rubric.toml", CHECKS).write("bot/run.sh", "python3 -c 'import helper' && exec sh pass.sh");
    cell.0.write("bot/pass.sh", passer("x")).write("bot/bot.toml", "command = 'sh run.sh'");
    let grade = |before: &str| {
        cell.run(&format!(
            "{before} ./referee grade reversi bot --size 2 --rubric rubric.toml --out out --json"
        ))
    };
    let score = |before: &str, said: &str| grade(before).exits(0, &[said]).json()[0]["score"].clone();

    let pending = grade(&cell.path_without("no-python", "python*")).exits(1, &["pending", "`python3`"]);
    assert_eq!(serde_json::from_str::<Value>(&pending.stdout).unwrap()[0]["score"], Value::Null);
    assert_has(&cell.0.read("out/grades.csv"), &["\nbot,,10,,pending,"]);
    assert!(!cell.0.path("out/results.json").exists() && !cell.0.path("out/feedback/bot.html").exists());
    // Nothing says that `helper` is a package, so the entry is blamed until it is installed.
    assert_eq!([score("", "Marking 1"), score("", "1 unchanged")], [0.0, 0.0]);
    let install = "site=$(python3 -m site --user-site); mkdir -p $site; touch $site/helper.py;";
    assert_eq!([score(install, "its packages have changed"), score("", "1 unchanged")], [10.0, 10.0]);
}

#[test]
fn any_file_that_the_rules_can_read_is_part_of_the_rules() {
    let lab = Lab::new();
    if !has(&["python3"]) || !lab.has_sandbox() {
        return;
    }
    lab.write("rubric.toml", RUBRIC).run("cp -r \"$PROJECT/tests/fixtures/ladder-1-dice\"/* .").ok();
    let score = |percent: u32, said: &str| {
        lab.write("dice/percent.txt", percent.to_string());
        let grade =
            "referee grade ./dice loaded.sh --rubric rubric.toml --seed 81726354091827 --out out --json";
        lab.run(grade).exits(0, &[said]).json()[0]["score"].as_f64().unwrap()
    };
    let scores = [score(100, "Marking 1"), score(100, "1 unchanged"), score(0, "Marking 1")];
    assert!(scores[0] == scores[1] && scores[0] > scores[2] + 20.0, "{scores:?}");
}

#[test]
fn again_marks_those_named_or_everyone() {
    let lab = Lab::new();
    lab.write("rubric.toml", CHECKS)
        .write("bots/ann/bot.sh", passer("a"))
        .write("bots/bob/bot.sh", passer("b"));
    let grade = "referee grade reversi bots/* --size 2 --rubric rubric.toml --out out --sandbox=off";
    for (option, said) in [
        ("", "Marking 2 submissions."),
        ("--again bob", "Marking 1 submission; 1 unchanged"),
        ("--again", "Marking 2 submissions."),
        ("", "2 unchanged"),
    ] {
        lab.run(&format!("{grade} {option}")).exits(0, &[said]);
    }
    lab.run(&format!("{grade} --again bbo")).exits(1, &["--again", "bbo"]);
}

#[test]
fn moodles_number_never_gives_a_mark_to_another_student() {
    let lab = Lab::new();
    lab.write("rubric.toml", CHECKS).write("moodle/Student A_7_assignsubmission_file/bot.sh", passer("x"));
    lab.run("referee import moodle --out bots").ok();
    let grade = |roster: &str| {
        let grade = "referee grade reversi bots/* --size 2 --rubric rubric.toml --roster class.csv --out out --sandbox=off";
        (lab.write("class.csv", roster).run(grade).ok(), lab.json("out/grades.json"))
    };
    let (said, grades) = grade("id,name\n7,Student B\n12,Student A\n");
    assert_has(&said, &["matched by its name to the roster's 12"]);
    assert_eq!(row_of(&grades, "Student A_7")["roster"]["name"], "Student A");
    assert_eq!(row_of(&grades, "7")["status"], "missing");
    let (said, grades) = grade("id,email\n7,b@example.edu\n12,a@example.edu\n");
    assert_has(&said, &["matched to nobody", "participant's number"]);
    assert!(!row_of(&grades, "Student A_7").to_string().contains("example.edu"), "{grades}");
}

#[test]
fn a_class_that_was_marked_by_version_1_keeps_its_marks_but_not_the_machines_zero() {
    let lab = Lab::new();
    if !lab.has_sandbox() {
        return;
    }
    lab.run("cp -R \"$PROJECT/tests/fixtures/grades-1-class\"/* .").ok();
    lab.run("referee grade reversi bots/* --rubric rubric.toml --out out")
        .exits(1, &["1 unchanged", "no-such-interpreter"]);
    let grades = lab.json("out/grades.json");
    let marks =
        ["ann", "bob", "cy"].map(|id| json!([row_of(&grades, id)["status"], row_of(&grades, id)["score"]]));
    assert_eq!(marks, [json!(["graded", 20.0]), json!(["pending", null]), json!(["failed", 0.0])]);

    let grade = "cp bots/ann/bot.sh bots/bob && referee grade reversi bots/* --rubric rubric.toml --out out";
    assert_has(&lab.run(grade).ok(), &["marked 1 submission on other games", "--again"]);
    assert!(!lab.run(&format!("{grade} --again")).ok().contains("other games"));
}

/// The stored marks are found only if every hash is still made in the same way.
#[test]
fn a_stored_folder_of_version_2_needs_no_new_games() {
    let lab = Lab::new();
    if !lab.has_sandbox() {
        return;
    }
    lab.run("cp -R \"$PROJECT/tests/fixtures/grades-2\"/* . && mv out/grades.csv stored.csv").ok();
    lab.run("referee grade reversi builtin:corners --rubric rubric.toml --out out")
        .exits(0, &["1 unchanged"]);
    lab.assert_table_extends("out/grades.csv", "stored.csv");
}
