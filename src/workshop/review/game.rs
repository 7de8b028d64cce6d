//! Finds the moves that cost a seat most, as judged by the game's strongest built-in player.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::rated_move::{LEGEND, RatedMove, Turn, rate};
use crate::games::registry::{Registry, Reviewer};
use crate::games::scene::Scene;
use crate::games::{GameInProgress, Outcome, Seat};
use crate::log::{self, Event, Reader, Start};
use crate::process::os;
use crate::series::Progress;
use crate::text::{counted, lock, printable};
use crate::visualizer::CUT_OFF;

/// The limit on a game's size, counted as moves times cells. The position of every move is kept in memory for the
/// review.
const MOST_BYTES: usize = 1 << 30;

pub struct Review {
    pub start: Start,
    pub(super) seat: Seat,
    pub(super) unit: &'static str,
    /// The rated moves, worst first.
    pub(super) moves: Vec<RatedMove>,
    /// The turn on which the seat was at fault, if it was, with the number of that move.
    pub(super) fault: Option<(u32, usize)>,
    /// `None` if the log stops before the game does.
    pub(super) outcome: Option<Outcome>,
}

pub(super) fn reviewer_of(game: &str, games: &Registry) -> Result<Reviewer> {
    let reviewer = games.find(game).ok().and_then(|game| game.builtins.reviewer);
    reviewer.with_context(|| {
        let reviewable = games.all().iter().filter(|game| game.builtins.reviewer.is_some());
        let names: Vec<&str> = reviewable.map(|game| game.name()).collect();
        format!(
            "the game `{}` has no reviewer. These games can be reviewed: {}",
            printable(game),
            names.join(", ")
        )
    })
}

impl Review {
    pub fn read(reader: Reader, seat: Seat, quiet: bool) -> Result<Review> {
        let games = reader.games.clone();
        let (mut start, mut before, mut fault) = (None, None::<GameInProgress>, None);
        let (mut turns, mut number, mut size) = (Vec::new(), 0, 0);
        let (mut copied, mut outcome) = (0, None);
        log::play_back(reader, &mut |event: &Event, position: &GameInProgress| {
            number += usize::from(event.turn().is_some());
            match (event, before.replace(position.clone())) {
                (Event::Start(first), _) => {
                    start = Some(Start::clone(first));
                    copied = first.from_move.unwrap_or(0) as usize;
                    let canvas =
                        (seat.index() < position.seats()).then(|| position.draw().canvas(seat)).flatten();
                    size = canvas.map_or(0, |canvas| canvas.rows * canvas.columns);
                }
                (Event::Move(played), Some(before))
                    if played.seat == seat && number > copied && turns.len() * size <= MOST_BYTES =>
                {
                    turns.push(Turn {
                        number,
                        seat,
                        own_number: played.turn,
                        reply: played.reply.trim().to_owned(),
                        before,
                    });
                }
                (Event::Fault(failed), _) if failed.seat == seat => fault = Some((failed.turn, number)),
                (Event::End(end), _) => outcome = Some(end.outcome.clone()),
                _ => {}
            }
            Ok(())
        })?;
        let start = start.context("the log holds no game")?;
        seat.check_among(start.players.len()).map_err(|problem| anyhow::anyhow!("--seat: {problem}"))?;
        ensure!(
            turns.len() * size <= MOST_BYTES,
            "this game is too large to review: its moves times its cells pass {MOST_BYTES}"
        );
        let reviewer = reviewer_of(&start.game, &games)?;
        if outcome.is_none() {
            logging::warn!("{CUT_OFF}");
        }
        let mut moves = rate_all(turns, reviewer, quiet);
        moves.sort_by(|a, b| b.rating.loss.total_cmp(&a.rating.loss).then(a.turn.number.cmp(&b.turn.number)));
        Ok(Review { start, seat, unit: reviewer.unit, moves, fault, outcome })
    }

    /// The mistakes among the `count` costliest moves.
    pub(super) fn costliest(&self, count: usize) -> impl Iterator<Item = &RatedMove> {
        self.moves.iter().take(count).filter(|rated| rated.is_mistake())
    }

    /// Describes the costliest move, if any was clearly worse than the built-in player's choice.
    pub fn costliest_move(&self) -> Option<String> {
        let worst = self.costliest(1).next()?;
        Some(format!("Move {} cost you most. {}", worst.turn.number, worst.sentence()))
    }

    /// Returns the review as text, with the `count` costliest moves. `log` is the log's name in the suggested commands.
    pub fn text(&self, count: usize, log: &str, draw: fn(&Scene) -> String) -> String {
        let rated = counted(self.moves.len(), "move");
        let mut text = format!("Review of {}: {rated} rated.\n", self.start.title(self.seat));
        if let Some((turn, _)) = self.fault {
            text += &format!("It was at fault on its turn {turn}, so begin with: referee explain {log}\n");
        }
        for (place, mistake) in (1..).zip(self.costliest(count)) {
            text += &format!("\n{place}. {}", mistake.text("", log, draw));
        }
        match self.costliest(1).next() {
            Some(_) => format!("{text}\n{LEGEND}\n"),
            None => text + "None of them was clearly worse than the built-in player's choice.\n",
        }
    }

    pub fn json(&self, log: &str) -> Value {
        let moves = Value::from_iter(self.moves.iter().map(|rated| rated.json(log)));
        let fault = self.fault.map(|(turn, number)| json!({"move": number, "turn": turn}));
        json!({"seat": self.seat, "unit": self.unit, "fault": fault, "moves": moves})
    }
}

/// Rates the moves in parallel, on every core.
fn rate_all(turns: Vec<Turn>, reviewer: Reviewer, quiet: bool) -> Vec<RatedMove> {
    let progress = Progress::new(0, turns.len() as u64, quiet).of("moves");
    let (waiting, done) = (Mutex::new(turns.into_iter()), Mutex::new((Vec::new(), progress)));
    let work = || {
        while let Some(turn) = { lock(&waiting).next() } {
            let rating = rate(&reviewer, &turn.view(), turn.number, &turn.reply);
            let (rated, progress) = &mut *lock(&done);
            rated.extend(rating.map(|rating| RatedMove { turn, rating, reviewer }));
            progress.advance(String::new);
        }
    };
    std::thread::scope(|scope| (0..os::cores()).for_each(|_| drop(scope.spawn(work))));
    std::mem::take(&mut lock(&done).0)
}
