//! Turns the words after a game's name in `referee play` into players. The syntax follows that game's original program.

use crate::bots;
use crate::intake::{PlayerSpec, Source};
use crate::text::OsText;

/// Reads the words as files in the course's order, `SHIPS1 SHIPS2 [ATTACKS1 [ATTACKS2]]`. If any word is clearly a
/// player, the words are returned unchanged.
pub fn battleship(words: &[OsText]) -> Result<Vec<OsText>, String> {
    let is_player = |word: &OsText| !matches!(PlayerSpec::parse(word).source, Source::Command { .. });
    if words.is_empty() || words.iter().any(is_player) {
        return Ok(words.to_vec());
    }
    if !(2..=4).contains(&words.len()) {
        return Err(
            "give the files as SHIPS1 SHIPS2 [ATTACKS1 [ATTACKS2]], or name programs with --p1 and --p2"
                .into(),
        );
    }
    let player = |index: usize| {
        let mut typed = words[index].prefixed("files:").as_os_str().to_owned();
        if let Some(attacks) = words.get(index + 2) {
            typed.push(attacks.prefixed(","));
        }
        OsText::from(typed)
    };
    Ok(vec![player(0), player(1)])
}

/// Reads each player as `human`, or as `computer` followed by its strategies. The strategies may come after both
/// players, as in `computer human Strategy1`.
pub fn reversi(words: &[OsText]) -> Result<Vec<OsText>, String> {
    let mut players = Vec::new();
    // Each computer's place among the players, with its strategies.
    let mut computers: Vec<(usize, Vec<String>)> = Vec::new();
    for word in words {
        let text = word.to_string();
        if text.eq_ignore_ascii_case("human") {
            players.push(PlayerSpec::person().typed);
        } else if text.eq_ignore_ascii_case("computer") {
            computers.push((players.len(), Vec::new()));
            players.push(PlayerSpec::builtin(bots::reversi::BUILTINS.default).typed);
        } else if !computers.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            let taker = computers.iter().position(|(_, strategies)| strategies.is_empty());
            let taker = taker.unwrap_or(computers.len() - 1);
            let (place, strategies) = &mut computers[taker];
            strategies.push(text);
            players[*place] = PlayerSpec::builtin(&strategies.join(",")).typed;
        } else {
            players.push(word.clone());
        }
    }
    Ok(players)
}
