//! What only the teacher does.

use anyhow::{Result, bail};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;

use super::context::{Body, Visit, download, read_json};
use super::error::RouteResult;
use crate::ladder::standings::standings_csv;
use crate::ladder::{Ladder, UserError};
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
    /// This attribute makes the field required, so that only an explicit null removes a deadline.
    #[serde(deserialize_with = "Option::deserialize")]
    deadline: Option<u32>,
    /// The student or team that gets a later deadline. Without it, the deadline is the class's.
    id: Option<String>,
}

async fn deadline(visit: Extension<Visit>, body: Body) -> RouteResult<Json<LadderState>> {
    visit.require_teacher()?;
    let sent: Deadline =
        read_json(body, r#"{"deadline": 1798761600}, in seconds since 1970, or null for none"#)?;
    let changed = visit.with_ladder(move |ladder, visit| {
        let Some(id) = &sent.id else {
            ladder.store.set_deadline(sent.deadline)?;
            return visit.site.state(ladder);
        };
        extend(ladder, id, sent.deadline)?;
        let entry = ladder.store.entry_with_key(ladder.entry_key(id)?)?;
        Ok(LadderState {
            deadline: entry.deadline,
            closed: entry.is_past_deadline,
            ..visit.site.state(ladder)?
        })
    });
    changed.await.map(Json)
}

fn extend(ladder: &Ladder, id: &str, deadline: Option<u32>) -> Result<()> {
    let entry = ladder.entry_key(id)?;
    match (deadline, ladder.store.state()?.deadline) {
        (Some(_), None) => bail!(UserError::Wrong("The class has no deadline. Set that first.".to_owned())),
        (Some(own), Some(class)) if own <= class => {
            bail!(UserError::Wrong("That is not later than the class's deadline.".to_owned()))
        }
        _ => ladder.store.set_own_deadline(entry, deadline),
    }
}

async fn export(visit: Extension<Visit>) -> RouteResult<impl IntoResponse> {
    visit.require_teacher()?;
    let csv = visit.with_ladder(|ladder, _| standings_csv(&ladder.standings(None)?, &ladder.not_playing()?));
    Ok(download("text/csv; charset=utf-8", "standings.csv", csv.await?))
}
