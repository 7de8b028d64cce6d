//! The rubric that is used when none is given.

use std::fmt::Write;

use crate::bots::usual_opponents;
use crate::games::Seed;
use crate::games::registry::GameEntry;

/// The usual rubric as the text of a file, for a teacher to start from. `maps` are for its matches.
pub fn usual_rubric(game: &GameEntry, maps: &[String], seed: Option<Seed>) -> String {
    let opponents = usual_opponents(game);
    let points: &[u32] = match opponents.len() {
        1 => &[70],
        2 => &[30, 40],
        _ => &[20, 30, 20],
    };
    let fair_map = game.rules.checklist().fair_map.map(str::to_owned);
    let maps = if maps.is_empty() { fair_map.as_slice() } else { maps };
    let seed =
        seed.map(|seed| format!("seed = {seed}    # keep this secret: it decides every marked game\n"));
    let mut text = format!(
        "game = {}\n{}\n\
         [[item]]\nname = \"Keeps to the protocol\"\ncheck = \"all\"    # or a list of names from `referee check --json`\npoints = 30\n",
        toml::Value::from(game.info().name),
        seed.unwrap_or_default()
    );
    for (opponent, points) in opponents.iter().zip(points) {
        write!(text, "\n[[item]]\nname = \"Against {opponent}\"\nagainst = \"builtin:{opponent}\"\n").ok();
        if !maps.is_empty() {
            writeln!(text, "maps = {}", toml::Value::from(maps.to_vec())).ok();
        }
        writeln!(text, "games = 20\npoints = {points}\n# pass = \"60%\"    # all or nothing; without it, points follow the score").ok();
    }
    text
}
