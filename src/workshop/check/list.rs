//! The list of checks, and the result of each.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::referee::GameSpec;
use crate::text::{indented, last_lines};

const STDERR_LINES: usize = 12;

/// One check of a player. The names appear in the `--json` output, so they must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Starts,
    Flushes,
    CleanStdout,
    InTime,
    FirstSeat,
    /// The player plays in every seat after the first.
    SecondSeat,
    SmallestBoard,
    LargestBoard,
    PromptInParts,
    EndOfInput,
    PlaysOn,
    AnyName,
    OriginalAccepts,
    /// One of the checks that the game's folder brings, by its place among them.
    #[serde(untagged)]
    OfGame(usize),
}

/// The fix to offer when nothing points to a better one.
pub(super) const LOOK_AT_THE_GAME: &str = "Run the command below, then `referee explain game.jsonl`.";

/// The checks that all games share. Each has a title, and a fix to offer when the fault itself suggests none.
const GENERAL: [(Check, &str, &str); 10] = [
    (Check::Starts, "starts", "Run it by hand, and mend what stops it."),
    (Check::Flushes, "flushes each reply", "End each reply with a newline, and flush stdout."),
    (Check::CleanStdout, "keeps stdout clean", "Print only replies to stdout, and all else to stderr."),
    (Check::InTime, "stays within the time", "Bound the work done for each move."),
    (Check::FirstSeat, "plays as player 1", LOOK_AT_THE_GAME),
    (Check::SecondSeat, "plays as player 2", LOOK_AT_THE_GAME),
    (Check::SmallestBoard, "copes with a small board", "Take the board's size from each prompt, rows first."),
    (Check::LargestBoard, "copes with a large board", "Size arrays and line buffers from the prompt."),
    (
        Check::PromptInParts,
        "copes with a prompt that arrives in parts",
        "Read whole lines: one read() need not return a whole prompt.",
    ),
    (Check::EndOfInput, "exits at the end of input", "Leave the main loop when a read returns end of file."),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    pub problem: String,
    /// See [`crate::games::cause::Cause::name`].
    pub cause: Option<String>,
    /// The suggested fix. If it is `None`, the check's usual fix is offered.
    pub fix: Option<String>,
    pub stderr: String,
    /// The command that plays the same game again.
    pub command: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CheckStatus {
    Skipped,
    Passed,
    Failed(Finding),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub check: Check,
    /// The name that the game's folder gives the check, if it is one of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own_name: Option<String>,
    pub title: String,
    usual_fix: String,
    pub status: CheckStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub items: Vec<Item>,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Finding {
    pub fn new(problem: String) -> Finding {
        Finding { problem, ..Finding::default() }
    }
}

impl Report {
    /// Creates a report with every check that games like `spec` have, all marked as skipped.
    pub fn new(spec: &GameSpec) -> Report {
        let (game, mut checks) = (spec.game.rules.checklist(), GENERAL.to_vec());
        checks.retain(|(check, ..)| *check != Check::SecondSeat || spec.seats() > 1);
        for (_, title, _) in checks.iter_mut().filter(|it| it.0 == Check::SecondSeat && spec.seats() > 2) {
            *title = "plays in the other seats";
        }
        match spec.game.info().wire.as_ref().map(|wire| wire.farewell.is_empty()) {
            // Such a protocol's own referees just kill a player.
            Some(true) => checks.retain(|(check, ..)| *check != Check::EndOfInput),
            Some(false) => checks.iter_mut().filter(|it| it.0 == Check::EndOfInput).for_each(|it| {
                (it.1, it.2) = (
                    "exits when it is told to",
                    "Exit on the protocol's last message, and at the end of input.",
                );
            }),
            None => {}
        }
        checks.extend(
            (0..).zip(&spec.game.checks).map(|(place, own)| (Check::OfGame(place), &*own.title, &*own.fix)),
        );
        if game.boards.is_empty() {
            checks.retain(|(check, ..)| !matches!(check, Check::SmallestBoard | Check::LargestBoard));
        }
        if let Some(original) = &game.original {
            checks.extend([
                (Check::PlaysOn, "gives up only with no placement left", original.plays_on),
                (Check::AnyName, "plays under any file name", original.any_name),
                (
                    Check::OriginalAccepts,
                    "does nothing that the original referee rejects",
                    original.original_accepts,
                ),
            ]);
        }
        let item = |(check, title, fix): (Check, &str, &str)| Item {
            check,
            own_name: if let Check::OfGame(place) = check {
                Some(spec.game.checks[place].name.clone())
            } else {
                None
            },
            title: title.to_owned(),
            usual_fix: fix.to_owned(),
            status: CheckStatus::Skipped,
        };
        Report { items: checks.into_iter().map(item).collect() }
    }

    /// Sets a check's status, unless the check has already failed. The first failure is kept.
    fn record(&mut self, check: Check, status: CheckStatus) {
        if let Some(item) = self.items.iter_mut().find(|item| item.check == check && item.finding().is_none())
        {
            item.status = status;
        }
    }

    pub(super) fn pass(&mut self, checks: &[Check]) {
        for &check in checks {
            self.record(check, CheckStatus::Passed);
        }
    }

    pub(super) fn fail(&mut self, check: Check, finding: Finding) {
        self.record(check, CheckStatus::Failed(finding));
    }

    pub fn failures(&self) -> usize {
        self.items.iter().filter_map(Item::finding).count()
    }

    pub fn text(&self, only_failures: bool) -> String {
        const INDENT: &str = "          ";
        let mut text = String::new();
        for item in self.items.iter().filter(|item| !only_failures || item.finding().is_some()) {
            let Some(finding) = item.finding() else {
                text += &format!("{:<8}{}\n", item.status_word(), item.title);
                continue;
            };
            text += &format!("{:<8}{}\n", "FAIL", item.title);
            text += &indented(&finding.problem, INDENT);
            text += &indented(&last_lines(&finding.stderr, STDERR_LINES), &format!("{INDENT}| "));
            text += &indented(&format!("Fix: {}", item.fix().unwrap_or_default()), INDENT);
            if let Some(command) = &finding.command {
                text += &indented(&format!("Again: {command}"), INDENT);
            }
        }
        let text = if text.is_empty() { text } else { text + "\n" };
        match self.failures() {
            0 => text + &format!("All {} checks passed.\n", self.items.len()),
            failed => text + &format!("{failed} of {} checks failed.\n", self.items.len()),
        }
    }

    pub fn json(&self) -> Value {
        let item = |item: &Item| {
            let finding = item.finding();
            json!({
                "check": item.name(), "title": item.title, "status": item.status_word(),
                "problem": finding.map(|finding| &finding.problem),
                "cause": finding.and_then(|finding| finding.cause.as_ref()),
                "fix": item.fix(),
                "stderr": finding.map(|finding| &finding.stderr),
                "command": finding.and_then(|finding| finding.command.as_ref()),
            })
        };
        json!({"passed": self.failures() == 0, "checks": self.items.iter().map(item).collect::<Vec<_>>()})
    }
}

impl Item {
    /// The name that a rubric and `--json` know the check by.
    pub fn name(&self) -> String {
        self.own_name.clone().unwrap_or_else(|| self.check.to_string())
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.status {
            CheckStatus::Failed(finding) => Some(finding),
            CheckStatus::Skipped | CheckStatus::Passed => None,
        }
    }

    pub fn fix(&self) -> Option<&str> {
        Some(self.finding()?.fix.as_deref().unwrap_or(&self.usual_fix))
    }

    pub fn status_word(&self) -> &'static str {
        match self.status {
            CheckStatus::Skipped => "skipped",
            CheckStatus::Passed => "ok",
            CheckStatus::Failed(_) => "failed",
        }
    }
}
