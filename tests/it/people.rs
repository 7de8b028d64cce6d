//! People at the terminal, and the course's files.

use serde_json::json;

use crate::support::{Lab, assert_has, event, json_lines};

#[test]
fn a_person_is_asked_again_after_a_mistake_and_can_quit() {
    let lab = Lab::new();
    lab.write("keys", "help\n1 9 right\n1 1 down\nrandom\nnonsense\n0 0\n5 5\n5 5\nquit\n");
    let ran = lab.run("referee play battleship --p1 human < keys");
    assert_has(
        &ran.stderr,
        &["Ships may touch", "leaves the board", "is not a move", "off the board", "already fired"],
    );
    let events = json_lines(&ran.ok());
    let replies = events
        .iter()
        .filter(|event| event["seat"] == 1 && event["event"] == "move")
        .map(|event| &event["reply"]);
    assert_eq!(replies.collect::<Vec<_>>(), ["1 1 down", "random", "5 5"]);
    assert!(event(&events, "fault").is_none() && events.last().unwrap()["winner"] == 2);
}

#[test]
fn a_persons_word_is_not_read_as_zero_in_filler() {
    Lab::new().run("echo 8 two | referee play filler --p1 human").exits(0, &["a reply is two numbers"]);
}

#[test]
fn the_end_of_input_resigns_in_every_game() {
    for game in crate::support::GAMES {
        assert_has(
            &Lab::new().run(&format!("referee play {game} --p1 human --format text")).ok(),
            &["player 1 resigned"],
        );
    }
}

#[test]
fn battleships_words_may_be_players_and_not_files() {
    assert_eq!(Lab::new().play("battleship human builtin:random")[0]["players"][1]["name"], "random");
}

#[test]
fn two_people_share_a_terminal_and_run_sequence_files() {
    let lab = Lab::new();
    lab.write("links", "v1,d4,v3,v2,d3,v4,d2,d1").write("self", "sequence self\n");
    lab.write("moves", "\u{feff}move a down, move a up\r\nability,4,B\r\n");
    lab.write(
        "keys",
        "abilities\nsequence missing\nsequence self\nsequence moves\nboard\nmove a down\nquit\n",
    );
    let ran = lab.run("referee play bytebattles -p1 human -p2 human -link1 links -link2 links -ability1 LFDSP -enablebonus < keys");
    assert_has(
        &ran.stderr,
        &["1. Link Boost", "cannot read missing", "self includes itself", "A: ? B: D4 C: ?", "a: ? b: ?"],
    );
    assert_has(&ran.stderr, &["Revealed: B", "Played: Scan"]);
    let results: Vec<_> =
        json_lines(&ran.ok()).iter().filter_map(|event| event.get("result").cloned()).collect();
    assert_eq!(results, ["moved", "moved", "played", "moved"]);
    lab.run("referee play bytebattles -ability2 LLLLL").exits(1, &["--ability2", "more than 2"]);
}

fn course() -> Lab {
    let lab = Lab::new();
    lab.write("ships", (1..=5).map(|row| format!("({row},1), Right, 1\n")).collect::<String>());
    lab.write("sink", "(1,1)\n(0,4)\n(2,1)\n(3,1)\n(4,1)\n(5,1)\n").write("miss", "(9,9)\n".repeat(5));
    lab
}

#[test]
fn the_courses_files_give_its_text_result() {
    let text = course().run("referee play battleship ships ships miss sink --format text").ok();
    // Player 1 has run out by then, but sinking is tested first.
    let result =
        "Game result:\nP1 success: 0, P2 success: 5\nAll player 1 ships sunk!\nPlayer 2 has won the game!\n";
    assert_has(&text, &[result, "Player-1 GameBoard", "Player-2 GameBoard", "2: B, A | -, - |"]);
}

#[test]
fn a_files_player_runs_out_and_its_log_needs_no_file() {
    let lab = course();
    let events = lab.play("battleship --p1 files:ships,miss --p2 builtin:random --seed 1 --log log");
    assert_eq!(events[events.len() - 3]["reply"], "9 9 last");
    lab.run("rm ships miss && referee verify log").ok();
    let events = course().play("battleship ships ships --seed 1");
    assert_eq!((events.len(), &events[0]["settings"]["rules"]), (1 + 10 + 70 + 1, &json!("course")));
}

#[test]
fn bad_lines_are_skipped_with_a_warning_and_bad_files_are_errors() {
    let lab = course();
    lab.write("odd", format!("(2, 2), right, 2\n\n(10,9), Right, 3\n{}", lab.read("ships")));
    lab.run("referee play battleship odd ships")
        .exits(0, &["odd, line 1: skipped", "odd, line 3", "leaves the board"]);
    lab.run("referee play battleship sink ships").exits(1, &["sink: only 0"]);
    lab.write("off", "(11,1)\n")
        .run("referee play battleship ships ships off")
        .exits(1, &["no attack is on the board"]);
    lab.run("referee play battleship --size 4x4").exits(1, &["does not fit"]);
    lab.run("referee play battleship --size 3x3 --fleet 3,3,2,2").exits(1, &["does not fit"]);
}
