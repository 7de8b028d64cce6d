//! Reviews one player's games together, to show where its losses come from.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::{Value, json};

use super::game::Review;
use super::rated_move::{LEGEND, RatedMove};
use crate::games::registry::Registry;
use crate::games::scene::Scene;
use crate::games::{GameInProgress, Outcome, Seat};
use crate::log::{self, Event, LogSource, Start};
use crate::series::Progress;
use crate::text::{aligned, counted, printable, rounded, unknown_name};

const PHASES: [&str; 3] = ["first third", "middle third", "last third"];

/// Whose moves to review.
pub enum Whose {
    Seat(Seat),
    /// The player that has this name in the logs, or that was typed like this.
    Player(String),
}

/// One seat of one logged game.
pub struct SeatInLog<'a> {
    pub log: &'a LogSource,
    pub seat: Seat,
    game: String,
    map: String,
}

#[derive(Default, Serialize)]
struct Tally {
    games: u32,
    lost: u32,
    faults: u32,
    /// The sum of what the moves cost.
    loss: f64,
}

#[derive(Default)]
pub struct Survey {
    pub(super) game: String,
    unit: &'static str,
    all: Tally,
    by_map: BTreeMap<String, Tally>,
    by_seat: BTreeMap<Seat, Tally>,
    loss_by_phase: [f64; PHASES.len()],
    /// The worst mistakes of all, worst first. Each has its log's name, as a command would have it.
    pub(super) worst: Vec<(String, RatedMove)>,
    /// A log in which the player was at fault.
    log_with_fault: Option<String>,
}

impl Whose {
    /// Finds the seats to review. Among many logs, one that cannot be read is named and left out. So is a game that is
    /// there twice, in silence.
    pub fn find<'a>(&self, logs: &'a [LogSource], games: &Registry) -> Result<Vec<SeatInLog<'a>>> {
        let (mut found, mut names, mut seen) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for log in logs {
            let (start, last) = match first_and_last(log, games) {
                Err(error) if logs.len() > 1 => {
                    logging::warn!("{error:#}. That log is left out");
                    continue;
                }
                read => read?,
            };
            names.extend(start.players.iter().map(|player| player.name.clone()));
            let size = last.draw().canvas(Seat::One).map(|board| format!("{}x{}", board.rows, board.columns));
            for seat in self.seats_in(&start)? {
                if seen.insert((start.seed.bits(), last.digest(), seat)) {
                    let map = log.map.clone().or(size.clone()).unwrap_or_default();
                    found.push(SeatInLog { log, seat, game: start.game.clone(), map });
                }
            }
        }
        match (found.first(), self) {
            (None, Whose::Player(name)) if !names.is_empty() => {
                bail!("--player: {}", unknown_name("player", name, names.iter().map(String::as_str)))
            }
            (None, _) => bail!("none of the logs can be read"),
            (Some(first), _) => {
                if let Some(other) = found.iter().find(|other| other.game != first.game) {
                    let [one, two] = [first, other]
                        .map(|it| format!("{} is of {}", it.log.path.display(), printable(&it.game)));
                    bail!("{one}, and {two}; review one game's logs at a time");
                }
            }
        }
        Ok(found)
    }

    fn seats_in(&self, start: &Start) -> Result<Vec<Seat>> {
        match self {
            Whose::Seat(seat) => {
                let checked = seat.check_among(start.players.len());
                checked.map(|()| vec![*seat]).map_err(|problem| anyhow::anyhow!("--seat: {problem}"))
            }
            Whose::Player(name) => {
                let plain = |name: &'_ str| name.trim_start_matches("./").trim_end_matches('/').to_owned();
                let is_named = |seat: &Seat| {
                    let player = &start.players[seat.index()];
                    [&player.name, &player.player].iter().any(|known| plain(known) == plain(name))
                };
                Ok(start.seats().filter(is_named).collect())
            }
        }
    }
}

fn first_and_last(log: &LogSource, games: &Registry) -> Result<(Start, GameInProgress)> {
    let mut start = None;
    let last = log::play_back(log.open(games)?, &mut |event: &Event, _: &GameInProgress| {
        if let Event::Start(first) = event {
            start = Some(Start::clone(first));
        }
        Ok(())
    })?;
    Ok((start.context("the log holds no game")?, last))
}

impl Tally {
    fn count(&mut self, review: &Review) {
        let ranks = review.outcome.as_ref().and_then(Outcome::ranks);
        self.games += 1;
        self.lost += u32::from(ranks.is_some_and(|ranks| ranks[review.seat] > 1));
        self.faults += u32::from(review.fault.is_some());
        self.loss = rounded(self.loss + review.moves.iter().map(|rated| rated.rating.loss).sum::<f64>(), 2);
    }

