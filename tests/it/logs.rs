//! Logs re-judge, resist editing, and go on opening.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{GAMES, Lab, assert_has, json_lines, project};

fn fixture(game: &str) -> Vec<Value> {
    json_lines(&std::fs::read_to_string(project(&format!("tests/fixtures/v1/{game}.jsonl"))).unwrap())
}

fn text(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn one_seed_gives_one_game_and_its_log_rejudges() {
    let lab = Lab::new();
    for (game, seed) in GAMES.into_iter().flat_map(|game| (1..4).map(move |seed| (game, seed))) {
        let players = ["builtin:random", "builtin:champion:1"];
        let command = format!(
            "{game} --p1 builtin:random --p2 {} --seed {seed} --log log",
            players[usize::from(seed == 1)]
        );
        let [first, again] = [(); 2].map(|()| lab.play(&command).pop().unwrap());
        assert_eq!(first["digest"], again["digest"]);
        let outcome = gridref::verify_log(std::fs::File::open(lab.path("log")).unwrap()).unwrap();
        assert_eq!(
            (json!(outcome.winner), json!(outcome.scores)),
            (first["winner"].clone(), first["scores"].clone())
        );
    }
}

/// The colours that each frame of a GIF paints over the one before.
fn colours_of_each_frame(lab: &Lab, name: &str) -> Vec<BTreeSet<[u8; 3]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(std::fs::File::open(lab.path(name)).unwrap()).unwrap().into_iter();
    let colours = |frame: gif::Frame| {
        let painted = frame.buffer.chunks(4).filter(|pixel| pixel[3] > 0);
        painted.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
    };
    frames.map(|frame| colours(frame.unwrap())).collect()
}

#[test]
fn a_long_game_has_a_hundred_frames_and_fifty_on_a_large_board() {
    let lab = Lab::new();
    for (size, frames) in [("20x20", 100), ("71x71", 50)] {
        let game =
            format!("battleship --size {size} --shots 120 --p1 builtin:random --p2 builtin:random --seed 1");
        lab.run(&format!("referee play {game} | visualizer --gif film")).ok();
        assert_eq!(colours_of_each_frame(&lab, "film").len(), frames, "{size}");
    }
}

#[test]
fn version_1_logs_open_in_every_reader() {
    let lab = Lab::new();
    for game in GAMES {
        let events = fixture(game);
        lab.write("log", text(&events));
        let winner = events.last().unwrap()["winner"]
            .as_u64()
            .map_or("A draw".to_owned(), |seat| format!("Player {seat} ("));
        for reader in ["referee verify", "referee explain", "visualizer"] {
            assert_has(&lab.run(&format!("{reader} log")).ok(), &[&winner]);
        }
        lab.run("referee extract log --seat 2 && visualizer log --html page --gif film").ok();
        let turns = events.iter().filter(|event| event["turn"].is_u64()).count();
        let film = colours_of_each_frame(&lab, "film");
        assert_eq!(film.len(), turns + 1, "{game} has a frame for each position");
        let (blue, orange) = ([0x3d, 0x9b, 0xf0], [0xf5, 0x9e, 0x2e]);
        assert!(film[0].contains(&blue) && film[0].contains(&orange), "{game} shows both players");
        let changed = film[1..].iter().filter(|colours| !colours.is_empty()).count();
        assert!(2 * changed > turns, "{game} changes in only {changed} frames");
    }
}

