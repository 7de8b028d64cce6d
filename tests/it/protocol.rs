//! `protocol.md` tells the truth, and `referee extract` gives the very bytes that were sent.

use crate::support::{GAMES, Lab, project};

#[test]
fn every_transcript_is_what_the_referee_sends() {
    let document = std::fs::read_to_string(project("protocol.md")).unwrap();
    let transcripts: Vec<&str> =
        document.split("```transcript\n$ ").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(transcripts.len(), 9);
    for transcript in transcripts {
        let (command, exchange) = transcript.split_once('\n').unwrap();
        let (replies, sent): (Vec<&str>, Vec<&str>) =
            exchange.split_inclusive('\n').partition(|line| line.starts_with("> "));
        let lab = Lab::new();
        lab.write("replies", replies.concat().replace("> ", ""))
            .script("bot", "cat replies; exec >&-; cat > input");
        lab.run(command).ok();
        match sent.split_last() {
            Some((&"...\n", shown)) => assert!(lab.read("input").starts_with(&shown.concat()), "{command}"),
            _ => assert_eq!(lab.read("input"), sent.concat(), "{command}"),
        }
    }
}

#[test]
fn extract_equals_what_a_player_read() {
    let lab = Lab::new();
    for game in GAMES {
        lab.run(&format!("referee new {game} --lang c {game} && referee play {game} --p1 {game}")).ok();
        // It keeps reading after the player has gone, so the copy is complete when the script ends.
        lab.script("spy", &format!("tee input | ({game}/bot; cat > /dev/null)"));
        lab.play(&format!("{game} --p2 ./spy --log log"));
        let extract = |options: &str| lab.run(&format!("referee extract log --seat 2 {options}")).ok();
        assert_eq!(extract(""), lab.read("input"), "{game}");
        let [three, four, only] = ["--turn 3", "--turn 4", "--turn 4 --only"].map(extract);
        let turn_four = four.strip_prefix(&three).unwrap();
        assert!(extract("").starts_with(&four) && three.starts_with(only.strip_suffix(turn_four).unwrap()));
        lab.run("referee extract log --seat 2 --turn 9999").exits(1, &["no turn 9999"]);
    }
}

#[test]
fn a_replay_seat_brings_back_the_same_game() {
    let lab = Lab::new();
    let first = lab.play("battleship --map strait --log log").pop().unwrap();
    assert_eq!(lab.play("battleship --p2 replay:log").pop().unwrap()["digest"], first["digest"]);
    let left_early = lab.play("filler --p2 true --log exit").pop().unwrap();
    assert_eq!(lab.play("filler --p2 replay:exit").pop().unwrap()["scores"], left_early["scores"]);
    lab.run("referee play reversi --p2 replay:log").exits(1, &["a game of battleship"]);
}
