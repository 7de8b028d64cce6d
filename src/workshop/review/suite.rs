//! A file of positions in which a bot went wrong, kept so that later versions can be tested on them.
//!
//! A position is stored as the seat's view. So the file needs no log, and holds no secret of the game.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::game::{Review, reviewer_of};
use super::rated_move::{RatedMove, rate};
use super::survey::Survey;
use crate::games::play::{Game, State};
use crate::games::registry::{Registry, Reviewer};
use crate::games::{GameInProgress, Seat, Seed};
use crate::text::{self, counted, parse_json, printable, rounded};

const VERSION: u64 = 1;
/// A reply also passes if it costs at most this share of what the first mistake cost.
const SHARE_FORGIVEN: f64 = 0.1;

#[derive(Serialize, Deserialize)]
pub struct Suite {
    /// The version of the format.
    suite: u64,
    pub game: String,
    pub positions: Vec<SuitePosition>,
    /// Fields that the user added. They are kept when the file is written again.
    #[serde(flatten)]
    added: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct SuitePosition {
    /// The log that the position came from, and the number of the move in it.
    pub log: String,
    #[serde(rename = "move")]
    pub number: usize,
    pub played: String,
    pub better: String,
    pub loss: f64,
    /// The most that a reply may cost and still pass.
    pub allowed_loss: f64,
    pub advice: String,
    pub view: Value,
    #[serde(flatten)]
    added: Map<String, Value>,
}

impl SuitePosition {
    fn of(log: &str, mistake: &RatedMove) -> Result<SuitePosition> {
        let RatedMove { turn, rating, reviewer } = mistake;
        Ok(SuitePosition {
            log: log.to_owned(),
            number: turn.number,
            played: turn.reply.clone(),
            better: rating.better.clone(),
            loss: rounded(rating.loss, 2),
            allowed_loss: rounded(reviewer.small_loss.max(SHARE_FORGIVEN * rating.loss), 2),
            advice: mistake.sentence(),
            view: serde_json::from_str(&turn.view())?,
            added: Map::new(),
        })
    }

    /// What a legal `reply` costs here. `None` if the reviewer cannot rate such a move.
    pub fn loss_of(&self, reply: &str, reviewer: &Reviewer) -> Option<f64> {
        if reply.trim() == self.better {
            return Some(0.0);
        }
        rate(reviewer, &self.view.to_string(), self.number, reply.trim()).map(|rating| rating.loss)
    }
}

impl Suite {
    fn new(game: &str, positions: Vec<SuitePosition>) -> Suite {
        Suite { suite: VERSION, game: game.to_owned(), positions, added: Map::new() }
    }

    /// Makes a suite of the `count` costliest moves of one game.
    pub fn of_review(review: &Review, count: usize, log: &str) -> Result<Suite> {
        let positions = review.costliest(count).map(|mistake| SuitePosition::of(log, mistake));
        Ok(Suite::new(&review.start.game, positions.collect::<Result<_>>()?))
    }

    pub fn of_survey(survey: &Survey) -> Result<Suite> {
        let positions = survey.worst.iter().map(|(log, mistake)| SuitePosition::of(log, mistake));
        Ok(Suite::new(&survey.game, positions.collect::<Result<_>>()?))
    }

    pub fn read(path: &Path) -> Result<Suite> {
        let (text, name) = (text::read(path)?, path.display());
        let not_a_suite =
            |problem| anyhow!("{name} is damaged, or is not a suite from `referee review --save`: {problem}");
        let version = parse_json::<Value>(&text).map_err(not_a_suite)?["suite"].as_u64();
        ensure!(
            version.is_none_or(|version| version <= VERSION),
            "{name} is from a newer gridref; upgrade this one"
        );
        parse_json(&text).map_err(not_a_suite)
    }

    /// Reads the suite that new positions would be added to, if `path` has one. Any other file there is an error.
    pub fn read_earlier(path: &Path) -> Result<Option<Suite>> {
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        has_content
            .then(|| Suite::read(path))
            .transpose()
            .context("--save adds to a suite, and replaces no file")
    }

    /// Adds these positions to the suite at `path`, and returns a sentence that says so. The earlier ones are kept.
    pub fn add_to(self, path: &Path) -> Result<String> {
        let mut whole = Suite::read_earlier(path)?.unwrap_or_else(|| Suite::new(&self.game, Vec::new()));
        let (name, before) = (path.display(), whole.positions.len());
        ensure!(
            whole.game == self.game,
            "{name} is a suite of {}; give --save another file",
            printable(&whole.game)
        );
        for position in self.positions {
            if whole.positions.iter().all(|known| known.view != position.view) {
                whole.positions.push(position);
            }
        }
        text::write(path, &(serde_json::to_string_pretty(&whole)? + "\n"))?;
        let added = counted(whole.positions.len() - before, "position");
        Ok(format!("Added {added} to {name}, which now has {}.", whole.positions.len()))
    }

    pub fn reviewer(&self, games: &Registry) -> Result<Reviewer> {
        reviewer_of(&self.game, games)
    }

    /// Rebuilds each position, with the seat that is to move in it.
    pub fn rebuild(&self) -> Result<Vec<(GameInProgress, Seat)>> {
        let game = Game::load(&self.game, &json!({}))?;
        let rebuild = |position: &SuitePosition| {
            let state: State = game.from_view(&position.view, Seed::from(0_u64))?;
            let seat = state.to_move().filter(|seat| position.view["seat"] == json!(seat));
            let seat = seat.context("its seat has no move to make in that view")?;
            state.clone().play(&position.better).context("`better` is not a legal move")?;
            ensure!(position.allowed_loss >= 0.0, "`allowed_loss` is below 0");
            Ok((state.into(), seat))
        };
        (1..)
            .zip(&self.positions)
            .map(|(place, it)| rebuild(it).with_context(|| format!("position {place}")))
            .collect()
    }
}