    fn row(&self, label: String) -> Vec<String> {
        let counts = [self.games, self.lost, self.faults].map(|count| count.to_string());
        [label]
            .into_iter()
            .chain(counts)
            .chain([format!("{:.2}", self.loss / f64::from(self.games))])
            .collect()
    }
}

impl Survey {
    /// Reviews each of the seats, and keeps the `count` worst mistakes.
    pub fn of(seats: &[SeatInLog], count: usize, games: &Registry, quiet: bool) -> Result<Survey> {
        let (mut survey, mut progress) = (Survey::default(), Progress::new(0, seats.len() as u64, quiet));
        for found in seats {
            let review = Review::read(found.log.open(games)?, found.seat, true)?;
            survey.add(review, found, count);
            progress.advance(String::new);
        }
        Ok(survey)
    }

    fn add(&mut self, review: Review, found: &SeatInLog, count: usize) {
        let log = found.log.in_a_command();
        (self.game, self.unit) = (review.start.game.clone(), review.unit);
        self.all.count(&review);
        self.by_map.entry(found.map.clone()).or_default().count(&review);
        self.by_seat.entry(found.seat).or_default().count(&review);
        if review.fault.is_some() {
            self.log_with_fault.get_or_insert(log.clone());
        }
        let mut in_order: Vec<&RatedMove> = review.moves.iter().collect();
        in_order.sort_by_key(|rated| rated.turn.number);
        for (index, rated) in in_order.iter().enumerate() {
            self.loss_by_phase[index * PHASES.len() / in_order.len()] += rated.rating.loss;
        }
        let mistakes = review.moves.into_iter().filter(RatedMove::is_mistake).take(count);
        self.worst.extend(mistakes.map(|mistake| (log.clone(), mistake)));
        self.worst.sort_by(|(_, a), (_, b)| b.rating.loss.total_cmp(&a.rating.loss));
        // A bot that repeats itself makes the same mistake in many games. It is listed once.
        let mut views = BTreeSet::new();
        self.worst.retain(|(_, mistake)| views.insert(mistake.turn.view()));
        self.worst.truncate(count);
    }

    pub fn text(&self, draw: fn(&Scene) -> String) -> String {
        let Tally { games, lost, faults, .. } = self.all;
        let mut text = format!("Review of {} of {}. It lost {lost}.\n", counted(games, "game"), self.game);
        if let Some(log) = &self.log_with_fault {
            text += &format!("It was at fault in {faults}, so begin with: referee explain {log}\n");
        }
        let mut rows = vec![["", "Games", "Lost", "Faults", "Cost a game"].map(str::to_owned).to_vec()];
        rows.extend(self.by_map.iter().map(|(map, tally)| tally.row(format!("Map {map}"))));
        rows.extend(self.by_seat.iter().map(|(seat, tally)| tally.row(format!("Seat {seat}"))));
        for (phase, loss) in PHASES.iter().zip(self.loss_by_phase) {
            let cost = format!("{:.2}", loss / f64::from(games));
            rows.push([&format!("The {phase}"), "", "", "", &cost].map(str::to_owned).to_vec());
        }
        text += &format!("\n{}", aligned(&rows, &[0]));
        text += &format!(
            "The cost is how much worse its moves were than the built-in player's, in {}.\n",
            self.unit
        );
        for (place, (log, mistake)) in (1..).zip(&self.worst) {
            text += &format!("\n{place}. {}", mistake.text(&format!(" of {log}"), log, draw));
        }
        match self.worst.is_empty() {
            false => format!("{text}\n{LEGEND}\n"),
            true => text + "No move was clearly worse than the built-in player's choice.\n",
        }
    }

    pub fn json(&self) -> Value {
        let describe = |(log, mistake): &(String, RatedMove)| {
            let mut fields = mistake.json(log);
            (fields["log"], fields["seat"]) = (json!(log), json!(mistake.turn.seat));
            fields
        };
        let by_seat: BTreeMap<String, &Tally> =
            self.by_seat.iter().map(|(seat, it)| (seat.to_string(), it)).collect();
        json!({
            "game": self.game, "unit": self.unit, "all": self.all, "by_map": self.by_map, "by_seat": by_seat,
            "loss_by_phase": self.loss_by_phase.map(|loss| rounded(loss, 2)),
            "moves": Value::from_iter(self.worst.iter().map(describe)),
        })
    }
}
