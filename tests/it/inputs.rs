//! Files as people save them, and files that are too much.

use crate::support::Lab;

fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{windows}").encode_utf16().flat_map(unit).collect();
    let texts = [
        format!("\u{feff}{windows}"),
        clean.trim_end().into(),
        format!("{clean}\n \n"),
        clean.replace('\n', " \n"),
        clean.replace('\n', "\r"),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_saved_form_gives_the_clean_files_game() {
    let lab = Lab::new();
    let ships: String = (1..=5).map(|row| format!("({row},1), Right, 4\n")).collect();
    lab.write("ships", &ships);
    for (file, clean, arguments) in [
        ("map", "O...........\n............\n...........X\n", "filler --map map"),
        ("settings", "size = \"5x5\"\nfleet = \"3,2\"\n", "battleship --map settings"),
        ("fleet", &ships, "battleship fleet ships"),
        ("attacks", "(1,1)\n(2,2)\n", "battleship ships ships attacks"),
        ("links", "V1\nD4\nV3\nV2\nD3\nV4\nD2\nD1\n", "bytebattles --link1 links --turns 20"),
        ("bot/bot.toml", "name = \"x\"\ncommand = \"echo pass\"\n", "reversi --p1 bot"),
    ] {
        let play = |bytes: &[u8]| {
            let events = lab.write(file, bytes).play(&format!("{arguments} --seed 1"));
            (events[0]["settings"].clone(), events.last().unwrap()["digest"].clone())
        };
        let expected = play(clean.as_bytes());
        saved_forms(clean).iter().for_each(|form| assert_eq!(play(form), expected, "{file}: {form:?}"));
    }
}

#[test]
fn a_mistake_is_given_its_file_line_and_cause() {
    let lab = Lab::new();
    lab.write("map", "O....\n....\n....X\n")
        .run("referee play filler --map map")
        .exits(1, &["map: line 2 has 4 cells"]);
    lab.write("bot/bot.toml", "\ncomand = 'x'\n")
        .run("referee play filler --p1 bot")
        .exits(1, &["bot.toml, line 2", "comand"]);
    lab.write("cup.toml", "game = 'filler'\ntime = 'soon'\n")
        .run("referee tournament --config cup.toml")
        .exits(1, &["cup.toml, line 2"]);
    lab.write("sea", "size = 8\nfleet = [3, 'two']\n")
        .run("referee play battleship --map sea")
        .exits(1, &["sea, line 2", "not a ship"]);
    lab.run("referee play filler --map map1").exits(1, &["did you mean `map01`"]);
    lab.run("referee play reverse").exits(2, &["reversi"]);
    lab.run("referee tournament reversi a b --games 20").exits(2, &["--rounds N"]);
}

#[test]
fn past_a_limit_comes_a_refusal_even_under_a_memory_cap() {
    let lab = Lab::new();
    lab.write("deep", format!("{{\"event\":\"start\",\"x\":{}", "[".repeat(100_000)))
        .write("deep.toml", format!("a = {}", "[".repeat(100_000)));
    lab.write("tall", "O.X\n".repeat(2001));
    for (command, cause) in [
        ("referee play filler --map /dev/zero", "limit"),
        ("yes | referee play filler --map /dev/stdin", "limit"),
        ("referee play filler --map tall", "limit is 2000"),
        ("referee play battleship /dev/zero /dev/zero", "limit"),
        ("referee play battleship --size 201x5", "1 to 200"),
        ("referee play reversi --size 51", "2 to 50"),
        ("referee play bytebattles --link1 /bin/sh", "not a text file"),
        ("referee verify /dev/zero", "limit"),
        ("visualizer deep", "`start` event"),
        ("referee tournament --config deep.toml", "deep.toml, line 1"),
        ("referee tournament reversi $(yes builtin:random | head -n 1001) --out out", "2 to 1000"),
    ] {
        lab.run(&format!("ulimit -d 200000 2> /dev/null; {command}")).exits(1, &[cause]);
    }
}

#[test]
fn bytes_that_are_not_utf8_are_named_and_never_guessed_at() {
    let lab = Lab::new();
    lab.write("sea", b"# caf\xe9\nsize = 7\n")
        .run("referee play battleship --map sea")
        .exits(0, &["sea is not UTF-8"]);
    lab.write("sea", b"s\0i\0z\0e\0")
        .run("referee play battleship --map sea")
        .exits(1, &["sea", "save it as UTF-8"]);
}

#[test]
fn only_real_options_get_a_second_dash() {
    let lab = Lab::new();
    lab.play("reversi -size 2 --log=-log");
    lab.run("referee verify -- -log").ok();
    lab.run("referee verify -log").exits(2, &["'-l'"]);
    lab.script("./-map", "echo pass");
    assert_eq!(lab.play("reversi -size=2 -- -map")[0]["players"][0]["name"], "-map");
}

#[test]
fn a_dash_for_the_log_is_stdout() {
    let lab = Lab::new();
    lab.run("referee play reversi --size 2 --format text --log - | referee verify").ok();
    assert!(!lab.path("-").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_are_not_utf8_survive() {
    let lab = Lab::with("first");
    lab.write("map", "O...........\n............\n...........X\n").write("links", "V1 D4 V3 V2 D3 V4 D2 D1");
    let script = r"set -e; x=$(printf '\351'); mv first bot$x; mv map map$x; mv links links$x
        referee play filler --p1 ./bot$x --p2 './bot'$x' 1' --map map$x --log log$x
        referee play bytebattles --link1 links$x --turns 4
        referee verify log$x; visualizer log$x --html page$x; test -s page$x
        game_engine -f map00 -p1=./bot$x -p2 ./bot$x -log log$x; filler_vm -f map$x -p1 ./bot$x
        for again in 1 2; do referee tournament filler ./bot$x builtin:random --map map$x --out out$x; done
        test -s out$x/standings.csv; referee explain log$x";
    crate::support::assert_has(&lab.run(script).ok(), &[r"referee extract $'log\xe9'"]);
}
