//! A whole game as the front ends see it: one frame for each turn, from each point of view.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;
use tokio::sync::watch;

use super::track::Track;
use super::{describe_failure, describe_note, headline};
use crate::games::drawing::Drawing;
use crate::games::scene::Highlight;
use crate::games::{GameInProgress, Guide, Info, Ranking, Score, Seat, SeatList};
use crate::log::{Event, Reader, Redaction, Sink, Start};
use crate::text::lock;

pub const CUT_OFF: &str = "The log stops here, before the end of the game.";

#[derive(Default)]
pub struct Timeline {
    pub start: Option<Start>,
    pub info: Option<Arc<Info>>,
    /// One frame for each turn, after a first frame for the position before any move.
    pub frames: Vec<Frame>,
    /// The scenes for each viewer. The first track shows everything. A game with secrets also has one track for each
    /// seat.
    pub tracks: Vec<(Option<Seat>, Track)>,
    pub ending: Option<Ending>,
    pub guide: Guide,
    /// A review of one seat's moves, as `assets/types.d.ts` describes it.
    pub review: Option<serde_json::Value>,
    /// Moves a second, if the user has chosen that.
    pub speed: Option<f64>,
    /// How many earlier games this timeline has held. Each rematch adds 1.
    pub round: u32,
    notes: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct Frame {
    /// Whose turn it was.
    pub seat: Option<Seat>,
    pub turn: u32,
    pub scores: SeatList<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    pub time_ms: f64,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drawings: Vec<Drawing>,
    /// Why the turn had no move.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub alert: String,
    /// A short form of `alert`, if the seat has stopped for the rest of the game.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stopped: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fault: bool,
    /// Whether a rules program stated a new position after this turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends_step: bool,
}

#[derive(Clone, Serialize)]
pub struct Ending {
    pub headline: String,
    pub winner: Option<Seat>,
    /// Each seat's rank, if the game has a result.
    pub ranks: Option<SeatList<u8>>,
    pub notes: Vec<String>,
    /// False if the log stopped before the game did, or the game has no result.
    pub finished: bool,
}

impl Timeline {
    /// Reads a whole log. If the log is damaged after its start, returns the game up to that point, with the error as
    /// the second value.
    pub fn read(reader: Reader) -> anyhow::Result<(Timeline, anyhow::Result<()>)> {
        Timeline::read_as(reader, &Redaction::default())
    }

    pub fn read_as(reader: Reader, redaction: &Redaction) -> anyhow::Result<(Timeline, anyhow::Result<()>)> {
        let mut timeline = Timeline::default();
        let reading = redaction.play_back(reader, &mut timeline);
        timeline.close(&reading);
        if timeline.frames.is_empty() {
            reading.and(Err(anyhow::anyhow!("the log holds no game")))
        } else {
            Ok((timeline, reading))
        }
    }

    /// Marks the end of the log. `reading` is the result of reading it.
    fn close(&mut self, reading: &anyhow::Result<()>) {
        let headline = match reading {
            Ok(()) if self.ending.is_some() => return,
            Ok(()) => CUT_OFF.to_owned(),
            Err(error) => format!("The log cannot be read past here: {error:#}"),
        };
        self.end_early(headline);
    }

    /// Ends a game that has no result. `headline` says why.
    pub(super) fn end_early(&mut self, headline: String) {
        self.ending =
            Some(Ending { headline, winner: None, ranks: None, notes: self.notes.clone(), finished: false });
    }

    /// Returns the playback speed in moves a second. Unless the user chose a speed, larger boards play faster, so that
    /// the game is easy to follow and does not take too long.
    pub fn speed(&self) -> f64 {
        let board = self.tracks.first().and_then(|(_, track)| track.latest().boards.first());
        self.speed
            .unwrap_or((board.map_or(0, |board| board.cells.len()) / 100).max(8).next_power_of_two() as f64)
    }

