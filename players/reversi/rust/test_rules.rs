//! Tests the bot's `legal`, `play` and `result` against the referee's own games. To run it:
//!
//! referee positions reversi --games 20 > positions.jsonl
//! rustc --edition 2021 -O --test -o test_rules bot.rs && ./test_rules --nocapture

use super::{legal, parse_board, play, result, Position};

/// Returns the JSON text that follows the first field with this name.
fn field<'a>(json: &'a str, name: &str) -> &'a str {
    json.split_once(&format!("\"{name}\":")).expect("this is not a Reversi position").1
}

/// Returns the items of a field that is a list.
fn list(json: &str, name: &str) -> Vec<String> {
    let items = field(json, name)[1..].split(']').next().unwrap();
    items.split(',').map(|item| item.trim_matches('"').to_owned()).collect()
}

#[test]
fn the_rules_agree_with_the_referee() {
    let lines = std::fs::read_to_string("positions.jsonl").expect("cannot read positions.jsonl");
    assert!(!lines.is_empty(), "positions.jsonl is empty");
    for (count, line) in (1..).zip(lines.lines()) {
        if field(line, "reply").starts_with("\"pass") {
            continue; // The bot's `play` has no pass by choice.
        }
        let mover = if field(line, "seat").starts_with('1') { 'O' } else { 'X' };
        let position = Position { board: parse_board(&list(line, "board")), mover };
        let mut moves = legal(&position);
        moves.sort_by_key(|&(q, r)| (r, q));
        let written: Vec<String> = moves.iter().map(|(q, r)| format!("{q} {r} {}", -q - r)).collect();
        assert_eq!(written, list(line, "legal"), "line {count}: `legal` is wrong");

        let reply = field(line, "reply").split('"').nth(1).unwrap();
        let after = play(&position, moves[written.iter().position(|text| text == reply).unwrap()]);
        let next_view = field(line, "next_view");
        assert_eq!(after.board, parse_board(&list(next_view, "board")), "line {count}: `play` is wrong");

        let score: Vec<i32> = list(next_view, "score").iter().map(|discs| discs.parse().unwrap()).collect();
        let lead = field(line, "ends_game").starts_with("true").then(|| score[0] - score[1]);
        assert_eq!(result(&after, mover), lead, "line {count}: `result` is wrong");
    }
    println!("All {} positions agree.", lines.lines().count());
}
