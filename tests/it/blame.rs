//! Each kind of broken entry and each kind of machine fault, through `grade`, `tournament` and `ladder`.
//! None of them may change an honest entry's mark, rating or files.

use serde_json::{Value, json};

use crate::cell::Cell;
use crate::ladder::row_of;
use crate::support::{assert_has, has, json_lines};

const HONEST: [&str; 2] = ["ann", "bob"];
const TERMS: &str = "reversi --size 2 --seed 81726354091827";
const INSTALL_PACKAGE: &str =
    "site=$(python3 -m site --user-site); mkdir -p $site; touch $site/course_tools.py";

/// Each is a name, the shell that makes its folder's files, and part of the cause that must be given.
const BROKEN_ENTRIES: [(&str, &str, &str); 8] = [
    ("unfinished", "echo 'int main( {' > bot.c", "bot.c:1"),
    ("careless", "toml \"rm -rf ../ann $PWD/../ann; echo > $PWD/../bob/bot.py\"", "build"),
    ("locked", "cp ../ann/bot.c .; toml 'mkdir obj; touch obj/a; cc -o bot bot.c; chmod 644 obj'", "obj"),
    ("unreadable", "cp ../ann/bot.c .; toml 'cc -o bot bot.c; chmod 111 bot'", "bot"),
    (
        "deep",
        "cp ../ann/bot.c .; toml 'cc -o bot bot.c; for n in $(seq 30); do mkdir a; touch b; mv 0* b a; mv a $(printf %0200d 0); done'",
        "too long",
    ),
    ("looping", "echo '#!./bot' > bot; chmod +x bot; toml true", "#!"),
    ("misspelt", "echo 'import sys, no_such_helper; sys.stdin.read()' > bot.py", "no_such_helper"),
    ("crashing", "echo 'read line; exit 3' > bot.sh", "status 3"),
];

/// A class of two: `ann` is in C, and `bob` is in Python and needs a package.
struct Class {
    cell: Cell,
    files: String,
}

/// What the three commands printed and decided.
struct Outcome {
    codes: [i32; 3],
    said: [String; 3],
    grades: Value,
    games: Vec<Value>,
    standings: Value,
    receipts: Value,
}

impl Class {
    fn new() -> Option<Class> {
        let cell = Cell::new(&["files", "network"]).filter(|_| has(&["/usr/bin/python3"]))?;
        cell.0.write(
            "rubric.toml",
            "[[item]]\nname = 'Match'\nagainst = 'builtin:random'\ngames = 2\npoints = 10",
        );
        cell.run("./referee new reversi --lang c class/ann && ./referee new reversi --lang python class/bob")
            .ok();
        cell.run("sed -i 's/^import sys/import sys, course_tools/' class/bob/bot.py").ok();
        // This makes ann's program larger than any file of results.
        cell.run("echo 'char opening_book[3 << 20] = {1};' >> class/ann/bot.c").ok();
        cell.0.write("class/bob/requirements.txt", "course-tools\n");
        cell.run(INSTALL_PACKAGE).ok();
        let class = Class { cell, files: String::new() };
        Some(Class { files: class.honest_files(), ..class })
    }

    fn honest_files(&self) -> String {
        self.cell.run("find class/ann class/bob -type f | sort | xargs cksum").ok()
    }

    fn start_afresh(&self) {
        self.cell.run(&format!("rm -rf grades results league && ./referee ladder init league {TERMS}")).ok();
    }

    /// Takes the honest two and any `other` through the three commands, each with `before` in front of it.
    fn go(&self, before: &str, other: &str) -> Outcome {
        let players = format!("class/ann class/bob {other}");
        let ran = [
            format!("grade {TERMS} {players} --rubric rubric.toml --out grades"),
            format!("tournament {TERMS} {players} --same-seeds --out results"),
            format!("ladder add league {players}"),
        ]
        .map(|command| self.cell.run(&format!("{before} ./referee {command} --json")));
        let [grades, standings, receipts] =
            ran.each_ref().map(|ran| serde_json::from_str(&ran.stdout).unwrap());
        assert_eq!(self.honest_files(), self.files);
        Outcome {
            codes: ran.each_ref().map(|ran| ran.code.unwrap()),
            said: ran.map(|ran| ran.stderr + &ran.stdout),
            games: json_lines(&self.cell.0.read_so_far("results/games.jsonl")),
            grades,
            standings,
            receipts,
        }
    }

    fn ladder_ratings(&self) -> Value {
        self.cell.run("./referee ladder run league --games 10 --jobs 1 --json").json()
    }
}

