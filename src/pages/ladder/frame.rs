//! What all of a ladder's pages have around them.

use std::time::{Duration, UNIX_EPOCH};

use maud::{Markup, PreEscaped, html};

use super::LadderState;
use crate::text::{capitalized, counted};
use crate::visualizer::web::page::document;

pub struct Frame<'a> {
    /// What the addresses of the viewer's pages begin with.
    pub base: &'a str,
    /// What the viewer's own page is called, if they have one.
    pub home: Option<&'a str>,
    /// The ladder's state. For a student, it has their own deadline.
    pub state: LadderState,
}

impl Frame<'_> {
    /// Wraps `content` in the parts that every page has. These include `live.js`, which keeps each element with
    /// `data-live` and an id up to date.
    pub(super) fn page(&self, title: &str, content: Markup) -> String {
        let (base, state) = (self.base, &self.state);
        let content = html! {
            nav.site #site data-live aria-label="The ladder" {
                strong { (capitalized(&state.game)) " ladder" }
                @if let Some(home) = self.home { a href={ (base) "/" } { (home) } }
                a href={ (base) "/standings" } { "Standings" }
                a href={ (base) "/game" } { "The game" }
                a href={ (base) "/protocol" } { "Protocol" }
                @if state.has_page { a href={ (base) "/notes" } { "From the teacher" } }
            }
            (self.state_line())
            (content)
        };
        self.bare_page(title, "report ladder", content)
    }

    /// Works like [`Self::page`], but leaves the navigation and the state to the caller.
    pub(super) fn bare_page(&self, title: &str, class: &str, content: Markup) -> String {
        let body = html! { main class=(class) data-base=(self.base) {
            (content)
            script type="module" { (PreEscaped(include_str!("live.js"))) }
        } };
        document(&format!("{title} · {} ladder", self.state.game), body)
    }

    pub(super) fn state_line(&self) -> Markup {
        let state = &self.state;
        html! {
            p.quiet #state data-live {
                @if state.season > 1 { "Season " (state.season) ", with " a href={ (self.base) "/game#terms" } { "new terms" } " and new ratings. " }
                (counted(state.games, "game")) " played."
                @if state.paused { " " strong { "Play is paused." } }
                @if state.stopped { " " em { "The server has a problem, which the teacher's page explains." } }
                @if let Some(deadline) = state.deadline {
                    @if state.closed { " Uploads closed on " } @else { " Uploads close on " } (time(deadline)) "."
                }
            }
            p #offline role="status" hidden { em {} }
        }
    }
}

/// Draws a time, given in seconds since 1970. `live.js` rewrites it in the viewer's own time zone.
pub(super) fn time(seconds: u32) -> Markup {
    let text =
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds.into())).to_string();
    html! { time datetime=(text) { (text) } }
}

/// Draws the page for a refused request. Its links begin with `base`, so a student stays signed in.
pub fn error_page(text: &str, base: &str) -> String {
    let body = html! { main.report {
        h1 { "Sorry" }
        p { (text) }
        p.pages {
            @if !base.is_empty() { a href={ (base) "/" } { "Go to your page" } }
            a href={ (base) "/standings" } { "Go to the standings" }
        }
    } };
    document(text, body)
}
