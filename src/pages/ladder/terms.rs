//! The terms of play, as the site shows them.

use std::time::Duration;

use bytesize::ByteSize;
use maud::{Markup, html};
use serde::Serialize;

use crate::games::terms::{ClockKind, Limits};
use crate::intake::Toolchain;
use crate::text::{counted, format_duration};

/// The terms of one season.
#[derive(Serialize)]
pub struct ShownTerms {
    pub seats: usize,
    /// The game's own options, as they are typed.
    pub options: Vec<String>,
    pub maps: Vec<String>,
    /// The time for each move. `None` if there is no limit.
    pub time_ms: Option<u64>,
    pub startup_ms: u64,
    pub bank_ms: u64,
    pub clock: ClockKind,
    pub legal_moves: bool,
    /// The sandbox's limits. `None` if there is no sandbox.
    pub limits: Option<Limits>,
    /// The course's list of Python packages, if it has one.
    pub requirements: Option<Vec<String>>,
}

/// What the ladder's machine gives a player.
#[derive(Clone, Serialize)]
pub struct Machine {
    pub cores: usize,
    pub languages: Vec<Toolchain>,
    /// The Python packages that every player has without asking.
    pub packages: Vec<String>,
}

/// The terms of the present season, with all that only holds now.
#[derive(Serialize)]
pub struct PresentTerms {
    #[serde(flatten)]
    pub terms: ShownTerms,
    #[serde(flatten)]
    pub machine: Machine,
    /// What `requirements` was resolved to. This is empty until a player has needed those packages.
    pub course_packages: Vec<String>,
    pub check_command: String,
    /// The languages that have a starter.
    pub starters: Vec<String>,
}

fn code_list(items: &[String]) -> Markup {
    html! { @for (place, item) in items.iter().enumerate() { @if place > 0 { ", " } code { (item) } } }
}

impl ShownTerms {
    /// Draws the terms as the items of a description list.
    pub(super) fn items(&self) -> Markup {
        let duration = |ms: u64| format_duration(Duration::from_millis(ms));
        html! {
            dt { "Players in a game" } dd { (self.seats) }
            dt { "Game options" } dd { @if self.options.is_empty() { "The usual ones" } @else { (code_list(&self.options)) }
                ". Each game has a new seed, which may change its first position." }
            @if !self.maps.is_empty() { dt { @if self.maps.len() > 1 { "Maps, in turn" } @else { "Map" } } dd { (code_list(&self.maps)) } }
            dt { "Time" }
            dd { @match self.time_ms {
                Some(ms) => {
                    (duration(ms)) " for each move, and " (duration(self.startup_ms)) " more for the first."
                    @if self.bank_ms > 0 { " A late move draws on a bank of " (duration(self.bank_ms)) " for the whole game." }
                    @match self.clock {
                        ClockKind::Fair => " Waiting for a busy machine does not count.",
                        ClockKind::Wall => " All the time that passes counts.",
                    }
                }
                None => "No limit",
            } }
            @if self.legal_moves { dt { "Legal moves" } dd { "Sent with every turn of the JSON protocol" } }
            @if let Some(limits) = self.limits {
                dt { "Memory" } dd { (ByteSize(limits.memory)) ", for up to " (limits.processes) " processes and threads" }
                dt { "Files" }
                dd {
                    "A bot can read its own folder. It can write " (ByteSize(limits.file_size)) " in " code { "$TMPDIR" }
                    ", and nothing is kept between games. There is no network."
                }
            }
            @if let Some(lines) = &self.requirements {
                dt { "The course's Python packages" }
                dd { @if lines.is_empty() { "None" } @else { (code_list(lines)) } ". A bot's own list of Python packages is not used." }
            }
        }
    }
}

impl PresentTerms {
    pub(super) fn items(&self) -> Markup {
        let Machine { cores, languages, packages } = &self.machine;
        html! {
            (self.terms.items())
            @if !self.course_packages.is_empty() { dt { "Their versions" } dd { (code_list(&self.course_packages)) } }
            @if self.terms.requirements.is_none() {
                dt { "Your own packages" }
                dd { "List them in " code { "requirements.txt" } " or " code { "package.json" } ", and they are installed for you." }
            }
            @if !packages.is_empty() { dt { "Python packages on the server" } dd { details { summary { (counted(packages.len(), "package")) } (code_list(packages)) } } }
            dt { "Cores" }
            dd {
                (counted(cores, "core")) " for each game."
                @if self.terms.limits.is_some() { " A bot is paused while it is not its turn." }
            }
            dt { "Languages and tools" }
            dd { ul { @for language in languages { li { (language.name) ": " span.quiet { (language.version) } } } } }
        }
    }
}
