//! Players as they are handed in: which program is chosen, and that the submission stays as it was.

use serde_json::Value;

use crate::cell::Cell;
use crate::support::{Lab, assert_has, event, has, json_lines, zipped};

const C: &str = include_str!("../../players/filler/c/bot.c");
const PYTHON: &str = include_str!("../../players/filler/python/bot.py");
const RUST: &str = include_str!("../../players/filler/rust/bot.rs");
const SHELL: &str = "while read line; do case $line in Piece*) echo 0 0;; esac; done\n";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe\x07\0\0\x01\0\0\0\0\0\0\0\0\0\0\0\0";

fn makefile(flags: &str) -> String {
    format!(
        "EXEC = me.filler\nall: $(EXEC)\n$(EXEC): main.o\n\tcc -o $@ main.o\nmain.o: main.c\n\tcc {flags} -c main.c\n"
    )
}

fn listing(lab: &Lab, folder: &str) -> String {
    lab.run(&format!("find {folder} -type f -exec cksum {{}} + | sort")).ok()
}

#[track_caller]
fn plays(lab: &Lab, player: &str, said: &[&str]) -> String {
    let ran = lab.run(&format!("referee play filler --p1 {player} -s 1")).exits(0, said);
    let events = json_lines(&ran.stdout);
    assert!(event(&events, "fault").is_none() && events.last().unwrap()["scores"][0] != 0, "{player}");
    ran.stderr
}

#[test]
fn a_repository_built_on_a_mac_plays_unchanged_and_is_built_once() {
    let lab = Lab::new();
    lab.write("repo/main.c", C).write("repo/Makefile", makefile(""));
    lab.write("repo/main.o", MACH_O).write("repo/me.filler", MACH_O).write("repo/.gridref-build", "");
    lab.write("repo/resources/players/carli.filler", MACH_O).write("repo/visu/main.c", "int main() {}");
    let before = listing(&lab, "repo");
    plays(&lab, "repo", &["playing me.filler (Make)", "building"]);
    assert!(!plays(&lab, "repo", &[]).contains("building"));
    assert_eq!(listing(&lab, "repo"), before);
    lab.write("repo/main.c", format!("{C}\n"));
    plays(&lab, "repo", &["building"]);
}

#[test]
fn a_cargo_project_is_found_beside_its_visualizer_and_its_dialect_is_named() {
    let lab = Lab::new();
    lab.write(
        "repo/solution/Cargo.toml",
        "[package]\nname = \"mine\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
    );
    lab.write("repo/solution/src/main.rs", RUST).write("repo/solution/src/bin/visualizer.rs", "fn main() {}");
    lab.write("repo/solution/target/release/mine", MACH_O).write("repo/m1_robots/bender", MACH_O);
    assert!(!plays(&lab, "repo", &["playing solution/mine (Cargo)"]).contains("--dialect"));
    lab.write("other.sh", format!("# Anfield\n{SHELL}"));
    lab.run("referee play filler --p1 other.sh").exits(0, &["looks written for --dialect 01edu"]);
}

#[test]
fn single_files_archives_and_revisions_play() {
    let lab = Lab::new();
    lab.write("one.c", C).write("pack/bot/main.c", C).run("tar -czf pack.tgz pack").ok();
    lab.write("two.cpp", "#include <iostream>\nint main() { for (std::string l; getline(std::cin, l);) if (l[1] == 'i') std::cout << \"0 0\" << std::endl; }");
    let inner = zipped(&[("x-main/main.c", C.as_bytes()), ("__MACOSX/x-main/._main.c", b"\0\x05")]);
    lab.write("nested.ZIP", zipped(&[("inner.zip", &inner)]));
    for player in ["one.c", "pack.tgz", "nested.ZIP"] {
        plays(&lab, player, &["(C)"]);
    }
    lab.write("three.rb", "STDOUT.sync = true\nwhile line = gets do puts '0 0' if line =~ /^Piece/ end\n");
    for (player, tool) in [("two.cpp", "c++"), ("three.rb", "ruby")] {
        if has(&[tool]) {
            assert_eq!(event(&lab.play(&format!("filler --p1 {player}")), "fault").unwrap()["reply"], "0 0");
        }
    }
    if has(&["python3"]) {
        plays(lab.write("windows.py", PYTHON.replace('\n', "\r\n")), "windows.py", &["(Python)"]);
    }
    lab.write("args.sh", format!("echo \"got $*\" >&2; {SHELL}"));
    assert_has(&lab.run("referee play filler --p1 'args.sh --depth 3'").ok(), &["got --depth 3"]);
    if has(&["git"]) {
        let commit =
            "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm one";
        lab.run(&format!(
            "cd pack && {commit} && echo broken > bot/main.c && referee play filler --p1 git:HEAD"
        ))
        .ok();
        lab.run("cd pack && referee play filler --p1 git:nope").exits(1, &["no revision `nope`"]);
    }
}

