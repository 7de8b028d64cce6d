//! The data that a ladder's pages and its API show.
//!
//! The fields' names are those of the JSON API. Times are seconds since 1970.

use serde::Serialize;

use crate::games::{Score, Seat, SeatList};
use crate::pages::rating::{Measure, RatingIfAny, ShownRating};

#[derive(Serialize)]
pub struct LadderState {
    pub game: String,
    pub seats: u8,
    pub games: i64,
    pub paused: bool,
    pub deadline: Option<u32>,
    /// Whether the deadline has passed.
    pub closed: bool,
    /// Whether an error has stopped the server's games or checks.
    pub stopped: bool,
}

#[derive(Clone, Serialize)]
pub struct Standing {
    pub rank: u32,
    pub id: String,
    pub version: u32,
    #[serde(flatten)]
    pub rating: RatingIfAny,
    pub games: u32,
    pub faults: u32,
    pub settled: bool,
}

#[derive(Serialize)]
pub struct EntryReport {
    pub id: String,
    pub retired: bool,
    pub standing: Option<Standing>,
    pub history: Vec<RatingPoint>,
    pub head_to_head: Vec<HeadToHead>,
    pub games: Vec<GameLine>,
    #[serde(flatten)]
    pub private: Option<PrivateReport>,
}

/// The part of an entry's report that only its owner and the teacher may see.
#[derive(Serialize)]
pub struct PrivateReport {
    pub versions: Vec<VersionLine>,
    pub losses: Vec<GameLine>,
    pub games_asked_for: u32,
}

#[derive(Serialize)]
pub struct RatingPoint {
    pub version: u32,
    pub games: u32,
    pub at: u32,
    #[serde(flatten)]
    pub rating: ShownRating,
}

#[derive(Serialize)]
pub struct HeadToHead {
    pub id: String,
    pub version: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Serialize)]
pub struct GameLine {
    pub game: i64,
    pub at: u32,
    pub rated: bool,
    pub map: Option<String>,
    pub winner: Option<Seat>,
    pub ranks: SeatList<u8>,
    pub players: SeatList<String>,
    pub versions: SeatList<u32>,
    pub scores: SeatList<Score>,
    pub faults: SeatList<Option<String>>,
}

/// A version's status, as its owner and the teacher see it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ShownStatus {
    Waiting,
    Checking,
    Playing,
    /// The version passed its checks, and a later one has taken its place.
    Ready,
    Failed,
}

#[derive(Serialize)]
pub struct VersionLine {
    pub id: String,
    pub version: u32,
    pub name: String,
    pub at: u32,
    pub status: ShownStatus,
    pub report: String,
    pub bytes: u32,
    pub games: u32,
    /// Whether this machine cannot run the version at present. If so, `report` says why.
    pub has_trouble: bool,
}

#[derive(Serialize)]
pub struct QueueReport {
    pub trouble: Option<String>,
    pub waiting: Vec<VersionLine>,
    /// The versions that failed and are still their entries' latest.
    pub failures: Vec<VersionLine>,
    /// The ids of the entries that have handed nothing in, sorted.
    pub not_submitted: Vec<String>,
    /// The ids of the entries with no version in play: those in `not_submitted`, and those with no version that has
    /// passed.
    pub not_playing: Vec<String>,
}

impl Standing {
    /// The measure by which these standings are ranked.
    pub fn measure_of(standings: &[Standing]) -> Measure {
        standings.first().map_or(Measure::Elo, |first| first.rating.0)
    }

    /// The rating, unless the version has played no game yet.
    pub fn rating(&self) -> Option<ShownRating> {
        self.rating.1
    }

    /// Whether the rating needs no more games. An anchor's rating is fixed, however few its games.
    pub fn is_firm(&self) -> bool {
        self.settled || self.rating().is_some_and(ShownRating::is_anchor)
    }

    pub fn rating_text(&self) -> String {
        self.rating().map_or("new".to_owned(), ShownRating::text)
    }

    pub fn interval_text(&self) -> String {
        self.rating().map(ShownRating::interval_text).unwrap_or_default()
    }
}
