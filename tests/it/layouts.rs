//! Projects as their tools write them, and downloads as course sites name them.

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::ladder::row_of;
use crate::support::{Lab, assert_has, event, has, zipped};

const PYTHON: &str = include_str!("../../players/reversi/python/bot.py");
const C: &str = include_str!("../../players/reversi/c/bot.c");
const JAVA: &str = include_str!("../../players/reversi/java/Bot.java");
const TRY_ALL: &str = "./referee grade reversi class/* --size 2 --dry-run";

fn cell_with(tools: &[&str]) -> Option<Cell> {
    Cell::new(&["files", "network"]).filter(|_| has(tools))
}

/// Checks that everyone in `class` starts in the sandbox, except for those listed with what their error says.
#[track_caller]
fn assert_all_start(cell: &Cell, except: &[(&str, &str)]) -> String {
    let ran = cell.run(&format!("{TRY_ALL} --json"));
    for row in serde_json::from_str::<Vec<Value>>(&ran.stdout).expect(&ran.stderr) {
        match except.iter().find(|(id, _)| row["id"] == *id) {
            Some((_, said)) => assert_has(row["error"].as_str().unwrap_or_default(), &[said]),
            None => assert_eq!(row["status"], "ready", "{row}"),
        }
    }
    ran.stderr
}

#[test]
fn java_projects_and_jars_play() {
    let Some(cell) = cell_with(&["javac", "jar"]) else { return };
    let test = "import org.junit.Test;\npublic class Checks { @Test public void plays() {} }";
    let in_package = format!("package org.example.players;\n{JAVA}");
    cell.0.write("class/gradle/app/src/main/java/org/example/players/Bot.java", &in_package);
    cell.0.write(
        "class/gradle/app/src/main/java/org/example/App.java",
        "package org.example;\npublic class App { public static void main(String[] a) {} }",
    );
    cell.0
        .write("class/gradle/app/build.gradle", "dependencies { implementation libs.guava }")
        .write("class/gradle/gradlew", "#!/bin/sh\n");
    cell.0.write("class/junit/Bot.java", JAVA).write("class/junit/Checks.java", test);
    cell.0
        .write("class/maven/pom.xml", "")
        .write("class/maven/src/main/java/Bot.java", format!("import com.google.gson.Gson;\n{JAVA}"));
    cell.0
        .write("class/copies/Bot (1).java", "class Bot { void main() }")
        .write("class/copies/Bot (2).java", JAVA);
    cell.0.write("class/latin/Bot.java", [b"// \xe9\n", JAVA.as_bytes()].concat());
    cell.run("javac -d classes class/junit/Bot.java && jar --create --file class/packed.jar --main-class Bot -C classes . && chmod +x class/packed.jar").ok();
    let said = assert_all_start(&cell, &[("maven", "needs the library `com.google.gson`")]);
    assert_has(&said, &["Bot.java is not UTF-8"]);
}

#[test]
fn a_cmake_project_plays_and_a_dry_run_says_who_can_fix_what() {
    let Some(cell) = cell_with(&["cmake", "make"]) else { return };
    let list = "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\nset(CMAKE_BUILD_TYPE Debug)\nadd_executable(${PROJECT_NAME} src/bot.c)\n\
        target_compile_definitions(mine PRIVATE DEPTH=3)\nset_target_properties(mine PROPERTIES OUTPUT_NAME player)\nadd_executable(tests src/none.c)";
    for (id, list) in [("a", list.to_owned()), ("b", list.replace("3.10", "99.0"))] {
        cell.0
            .write(&format!("class/{id}/CMakeLists.txt"), list)
            .write(&format!("class/{id}/src/none.c"), "");
        cell.0.write(&format!("class/{id}/src/bot.c"), format!("int depth = DEPTH;\n{C}"));
        cell.0.write(&format!("class/{id}/cmake-build-debug/CMakeFiles/Id.c"), "int main() {}");
    }
    cell.0.write("class/c.c", "int main() { return }").write("class/d.sh", "exit 1");
    assert_all_start(&cell, &[("b", "a newer CMake"), ("c", "c.c:1"), ("d", "no first move")]);
    assert_has(&cell.run(&format!("{TRY_ALL} --lenient-build")).ok(), &["2 of 4 submissions started"]);
    let ran = cell.run(&format!("{} {TRY_ALL} --out out", cell.path_without("bin", "cmake"))).exits(1, &[]);
    assert_has(
        &ran.stdout,
        &["2 submissions need cmake, which this machine lacks: a, b", "would get 0:\n  c: "],
    );
    assert!(!cell.0.path("out").exists());
}

#[test]
fn files_from_windows_and_archives_of_any_name_play() {
    let Some(cell) = cell_with(&["/usr/bin/python3", "7z"]) else { return };
    let crlf = PYTHON.replace('\n', "\r\n");
    cell.0
        .write("class/launcher/src/bot.py", &crlf)
        .write("class/launcher/bot.toml", "command = 'py -3 src\\bot.py'\r\n");
    cell.0
        .write("class/wrapper/bot.py", &crlf)
        .write("class/wrapper/run.sh", "#!/bin/sh\r\nexec python3 bot.py\r\n");
    cell.0.write("class/wrapper/bot.toml", "command = 'sh run.sh'");
    cell.0.program("class/script", format!("#!/usr/bin/env python3\r\n{crlf}"));
    cell.0
        .write("class/zip.tar.gz", zipped(&[("bot.py", PYTHON.as_bytes())]))
        .write("class/rar.zip", "Rar!\x1a\x07");
    cell.0.write("in/.git/config", "skipped").write("in/bot.py", PYTHON).write("class/named.rar", "Rar!");
    cell.run("tar -cf class/plain.tar.gz in && 7z a class/seven.7z in && 7z a -psecret class/locked.7z in")
        .ok();
    assert_all_start(&cell, &[("rar", "it is a .rar"), ("named", "named.rar"), ("locked", "password")]);
}

