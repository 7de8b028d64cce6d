//! Why a game ended as it did, and how to make it happen again.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::games::registry::Registry;
use crate::games::scene::{Highlight, Scene};
use crate::games::{FaultKind, GameInProgress, Outcome, Seat};
use crate::intake::PlayerSpec;
use crate::log::{self, End, Event, FailedTurn, PlayerInfo, PlayerKind, Reader, Start};
use crate::referee::GameSpec;
use crate::text::{OsText, indented, last_lines, printable, quoted, shell_command};
use crate::visualizer::{CUT_OFF, describe_failure, describe_note, describe_places, headline};

const STDERR_LINES: usize = 40;

pub struct Explanation {
    start: Start,
    /// `None` if the log stops before the game does.
    end: Option<End>,
    /// Each fault, with the position in which it happened.
    faults: Vec<(FailedTurn, Scene)>,
    last_scene: Scene,
    /// Why any seat stopped without a fault, followed by the referee's notes about the players.
    remarks: Vec<String>,
    /// The log's name in the commands that are suggested.
    log: OsText,
    games: Registry,
}

/// The commands that give a seat the same game again.
#[derive(Serialize)]
struct Reproduction {
    seat: Seat,
    extract: Option<String>,
    run: Option<String>,
    again: String,
}

impl Explanation {
    /// Reads a log. Scenes are made only for the positions that the explanation shows.
    pub fn read(reader: Reader, log: OsText) -> Result<Explanation> {
        let games = reader.games.clone();
        let (mut start, mut end) = (None, None);
        let (mut faults, mut remarks, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let mut previous: Option<GameInProgress> = None;
        let last = log::play_back(reader, &mut |event: &Event, position: &GameInProgress| {
            match (event, &start, &previous) {
                (Event::Start(first), ..) => start = Some(Start::clone(first)),
                (Event::Fault(fault), _, before) => faults.push((
                    fault.clone(),
                    fault_scene(before.as_ref().unwrap_or(position).scene(None), fault),
                )),
                (Event::Retire(failed), Some(start), _) => {
                    remarks.extend(describe_failure(start, failed, false))
                }
                (Event::Resign { seat, .. }, ..) => remarks.push(format!("Player {seat} resigned.")),
                (Event::Note(note), Some(start), _) => notes.push(describe_note(start, note)),
                (Event::End(last), ..) => end = Some(last.clone()),
                _ => {}
            }
            // Keep the previous position only where a fault can change the position.
            let plays_on_after_fault = position.info().give_up.is_some() || position.rules_hear_of_faults();
            previous = plays_on_after_fault.then(|| position.clone());
            Ok(())
        })?;
        let start = start.context("the log holds no game")?;
        remarks.extend(notes);
        Ok(Explanation { start, end, faults, last_scene: last.scene(None), remarks, log, games })
    }

    fn headline(&self) -> String {
        self.end.as_ref().map_or(CUT_OFF.to_owned(), |end| headline(&self.start, &end.outcome))
    }

    pub fn text(&self, draw: fn(&Scene) -> String) -> Result<String> {
        let mut text = format!("{}\n", self.headline());
        text.extend(self.end.iter().map(|end| describe_places(&self.start, &end.outcome)));
        for (fault, scene) in &self.faults {
            let who = self.start.title(fault.seat);
            write!(
                text,
                "\nThe fault of {who} on its turn {}: {}\n\n{}\n",
                fault.turn,
                fault.kind,
                draw(scene)
            )?;
            text += &facts(&self.start, fault);
        }
        if self.faults.is_empty() {
            let nobody = if self.start.players.len() == 2 { "Neither player" } else { "No player" };
            write!(text, "\n{}\n{nobody} was at fault.\n", draw(&self.last_scene))?;
        }
        if let Some(review) = self.review_command() {
            write!(text, "To find the moves that cost most:\n{}", indented(&review, "  "))?;
        }
        text.extend(self.remarks.iter().map(|line| indented(line, "")));
        for Reproduction { seat, extract, run, again } in self.reproductions()? {
            match (extract, run) {
                (Some(extract), Some(run)) => {
                    writeln!(text, "\nTo give player {seat} the same input, also under gdb or valgrind:")?;
                    text += &indented(&format!("{extract} > input.txt\n{run} < input.txt"), "  ");
                }
                (Some(extract), None) => {
                    writeln!(text, "\nTo save the input of player {seat}, for its author to debug with:")?;
                    text += &indented(&format!("{extract} > input.txt"), "  ");
                }
                (None, _) => {}
            }
            writeln!(text, "\nTo have player {seat} meet the same game again:")?;
            text += &indented(&again, "  ");
        }
        Ok(text)
    }

    pub fn json(&self) -> Result<Value> {
        let outcome = self.end.as_ref().map(|end| &end.outcome);
        Ok(json!({
            "game": self.start.game,
            "players": self.start.players.iter().map(|player| &player.name).collect::<Vec<_>>(),
            "finished": outcome.is_some(),
            "headline": self.headline(),
            "winner": outcome.and_then(|outcome| outcome.winner),
            "ranks": outcome.and_then(Outcome::ranks),
            "scores": outcome.map(|outcome| &outcome.scores),
            "reason": outcome.map(|outcome| &outcome.reason),
            "faults": self.faults.iter().map(|(fault, _)| fault).collect::<Vec<_>>(),
            "notes": self.remarks,
            "review": self.review_command(),
            "commands": self.reproductions()?,
        }))
    }

    /// Returns the `referee review` command for the loser, if the loser had no fault and the game is built in.
    fn review_command(&self) -> Option<String> {
        let loser = self.end.as_ref()?.outcome.winner?.other();
        let is_on_merit = self.faults.iter().all(|(fault, _)| fault.seat != loser);
        (is_on_merit && self.start.rules.is_none())
            .then(|| format!("referee review {} --seat {loser}", shell_command([&self.log])))
    }

    fn reproductions(&self) -> Result<Vec<Reproduction>> {
        let mut wanted: Vec<_> =
            self.faults.iter().map(|(fault, _)| (fault.seat, Some(fault.turn))).collect();
        if wanted.is_empty() {
            wanted.push((seat_of_interest(&self.start, self.end.as_ref().map(|end| &end.outcome)), None));
        }
        // An original referee's output does not say enough to run the game again.
        wanted.retain(|(seat, _)| self.start.has_seed() && self.start.player(*seat).is_some());
        wanted.into_iter().map(|(seat, turn)| self.reproduction(seat, turn)).collect()
    }

    fn reproduction(&self, seat: Seat, turn: Option<u32>) -> Result<Reproduction> {
        let player = &self.start.players[seat.index()];
        let is_program = player.kind == PlayerKind::Program;
        let up_to = turn.map(|turn| format!(" --turn {turn}")).unwrap_or_default();
        let mut again = GameSpec::recorded(&self.start, &self.log, &self.games)?;
        again.players[seat] = PlayerSpec::parse(&player.player);
        again.legal_moves = player.legal_moves && player.kind != PlayerKind::Builtin;
        Ok(Reproduction {
            seat,
            extract: is_program
                .then(|| format!("referee extract {} --seat {seat}{up_to}", shell_command([&self.log]))),
            // Do not suggest running a sandboxed player by hand, because that would run it outside the sandbox.
            run: (is_program && self.start.sandbox_settings.is_none()).then(|| run_by_hand(player)),
            again: again.command_line(None),
        })
    }
}

fn fault_scene(mut scene: Scene, fault: &FailedTurn) -> Scene {
    scene.highlight(fault.marks.iter().copied(), Highlight::Fault);
    scene
}

/// Picks the seat that the user probably cares about: the one that did worst, of those that are not built-in players.
fn seat_of_interest(start: &Start, outcome: Option<&Outcome>) -> Seat {
    let ranks = outcome.and_then(Outcome::ranks);
    let is_builtin = |seat| start.player(seat).is_some_and(|player| player.kind == PlayerKind::Builtin);
    let rank = |seat| ranks.as_ref().and_then(|ranks| ranks.get(seat));
    start.seats().min_by_key(|&seat| (is_builtin(seat), std::cmp::Reverse(rank(seat)))).unwrap_or(Seat::One)
}

fn facts(start: &Start, fault: &FailedTurn) -> String {
    let mut facts = vec![("Cause", fault.message.clone())];
    if let Some(hint) = &fault.hint {
        facts.push(("Likely fix", hint.clone()));
    }
    if !fault.marks.is_empty() {
        facts.push(("Marked", "the move's cells on the board are in [brackets], or shown as !".to_owned()));
    }
    let has_wire = start.rules.as_ref().is_some_and(|rules| rules.wire.is_some());
    let is_in_handshake = fault.cause.as_ref().is_some_and(|cause| cause.ends_with("-handshake"));
    let sent = match (&fault.reply, &*fault.received) {
        (Some(reply), _) => quoted(reply),
        (None, "") => if has_wire { "no reply" } else { "nothing" }.to_owned(),
        (None, received) if is_in_handshake => quoted(received),
        (None, received) => format!("{} (not a whole reply)", quoted(received)),
    };
    facts.push(("It sent", sent));
    if !is_in_handshake {
        facts.push(("Legal was", fault.legal.clone().unwrap_or("nothing: it had no move".to_owned())));
    }
    if start.has_seed() {
        let limit = start.time_ms.map(|limit| format!(", with {limit} ms allowed for a move"));
        facts.push(("It took", format!("{:.1} ms{}", fault.time_ms, limit.unwrap_or_default())));
        if start.bank_ms > 0 && fault.kind == FaultKind::Timeout {
            facts.push(("Its bank", format!("{} ms, which its late moves have used up", start.bank_ms)));
        }
        if let Some(wall_ms) = fault.wall_ms.filter(|wall_ms| *wall_ms > 1.1 * fault.time_ms) {
            facts.push((
                "Not charged",
                format!("{:.1} ms more, which the machine withheld", wall_ms - fault.time_ms),
            ));
        }
    }
    let about_stderr = match has_wire {
        _ if fault.stderr.is_empty() => "nothing on this turn",
        true => "with the lines of its stdout that were no reply:",
        false => "",
    };
    facts.push(("Its stderr", about_stderr.to_owned()));
    let mut text = String::new();
    for (label, fact) in facts {
        text += format!("{label:<11} {}", printable(&fact)).trim_end();
        text.push('\n');
    }
    text + &indented(&last_lines(&fault.stderr, STDERR_LINES), "  | ")
}

/// Returns a program's command in the form that a shell needs.
fn run_by_hand(player: &PlayerInfo) -> String {
    let mut command = player.command.clone().unwrap_or_default();
    // Quote a file's name as one word, because it may contain spaces. A shell also needs `./`, although gridref does
    // not.
    if Path::new(player.folder.as_deref().unwrap_or(".")).join(&command).is_file() {
        command = shell_command([if command.contains('/') { command } else { format!("./{command}") }]);
    }
    match &player.folder {
        Some(folder) => format!("(cd {} && {command})", shell_command([folder])),
        None => command,
    }
}
