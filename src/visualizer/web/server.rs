//! Serves a game as it happens. Each guest has a secret address, and gets only its own feed.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::feed::Feed;
use super::listener::Listener;
use super::page;
use super::table::{Guest, LEAVING, Rematch, Table};
use crate::games::{GameInProgress, Seat};
use crate::log::{Event, JsonLines, Sink};
use crate::referee::{Gesture, RemoteInput};
use crate::text::lock;
use crate::visualizer::{SharedTimeline, Timeline};

const MAX_BODY: usize = 4096;
/// The longest that a request for the feed waits before it is answered. A page that hears nothing for longer than this
/// knows that its connection is lost.
const LONGEST_POLL: Duration = Duration::from_secs(4);
/// How long the open pages are given to fetch a game that an error has stopped.
const LAST_NEWS: Duration = Duration::from_secs(1);

pub struct Server {
    url: String,
    table: Mutex<Table>,
    timeline: SharedTimeline,
    /// How many requests for the feed are open, or `None` before the first.
    watching: watch::Sender<Option<usize>>,
}

impl Server {
    /// Serves on a thread of its own until the process ends.
    pub fn start(address: SocketAddr, timeline: SharedTimeline, guests: Vec<Guest>) -> Result<Arc<Server>> {
        let listener = Listener::bind(address)?;
        let server = Arc::new(Server {
            url: listener.url(),
            table: Mutex::new(Table::new(guests)),
            timeline,
            watching: watch::Sender::new(None),
        });
        let routes = Router::new()
            .route("/{token}/", get(show_page))
            .route("/{token}/feed", get(send_feed))
            .route("/{token}/move", post(take_move))
            .route("/{token}/again", post(take_wish))
            .route("/{token}/game.jsonl", get(save_log))
            .route("/{token}/game.html", get(save_page))
            .fallback(async || NO_SUCH_PAGE)
            .layer(DefaultBodyLimit::max(MAX_BODY))
            .with_state(Arc::clone(&server));
        listener.serve(routes, None)?;
        Ok(server)
    }

    /// Each guest's seat and address.
    pub fn addresses(&self) -> Vec<(Option<Seat>, String)> {
        let address = |guest: &Guest| {
            (guest.player.as_ref().map(|(seat, _)| *seat), format!("{}/{}/", self.url, guest.token))
        };
        self.table().guests.iter().map(address).collect()
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        lock(&self.table)
    }

    /// Returns a sink for one game's events. At the first event, the guests get the seats in `people`, in order.
    pub fn sink(&self, people: Vec<(Seat, RemoteInput)>) -> impl Sink {
        let mut people = Some(people);
        move |event: &Event, position: &GameInProgress| {
            let mut table = self.table();
            if let Some(people) = people.take() {
                table.log.clear();
                table.guests.iter_mut().zip(people).for_each(|(guest, player)| guest.player = Some(player));
            }
            JsonLines::new(&mut table.log).record(event, position)?;
            self.timeline.lock().record(event, position)?;
            drop(table);
            self.timeline.announce();
            Ok(())
        }
    }

    /// Tells the pages that an error has stopped the game. They are not sent the error, which may hold a secret.
    pub fn announce_failure(&self) {
        let headline = "The game was stopped by an error, such as a crash of its rules. The terminal that started it shows the error.";
        self.timeline.lock().end_early(headline.to_owned());
        self.timeline.announce();
        std::thread::sleep(LAST_NEWS);
    }

    /// Offers these rematches, and waits until one is agreed on, or until everyone has left.
    pub fn wait_for_rematch(&self, offers: Vec<(Rematch, String)>) -> Result<Option<Rematch>> {
        self.table().offer(offers);
        self.timeline.announce();
        let mut changes = self.timeline.changes();
        tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
            tokio::select! {
                _ = changes.wait_for(|()| self.table().agreed().is_some()) => {}
                () = self.wait_until_left() => {}
            }
        });
        let mut table = self.table();
        let agreed = table.agreed();
        table.offer(Vec::new());
        Ok(agreed)
    }

    /// Waits until a page has been opened, and all have been closed again.
    async fn wait_until_left(&self) {
        let mut watching = self.watching.subscribe();
        while watching.wait_for(|open| *open == Some(0)).await.is_ok()
            && tokio::time::timeout(LEAVING, watching.changed()).await.is_ok()
        {}
    }

    /// Returns the index of the guest who has this token.
    fn guest(&self, token: &str) -> Result<usize, Refused> {
        self.table().find(token).ok_or(NO_SUCH_PAGE)
    }

    fn player(&self, guest: usize) -> Option<(Seat, RemoteInput)> {
        self.table().guests[guest].player.clone()
    }

    /// Returns the timeline for saving. Fails unless the game is over, because the timeline holds every secret.
    fn finished_game(&self, token: &str) -> Result<MutexGuard<'_, Timeline>, Refused> {
        self.guest(token)?;
        Some(self.timeline.lock())
            .filter(|game| game.ending.is_some())
            .ok_or((StatusCode::CONFLICT, "The game is not over."))
    }
}

