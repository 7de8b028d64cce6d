//! The standings and the entries, which everyone may see.

use axum::extract::Path;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};

use super::context::Visit;
use super::error::RouteResult;
use crate::ladder::links::Viewer;
use crate::pages::ladder::{self as pages, EntryReport, LadderState, Standing, UploadTerms};

pub fn routes() -> Router {
    Router::new()
        .route("/", get(home))
        .route("/standings", get(standings_page))
        .route("/entries/{id}", get(entry_page))
        .route("/api/ladder", get(state))
        .route("/api/standings", get(standings))
        .route("/api/entries/{id}", get(entry))
        .route("/api/me", get(own_entry))
}

async fn home(visit: Extension<Visit>) -> RouteResult<Response> {
    Ok(match visit.viewer.clone() {
        Viewer::Visitor => standings_page(visit).await?.into_response(),
        Viewer::Student(id) => entry_page(visit, Path(id)).await?.into_response(),
        Viewer::Teacher => Html(
            visit
                .with_ladder(|ladder, visit| {
                    Ok(pages::teacher_page(&visit.frame(ladder)?, &visit.site.queue(ladder)?))
                })
                .await?,
        )
        .into_response(),
    })
}

async fn standings_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    visit
        .with_ladder(|ladder, visit| {
            Ok(Html(pages::standings_page(&visit.frame(ladder)?, &visit.site.table(ladder)?.markup)))
        })
        .await
}

async fn entry_page(visit: Extension<Visit>, Path(id): Path<String>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(move |ladder, visit| {
        let (standings, options) = (&visit.site.table(ladder)?.standings, &visit.site.options);
        let report = ladder.entry_report(&id, standings, visit.viewer.may_look_into(&id))?;
        let terms = UploadTerms { max_bytes: options.max_upload, per_hour: options.uploads_per_hour };
        let is_own = visit.viewer == Viewer::Student(id);
        Ok(pages::entry_page(&visit.frame(ladder)?, &report, standings, is_own.then_some(terms)))
    });
    page.await.map(Html)
}

async fn state(visit: Extension<Visit>) -> RouteResult<Json<LadderState>> {
    visit.with_ladder(|ladder, visit| visit.site.state(ladder).map(Json)).await
}

async fn standings(visit: Extension<Visit>) -> RouteResult<Json<Vec<Standing>>> {
    visit.with_ladder(|ladder, visit| Ok(Json(visit.site.table(ladder)?.standings.clone()))).await
}

async fn entry(visit: Extension<Visit>, Path(id): Path<String>) -> RouteResult<Json<EntryReport>> {
    let report = visit.with_ladder(move |ladder, visit| {
        ladder.entry_report(&id, &visit.site.table(ladder)?.standings, visit.viewer.may_look_into(&id))
    });
    report.await.map(Json)
}

async fn own_entry(visit: Extension<Visit>) -> RouteResult<Json<EntryReport>> {
    let id = visit.student()?;
    entry(visit, Path(id)).await
}
