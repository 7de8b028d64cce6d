//! Finds the moves that cost a seat most, as judged by the game's strongest built-in player.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::games::registry::{Rating, Reviewer};
use crate::games::scene::{Highlight, Scene};
use crate::games::{GameInProgress, Seat, Seed};
use crate::log::{self, Event, Reader, Start};
use crate::process::os;
use crate::series::Progress;
use crate::text::{counted, indented, lock, printable, rounded};
use crate::visualizer::CUT_OFF;

/// The limit on a game's size, counted as moves times cells. The position of every move is kept in memory for the
/// review.
const MOST_BYTES: usize = 1 << 30;

pub struct Review {
    pub start: Start,
    seat: Seat,
    unit: &'static str,
    /// The rated moves, worst first.
    moves: Vec<(Turn, Rating)>,
    /// The turn on which the seat was at fault, if it was.
    fault: Option<u32>,
}

struct Turn {
    /// The move's number as the visualizer counts it. The position after this many moves is the first to show it.
    number: usize,
    turn: u32,
    reply: String,
    before: GameInProgress,
}

impl Review {
    pub fn read(reader: Reader, seat: Seat, quiet: bool) -> Result<Review> {
        let games = reader.games.clone();
        let (mut start, mut before, mut fault) = (None, None::<GameInProgress>, None);
        let (mut turns, mut number, mut size) = (Vec::new(), 0, 0);
        let (mut copied, mut is_cut_off) = (0, true);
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
                        turn: played.turn,
                        reply: played.reply.trim().to_owned(),
                        before,
                    });
                }
                (Event::Fault(failed), _) if failed.seat == seat => fault = Some(failed.turn),
                (Event::End(_), _) => is_cut_off = false,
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
        let Some(reviewer) = games.find(&start.game).ok().and_then(|game| game.builtins.reviewer) else {
            bail!("only gridref's own four games can be reviewed, and {} is not one of them", start.game);
        };
        if is_cut_off {
            logging::warn!("{CUT_OFF}");
        }
        let mut moves = rate_all(turns, seat, &reviewer, quiet);
        moves.sort_by(|(a, a_rating), (b, b_rating)| {
            b_rating.loss.total_cmp(&a_rating.loss).then(a.number.cmp(&b.number))
        });
        Ok(Review { start, seat, unit: reviewer.unit, moves, fault })
    }

    fn costliest(&self, count: usize) -> impl Iterator<Item = &(Turn, Rating)> {
        self.moves.iter().take(count).filter(|(_, rating)| rounded(rating.loss, 2) > 0.0)
    }

    /// Describes the costliest move, if any was worse than the built-in player's choice.
    pub fn costliest_move(&self) -> Option<String> {
        let (turn, rating) = self.costliest(1).next()?;
        Some(format!("Move {} cost you most. {}", turn.number, sentence(turn, rating)))
    }

    /// Returns the review as text, with the `count` costliest moves. `log` is the log's name in the suggested commands.
    pub fn text(&self, count: usize, log: &str, draw: fn(&Scene) -> String) -> String {
        let mut text = format!(
            "Review of {}: {} rated.\n",
            self.start.title(self.seat),
            counted(self.moves.len(), "move")
        );
        if let Some(turn) = self.fault {
            text += &format!("It was at fault on its turn {turn}, so begin with: referee explain {log}\n");
        }
        for (place, (turn, rating)) in (1..).zip(self.costliest(count)) {
            let loss = rounded(rating.loss, 2);
            let heading =
                format!("Move {}, its turn {}, cost {loss:.2} {}", turn.number, turn.turn, self.unit);
            text += &format!("\n{place}. {heading}.\n{}", indented(&sentence(turn, rating), "   "));
            text += &format!("\n{}", draw(&self.scene(turn, rating)));
        }
        let Some((worst, _)) = self.costliest(1).next() else {
            return text + "None of them was worse than the built-in player's choice.\n";
        };
        text += "\n! marks the move that was played, + the better one, and = a cell of both.\nTo try a change in the position before the first of these:\n";
        text + &indented(&format!("referee ask YOUR_BOT {log} --move {}", worst.number - 1), "  ")
    }

    /// Returns the position as the seat saw it, with the played move and the better move marked.
    fn scene(&self, turn: &Turn, rating: &Rating) -> Scene {
        let mut scene =
            Scene { caption: String::new(), panels: Vec::new(), ..turn.before.scene(Some(self.seat)) };
        scene
            .boards
            .iter_mut()
            .flat_map(|board| &mut board.cells)
            .for_each(|cell| cell.highlight = Highlight::None);
        for spot in rating.played_cells.iter().chain(&rating.better_cells) {
            if let Some(cell) =
                scene.boards.get_mut(spot.board).and_then(|board| board.cell_mut(spot.row, spot.column))
            {
                (cell.glyph, cell.highlight) =
                    match (rating.played_cells.contains(spot), rating.better_cells.contains(spot)) {
                        (true, true) => ('=', Highlight::Marked),
                        (true, false) => ('!', Highlight::Fault),
                        (false, _) => ('+', Highlight::Marked),
                    };
            }
        }
        scene
    }

    pub fn json(&self) -> Value {
        let moves = self.moves.iter().map(|(turn, rating)| {
            json!({
                "move": turn.number, "turn": turn.turn, "played": turn.reply, "better": rating.better,
                "loss": rounded(rating.loss, 2), "advantage": rounded(rating.advantage, 2), "text": sentence(turn, rating),
                "played_cells": rating.played_cells, "better_cells": rating.better_cells,
            })
        });
        json!({"seat": self.seat, "unit": self.unit, "moves": Value::from_iter(moves)})
    }
}

/// Rates the moves in parallel, on every core. Each move has its own seed, so the order does not affect the ratings.
fn rate_all(turns: Vec<Turn>, seat: Seat, reviewer: &Reviewer, quiet: bool) -> Vec<(Turn, Rating)> {
    let progress = Progress::new(0, turns.len() as u64, quiet).of("moves");
    let (waiting, done) = (Mutex::new(turns.into_iter()), Mutex::new((Vec::new(), progress)));
    let work = || {
        while let Some(turn) = { lock(&waiting).next() } {
            let mut view = Vec::new();
            turn.before.view(seat).write_json(&mut view);
            let mut rng = Seed::from(turn.number as u64).derive("review").rng();
            let rating = (reviewer.rate)(&String::from_utf8_lossy(&view), &turn.reply, &mut rng);
            let (rated, progress) = &mut *lock(&done);
            rated.extend(rating.map(|rating| (turn, rating)));
            progress.advance(String::new);
        }
    };
    std::thread::scope(|scope| (0..os::cores()).for_each(|_| drop(scope.spawn(work))));
    std::mem::take(&mut lock(&done).0)
}

fn sentence(turn: &Turn, rating: &Rating) -> String {
    match rounded(rating.loss, 2) > 0.0 {
        true => format!(
            "You played {}. Better was {}, which {}.",
            printable(&turn.reply),
            rating.better,
            rating.reason
        ),
        false => format!("You played {}, which is as good as any.", printable(&turn.reply)),
    }
}