    fn push(&mut self, frame: Frame, event: &Event, position: &GameInProgress) {
        // A fault's frame shows an earlier position, so the next frame cannot be a patch on top of it.
        let follows_on =
            matches!(event, Event::Move(_)) && self.frames.last().is_some_and(|last| !last.fault);
        for (viewer, track) in &mut self.tracks {
            if let Some(patch) = follows_on.then(|| position.draw().patch(*viewer, track.latest())).flatten()
            {
                track.push_patch(patch);
                continue;
            }
            let scene = match event {
                // A mistake is shown on the position in which it was made, unless it ends a step that the rules played.
                Event::Fault(failed) => {
                    let mut scene = if failed.position.is_some() {
                        position.scene(*viewer)
                    } else {
                        track.latest().clone()
                    };
                    if viewer.is_none_or(|viewer| viewer == failed.seat) {
                        scene.highlight(failed.marks.iter().copied(), Highlight::Fault);
                    }
                    scene
                }
                _ => position.scene(*viewer),
            };
            track.push(scene);
        }
        self.frames.push(frame);
    }
}

impl Sink for Timeline {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        let (seat, turn) = event.turn().unzip();
        let reply = event.reply().map(str::to_owned);
        let scores = position.scores().map(|score| score.rounded());
        let mut frame = Frame { seat, turn: turn.unwrap_or(0), scores, reply, ..Frame::default() };
        match (event, &self.start) {
            (Event::Start(start), _) => {
                let round = self.round + u32::from(self.start.is_some());
                *self = Timeline { round, speed: self.speed, ..Timeline::default() };
                let as_text =
                    || Guide { rules: vec![position.info().how_to_play.to_owned()], ..Guide::default() };
                self.guide = position.view(Seat::One).guide().unwrap_or_else(as_text);
                self.tracks = vec![(None, Track::default())];
                if position.info().has_secrets {
                    self.tracks.extend(start.seats().map(|seat| (Some(seat), Track::default())));
                }
                self.info = Some(Arc::clone(position.info()));
                self.start = Some(Start::clone(start));
            }
            (Event::Move(played), _) => {
                (frame.time_ms, frame.stderr) = (played.time_ms, played.stderr.clone());
                frame.drawings.clone_from(&played.drawings);
                frame.ends_step = played.position.is_some();
            }
            (Event::Fault(failed) | Event::Retire(failed), Some(start)) => {
                (frame.time_ms, frame.stderr) = (failed.time_ms, failed.stderr.clone());
                frame.drawings.clone_from(&failed.drawings);
                frame.fault = matches!(event, Event::Fault(_));
                frame.stopped =
                    if frame.fault { failed.kind.to_string() } else { "no legal move".to_owned() };
                frame.alert = describe_failure(start, failed, frame.fault).join(" ");
            }
            (Event::Resign { seat, .. }, _) => frame.alert = format!("Player {seat} resigned."),
            (Event::Abandon { seat, .. }, _) => {
                frame.alert = format!("The recording of player {seat} has no move that fits here.")
            }
            (Event::Stderr { seat, text }, _) => {
                if let Some(last) = self.frames.iter_mut().rfind(|frame| frame.seat == Some(*seat)) {
                    last.stderr += text;
                }
            }
            (Event::Note(note), Some(start)) => self.notes.push(describe_note(start, note)),
            (Event::End(end), Some(start)) => {
                let (headline, winner) = (headline(start, &end.outcome), end.outcome.winner);
                self.ending = Some(Ending {
                    headline,
                    winner,
                    ranks: end.outcome.ranks(),
                    notes: self.notes.clone(),
                    finished: end.outcome.ranking != Ranking::Abandoned,
                });
            }
            _ => {}
        }
        if seat.is_some() || matches!(event, Event::Start(_)) {
            self.push(frame, event, position);
        }
        Ok(())
    }
}

/// A timeline that one thread fills while another shows it.
#[derive(Clone, Default)]
pub struct SharedTimeline {
    timeline: Arc<Mutex<Timeline>>,
    changes: watch::Sender<()>,
}

impl SharedTimeline {
    pub fn lock(&self) -> MutexGuard<'_, Timeline> {
        lock(&self.timeline)
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Wakes every task that is waiting for the timeline to change.
    pub fn announce(&self) {
        self.changes.send_replace(());
    }

    pub fn close(&self, reading: &anyhow::Result<()>) {
        self.lock().close(reading);
        self.announce();
    }
}

impl Sink for SharedTimeline {
    fn record(&mut self, event: &Event, position: &GameInProgress) -> io::Result<()> {
        self.lock().record(event, position)?;
        self.announce();
        Ok(())
    }
}
