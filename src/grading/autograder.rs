//! One submission's marks in the forms that Gradescope and CI systems read.

use std::path::Path;

use anyhow::Result;
use maud::{PreEscaped, html};
use serde_json::{Value, json};

use crate::pages::{Feedback, ItemFeedback, Problem};
use crate::text::{indented, write};

/// The file that Gradescope looks for, in the folder that it names.
pub const RESULTS_FILE: &str = "results.json";

/// Writes the results that stand until marking has finished, in case the autograder is stopped first.
pub fn write_unfinished_results(folder: &Path) -> Result<()> {
    let output = "Marking did not finish, so this score is not final. The autograder probably ran out of time or memory. \
                  Check your bot with `referee check`, and tell your teacher.";
    write(
        &folder.join(RESULTS_FILE),
        &format!("{}\n", json!({"score": 0, "output": output, "output_format": "text"})),
    )
}

/// Builds Gradescope's `results.json`. Every text is marked as plain, because Gradescope otherwise reads some as HTML.
pub fn gradescope(feedback: &Feedback) -> Value {
    let test = |(number, item): (usize, &ItemFeedback)| {
        json!({
            "name": item.name, "number": number.to_string(), "score": item.points,
            "max_score": item.max_points, "output": item.reason, "output_format": "text", "name_format": "text",
        })
    };
    let tests = Value::from_iter((1..).zip(&feedback.items).map(test));
    json!({"score": feedback.score, "output": details(feedback), "output_format": "text", "tests": tests})
}

/// Builds a JUnit XML report with a test for each item. An item without full points is a failure. A bonus that was not
/// earned is skipped.
pub fn junit(feedback: &Feedback) -> String {
    let is_short = |item: &&ItemFeedback| item.points < item.max_points;
    let is_skipped = |item: &&ItemFeedback| item.max_points == 0.0 && item.points == 0.0;
    let (tests, failures) = (feedback.items.len(), feedback.items.iter().filter(is_short).count());
    let skipped = feedback.items.iter().filter(is_skipped).count();
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) {
            testsuite name=(feedback.id) tests=(tests) failures=(failures) errors="0" skipped=(skipped) {
                @for item in &feedback.items { testcase name=(item.name) classname=(feedback.id) {
                    @let message = format!("{} of {} points. {}", item.points, item.max_points, item.reason);
                    @if is_short(&item) { failure message=(message) { (message) } }
                    @else if is_skipped(&item) { skipped message=(message) {} }
                    @else { system-out { (message) } }
                } }
                system-out { (details(feedback)) }
            }
        }
    };
    // XML cannot hold control characters, U+FFFE or U+FFFF.
    indented(&xml.0, "").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn details(feedback: &Feedback) -> String {
    let mut text = format!("{} of {} points.\n", feedback.score, feedback.max_score);
    if let Some(error) = &feedback.error {
        text += &format!("\nIt could not be built or started: {error}\n");
    }
    text.extend(feedback.changes.iter().map(|(why, points)| format!("{why}: {points:+}\n")));
    let advice = feedback.next_step.as_ref().and_then(|step| step.costliest_move.as_ref());
    text.extend(advice.map(|advice| format!("\nIn a game that your bot lost: {advice}\n")));
    for Problem { title, seen, fix, stderr, command } in &feedback.problems {
        text += &format!("\n{title}\n  {seen}\n{}", indented(stderr, "  | "));
        text.extend(fix.iter().map(|fix| format!("  Fix: {fix}\n")));
        text.extend(command.iter().map(|command| format!("  Again: {command}\n")));
    }
    text
}
