//! What only the teacher does.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;

use super::context::{Body, Visit, read_json};
use super::error::RouteResult;
use crate::ladder::standings_csv;
use crate::pages::ladder::{LadderState, QueueReport};

pub fn routes() -> Router {
    Router::new()
        .route("/api/queue", get(queue))
        .route("/pause", post(pause))
        .route("/deadline", post(deadline))
        .route("/standings.csv", get(export))
}

async fn queue(visit: Extension<Visit>) -> RouteResult<Json<QueueReport>> {
    visit.require_teacher()?;
    visit.with_ladder(|ladder, visit| visit.site.queue(ladder).map(Json)).await
}

#[derive(Deserialize)]
struct Pause {
    paused: bool,
}

async fn pause(visit: Extension<Visit>, body: Body) -> RouteResult<Json<LadderState>> {
    visit.require_teacher()?;
    let sent: Pause = read_json(body, r#"{"paused": true}"#)?;
    let changed = visit.with_ladder(move |ladder, visit| {
        ladder.store.set_paused(sent.paused)?;
        visit.site.state(ladder)
    });
    changed.await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Deadline {
    deadline: Option<u32>,
}

async fn deadline(visit: Extension<Visit>, body: Body) -> RouteResult<Json<LadderState>> {
    visit.require_teacher()?;
    let sent: Deadline =
        read_json(body, r#"{"deadline": 1798761600}, in seconds since 1970, or null for none"#)?;
    let changed = visit.with_ladder(move |ladder, visit| {
        ladder.store.set_deadline(sent.deadline)?;
        visit.site.state(ladder)
    });
    changed.await.map(Json)
}

async fn export(visit: Extension<Visit>) -> RouteResult<impl IntoResponse> {
    visit.require_teacher()?;
    let csv =
        visit.with_ladder(|ladder, _| standings_csv(&ladder.standings()?, &ladder.not_playing()?)).await?;
    Ok((
        [
            (CONTENT_TYPE, "text/csv; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment; filename=standings.csv"),
        ],
        csv,
    ))
}
