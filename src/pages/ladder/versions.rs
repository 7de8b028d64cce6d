//! The card that shows one version to its owner or to the teacher.

use maud::{Markup, html};

use super::frame::time;
use super::{ShownStatus, VersionLine};
use crate::text::counted;

#[derive(Clone, Copy, Default)]
pub struct CardStyle {
    /// Whether the card also names the entry, for a list that mixes entries.
    pub is_named: bool,
    /// Whether the report is shown without a click.
    pub is_open: bool,
    pub may_go_back: bool,
}

pub fn version_card(base: &str, version: &VersionLine, style: CardStyle) -> Markup {
    let (class, status) = match (version.status, version.place) {
        (ShownStatus::Waiting, _) if version.has_trouble => ("waiting", "pending".to_owned()),
        (ShownStatus::Playing, _) if version.has_trouble => ("waiting", "sitting out".to_owned()),
        (ShownStatus::Waiting, Some(place @ 2..)) => ("waiting", format!("number {place} in the queue")),
        (ShownStatus::Waiting, _) => ("waiting", "next in the queue".to_owned()),
        (ShownStatus::Checking, _) => ("checking", "being built and checked…".to_owned()),
        (ShownStatus::Playing, _) => ("playing", "playing".to_owned()),
        (ShownStatus::Ready, _) => ("ready", "not in play".to_owned()),
        (ShownStatus::Failed, _) => ("failed", "failed".to_owned()),
    };
    let has_failed = version.status == ShownStatus::Failed;
    let report = version.report.trim_end();
    html! { div.card id={ "version-" (version.key) } {
        h3 {
            span { @if style.is_named { (version.entry.link(base)) ", version " } @else { "Version " } (version.version) }
            span.status.(class) { (status) }
        }
        @if let Some(rating) = version.rating.1 {
            p { (rating.measure.heading()) " " strong { (rating.text()) } " (" (rating.interval_text()) ") after " (counted(version.games, "game")) }
        }
        p.quiet {
            bdi { (version.name) } ", " (time(version.at)) ". "
            @if version.bytes > 0 { a href={ (version.entry.address(base)) "/versions/" (version.version) } { "Download its files" } }
        }
        @if report.contains('\n') || has_failed {
            details open[style.is_open] {
                summary { @if has_failed { "Why it failed" } @else if version.has_trouble { "The cause" } @else { "Advice" } }
                pre tabindex="0" { (report) }
            }
        } @else if !report.is_empty() { p.quiet { (report) } }
        @if style.may_go_back && version.status == ShownStatus::Ready {
            form.controls data-post="go-back" {
                button name="version" value=(version.version) { "Go back to version " (version.version) }
                output {}
            }
        }
    } }
}
