//! The one file that a student is handed back.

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
        @if !feedback.games.is_empty() {
            p.quiet { "The games and faults shown here are examples, played only for this page. The marked games stay secret." }
        }
        @for game in &feedback.games { h2 { (game.title) } iframe title=(game.title) srcdoc=(game.page) {} }
    } };
    document(&format!("{}: {} of {}", feedback.id, feedback.score, feedback.max_score), body)
}