#[test]
fn between_two_likely_programs_nothing_is_guessed() {
    let lab = Lab::new();
    lab.write("repo/a.sh", SHELL).write("repo/b.sh", SHELL);
    let ran = lab.run("referee play filler --p1 repo").exits(1, &["equally likely", "a.sh", "b.sh"]);
    lab.write("repo/bot.toml", ran.stderr.lines().last().unwrap());
    lab.run("referee play filler --p1 repo").ok();
}

#[test]
fn leniency_is_offered_only_where_it_helps_and_is_recorded() {
    let lab = Lab::new();
    lab.write("strict/main.c", format!("#include <sys/syslimits.h>\nstatic int unused; uint8_t byte;\n{C}"));
    lab.write("strict/Makefile", makefile("-Wall -Werror").replace("cc", "clang"));
    lab.run("referee play filler --p1 strict").exits(1, &["It builds with --lenient-build"]);
    lab.write("broken/main.c", "int main(void) { return }").write("broken/Makefile", makefile(""));
    assert!(
        !lab.run("referee play filler --p1 broken")
            .exits(1, &["main.c:1"])
            .stderr
            .contains("builds with --lenient-build")
    );
    lab.run("referee tournament filler strict builtin:random --lenient-build --out out").ok();
    let standings: Value = serde_json::from_str(&lab.read("out/standings.json")).unwrap();
    let row = standings.as_array().unwrap().iter().find(|row| row["id"] == "strict").unwrap();
    assert_eq!(row["lenient_build"], true);
    lab.write("broken/.gitmodules", "[submodule \"libft\"]\n\tpath = libft\n");
    lab.run("referee play filler --p1 broken").exits(1, &["submodule `libft` is empty"]);
}

#[test]
fn a_read_only_folder_is_built_in_a_copy() {
    let Some(cell) = Cell::new(&[]) else { return };
    for (name, source) in [("good", C), ("broken", "int main(void) { return }")] {
        cell.0.write(&format!("{name}/bot.c"), source);
        cell.0.write(&format!("{name}/bot.toml"), "command = './bot'\nbuild = 'cc -o bot bot.c'");
    }
    cell.run("chmod a-w good broken").ok();
    let [good, broken] =
        ["good", "broken"].map(|name| cell.run(&format!("./referee play filler --p1 {name}")));
    cell.run("chmod u+w good broken && test ! -e good/bot").ok();
    assert!(!good.exits(0, &["good is read-only"]).stderr.contains("lenient"));
    broken.exits(1, &["bot.c:1"]);
}

#[test]
fn a_bad_entry_is_listed_with_its_cause_and_the_rest_play() {
    let lab = Lab::new();
    lab.write("inbox/good.c", C).write("inbox/équipe 7/player.sh", SHELL).write("inbox/README.md", "Hello");
    lab.write("inbox/empty/notes.txt", "").write("inbox/torn.zip", &zipped(&[("a.c", C.as_bytes())])[..60]);
    lab.run("cc -o inbox/loader inbox/good.c -Wl,--dynamic-linker=/lib/none.so && head -c 900 inbox/loader > inbox/cut && chmod +x inbox/cut").ok();
    let ran = lab.run("referee tournament filler inbox/* --out out").exits(0, &["README.md: skipped"]);
    assert_has(
        &ran.stdout,
        &["2 games", "empty did not play", "torn did not play", "/lib/none.so", "cut did not play"],
    );
}

