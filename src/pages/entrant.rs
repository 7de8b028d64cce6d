//! A player as a tournament's pages show it. The pages identify each player by its index in one list.

use std::cmp::Ordering;

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::rating::ShownRating;
use crate::tally::Results;
use crate::text::portable_file_stem;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Entrant {
    pub id: String,
    /// The name that the player's author chose. An author can choose any name, so it is never shown without the id.
    pub name: Option<String>,
}

/// A row of the standings.
pub struct Ranked {
    pub player: usize,
    pub rank: usize,
    pub games: u64,
    /// The player's points and results. A solo game has none.
    pub points: Option<(f64, Results)>,
    /// The part of the points that came from byes.
    pub points_for_byes: u64,
    /// In a knockout, how many stages the player has won.
    pub stages_won: Option<u32>,
    pub faults: Option<String>,
    pub rating: ShownRating,
    pub mean_ms: f64,
    pub slowest_ms: f64,
}

/// One player's results against another.
pub struct HeadToHeadCell {
    pub opponent: usize,
    pub results: String,
    pub lead: Ordering,
}

impl Entrant {
    pub fn label(&self) -> String {
        self.name.as_ref().map_or(self.id.clone(), |name| format!("{} ({name})", self.id))
    }

    /// The path of the player's page, relative to the site's root.
    pub fn file(&self) -> String {
        format!("entries/{}.html", portable_file_stem(&self.id))
    }

    pub fn address(&self) -> String {
        utf8_percent_encode(&self.file(), ESCAPED).to_string()
    }

    /// Draws a link to the player's page. `root` is the relative path from the current page to the site's root.
    pub(super) fn link(&self, root: &str) -> Markup {
        html! { span.who {
            a href={ (root) (self.address()) } { (self.id) }
            @if let Some(name) = &self.name { " " small { bdi { (name) } } }
        } }
    }
}

impl HeadToHeadCell {
    pub(super) fn class(&self) -> &'static str {
        match self.lead {
            Ordering::Greater => "ahead",
            Ordering::Less => "behind",
            Ordering::Equal => "level",
        }
    }
}