impl Outcome {
    /// The honest entries' marks, and their games against each other.
    fn of_honest(&self) -> Value {
        let is_honest = |game: &&Value| {
            game["players"].as_array().unwrap().iter().all(|id| HONEST.map(Value::from).contains(id))
        };
        let mut games: Vec<String> = self
            .games
            .iter()
            .filter(is_honest)
            .map(|game| json!([game["players"], game["digest"], game["scores"]]).to_string())
            .collect();
        games.sort();
        json!([HONEST.map(|id| row_of(&self.grades, id)["items"].clone()), games])
    }

    fn tournament_ratings(&self) -> [Value; 2] {
        HONEST.map(|id| row_of(&self.standings, id)["elo"].clone())
    }
}

fn clean_run(class: &Class) -> (Outcome, Value) {
    class.start_afresh();
    let clean = class.go("", "");
    assert_eq!((clean.codes, clean.games.len()), ([0; 3], 2), "{:?}", clean.said);
    (clean, class.ladder_ratings())
}

#[test]
fn a_broken_entry_is_named_and_costs_only_itself() {
    let Some(class) = Class::new() else { return };
    let (clean, ladder) = clean_run(&class);
    for (id, files, cause) in BROKEN_ENTRIES {
        let toml = r#"toml() { printf 'command = "./bot"\nbuild = "%s"\n' "$1" > bot.toml; }"#;
        class.cell.run(&format!("{toml}; mkdir class/{id} && cd class/{id} && {files}")).ok();
        class.start_afresh();
        let outcome = class.go("", &format!("class/{id}"));
        assert_eq!(outcome.codes, [0, 0, 1], "{id}: {:?}", outcome.said);
        assert_eq!(row_of(&outcome.grades, id)["score"], 0.0, "{id}");
        assert_eq!(row_of(&outcome.receipts, id)["status"], "failed", "{id}");
        assert_has(&outcome.said[2], &[cause]);
        outcome.said.iter().for_each(|said| assert_has(said, &[id]));
        assert_eq!(outcome.of_honest(), clean.of_honest(), "{id}");
        match row_of(&outcome.standings, id) {
            Value::Null => assert_eq!(outcome.tournament_ratings(), clean.tournament_ratings(), "{id}"),
            row => assert_eq!((&row["rank"], &row["points"]), (&json!(3), &json!(0.0)), "{id}"),
        }
        assert_eq!(class.ladder_ratings(), ladder, "{id}");
    }
}

#[test]
fn a_fault_of_the_machine_is_repaired_or_left_pending() {
    let Some(class) = Class::new() else { return };
    let (clean, ladder) = clean_run(&class);
    let cell = &class.cell;
    let in_cache = "find .cache/gridref/builds -name bot -type f";
    // Each is what comes before a command, and who is then left pending.
    let mut faults: Vec<(String, &[&str])> = vec![
        (format!("rm -rf .cache; {}", cell.path_without("no-compiler", "*cc")), &["ann"]),
        (cell.path_without("no-python", "python*"), &["bob"]),
        ("PYTHONUSERBASE=/nonexistent".to_owned(), &["bob"]),
        (format!("{in_cache} -exec truncate -s 0 {{}} +;"), &[]),
        (format!("{in_cache} -delete;"), &[]),
        ("rm -rf .cache; ulimit -f 2000;".to_owned(), &["ann"]),
    ];
    faults.extend(cell.small_disk(".cache", "16k").map(|words| (words, &HONEST[..1])));
    faults.extend(cell.small_disk("tmp", "4k").map(|words| (words, &HONEST[..])));
    for (fault, pending) in faults {
        class.start_afresh();
        let outcome = class.go(&fault, "");
        assert_eq!(outcome.codes, [i32::from(!pending.is_empty()); 3], "{fault}: {:?}", outcome.said);
        assert!(outcome.grades.is_array(), "{fault}: {:?}", outcome.said);
        for id in pending {
            let row = row_of(&outcome.grades, id);
            assert_eq!(
                (&row["status"], &row["score"]),
                (&json!("pending"), &Value::Null),
                "{fault}: {:?}",
                outcome.said
            );
        }
        assert!(!outcome.said[2].contains("\"failed\""), "{fault}: {}", outcome.said[2]);
        assert!(
            outcome.games.iter().all(|game| clean.games.iter().any(|it| it["digest"] == game["digest"])),
            "{fault}"
        );

        let mended = class.go("", "");
        assert_eq!(mended.codes, [0; 3], "{fault}: {:?}", mended.said);
        assert_eq!(mended.of_honest(), clean.of_honest(), "{fault}");
        assert_eq!(mended.tournament_ratings(), clean.tournament_ratings(), "{fault}");
        assert_eq!(class.ladder_ratings(), ladder, "{fault}");
    }
}
