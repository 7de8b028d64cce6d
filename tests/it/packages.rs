//! A player's Python and npm packages: fetched safely, shared, and part of its mark.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::ladder::row_of;
use crate::support::{Lab, assert_has, event, has, json_lines, zipped};

const STARTER: &str = include_str!("../../players/reversi/python/bot.py");
const RUBRIC: &str =
    "options = { size = 2 }\n[[item]]\nname = 'Match'\nagainst = 'builtin:random'\ngames = 2\npoints = 10";
const GRADE: &str = "./referee grade reversi class/* --rubric rubric.toml --out out --json";

/// The starter, with `first` run before it.
fn bot(first: &str) -> String {
    STARTER.replacen("import sys", &format!("import sys\n{first}"), 1)
}

fn class() -> Option<Cell> {
    let cell = Cell::new(&["files", "network"]).filter(|_| has(&["/usr/bin/pip3"]))?;
    cell.0.write("rubric.toml", RUBRIC).wheel("tools", "1.0", "DEPTH = 1");
    Some(cell)
}

fn grades(cell: &Cell) -> Value {
    cell.0.json("out/grades.json")
}

#[test]
fn each_way_of_listing_packages_shares_one_read_only_installation() {
    let Some(cell) = class() else { return };
    let guarded =
        "import os, tools\ntry:\n    open(tools.__file__, 'a')\n    sys.exit(1)\nexcept OSError:\n    pass";
    let utf16: Vec<u8> = "\u{feff}# Frozen\r\ntools\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    cell.0.write("class/a/bot.py", bot(guarded)).write("class/a/requirements.txt", utf16);
    cell.0
        .write("class/b/src/bot.py", bot("import tools"))
        .write("class/b/pyproject.toml", "[project]\ndependencies = ['tools']");
    cell.0.write("class/c/bot.py", bot("import tools")).write("class/c/requirements.txt", "tools");
    cell.0.write(
        "class/c/bot.toml",
        "command = '.venv/bin/python bot.py'\nbuild = 'pip install -r requirements.txt'",
    );
    let cells = ["%pip install -q tools".to_owned(), bot("import tools")]
        .map(|source| json!({"cell_type": "code", "source": source}));
    cell.0.write("class/d.ipynb", json!({"cells": cells}).to_string());
    // This list is for a visualizer, and the player is not in Python.
    cell.0
        .write("class/e/bot.c", include_str!("../../players/reversi/c/bot.c"))
        .write("class/e/requirements.txt", "-e .");
    let ran = cell.run(GRADE).exits(0, &[]);
    assert_eq!(ran.stderr.matches("installing tools").count(), 1, "{}", ran.stderr);
    for id in ["a", "b", "c", "d", "e"] {
        let (row, listed) =
            (row_of(&grades(&cell), id).clone(), if id == "e" { json!([]) } else { json!(["tools==1.0"]) });
        assert_eq!([&row["error"], &row["packages"]], [&Value::Null, &listed], "{id}");
    }

    cell.0.wheel("tools", "2.0", "raise SystemExit(1)");
    cell.run(GRADE).exits(0, &["5 unchanged"]);
    cell.run(&format!("rm -r .cache; {GRADE}"))
        .exits(0, &["now gives other versions", "Marking 4 submissions"]);
    let row = row_of(&grades(&cell), "a").clone();
    assert_eq!([&row["score"], &row["packages"]], [&json!(0.0), &json!(["tools==2.0"])]);
    assert_has(&cell.0.read("out/grades.csv"), &["it never made a legal move: "]);
}

