//! The data that a ladder's pages and its API show.
//!
//! The fields' names are those of the JSON API. Times are seconds since 1970.

use serde::{Deserialize, Serialize, Serializer};

use super::name::Name;
use super::terms::{PresentTerms, ShownTerms};
use crate::games::{Score, Seat, SeatList};
use crate::pages::rating::{Measure, RatingIfAny, ShownRating};

#[derive(Serialize)]
pub struct LadderState {
    pub game: String,
    pub seats: u8,
    pub season: u32,
    /// The number of rated games in this season.
    pub games: i64,
    pub paused: bool,
    pub deadline: Option<u32>,
    /// Whether the deadline has passed.
    pub closed: bool,
    /// Whether an error has stopped the server's games or checks.
    pub stopped: bool,
    /// Whether the teacher has added a page.
    #[serde(skip)]
    pub has_page: bool,
}

#[derive(Serialize)]
pub struct LadderReport {
    #[serde(flatten)]
    pub state: LadderState,
    pub terms: PresentTerms,
    pub past_seasons: Vec<PastSeason>,
}

#[derive(Serialize)]
pub struct PastSeason {
    pub season: u32,
    pub games: i64,
    pub ended_at: u32,
}

#[derive(Serialize)]
pub struct SeasonReport {
    pub season: u32,
    pub is_over: bool,
    pub terms: ShownTerms,
    pub standings: Vec<Standing>,
}

#[derive(Clone, Serialize)]
pub struct Standing {
    pub rank: u32,
    #[serde(flatten)]
    pub name: Name,
    pub version: u32,
    #[serde(flatten)]
    pub rating: RatingIfAny,
    pub games: u32,
    pub faults: u32,
    pub settled: bool,
}

#[derive(Serialize)]
pub struct EntryReport {
    #[serde(flatten)]
    pub name: Name,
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
    /// The ids of the students who share the entry.
    pub members: Vec<String>,
    /// When this entry's uploads close, and whether that time has passed.
    pub deadline: Option<u32>,
    pub closed: bool,
    pub versions: Vec<VersionLine>,
    pub losses: Vec<GameLine>,
    pub games_asked_for: usize,
    pub unrated: Vec<ChallengeLine>,
}

/// An unrated game that was asked for. It is still waiting if it has neither a game nor a problem.
#[derive(Serialize)]
pub struct ChallengeLine {
    pub opponent: Name,
    pub game: Option<GameLine>,
    /// Why the game will not be played.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameFilter {
    #[default]
    All,
    Replays,
    Losses,
    Unrated,
}

/// Chooses one page of an entry's games.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct GamesQuery {
    pub show: GameFilter,
    pub page: u32,
    /// `None` means the present season.
    pub season: Option<u32>,
}

#[derive(Serialize)]
pub struct GamesReport {
    #[serde(flatten)]
    pub name: Name,
    pub season: u32,
    #[serde(skip)]
    pub seats: u8,
    pub show: GameFilter,
    pub page: u32,
    pub has_more: bool,
    pub games: Vec<GameLine>,
    /// The entry's rating, if the season is over. The entry's own page has that of the present season.
    pub history: Vec<RatingPoint>,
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
    #[serde(flatten)]
    pub name: Name,
    pub version: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Serialize)]
pub struct GameLine {
    pub game: i64,
    pub at: u32,
    pub season: u32,
    pub rated: bool,
    pub has_replay: bool,
    pub map: Option<String>,
    pub winner: Option<Seat>,
    pub ranks: SeatList<u8>,
    #[serde(serialize_with = "only_ids")]
    pub players: SeatList<Name>,
    pub versions: SeatList<u32>,
    pub scores: SeatList<Score>,
    pub faults: SeatList<Option<String>>,
}

fn only_ids<S: Serializer>(names: &SeatList<Name>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(names.0.iter().map(|name| &name.id))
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
    /// The version's key in the database.
    #[serde(skip)]
    pub key: i64,
    #[serde(flatten)]
    pub entry: Name,
    pub version: u32,
    pub name: String,
    pub at: u32,
    pub status: ShownStatus,
    pub report: String,
    pub bytes: u32,
    pub games: u32,
    /// Whether this machine cannot run the version at present. If so, `report` says why.
    pub has_trouble: bool,
    #[serde(flatten)]
    pub rating: RatingIfAny,
    /// The version's place among those that wait for a check, counted from 1.
    #[serde(rename = "queue_place")]
    pub place: Option<usize>,
}

/// Why an entry is not in the standings.
#[derive(Clone, Copy, PartialEq)]
pub enum Absence {
    NotSubmitted,
    /// A version waits for its checks.
    Pending,
    Failed,
}

impl Absence {
    pub fn words(self) -> &'static str {
        match self {
            Absence::NotSubmitted => "not submitted",
            Absence::Pending => "pending",
            Absence::Failed => "failed",
        }
    }
}

/// A deadline that only one entry has.
#[derive(Serialize)]
pub struct Extension {
    pub id: String,
    pub deadline: u32,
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
    pub extensions: Vec<Extension>,
    /// The entries of `not_playing`, each with the reason.
    #[serde(skip)]
    pub absent: Vec<(Name, Absence)>,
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
