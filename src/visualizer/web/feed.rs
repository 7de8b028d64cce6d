//! The form in which a timeline is sent to the page. This module removes the secrets from what a seat is sent.

use serde::Serialize;
use serde_json::Value;

use crate::games::scene::Cell;
use crate::games::{Guide, Seat};
use crate::visualizer::Timeline;
use crate::visualizer::timeline::{Ending, Frame};
use crate::visualizer::track::Step;

/// The data that the page receives. `assets/types.d.ts` describes the same type for the JavaScript code.
#[derive(Serialize)]
pub struct Feed<'a> {
    game: &'a str,
    guide: &'a Guide,
    review: &'a Option<Value>,
    round: u32,
    players: Vec<&'a str>,
    speed: f64,
    has_times: bool,
    seat: Option<Seat>,
    /// The index of the first frame and step in this feed.
    from: usize,
    frames: Vec<Frame>,
    tracks: Vec<TrackFeed<'a>>,
    ending: &'a Option<Ending>,
    pub prompt: Value,
    /// What a live page offers once the game is over.
    pub after: Value,
}

#[derive(Serialize)]
struct TrackFeed<'a> {
    viewer: Option<Seat>,
    palette: &'a [Cell],
    steps: &'a [Step],
}

impl<'a> Feed<'a> {
    /// Makes the feed of the frames from index `from` on. After the game ends, the feed has every frame and hides
    /// nothing.
    pub fn new(timeline: &'a Timeline, seat: Option<Seat>, from: usize) -> Feed<'a> {
        let (start, is_over) = (timeline.start.as_ref(), timeline.ending.is_some());
        let info = timeline.info.as_deref();
        let from = if is_over { 0 } else { from.min(timeline.frames.len()) };
        let confined_to = seat.filter(|_| !is_over && info.is_none_or(|info| info.has_secrets));
        let frame = |frame: &Frame| match confined_to.is_some() && frame.seat != confined_to {
            true => {
                Frame { seat: frame.seat, turn: frame.turn, scores: frame.scores.clone(), ..Frame::default() }
            }
            false => frame.clone(),
        };
        let tracks =
            timeline.tracks.iter().filter(|(viewer, _)| confined_to.is_none() || *viewer == confined_to);
        Feed {
            game: info.map_or("", |info| &info.name),
            guide: &timeline.guide,
            review: &timeline.review,
            round: timeline.round,
            players: start.iter().flat_map(|start| &start.players).map(|player| &*player.name).collect(),
            speed: timeline.speed(),
            has_times: start.is_some_and(|start| start.has_seed()),
            seat,
            from,
            frames: timeline.frames[from..].iter().map(frame).collect(),
            tracks: tracks
                .map(|(viewer, it)| TrackFeed {
                    viewer: *viewer,
                    palette: &it.palette,
                    steps: &it.steps[from..],
                })
                .collect(),
            ending: &timeline.ending,
            prompt: Value::Null,
            after: Value::Null,
        }
    }
}