#[test]
fn fetching_runs_nothing_and_a_list_that_fails_costs_only_those_who_need_it() {
    let Some(cell) = class() else { return };
    let setup = format!("open('{}', 'w')", cell.0.path("ran").display());
    cell.0.write("source-1.0/setup.py", &setup).run("tar -czf wheels/source-1.0.tar.gz source-1.0").ok();
    for (id, line, first) in [
        ("path", "./source", ""),
        ("url", "tools @ https://example.invalid/tools.whl", ""),
        ("index", "--extra-index-url https://example.invalid", ""),
        ("needs", "source", "import source"),
        ("unused", "source", ""),
    ] {
        cell.0
            .write(&format!("class/{id}/bot.py"), bot(first))
            .write(&format!("class/{id}/requirements.txt"), line);
    }
    cell.0.write("class/path/source/setup.py", &setup);
    cell.run(GRADE).exits(1, &["no mark yet"]);
    for (id, status, said) in [
        ("path", "failed", "is a path"),
        ("url", "failed", "is a URL"),
        ("index", "failed", "is an option for pip"),
        ("needs", "pending", "no wheel of \"source\""),
        ("unused", "graded", ""),
    ] {
        let row = row_of(&grades(&cell), id).clone();
        assert_eq!(row["status"], status, "{row}");
        assert_has(row["error"].as_str().unwrap_or_default(), &[said]);
    }
    assert!(!cell.0.path("ran").exists());
}

#[test]
fn the_courses_list_is_for_everyone_and_a_ladder_and_a_tournament_keep_it() {
    let Some(cell) = class() else { return };
    cell.0.write("course.txt", "tools\n").wheel("own", "1.0", "");
    cell.0.write("class/a/bot.py", bot("import tools")).write("class/a/requirements.txt", "-e .");
    cell.0.write("class/b/bot.py", bot("import own")).write("class/b/requirements.txt", "own");
    cell.run(&format!("{GRADE} --requirements course.txt")).ok();
    let (a, b) = (row_of(&grades(&cell), "a").clone(), row_of(&grades(&cell), "b").clone());
    assert_eq!(
        [&a["packages"], &a["error"], &b["score"]],
        [&json!(["tools==1.0"]), &Value::Null, &json!(0.0)]
    );
    assert_has(b["error"].as_str().unwrap(), &["own"]);

    let tournament = "./referee tournament reversi --size 2 class/a builtin:random --out results";
    cell.run(&format!("{tournament} --requirements course.txt")).ok();
    cell.run(tournament).exits(1, &["--requirements was `[tools]`"]);
    cell.run("./referee ladder init league reversi --size 2 --requirements course.txt && rm course.txt").ok();
    assert_eq!(cell.run("./referee ladder add league class/a --json").json()[0]["status"], "ready");
    cell.0.write("bad.txt", "-f .");
    cell.run(&format!("{GRADE} --requirements bad.txt")).exits(1, &["bad.txt", "is an option"]);
}

#[test]
fn a_virtual_environment_is_its_owners_to_use_and_no_part_of_the_submission() {
    let lab = Lab::new();
    if !has(&["python3", "git"]) {
        return;
    }
    lab.write("mine/bot.py", bot("import helper")).write("mine/requirements.txt", "-e .");
    lab.run(
        "cd mine && python3 -m venv --without-pip env && touch $(echo env/lib/*/site-packages)/helper.py",
    )
    .ok();
    let commit =
        "git init -q && git add -f . && git -c user.name=a -c user.email=a@example.com commit -qm one";
    lab.run(&format!("cd mine && {commit} && truncate -s 600M env/large")).ok();
    for player in [".", "git:HEAD", "bot.py"] {
        let events =
            json_lines(&lab.run(&format!("cd mine && referee play reversi --size 2 --p1 {player}")).ok());
        assert_eq!(event(&events, "fault"), None, "{player}");
    }
    let names: Vec<String> =
        (0..20_001).flat_map(|n| [format!(".venv/{n}.py"), format!("node_modules/a/{n}.js")]).collect();
    let mut files: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b""[..])).collect();
    files.push(("bot.py", STARTER.as_bytes()));
    lab.write("big.zip", zipped(&files)).run("referee import big.zip --out bots").ok();
    assert_eq!(lab.run("ls bots/big").ok(), "bot.py\nbot.toml\n");
}

