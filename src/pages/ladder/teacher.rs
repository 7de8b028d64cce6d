//! The teacher's page.

use maud::html;

use super::{Frame, QueueReport};

pub fn teacher_page(frame: &Frame, queue: &QueueReport) -> String {
    let is_paused = frame.state.paused;
    let content = html! {
        h1 { "Teacher" }
        p.quiet { "Your pages show every student's code. To project the standings, use the " a href="/" { "public page" } "." }
        div #controls data-live {
            @if let Some(trouble) = &queue.trouble { pre role="alert" { (trouble) } }
            form.controls data-post="pause" {
                button name="paused" value=(!is_paused) { @if is_paused { "Resume play" } @else { "Pause play" } }
                a href={ (frame.base) "/standings.csv" } { "Export the standings as CSV" }
                output {}
            }
        }
        form.controls data-post="deadline" {
            label { "Uploads close on " input type="datetime-local" name="deadline"; }
            button { "Set" }
            button name="deadline" value="" { "No deadline" }
            output {}
        }
        div #queue data-live {
            h2 { "Queue" }
            @if queue.waiting.is_empty() { p { "Nothing is waiting to be built." } }
            @for version in &queue.waiting { (frame.version_card(version, true, false)) }
        }
        div #failures data-live {
            h2 { "Latest version failed" }
            @if queue.failures.is_empty() { p { "Nobody's." } }
            @for version in &queue.failures { (frame.version_card(version, true, false)) }
        }
        div #silent data-live { @if !queue.not_playing.is_empty() {
            h2 { "No version in play" }
            p.pages { @for id in &queue.not_playing { span {
                bdi { (id) } @if queue.not_submitted.binary_search(id).is_ok() { " " small { "nothing handed in" } }
            } } }
        } }
    };
    frame.page("Teacher", content)
}
