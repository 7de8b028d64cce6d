//! Marks on their way back to a course: teams, late work, adjustments, ranks and the site's own file.

use serde_json::{Value, json};

use crate::ladder::row_of;
use crate::support::{Lab, assert_has, has, wait_until};

const RUBRIC: &str = "late_penalty = '25%'\noptions = { size = 2 }\n[[item]]\nname = 'Starts'\ncheck = 'starts'\npoints = 80\n";
const GRADE: &str = "referee grade reversi bots/* --rubric rubric.toml --out out --sandbox=off";
const WORKS: &str = "#!/bin/sh\nwhile read word rest; do [ $word = go ] && echo pass; done\n";
const CANVAS: &str = "Student;ID;SIS User ID;SIS Login ID;Section;Essay (10);Bot (11);Current Score
;;;;;;Manual Posting;
    Points Possible;;;;;5,00;20,00;(read only)
A, One;1;001;u1;X;4,00;;80
B, Two;2;002;u2;X;3,00;;60
C, Three;3;003;u3;X;;;
D, Four;4;004;u4;X;;;
E, Five;5;005;u5;X;;EX;
F, Six;6;006;u6;X;;12,50;
Total;6;;;;;;
";

fn canvas_class() -> Lab {
    let lab = Lab::new();
    lab.write("in/aone_1_901_bot.sh", WORKS).write("in/cthree_LATE_3_903_bot.sh", format!("{WORKS}\n"));
    lab.write("rubric.toml", RUBRIC)
        .write("canvas.csv", CANVAS)
        .write("teams.csv", "id,team\nu1,Red\n2,red\n");
    lab.run("referee import in --out bots").ok();
    lab
}

fn scores(lab: &Lab) -> Value {
    let rows = lab.json("out/grades.json");
    Value::from_iter(
        rows.as_array().unwrap().iter().map(|row| (row["id"].as_str().unwrap(), row["score"].clone())),
    )
}

#[test]
fn canvas_gets_one_scaled_column_with_teams_late_work_and_adjustments() {
    let lab = canvas_class();
    lab.write("changes.csv", "ID;Points;Reason\r\n2;-8,0;Did not <help>\r\naone_1;+4;A good report\r\n");
    let grade = format!("{GRADE} --gradebook canvas.csv --column bot --roster teams.csv");
    assert_has(
        &lab.run(&format!("{grade} --adjustments changes.csv")).ok(),
        &["late, -20", "with aone_1; adjusted, -4"],
    );
    let expected = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Bot (11)\nPoints Possible,,,,,\"20,00\"\n\
        \"A, One\",1,001,u1,X,21\n\"B, Two\",2,002,u2,X,19\n\"C, Three\",3,003,u3,X,15\n\"D, Four\",4,004,u4,X,0\n\
        \"E, Five\",5,005,u5,X,EX\n\"F, Six\",6,006,u6,X,\"12,50\"\n";
    assert_eq!(lab.read("out/gradebook.csv"), expected);
    assert_has(&lab.read("out/grades.csv"), &[",2,aone_1,false,0,-4\n", ",3,cthree_3,true,20,0\n"]);
    assert_has(&lab.read("out/feedback/2.html"), &["76 of 80", "Did not &lt;help&gt;", "A good report"]);
    assert!(!lab.read("out/feedback/aone_1.html").contains("Did not"));

    lab.run(&format!("rm changes.csv; {grade} --again")).ok();
    assert_eq!(lab.read("out/gradebook.csv"), expected);
    lab.run(&grade.replace("bots/*", "bots/cthree_3")).ok();
    assert_eq!(lab.read("out/gradebook.csv"), expected);
    lab.run(&grade.replace("--roster teams.csv", "")).exits(0, &["roster of an earlier run"]);
    assert_eq!(lab.read("out/gradebook.csv"), expected);
    for (more, said) in [("u3,1,New", "gives 2 -8 points"), ("2,-8,x\naone_1,4,y\nu9,1,Typo", "named \"u9\"")]
    {
        lab.write("more.csv", format!("id,points,reason\n{more}"));
        lab.run(&format!("{grade} --adjustments more.csv")).exits(1, &[said]);
    }
    lab.write("in2/btwo_2_902_report.pdf", "%PDF").run("referee import in2 --out bots").ok();
    assert_has(&lab.run(&grade).ok(), &["gets the mark of their team's aone_1", "4 (D, Four)"]);
    assert_eq!(lab.read("out/gradebook.csv"), expected);
    lab.write("canvas.csv", CANVAS.replace("4,00;;80", "4,00;17;80"))
        .run(&grade)
        .exits(0, &["1 from 17 to 21"]);
    lab.write("teams.csv", "id,late\n3,no\n").write("bots/stranger.sh", WORKS).run(&grade).ok();
    assert_has(&lab.read("out/gradebook.csv"), &["u3,X,20\n", "u4,X,\n"]);
}

#[test]
fn a_wrong_gradebook_or_adjustment_is_refused_before_any_game() {
    let lab = canvas_class();
    for (file, text, said) in [
        ("--gradebook", CANVAS, "\"Essay (10)\", \"Bot (11)\""),
        ("--column 'Current Score' --gradebook", CANVAS, "--column must name one"),
        ("--column Bot --gradebook", &CANVAS.replace("20,00", ""), "give the assignment its points"),
        ("--gradebook", "id,name\n1,A", "--roster"),
        ("--gradebook", "Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,a,-", "not on a scale"),
        ("--adjustments", "id,points,reason\naone_1,five,x", "line 2: its points"),
        ("--adjustments", "id,points\naone_1,5", "id, points and reason"),
        ("--adjustments", "id,points,reason\n\naone1,5,x", "line 3"),
        ("--roster", "id,late\n1,perhaps", "write yes or no"),
    ] {
        lab.write("file.csv", text).run(&format!("rm -rf out; {GRADE} {file} file.csv")).exits(1, &[said]);
        assert!(!lab.read_so_far("out/marks/aone_1.json").contains("items"), "{said}");
    }
}