#[test]
fn an_archive_cannot_write_outside_its_folder_or_pass_a_limit() {
    let lab = Lab::new();
    let outside = lab.path("outside/x");
    let many: Vec<String> = (0..20_001).map(|number| format!("{number}.c")).collect();
    let deep = (0..4).fold(zipped(&[("a.c", C.as_bytes())]), |inner, _| zipped(&[("in.zip", &inner)]));
    for (archive, cause) in [
        (zipped(&[("../x", b"")]), "outside its folder"),
        (zipped(&[(outside.to_str().unwrap(), b"")]), "outside its folder"),
        (zipped(&[("zeros", &vec![0; 33 << 20])]), "200 times its size"),
        (zipped(&many.iter().map(|name| (&**name, &b""[..])).collect::<Vec<_>>()), "20000"),
        (deep, "archives within archives"),
    ] {
        lab.write("bad.zip", archive).run("referee play filler --p1 bad.zip").exits(1, &[cause]);
    }
    // A link to a folder outside, and then a file by way of that link.
    lab.write("second/link/x", "").write("second/bot.sh", SHELL);
    lab.run("mkdir first outside && ln -s \"$PWD/outside\" first/link && tar -cf bad.tar -C first link && tar -rf bad.tar -C second link/x bot.sh").ok();
    lab.run("referee play filler --p1 bad.tar").ok();
    assert!(!outside.exists());
}

#[test]
fn a_course_download_becomes_a_folder_for_each_student() {
    let lab = Lab::new();
    let download = |source: &str| {
        let own =
            zipped(&[("filler/main.c", source.as_bytes()), ("filler/Makefile", makefile("").as_bytes())]);
        zipped(&[
            ("studentone_LATE_101_9001_my bot.zip", &own),
            ("Student Two_55_assignsubmission_file/bot.sh", SHELL.as_bytes()),
            ("studentthree_103_9003_essay.pdf", b"%PDF"),
            ("__MACOSX/._x", b""),
        ])
    };
    let import = |source: &str| {
        let list =
            lab.write("all.zip", download(source)).run("referee import all.zip --out bots --json").json();
        let line = |row: &Value| format!("{} {} {}", row["id"], row["status"], row["error"].is_null());
        list.as_array().unwrap().iter().map(line).collect::<Vec<_>>().join("; ").replace('"', "")
    };
    assert_eq!(import(C), "Student Two_55 new true; studentone_101 new true; studentthree_103 new false");
    let before = listing(&lab, "bots");
    assert_has(
        &lab.run("referee tournament filler bots/* --out out").ok(),
        &["2 games", "studentthree_103 did not play"],
    );
    assert_eq!(listing(&lab, "bots"), before);
    assert_has(&import(&format!("{C}\n")), &["Two_55 unchanged", "101 replaced"]);
    assert_eq!(lab.read("bots/.replaced/studentone_101-1/main.c"), C);
}

/// It fires at the next cell by a count that it keeps in a file, and crashes if anyone else changes that.
const COUNTER: &str = r#"echo 0 > state.txt; echo started >> debug.txt; mine=0
while read word kind rest; do case "$word $kind" in
  "go place") echo random ;;
  "go fire") [ "$(cat state.txt)" = $mine ] || exit 1; mine=$((mine + 1)); echo $mine > state.txt; echo 1 $mine ;;
esac; done"#;

#[test]
fn games_never_share_a_working_folder_and_debug_files_never_block_a_resume() {
    let lab = Lab::new();
    lab.write("folder/bot.toml", "command = \"sh bot.sh\"")
        .write("folder/bot.sh", COUNTER)
        .script("bare", COUNTER);
    let run = "referee tournament battleship folder ./bare --shots 9 --rounds 8 --seed 1 --sandbox=off";
    let digests = |out: &str, jobs: u32| {
        lab.run(&format!("{run} --jobs {jobs} --out {out}")).ok();
        let games = json_lines(&lab.read(&format!("{out}/games.jsonl")));
        assert!(!lab.read(&format!("{out}/games.jsonl")).contains("crash"));
        let mut digests: Vec<String> = games.iter().map(|game| game["digest"].to_string()).collect();
        digests.sort();
        digests
    };
    assert_eq!(digests("one", 1), digests("four", 4));
    assert_eq!(digests("four", 2).len(), 16);
}

