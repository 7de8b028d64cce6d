//! The teacher's page.

use maud::{Markup, html};

use super::frame::time;
use super::versions::{CardStyle, version_card};
use super::{Frame, Name, QueueReport};

/// The database keeps times in 32 bits, which last until 2106.
const LATEST_DEADLINE: &str = "2099-12-31T23:59";

/// Draws the page. `entries` are those that can be given a later deadline.
pub fn teacher_page(frame: &Frame, queue: &QueueReport, entries: &[Name]) -> String {
    let (base, is_paused) = (frame.base, frame.state.paused);
    let card = |version| version_card(base, version, CardStyle { is_named: true, ..CardStyle::default() });
    let content = html! {
        h1 { "Teacher" }
        p.quiet { "Your pages show every student's id and code. To show the standings to a room, use the " a href="/projector" { "view for a projector" } "." }
        div #controls data-live data-personal {
            @if let Some(trouble) = &queue.trouble { pre role="alert" { (trouble) } }
            form.controls #pause data-post="pause" {
                button name="paused" value=(!is_paused) { @if is_paused { "Resume play" } @else { "Pause play" } }
                a href={ (base) "/standings.csv" } { "Export the standings as CSV" }
                output {}
            }
        }
        div #deadlines data-live data-personal { (deadlines(frame, queue, entries)) }
        div #queue data-live {
            h2 { "Queue" }
            @if queue.waiting.is_empty() { p { "Nothing is waiting to be built." } }
            @for version in &queue.waiting { (card(version)) }
        }
        div #failures data-live {
            h2 { "Latest version failed" }
            @if queue.failures.is_empty() { p { "Nobody's." } }
            @for version in &queue.failures { (card(version)) }
        }
        div #silent data-live { @if !queue.absent.is_empty() {
            h2 { "No version in play" }
            ul.names { @for (name, absence) in &queue.absent { li { (name.link(base)) ": " (absence.words()) } } }
        } }
    };
    frame.page("Teacher", content)
}

fn deadlines(frame: &Frame, queue: &QueueReport, entries: &[Name]) -> Markup {
    html! {
        h2 { "Deadline" }
        form.controls #deadline data-post="deadline" {
            label {
                "Uploads close on "
                input type="datetime-local" name="deadline" required max=(LATEST_DEADLINE) data-seconds=[frame.state.deadline];
            }
            button { "Set" }
            button name="deadline" value="" formnovalidate { "No deadline" }
            output {}
        }
        @if frame.state.deadline.is_some() {
            form.controls #extension data-post="deadline" {
                label { "Later for " select name="id" required {
                    option value="" { "Choose an entry" }
                    @for name in entries.iter().filter(|name| !name.is_builtin()) { option value=(name.id) { (name.id) } }
                } }
                label { "until " input type="datetime-local" name="deadline" required max=(LATEST_DEADLINE); }
                button { "Extend" }
                output {}
            }
            @for extension in &queue.extensions {
                form.controls data-post="deadline" {
                    input type="hidden" name="id" value=(extension.id);
                    span { bdi { (extension.id) } " has until " (time(extension.deadline)) "." }
                    button name="deadline" value="" { "Remove" }
                    output {}
                }
            }
        } @else { p.quiet { "Once the class has a deadline, you can give a student an extension here." } }
    }
}
