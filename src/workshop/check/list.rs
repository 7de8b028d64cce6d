//! The checks, and what became of each.

use serde::Serialize;
use serde_json::{Value, json};

use crate::games::Info;
use crate::log::Setback;
use crate::text::indented;

/// The names are part of `--json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Starts,
    Flushes,
    CleanStdout,
    InTime,
    FirstSeat,
    SecondSeat,
    SmallestBoard,
    LargestBoard,
    PromptInParts,
    EndOfInput,
    PlaysOn,
    AnyName,
    OriginalAccepts,
}

/// Each check, its title, and the fix to offer when the fault itself suggests none.
const CHECKS: [(Check, &str, &str); 13] = [
    (Check::Starts, "starts", "Run it by hand, and mend what stops it."),
    (Check::Flushes, "flushes each reply", "End each reply with a newline, and flush stdout."),
    (Check::CleanStdout, "keeps stdout clean", "Print only replies to stdout, and all else to stderr."),
    (Check::InTime, "stays within the time", "Bound the work done for each move."),
    (Check::FirstSeat, "plays as player 1", "Run the command below, then `referee explain game.jsonl`."),
    (Check::SecondSeat, "plays as player 2", "Take your seat from the greeting; do not assume that it is 1."),
    (Check::SmallestBoard, "copes with a small board", "Take the board's size from each prompt, rows first."),
    (Check::LargestBoard, "copes with a large board", "Size arrays and line buffers from the prompt."),
    (
        Check::PromptInParts,
        "copes with a prompt that arrives in parts",
        "Read whole lines: one read() need not return a whole prompt.",
    ),
    (Check::EndOfInput, "exits at the end of input", "Leave the main loop when a read returns end of file."),
    (
        Check::PlaysOn,
        "gives up only with no placement left",
        "Try every position: a piece's empty cells may hang over any edge, so start below 0.",
    ),
    (Check::AnyName, "plays under any file name", "Read the p1 or p2 in the greeting, and ignore the path."),
    (
        Check::OriginalAccepts,
        "does nothing that the original referee rejects",
        "Send each reply in time, as one line in one write.",
    ),
];

pub struct Finding {
    pub problem: String,
    pub fix: Option<String>,
    pub stderr: String,
    /// Plays the same game again.
    pub command: Option<String>,
}

impl Finding {
    pub fn new(problem: String) -> Finding {
        Finding { problem, fix: None, stderr: String::new(), command: None }
    }

    pub fn of_fault(
        Setback { turn, failure, legal, reply, stderr, .. }: &Setback,
        check: Check,
        command: &str,
    ) -> Finding {
        let legal = legal.as_ref().filter(|_| reply.is_some() || check == Check::PlaysOn);
        let legal = legal.map(|legal| format!(". A legal reply was `{legal}`")).unwrap_or_default();
        // These games differ from the ordinary ones in one way, so their own fix is the likelier.
        let is_own_cause = matches!(check, Check::PromptInParts | Check::AnyName | Check::PlaysOn);
        Finding {
            problem: format!("turn {turn}, {}: {}{legal}", failure.kind, failure.message),
            fix: failure.hint.clone().filter(|_| !is_own_cause),
            stderr: stderr.clone(),
            command: Some(command.to_owned())
                .filter(|_| !matches!(check, Check::PromptInParts | Check::AnyName)),
        }
    }
}

struct Item {
    check: Check,
    title: &'static str,
    usual_fix: &'static str,
    /// `None` until it has been tried.
    outcome: Option<Result<(), Finding>>,
}

pub struct Checklist(Vec<Item>);

impl Checklist {
    pub(super) fn new(game: &Info, has_original: bool) -> Checklist {
        let applies = |check| match check {
            Check::SmallestBoard | Check::LargestBoard => !game.boards.is_empty(),
            Check::PlaysOn | Check::AnyName | Check::OriginalAccepts => has_original,
            _ => true,
        };
        let checks = CHECKS.into_iter().filter(|(check, ..)| applies(*check));
        Checklist(
            checks.map(|(check, title, usual_fix)| Item { check, title, usual_fix, outcome: None }).collect(),
        )
    }

    /// The first failure stands, whatever comes after.
    fn record(&mut self, check: Check, outcome: Result<(), Finding>) {
        if let Some(item) = self.0.iter_mut().find(|item| item.check == check && item.finding().is_none()) {
            item.outcome = Some(outcome);
        }
    }

    pub(super) fn pass(&mut self, checks: &[Check]) {
        checks.iter().for_each(|&check| self.record(check, Ok(())));
    }

    pub(super) fn fail(&mut self, check: Check, finding: Finding) {
        self.record(check, Err(finding));
    }

    pub fn failures(&self) -> usize {
        self.0.iter().filter_map(Item::finding).count()
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for item in &self.0 {
            text += &format!(
                "{:<8}{}\n",
                if item.finding().is_some() { "FAIL" } else { item.status() },
                item.title
            );
            if let Some(finding) = item.finding() {
                text += &indented(&finding.problem, "          ");
                text += &indented(&finding.stderr, "          | ");
                text += &indented(
                    &format!("Fix: {}", finding.fix.as_deref().unwrap_or(item.usual_fix)),
                    "          ",
                );
                text.extend(
                    finding
                        .command
                        .iter()
                        .map(|command| indented(&format!("Again: {command}"), "          ")),
                );
            }
        }
        match self.failures() {
            0 => text + &format!("\nAll {} checks passed.\n", self.0.len()),
            failed => text + &format!("\n{failed} of {} checks failed.\n", self.0.len()),
        }
    }

    pub fn json(&self) -> Value {
        let item = |item: &Item| {
            let finding = item.finding();
            json!({
                "check": item.check, "title": item.title, "status": item.status(),
                "problem": finding.map(|it| &it.problem),
                "fix": finding.map(|it| it.fix.as_deref().unwrap_or(item.usual_fix)),
                "stderr": finding.map(|it| &it.stderr),
                "command": finding.and_then(|it| it.command.as_ref()),
            })
        };
        json!({"passed": self.failures() == 0, "checks": self.0.iter().map(item).collect::<Vec<_>>()})
    }
}

impl Item {
    fn finding(&self) -> Option<&Finding> {
        self.outcome.as_ref()?.as_ref().err()
    }

    fn status(&self) -> &'static str {
        self.outcome.as_ref().map_or("skipped", |outcome| if outcome.is_ok() { "ok" } else { "failed" })
    }
}