type Refused = (StatusCode, &'static str);
const NO_SUCH_PAGE: Refused = (StatusCode::NOT_FOUND, "Open the whole address that gridref printed.");

async fn show_page(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
) -> Result<Html<String>, Refused> {
    server.guest(&token).map(|_| Html(page::live()))
}

/// What the page has already received.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Known {
    round: u32,
    revision: u32,
    /// The page lost its connection, and wants an answer at once.
    resync: bool,
    frames: usize,
    /// The number of the prompt that the page is showing, or 0 for none.
    turn: u64,
    ended: bool,
}

/// Counts a guest's request for the feed as open, until this value is dropped.
struct ViewerGuard<'a>(&'a Server, usize);

impl Drop for ViewerGuard<'_> {
    fn drop(&mut self) {
        self.0.table().end_request(self.1);
        self.0.watching.send_modify(|open| *open = open.map(|open| open - 1));
    }
}

/// Answers as soon as there is something that the page does not know.
async fn send_feed(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    Query(known): Query<Known>,
) -> Result<Response, Refused> {
    let guest = server.guest(&token)?;
    server.watching.send_modify(|open| *open = Some(open.unwrap_or(0) + 1));
    let has_company_changed = server.table().begin_request(guest);
    let _watching = ViewerGuard(&server, guest);
    if has_company_changed {
        server.timeline.announce();
    }
    let (mut changes, mut prompt) =
        (server.timeline.changes(), server.player(guest).map(|(_, input)| input.prompt));
    let new_frames = changes.wait_for(|()| {
        let revision = server.table().revision;
        let timeline = server.timeline.lock();
        let has_grown = !known.ended && (timeline.frames.len() > known.frames || timeline.ending.is_some());
        known.resync || has_grown || timeline.round != known.round || revision != known.revision
    });
    let new_prompt = async {
        prompt
            .as_mut()?
            .wait_for(|prompt| prompt["turn"].as_u64().unwrap_or(0) != known.turn)
            .await
            .ok()
            .map(drop)
    };
    tokio::select! {
        _ = new_frames => {}
        Some(()) = new_prompt => {}
        () = tokio::time::sleep(LONGEST_POLL) => return Ok(StatusCode::NO_CONTENT.into_response()),
    }
    // A rematch changes the seats and the game under this lock. Holding it ensures that no guest gets the new game from
    // the view of their old seat.
    let table = server.table();
    let (seat, input) = table.guests[guest].player.clone().unzip();
    // The prompt is read first, so it is never ahead of the frames that go with it.
    let prompt = input.map_or(Value::Null, |input| input.prompt.borrow().clone());
    let timeline = server.timeline.lock();
    let mut feed = Feed::new(&timeline, seat, if timeline.round == known.round { known.frames } else { 0 });
    if timeline.ending.is_none() {
        feed.prompt = prompt;
    }
    feed.after = table.after(guest);
    Ok(Json(feed).into_response())
}

#[derive(Deserialize)]
struct Submitted {
    #[serde(default)]
    round: u32,
    turn: u32,
    gesture: Gesture,
}

const SPECTATOR: Refused = (StatusCode::FORBIDDEN, "A spectator has no moves.");

async fn take_move(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    Json(sent): Json<Submitted>,
) -> Result<Json<Value>, Refused> {
    let (_, input) = server.player(server.guest(&token)?).ok_or(SPECTATOR)?;
    if server.timeline.lock().round != sent.round {
        return Ok(Json(json!({"refused": "that game is over"})));
    }
    Ok(Json(json!({"refused": input.play(sent.turn, sent.gesture).await.err()})))
}

async fn take_wish(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    Json(rematch): Json<Rematch>,
) -> Result<Json<Value>, Refused> {
    let guest = server.guest(&token)?;
    server.player(guest).ok_or(SPECTATOR)?;
    let refused = server.table().wish(guest, rematch).err();
    server.timeline.announce();
    Ok(Json(json!({"refused": refused})))
}

async fn save_log(State(server): State<Arc<Server>>, Path(token): Path<String>) -> Result<Response, Refused> {
    let log = server.table().log.clone();
    server.finished_game(&token).map(|_| ([(header::CONTENT_DISPOSITION, "attachment")], log).into_response())
}

async fn save_page(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
) -> Result<Response, Refused> {
    let page = page::standalone(&*server.finished_game(&token)?);
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], Html(page)).into_response())
}
