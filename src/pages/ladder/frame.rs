//! What all of a ladder's pages have around them, and the parts that several share.

use std::time::{Duration, UNIX_EPOCH};

use maud::{Markup, PreEscaped, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{LadderState, ShownStatus, VersionLine};
use crate::text::{capitalized, counted};
use crate::visualizer::web::page::document;

pub struct Frame<'a> {
    /// What the addresses of the viewer's pages begin with.
    pub base: &'a str,
    /// What the viewer's own page is called, if they have one.
    pub home: Option<&'a str>,
    pub state: LadderState,
}

impl Frame<'_> {
    /// Wraps `content` in the parts that every page has. These include `live.js`, which keeps each element with
    /// `data-live` and an id up to date.
    pub(super) fn page(&self, title: &str, content: Markup) -> String {
        let state = &self.state;
        let body = html! { main.report.ladder data-base=(self.base) {
            nav.site {
                strong { (capitalized(&state.game)) " ladder" }
                a href={ (self.base) "/standings" } { "Standings" }
                @if let Some(home) = self.home { a href={ (self.base) "/" } { bdi { (home) } } }
            }
            p.quiet #state data-live {
                (counted(state.games, "game")) " played."
                @if state.paused { " " strong { "Play is paused." } }
                @if state.stopped { " " em { "The server has a problem, which the teacher's page explains." } }
                @if let Some(deadline) = state.deadline {
                    @if state.closed { " Uploads closed on " } @else { " Uploads close on " } (time(deadline)) "."
                }
            }
            p #offline role="status" hidden { em { "The server cannot be reached, so this may be out of date. Retrying…" } }
            (content)
            script type="module" { (PreEscaped(include_str!("live.js"))) }
        } };
        document(&format!("{title} · {} ladder", state.game), body)
    }

    pub(super) fn entry_link(&self, id: &str) -> Markup {
        html! { a.who href={ (self.base) "/" (entry_path(id)) } { bdi { (id) } } }
    }

    /// Draws the card for one version. With `is_named`, the card also names the entry, for lists that mix entries.
    pub(super) fn version_card(&self, version: &VersionLine, is_named: bool, is_open: bool) -> Markup {
        let (class, status) = match version.status {
            ShownStatus::Waiting if version.has_trouble => ("waiting", "pending"),
            ShownStatus::Playing if version.has_trouble => ("waiting", "sitting out"),
            ShownStatus::Waiting => ("waiting", "waiting to be built"),
            ShownStatus::Checking => ("checking", "being built and checked…"),
            ShownStatus::Playing => ("playing", "playing"),
            ShownStatus::Ready => ("ready", "earlier"),
            ShownStatus::Failed => ("failed", "failed"),
        };
        let has_failed = version.status == ShownStatus::Failed;
        let report = version.report.trim_end();
        html! { div.card {
            h3 {
                span { @if is_named { (self.entry_link(&version.id)) ", version " } @else { "Version " } (version.version) }
                span.status.(class) { (status) }
            }
            p.quiet {
                @if version.bytes > 0 {
                    a href={ (self.base) "/" (entry_path(&version.id)) "/versions/" (version.version) } { bdi { (version.name) } }
                } @else { bdi { (version.name) } }
                ", " (time(version.at))
                @if version.games > 0 { ", " (counted(version.games, "game")) }
            }
            @if report.contains('\n') || has_failed {
                details open[is_open] { summary { @if has_failed { "Why it failed" } @else if version.has_trouble { "The cause" } @else { "Advice" } } pre tabindex="0" { (report) } }
            } @else if !report.is_empty() { p.quiet { (report) } }
        } }
    }
}

pub(super) fn entry_path(id: &str) -> String {
    format!("entries/{}", utf8_percent_encode(id, NON_ALPHANUMERIC))
}

/// Draws a time, given in seconds since 1970. `live.js` rewrites it in the viewer's own time zone.
pub(super) fn time(seconds: u32) -> Markup {
    let text =
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds.into())).to_string();
    html! { time datetime=(text) { (text) } }
}

pub fn error_page(text: &str) -> String {
    document(
        text,
        html! { main.report { h1 { "Sorry" } p { (text) } p { a href="/" { "Go to the standings" } } } },
    )
}
