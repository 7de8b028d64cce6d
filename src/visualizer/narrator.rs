//! Describes a game in plain text. The other front ends use some of the same sentences.

use std::io::{self, Write};

use crate::games::drawing::Drawing;
use crate::games::scene::Scene;
use crate::games::{FaultKind, GameInProgress, Outcome, Ranking, Seat, SeatList};
use crate::log::{Event, FailedTurn, Note, Sink, Start};
use crate::text::{capitalized, indented, joined, last_lines, ordinal, printable};

const STDERR_LINES: usize = 12;
const DRAWINGS_TOLD: usize = 8;

/// The result in one sentence.
pub fn headline(start: &Start, outcome: &Outcome) -> String {
    let scores = SeatList(outcome.scores.seen_from(outcome.winner.unwrap_or(Seat::One)));
    let result = match (&outcome.ranking, outcome.winner, &scores.0[..]) {
        (Ranking::Abandoned, ..) => "no result".to_owned(),
        (Ranking::Solo, ..) => format!("{} scores {}", start.title(Seat::One), scores.in_words()),
        (Ranking::Drawn, _, [_, _]) => format!("a draw, {}", scores.in_words()),
        (Ranking::Drawn, ..) => "a draw".to_owned(),
        // After a forfeit, the score may not be in the winner's favour.
        (_, Some(winner), [own, other]) if own > other => {
            format!("{} wins {}", start.title(winner), scores.in_words())
        }
        (_, Some(winner), _) => format!("{} wins", start.title(winner)),
        (Ranking::Decided(ranks), None, _) => {
            let leaders = ranks.seats().filter(|&seat| ranks[seat] == 1).map(|seat| start.title(seat));
            format!("{} share first place", joined(leaders, " and "))
        }
    };
    capitalized(&format!("{result}: {}.", printable(&outcome.reason)))
}

/// Returns a line for each seat, in order of rank, if the game has more seats than [`headline`] can cover.
pub fn describe_places(start: &Start, outcome: &Outcome) -> String {
    let Some(ranks) = outcome.ranks().filter(|ranks| ranks.count() > 2) else { return String::new() };
    let mut seats: Vec<Seat> = ranks.seats().collect();
    seats.sort_by_key(|&seat| ranks[seat]);
    let line = |seat| {
        format!(
            "  {}  {}, score {}\n",
            ordinal(ranks[seat]),
            start.title(seat),
            outcome.scores[seat].rounded()
        )
    };
    seats.into_iter().map(line).collect()
}

/// Returns lines that say what went wrong on a turn, and then how it might be fixed.
pub fn describe_failure(start: &Start, failed: &FailedTurn, is_fault: bool) -> Vec<String> {
    let who = capitalized(&start.title(failed.seat));
    let turn = failed.turn;
    if !is_fault {
        // Exiting is a normal way to give up, but output on stderr just before the exit suggests a bug.
        let crash = (failed.kind == FaultKind::Crash && !failed.stderr.is_empty())
            .then(|| format!(" That is no fault, but {}.", printable(&failed.message)));
        let crash = crash.unwrap_or_default();
        return vec![format!("{who} stops on its turn {turn}: it has no legal move.{crash}")];
    }
    let cause = format!("{who}, turn {turn}, {}: {}.", failed.kind, failed.message);
    let legal = failed.legal.as_ref().filter(|_| failed.reply.is_some());
    let legal = legal.map(|reply| format!("A legal reply was `{reply}`."));
    [Some(cause), failed.hint.clone(), legal]
        .into_iter()
        .flatten()
        .map(|line| printable(&line).into_owned())
        .collect()
}

pub fn describe_note(start: &Start, note: &Note) -> String {
    format!("Note on {}: {}", start.title(note.seat), printable(&note.message))
}

/// A sink that describes a game in plain text. The moves, the faults and the result can each be left out.
pub struct Narrator<W> {
    out: W,
    start: Option<Start>,
    moves: bool,
    faults: bool,
    /// Whether to quote the stderr of a turn with a fault. This is for when stderr is not shown in another way.
    quotes_stderr: bool,
    result: bool,
    /// Draws the last position.
    draw: Option<fn(&Scene) -> String>,
}