/// Serves one npm package, `helper`, from the file `tarball`. Returns the registry's address.
fn registry(tarball: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let version =
        json!({"name": "helper", "version": "1.2.0", "dist": {"tarball": format!("{address}/helper.tgz")}});
    let about = json!({"name": "helper", "dist-tags": {"latest": "1.2.0"}, "versions": {"1.2.0": version}})
        .to_string();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let request: String = BufReader::new(&client)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let body = if request.contains(".tgz") { &tarball[..] } else { about.as_bytes() };
            write!(client, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())
                .ok();
            client.write_all(body).ok();
        }
    });
    address
}

#[test]
fn npm_packages_are_installed_with_their_scripts_off() {
    let lab = Lab::new();
    if !has(&["npm"]) || !lab.has_sandbox() {
        return;
    }
    let scripts = json!({"preinstall": format!("touch {}", lab.path("ran").display())});
    lab.write(
        "package/package.json",
        json!({"name": "helper", "version": "1.2.0", "scripts": scripts}).to_string(),
    );
    lab.write("package/index.js", "").write("rubric.toml", RUBRIC).run("tar -czf helper.tgz package").ok();
    let address = registry(std::fs::read(lab.path("helper.tgz")).unwrap());
    let source = format!(
        "import 'helper';\n{}",
        include_str!("../../players/reversi/javascript/bot.mjs").replace("#!", "//")
    );
    for (id, versions) in [("listed", "^1.0.0"), ("git", "someone/helper"), ("whole", "^9.0.0")] {
        let project = json!({"main": "bot.mjs", "dependencies": {"helper": versions}, "scripts": scripts});
        lab.write(&format!("class/{id}/package.json"), project.to_string())
            .write(&format!("class/{id}/bot.mjs"), &source);
    }
    lab.write("class/whole/node_modules/helper/index.js", "");
    let settings =
        format!("npm_config_registry={address} npm_config_cache=$PWD/npm npm_config_update_notifier=false");
    let rows = lab.run(&format!("{settings} {}", &GRADE[2..])).json();
    assert_eq!(
        [&row_of(&rows, "listed")["packages"], &row_of(&rows, "listed")["error"]],
        [&json!(["helper@1.2.0"]), &Value::Null]
    );
    assert_eq!(row_of(&rows, "whole")["error"], Value::Null);
    assert_has(row_of(&rows, "git")["error"].as_str().unwrap(), &["a URL or a path"]);
    assert!(!lab.path("ran").exists());
}

#[test]
fn multiprocessing_works_in_the_sandbox_with_or_without_namespaces() {
    let Some(cell) = class() else { return };
    let program = "import concurrent.futures, multiprocessing, os, sys
def add(total, queue):
    with total.get_lock(), total.get_lock():
        total.value += 1
    queue.put(1)
if __name__ == '__main__':
    for method in (None, 'spawn'):
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
        total, queue = context.Value('i', 0), context.Queue()
        workers = [context.Process(target=add, args=(total, queue)) for _ in range(3)]
        for step in (context.Process.start, context.Process.join):
            list(map(step, workers))
        assert total.value == 3 == sum(queue.get(timeout=9) for _ in workers)
        assert not context.Event().wait(0.01)
    assert list(concurrent.futures.ProcessPoolExecutor(2).map(abs, [-3])) == [3]
    print(type(multiprocessing.Lock()._semlock).__name__, os.environ['OMP_NUM_THREADS'], file=sys.stderr)
    import bot
    bot.main()
";
    cell.0
        .write("pool/main.py", program)
        .write("pool/bot.py", STARTER)
        .write("pool/bot.toml", "command = 'python3 main.py'");
    let no_namespaces = "unshare -r sh -c 'echo 0 > /proc/sys/user/max_mnt_namespaces && exec \"$@\"' -";
    for (before, kind) in [("", "SemLock"), (no_namespaces, "PipeSemaphore")] {
        if cell.has("disk") {
            let play = "taskset -c 0 ./referee tournament reversi --size 2 pool builtin:random --rounds 1 --jobs 1 --time 60 --out";
            cell.run(&format!("{before} {play} {kind}")).ok();
            let log = cell.0.read(&format!("{kind}/logs/1-000001.jsonl"));
            assert!(log.contains(&format!("{kind} 1\\n")) && !log.contains("\"fault\""), "{log}");
        }
    }
}