#[test]
fn the_program_that_answers_is_the_player() {
    let Some(cell) = cell_with(&["/usr/bin/python3"]) else { return };
    let asks =
        format!("import agent\nopen('{}', 'w')\nint(input('Episodes? '))", cell.0.path("ran").display());
    cell.0
        .write("class/learner/agent.py", PYTHON)
        .write("class/learner/main.py", "import agent\nint(input('Episodes? '))");
    cell.0.write("class/trainer/agent.py", PYTHON).write("class/trainer/train.py", asks);
    cell.0.write("class/tied/one.py", "print(input())").write("class/tied/two.py", PYTHON);
    cell.0.write("class/both/one.py", PYTHON).write("class/both/two.py", PYTHON);
    cell.0.write("class/buggy/bot.py", "input()\n1 / 0").write("class/buggy/old/bot.py", PYTHON);
    let except = [("both", "2 programs are equally likely"), ("buggy", "ZeroDivisionError")];
    assert_has(&assert_all_start(&cell, &except), &["learner: playing agent.py", "tied: playing two.py"]);
    for id in ["learner", "trainer", "tied"] {
        assert_eq!(event(&cell.0.play(&format!("reversi --size 2 --p1 class/{id}")), "fault"), None);
    }
    let imported =
        cell.run("./referee import class --out bots --json && rm -r class && mv bots class").json();
    assert_eq!(row_of(&imported, "tied")["player"], "one.py or two.py, whichever makes a legal move");
    assert_all_start(&cell, &except);
    assert!(!cell.0.path("ran").exists());
}

#[test]
fn canvass_renamed_files_all_play_and_none_is_lost() {
    let Some(cell) = cell_with(&["/usr/bin/python3", "javac", "make"]) else { return };
    for (name, text) in [
        ("a_1_901_Bot-3f2504e0-4f89-41d3-9a0c-0305e82c3301.java", JAVA),
        ("b_2_902_bot-2.c", C),
        ("b_2_903_Makefile-1", "bot: bot-2.c\n\tcc -o bot bot-2.c\n"),
        ("c_3_904_bot-1.py", "input()"),
        ("c_3_905_bot-2.py", PYTHON),
        ("d_4_999_bot.py", "input()"),
        ("d_4_1000_bot.py", PYTHON),
        ("e_5_906_main-1.py", "import logic\nlogic.main()"),
        ("e_5_907_logic (1).py", &PYTHON.replace("__main__", "")),
    ] {
        cell.0.write(&format!("canvas/{name}"), text);
    }
    cell.run("./referee import canvas --out class").ok();
    assert_all_start(&cell, &[]);
    assert_eq!(
        [cell.0.read("class/c_3/bot-1.py"), cell.0.read("class/d_4/old-uploads/d_4_999_bot.py")],
        ["input()"; 2]
    );
}

#[test]
fn sections_addresses_and_gradescopes_export_give_a_folder_for_each_student() {
    let lab = Lab::new();
    for (number, section) in ["a", "a", "b", "b", "c"].iter().enumerate() {
        lab.write(&format!("section-{section}/s{number}/bot.py"), PYTHON);
        lab.write(&format!("mail/s{number}@example.edu_1_reversi_1_1_bot.py"), PYTHON);
        lab.write(&format!("export/assignment_1/submission_{number}/bot.py"), PYTHON);
    }
    let metadata = "submission_0:\n  :submitters:\n  - :name: A\n    :sid: '007'\n    :email: a@example.edu\n  - :name: B\n    :email: b@example.edu\n  :created_at: &1 2026-01-01 00:00:00.0 Z\n\
        submission_1:\n  :submitters:\n  - :name: C\n    :sid:\n    :email: c@example.edu\n  :created_at: *1\n";
    lab.write("export/assignment_1/submission_metadata.yml", metadata);
    let ids = |sources: &str| {
        lab.run(&format!("rm -rf bots; referee import {sources} --out bots > /dev/null && cd bots && echo *"))
            .ok()
    };
    assert_eq!(ids("section-*"), "s0 s1 s2 s3 s4\n");
    assert_eq!(ids("section-a/* section-b"), "s0 s1 section-b\n");
    assert!(
        ids("mail").starts_with("s0@example.edu s1@example.edu s2@")
            && lab.read("bots/s0@example.edu/bot.py") == PYTHON
    );
    assert_eq!(ids("export"), "007 c@example.edu submission_2 submission_3 submission_4\n");
    if has(&["python3"]) {
        lab.write(
            "class.csv",
            "Student,ID,SIS User ID,SIS Login ID\nOther,7,1,o\nA,50,007,a\nB,51,2,b@example.edu",
        );
        lab.write("rubric.toml", "[[item]]\nname = 'Starts'\ncheck = 'starts'\npoints = 1");
        let rows = lab.run("referee grade reversi --size 2 bots/007 --rubric rubric.toml --roster class.csv --out out --json --sandbox=off").json();
        let marks: Vec<Value> =
            rows.as_array().unwrap().iter().map(|row| json!([row["roster_id"], row["score"]])).collect();
        assert_eq!(json!(marks), json!([["50", 1.0], ["7", 0.0], ["51", 1.0]]));
    }
}