impl<W: Write> Narrator<W> {
    pub fn whole_game(out: W, draw: fn(&Scene) -> String) -> Self {
        Narrator {
            out,
            start: None,
            moves: true,
            faults: true,
            quotes_stderr: true,
            result: true,
            draw: Some(draw),
        }
    }

    pub fn result_only(out: W) -> Self {
        Narrator {
            out,
            start: None,
            moves: false,
            faults: false,
            quotes_stderr: false,
            result: true,
            draw: None,
        }
    }

    pub fn faults_only(out: W, quotes_stderr: bool) -> Self {
        Narrator { out, start: None, moves: false, faults: true, quotes_stderr, result: false, draw: None }
    }

    fn tell(&self, start: &Start, event: &Event, position: &GameInProgress) -> String {
        match event {
            Event::Start(start) if self.draw.is_some() => {
                let between = if start.players.len() == 2 { " against " } else { ", " };
                let names = joined(start.seats().map(|seat| start.title(seat)), between);
                format!("{}: {names}\n", capitalized(&printable(&start.game)))
            }
            Event::Move(played) if self.moves => {
                let (reply, result) = (printable(played.reply.trim()), printable(&played.result));
                let result = if result == reply { "" } else { &result };
                let line = format!(
                    "P{} {:>4}  {reply:<16} {result:<18} {:>8.1} ms\n",
                    played.seat, played.turn, played.time_ms
                );
                let drawn = played.drawings.iter().map(|drawing| match drawing {
                    Drawing::Mark { text, .. } => format!("mark {text}").trim_end().to_owned(),
                    Drawing::Heat { name, .. } => format!("heat {name}"),
                    Drawing::Value { name, value } => format!("{name} = {value}"),
                });
                line + &indented(&played.stderr, "         | ")
                    + &indented(&joined(drawn.take(DRAWINGS_TOLD), ", "), "         @ ")
            }
            Event::Stderr { seat, text } if self.moves => indented(text, &format!("P{seat}       | ")),
            Event::Retire(failed) if self.draw.is_some() => {
                describe_failure(start, failed, false).join("\n") + "\n"
            }
            Event::Fault(failed) if self.faults => {
                let stderr = last_lines(if self.quotes_stderr { &failed.stderr } else { "" }, STDERR_LINES);
                describe_failure(start, failed, true).join("\n  ") + "\n" + &indented(&stderr, "  | ")
            }
            Event::Note(note) if self.faults => describe_note(start, note) + "\n",
            Event::End(end) if self.result => {
                let mut text = String::new();
                if let Some(report) = position.report(&end.outcome) {
                    text = if self.draw.is_some() {
                        format!("\n{report}\n")
                    } else {
                        before_blank_line(&report)
                    };
                } else if let Some(draw) = self.draw {
                    text = format!("\n{}\n", draw(&position.scene(None)));
                }
                // Print the seed only at the end. A person who saw it earlier could work out the hidden information.
                let seed = if self.draw.is_some() && start.has_seed() {
                    format!("Seed {}\n", start.seed)
                } else {
                    String::new()
                };
                format!(
                    "{text}{seed}{}\n{}",
                    headline(start, &end.outcome),
                    describe_places(start, &end.outcome)
                )
            }
            _ => String::new(),
        }
    }
}

fn before_blank_line(text: &str) -> String {
    text.split_once("\n\n").map_or(text.to_owned(), |(first, _)| format!("{first}\n"))
}

impl<W: Write> Sink for Narrator<W> {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        if let Event::Start(start) = event {
            // Do not list the moves when a person plays, because they would reveal secrets. The person sees their own
            // view instead.
            self.moves &= !start.has_person();
            self.start = Some(Start::clone(start));
        }
        let text = self.start.as_ref().map(|start| self.tell(start, event, position)).unwrap_or_default();
        if text.is_empty() {
            return Ok(());
        }
        self.out.write_all(text.as_bytes())?;
        self.out.flush()
    }
}