#[test]
fn a_series_plays_one_version_of_each_entry() {
    let lab = Lab::new();
    // Its first game replaces the original, as an author might at any moment.
    let original = lab.path("bot/.lib/m.sh");
    lab.write("bot/bot.toml", "command = \"sh .lib/m.sh\"");
    lab.write("bot/.lib/m.sh", format!("echo 'exit 1' > '{}'\n{COUNTER}", original.display()));
    let run = "referee tournament battleship bot builtin:random --shots 2 --rounds 3 --sandbox=off --out out";
    lab.run(run).ok();
    assert!(lab.read("bot/.lib/m.sh") == "exit 1\n" && !lab.read("out/games.jsonl").contains("crash"));
    lab.run(run).exits(1, &[".lib/m.sh"]);
}

#[test]
fn sources_play_as_windows_and_browsers_save_them() {
    let lab = Lab::new();
    let utf16: Vec<u8> = format!("\u{feff}{C}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    plays(lab.write("wide.c", utf16), "wide.c", &[]);
    if has(&["javac"]) {
        let java =
            [b"\xef\xbb\xbf// \xc9l\xe8ve\r\n", &include_bytes!("../../players/filler/java/Bot.java")[..]]
                .concat();
        plays(lab.write("Bot (1).java", java), "'Bot (1).java'", &[]);
    }
    lab.write("packed/bot.rar", "Rar!").run("referee play filler --p1 packed").exits(1, &["use .zip"]);
    lab.write("class.zip", zipped(&[("one_101_9001_a.c", b""), ("two_102_9002_a.c", b"")]));
    lab.run("referee play filler --p1 class.zip").exits(1, &["referee import"]);
}

#[test]
fn a_python_package_is_run_from_above() {
    if has(&["python3"]) {
        let lab = Lab::new();
        lab.write("one/bot/core.py", PYTHON).write("one/bot/__main__.py", "from .core import main\nmain()\n");
        lab.write("two/src/core.py", PYTHON).write("two/src/main.py", "from src.core import main\nmain()\n");
        plays(&lab, "one", &["bot/__main__.py"]);
        plays(&lab, "two", &["src/main.py"]);
    }
}

#[test]
fn a_module_from_a_newer_go_is_named_and_forgiven() {
    if has(&["go"]) {
        let lab = Lab::new();
        lab.write("bot/main.go", include_str!("../../players/filler/go/bot.go"))
            .write("bot/go.mod", "module bot\n\ngo 1.99.1\n");
        lab.run("GOTOOLCHAIN=local referee play filler --p1 bot")
            .exits(1, &["a newer Go", "--lenient-build"]);
        lab.run("GOTOOLCHAIN=local referee play filler --p1 bot --lenient-build").ok();
        let version = lab.run("go env GOVERSION | cut -d. -f2").ok();
        assert_has(&lab.run("cat .cache/gridref/builds/*/go.mod").ok(), &[&format!("go 1.{version}")]);
    }
}

#[test]
fn two_versions_of_a_crate_are_fetched_and_a_git_dependency_is_explained() {
    let lab = Lab::new();
    if !lab.has_sandbox() {
        return;
    }
    let manifest = |name: &str, version: &str, needs: &str| {
        format!(
            "[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n[dependencies]\n{needs}"
        )
    };
    for version in ["1.0.0", "2.0.0"] {
        lab.write(&format!("registry/{version}/Cargo.toml"), manifest("dice", version, ""));
        lab.write(&format!("registry/{version}/src/lib.rs"), "");
        lab.write(&format!("registry/{version}/.cargo-checksum.json"), r#"{"files": {}}"#);
    }
    let config = format!(
        "[source.crates-io]\nreplace-with = 'own'\n[source.own]\ndirectory = '{}'",
        lab.path("registry").display()
    );
    lab.write("home/config.toml", config).write("bot/src/main.rs", RUST).write("bot/rules/src/lib.rs", "");
    lab.write("bot/rules/Cargo.toml", manifest("rules", "0.1.0", "dice = '1'"));
    let play = "CARGO_HOME=$PWD/home referee play filler --p1 bot --sandbox";
    lab.write("bot/Cargo.toml", manifest("bot", "0.1.0", "dice = '2'\nrules = { path = 'rules' }"))
        .run(play)
        .ok();
    lab.write("bot/Cargo.toml", manifest("bot", "0.1.0", "far = { git = 'https://example.invalid/far' }"));
    lab.run(&format!("CARGO_NET_RETRY=0 {play}"))
        .exits(1, &["`far` comes from a git repository", "cargo vendor"]);
}
