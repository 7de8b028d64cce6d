//! The one file that a student is handed back.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::html;

use crate::visualizer::web::page::document;

pub struct Feedback {
    pub id: String,
    pub game: String,
    pub score: f64,
    pub max_score: f64,
    /// Why the submission could not play.
    pub error: Option<String>,
    pub lenient_build: bool,
    pub items: Vec<ItemFeedback>,
    /// What changed the score after the items were marked, each with its points.
    pub changes: Vec<(String, f64)>,
    pub next_step: Option<NextStep>,
    pub problems: Vec<Problem>,
    pub games: Vec<Watchable>,
}

pub struct ItemFeedback {
    pub name: String,
    pub points: f64,
    /// The most points that the item can give, or 0 for a bonus item.
    pub max_points: f64,
    pub reason: String,
}

pub struct Problem {
    pub title: String,
    pub seen: String,
    pub fix: Option<String>,
    pub stderr: String,
    pub command: Option<String>,
}

/// An example game for the student to take home and study.
pub struct NextStep {
    pub costliest_move: Option<String>,
    pub log: Vec<u8>,
    /// The command that reviews or shows the log.
    pub command: String,
}

impl NextStep {
    pub const LOG_FILE: &str = "example.jsonl";
}

pub struct Watchable {
    pub title: String,
    /// A whole replay page.
    pub page: String,
}

pub fn feedback_page(feedback: &Feedback) -> String {
    let body = html! { main.report {
        p.quiet { "Feedback on " (feedback.game) " for " strong { (feedback.id) } }
        h1 { (feedback.score) " of " (feedback.max_score) " points" }
        @if let Some(error) = &feedback.error { h2 { "It could not be built or started" } pre { (error) } }
        @if feedback.lenient_build {
            p { "The program built only because the grader used more lenient compiler settings (" code { "--lenient-build" } ")." }
        }
        h2 { "Points" }
        @for item in &feedback.items { section.card {
            h3 {
                span { (item.name) }
                span { (item.points) @if item.max_points > 0.0 { " of " (item.max_points) } @else { " extra" } }
            }
            @if item.max_points > 0.0 { meter value=(item.points) max=(item.max_points) aria-label=(item.name) {} }
            p { (item.reason) }
        } }
        @for (why, points) in &feedback.changes { section.card { h3 { span { (why) } span { (format!("{points:+}")) } } } }
        @if !feedback.problems.is_empty() { h2 { "What to fix" } }
        @for problem in &feedback.problems { section.card {
            h3 { (problem.title) }
            p { (problem.seen) }
            @if !problem.stderr.is_empty() { p.quiet { "Its stderr:" } pre { (problem.stderr) } }
            @if let Some(fix) = &problem.fix { p { strong { "Fix: " } (fix) } }
            @if let Some(command) = &problem.command {
                p.quiet { "To see it again, with your own path to the bot:" }
                pre { (command) }
            }
        } }
        @if let Some(step) = &feedback.next_step {
            h2 { "A next step" }
            section.card {
                @if let Some(advice) = &step.costliest_move { p { "In a game that your bot lost: " (advice) } }
                p {
                    a download=(NextStep::LOG_FILE) href={ "data:application/jsonl;base64," (BASE64_STANDARD.encode(&step.log)) } { "Save the log" }
                    @if step.costliest_move.is_some() { " of that game" } @else { " of an example game" } ", and then run:"
                }
                pre { (step.command) }
            }
        }
        @if !feedback.games.is_empty() {
            p.quiet { "The games and faults shown here are examples, played only for this page. The marked games stay secret." }
        }
        @for game in &feedback.games { h2 { (game.title) } iframe title=(game.title) srcdoc=(game.page) {} }
    } };
    document(&format!("{}: {} of {}", feedback.id, feedback.score, feedback.max_score), body)
}