#[test]
fn verify_rejects_each_kind_of_change() {
    let (lab, events) = (Lab::new(), fixture("battleship"));
    let misses: Vec<usize> =
        (0..events.len()).filter(|&at| events[at]["result"] == "miss" && events[at]["seat"] == 1).collect();
    let last = events.len() - 1;
    for (at, field, value, cause) in [
        (misses[0], "result", json!("hit"), "but the log says"),
        (misses[0], "reply", json!("0 0"), "illegal"),
        (misses[0], "reply", events[misses[1]]["reply"].clone(), "a move was changed"),
        (misses[0], "seat", json!(2), "player 1's turn"),
        (last, "winner", json!(2), "the rules give ranks 1, 2"),
        (last, "scores", json!([17, 0]), "the rules give"),
        (0, "version", json!(3), "version 3"),
    ] {
        let mut changed = events.clone();
        changed[at][field] = value;
        lab.write("log", text(&changed)).run("referee verify log").exits(1, &["log, line", cause]);
    }
    lab.write("log", text(&events[..last])).run("referee verify log").exits(1, &["no `end` event"]);
    let mut reworded = events.clone();
    reworded[last]["reason"] = json!("it cheated");
    assert_has(&lab.write("log", text(&reworded)).run("referee verify log").ok(), &["ships are sunk"]);
}

#[test]
fn readers_pass_over_what_they_do_not_know() {
    let mut events = fixture("reversi");
    events.iter_mut().for_each(|event| event["later"] = json!({"field": 1}));
    events.insert(3, json!({"event": "weather", "seat": "all"}));
    Lab::new().write("log", text(&events)).run("referee verify log && visualizer log").ok();
}

#[test]
fn a_cut_off_log_is_shown_as_far_as_it_goes() {
    let (lab, whole) = (Lab::new(), text(&fixture("battleship")));
    assert_has(
        &lab.write("log", &whole[..3000]).run("visualizer < log").ok(),
        &["P2    2", "The log stops here"],
    );
    lab.write("log", "hello\n").run("visualizer log").exits(1, &["line 1", "`start` event"]);
}

#[test]
fn quiet_prints_only_the_result() {
    let lab = Lab::new();
    assert_eq!(lab.play("reversi -q").iter().map(|event| &event["event"]).collect::<Vec<_>>(), ["end"]);
    assert_eq!(lab.run("referee play battleship -q --format text").ok().lines().count(), 1);
    lab.run("referee play reversi -q | visualizer").exits(1, &["without -q"]);
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let lab = Lab::new();
    lab.write("bot.py", "precious");
    for writer in ["referee play reversi --size 2 --log", "visualizer log --html", "visualizer log --gif"] {
        lab.run(&format!("{writer} bot.py")).exits(1, &["bot.py is not a", "another name"]);
        let own = writer.rsplit('-').next().unwrap();
        lab.run(&format!("{writer} {own} && {writer} {own}")).ok();
    }
    lab.run("visualizer log --html log").exits(1, &["log is not a page"]);
    assert_eq!(lab.read("bot.py"), "precious");
}

#[test]
fn a_replay_seat_says_when_its_recording_has_run_out() {
    let lab = Lab::new();
    lab.run("referee play reversi --seed 1 --log whole -q && head -n 4 whole > part").ok();
    let said = lab.run("referee play reversi --p2 replay:part --format text").ok();
    assert_has(&said, &["No result: the recorded moves of player 2 no longer fit"]);
}

#[test]
fn the_original_reversi_strategies_play_the_original_games() {
    let lab = Lab::new();
    for (radius, scores) in [(2, [4, 8]), (3, [15, 14]), (4, [19, 23]), (5, [33, 39]), (8, [78, 78])] {
        let end = lab
            .play(&format!("reversi --size {radius} computer CaptureMostPieces computer Strategy1 -q"))
            .remove(0);
        assert_eq!(end["scores"], json!(scores));
    }
    let digest =
        |players: &str| lab.play(&format!("reversi --size 4 {players} -q")).remove(0)["digest"].to_string();
    let chained = digest("--p1 builtin:corners,avoid-corners,capture-most --p2 builtin:minmax");
    assert_eq!(chained, digest("computer Strategy3 Strategy2 Strategy1 computer Strategy4"));
    assert_ne!(chained, digest("--p1 builtin:capture-most --p2 builtin:minmax"));
}
