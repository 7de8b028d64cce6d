//! The rubric that is used when none is given.

use std::fmt::Write;

use anyhow::Result;

use crate::bots::{RANDOM, usual_opponents};
use crate::games::registry::GameEntry;
use crate::games::terms::TimeLimit;
use crate::games::{Options, Seed};
use crate::referee::GameSpec;

/// The games of each match, which are rounded up to give each seat the same number.
const GAMES: usize = 20;
/// The weakest opponent is left out if the starter scores this percentage against it. So few games could not tell a
/// better bot from a luckier one.
const MASTERED: u8 = 85;
/// The percentage that is added to the starter's score, since it does better than that in half of its matches.
const LUCK: u8 = 5;

/// The terms that a printed rubric states, so that it needs no options when it is used.
#[derive(Default)]
pub struct StatedTerms<'a> {
    pub seed: Option<Seed>,
    pub time: Option<TimeLimit>,
    pub seats: Option<usize>,
    pub options: Option<&'a Options>,
}

impl StatedTerms<'_> {
    fn lines(&self) -> Result<String> {
        let mut text = String::new();
        if let Some(seed) = self.seed {
            writeln!(text, "seed = {seed}    # keep this secret: it decides every marked game")?;
        }
        if let Some(time) = self.time {
            writeln!(text, "time = \"{time}\"")?;
        }
        if let Some(seats) = self.seats {
            writeln!(text, "seats = {seats}")?;
        }
        if let Some(options) = self.options.filter(|options| **options != Options::default()) {
            writeln!(text, "options = {}", toml::Value::try_from(options)?)?;
        }
        Ok(text)
    }
}

/// The usual rubric as the text of a file, for a teacher to start from. `maps` are for its matches.
pub fn usual_rubric(template: &GameSpec, maps: &[String], terms: &StatedTerms) -> Result<String> {
    let game = &template.game;
    let mut opponents = usual_opponents(game);
    if opponents.len() > 1 && starter_score(game, opponents[0]) >= MASTERED {
        opponents.remove(0);
    }
    let points: &[u32] = match opponents.len() {
        1 => &[70],
        2 => &[30, 40],
        _ => &[20, 30, 20],
    };
    let fair_map = game.rules.checklist().fair_map.map(str::to_owned);
    let maps = if maps.is_empty() { fair_map.as_slice() } else { maps };
    let mut text = format!(
        "game = {}\n{}\n\
         [[item]]\nname = \"Keeps to the protocol\"\ncheck = \"all\"    # or a list of names from `referee check --json`\npoints = 30\n",
        toml::Value::from(game.name()),
        terms.lines()?
    );
    let maps_line = if maps.is_empty() {
        String::new()
    } else {
        format!("maps = {}\n", toml::Value::from(maps.to_vec()))
    };
    let games = GAMES.next_multiple_of(template.seats());
    if template.seats() == 1 {
        let range = game
            .usual_mean_score
            .map_or(r#""LOW", "HIGH""#.to_owned(), |[none, all]| format!("{none}, {all}"));
        write!(
            text,
            "\n[[item]]\nname = \"Scores well\"\nmean_score = [{range}]    # no points at the first, and all at the second\n\
             {maps_line}games = {games}\npoints = 70\n"
        )?;
        return Ok(text);
    }
    for (opponent, points) in opponents.iter().zip(points) {
        write!(
            text,
            "\n[[item]]\nname = \"Against {opponent}\"\nagainst = \"builtin:{opponent}\"\n{maps_line}"
        )?;
        writeln!(text, "games = {games}\npoints = {points}")?;
        match starter_score(game, opponent) {
            0 => writeln!(text, "# pass = \"60%\"    # all or nothing; without it, points follow the score")?,
            score => {
                let above = (score + LUCK).next_multiple_of(5).min(95);
                writeln!(
                    text,
                    "above = \"{above}%\"    # no points up to this score, which the starter can reach"
                )?;
            }
        }
    }
    Ok(text)
}

/// Returns the percentage that the game's starter scores against `opponent`. If that is not known, the starter is taken
/// to play at random.
fn starter_score(game: &GameEntry, opponent: &str) -> u8 {
    let known = game.starter_scores.iter().find(|(name, _)| name == opponent).map(|(_, score)| *score);
    known.unwrap_or(if opponent == RANDOM { 50 } else { 0 })
}