#[test]
fn moodles_worksheet_keeps_its_columns_and_its_maximum() {
    let lab = Lab::new();
    let worksheet = "\u{feff}Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
        Participant 7,Student A,Submitted for grading - 2 days 1 hour late,Red,,10.00,-,- Keep this\n\
        Participant 8,=Student B,Submitted for grading,Default group,,10.00,-,\n\
        Participant 9,Student C,Submitted for grading - 2 days 1 hour late,Red,,10.00,-,\n";
    lab.write("in/Student A_7_assignsubmission_file/bot.sh", WORKS)
        .write("in/Student B_8_assignsubmission_file/bot.sh", WORKS);
    lab.write("rubric.toml", RUBRIC).write("sheet.csv", worksheet).run("referee import in --out bots").ok();
    lab.run(&format!("{GRADE} --gradebook sheet.csv")).ok();
    lab.write("out/adjustments.csv", "id,points,reason\nParticipant 8,50,Bonus")
        .run(&format!("{GRADE} --gradebook sheet.csv --column Grade"))
        .ok();
    let filled = worksheet.replace("Red,,", "Red,7.5,").replace("group,,", "group,10,").replace(",=", ",'=");
    assert_eq!(lab.read("out/gradebook.csv"), filled);
}

#[test]
fn a_team_shares_a_hand_in_unless_its_members_disagree() {
    let lab = Lab::new();
    lab.write("bots/team7.sh", WORKS)
        .write("bots/c.sh", WORKS)
        .write("bots/d.sh", "exit 1")
        .write("rubric.toml", RUBRIC);
    lab.write("class.csv", "id,Team\na,Team 7\nb,Team 7\nc,8\nd,8\ne,8\nf,\n");
    let ran = lab.run(&format!("{GRADE} --roster class.csv")).exits(1, &["no mark yet"]);
    assert_eq!(
        scores(&lab),
        json!({"c": 80.0, "d": 0.0, "team7": 80.0, "a": 80.0, "b": 80.0, "e": null, "f": 0.0})
    );
    assert!(ran.stdout.contains("handed in c and d") && !ran.stdout.contains("Unknown"), "{}", ran.stdout);
}

#[test]
fn an_item_gives_points_for_rank_in_a_finished_tournament() {
    let lab = Lab::new();
    lab.write("rubric.toml", "[[item]]\nname = 'Cup'\ntournament = 'cup'\npoints = 10");
    let players = "builtin:champion:1 builtin:random false";
    let tournament =
        format!("referee tournament reversi --size 3 {players} --rounds 3 --seed 1 --out cup --sandbox=off");
    let grade = format!("referee grade reversi {players} --rubric rubric.toml --out out --sandbox=off");
    lab.run(&format!("{tournament} --shard 1/2")).ok();
    lab.run(&grade).exits(1, &["line 3", "has not finished"]);
    lab.run(&tournament).ok();
    lab.run(&format!("{grade} true")).exits(1, &["no mark yet"]);
    assert_eq!(
        scores(&lab),
        json!({"builtin:champion:1": 10.0, "builtin:random": 5.0, "false": 0.0, "true": null})
    );
}

#[test]
fn an_untouched_starter_gets_little_more_than_the_protocols_points_and_a_next_step() {
    let lab = Lab::new();
    if !has(&["python3"]) {
        return;
    }
    for game in ["reversi --size 3", "connect4"] {
        let name = game.split(' ').next().unwrap();
        lab.run(&format!("referee new {name} --lang python my-{name}")).ok();
        let rows = lab
            .run(&format!(
                "referee grade {game} my-{name} --seed 81726354091827 --out {name}-out --json --sandbox=off"
            ))
            .json();
        assert!((30.0..42.0).contains(&rows[0]["score"].as_f64().unwrap()), "{rows}");
    }
    let page = lab.read("reversi-out/feedback/my-reversi.html");
    let between =
        |start: &str, end: &str| page.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned();
    lab.write("log", between("jsonl;base64,", "\"")).run("base64 -d < log > example.jsonl").ok();
    let review = lab.run(&format!("referee review{}", between("<pre>referee review", "<"))).ok();
    assert_has(&review, &[&format!("1. Move {},", between("your bot lost: Move ", " "))]);
}

#[test]
fn gradescope_has_results_from_the_start_and_a_silent_bot_ends_early() {
    let lab = Lab::new();
    lab.write(
        "rubric.toml",
        "[[item]]\nname = 'Match'\nagainst = 'builtin:random'\ngames = 100\npoints = 10",
    );
    lab.write(
        "bots/a.sh",
        format!("echo >> {}; echo '<stdio.h>' >&2; sleep 60", lab.path("starts").display()),
    );
    let waiting = lab.start(&format!("{GRADE} 2> /dev/null"));
    wait_until("it has started", || lab.path("starts").exists());
    assert_has(lab.json("out/results.json")["output"].as_str().unwrap(), &["did not finish"]);
    drop(waiting);
    let rows = lab
        .run(&format!(
            "rm starts; {} --time 0.1 --startup 0.1 --json",
            GRADE.replace("--out out", "--out again")
        ))
        .json();
    assert_has(row_of(&rows, "a")["items"][0]["reason"].as_str().unwrap(), &["its first 6 games"]);
    let results = lab.json("again/results.json");
    assert_eq!((lab.read("starts").len(), &results["output_format"]), (7, &json!("text")));
    assert_has(results["output"].as_str().unwrap(), &["<stdio.h>"]);
}
