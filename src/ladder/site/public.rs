//! The standings and the entries, which everyone may see.

use anyhow::Result;
use axum::extract::{Path, Query};
use axum::response::Html;
use axum::routing::get;
use axum::{Extension, Json, Router};

use super::context::{Visit, seen_by};
use super::error::RouteResult;
use crate::ladder::Ladder;
use crate::ladder::contest::shown_terms;
use crate::ladder::store::StoredEntry;
use crate::ladder::viewer::Viewer;
use crate::pages::ladder::{
    self as pages, EntryReport, GamesQuery, GamesReport, SeasonReport, Standing, UploadTerms,
};

pub fn routes() -> Router {
    Router::new()
        .route("/", get(home))
        .route("/standings", get(standings_page))
        .route("/projector", get(projector_page))
        .route("/seasons/{season}", get(season_page))
        .route("/entries/{name}", get(entry_page))
        .route("/entries/{name}/games", get(games_page))
        .route("/api/standings", get(standings))
        .route("/api/seasons/{season}", get(season))
        .route("/api/entries/{name}", get(entry))
        .route("/api/entries/{name}/games", get(games))
        .route("/api/me", get(own_entry))
}

async fn home(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(|ladder, visit| match visit.viewer {
        Viewer::Visitor => draw_standings(ladder, visit),
        Viewer::Student(entry) => draw_entry(ladder, visit, &ladder.store.entry_with_key(entry)?),
        Viewer::Teacher => {
            Ok(pages::teacher_page(&visit.frame(ladder)?, &visit.site.queue(ladder)?, &ladder.store.names()?))
        }
    });
    page.await.map(Html)
}

fn draw_standings(ladder: &Ladder, visit: &Visit) -> Result<String> {
    let cached = visit.site.table(ladder)?;
    let table = match visit.viewer {
        Viewer::Visitor => cached.markup.clone(),
        viewer => pages::standings_table(&seen_by(viewer, &cached.standings), &visit.base, None),
    };
    Ok(pages::standings_page(&visit.frame(ladder)?, &table, &ladder.store.past_seasons()?))
}

fn draw_entry(ladder: &Ladder, visit: &Visit, entry: &StoredEntry) -> Result<String> {
    let (standings, options) = (&visit.site.table(ladder)?.standings, &visit.site.options);
    let report = ladder.entry_report(entry, standings, visit.viewer)?;
    let terms = UploadTerms { max_bytes: options.max_upload, per_hour: options.uploads_per_hour };
    let is_own = visit.viewer == Viewer::Student(entry.key);
    Ok(pages::entry_page(&visit.frame(ladder)?, &report, standings, is_own.then_some(terms)))
}

async fn standings_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    visit.with_ladder(draw_standings).await.map(Html)
}

/// A room sees this page, so it has the public names whoever opens it.
async fn projector_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(|ladder, visit| {
        let standings = seen_by(Viewer::Visitor, &visit.site.table(ladder)?.standings);
        Ok(pages::projector_page(&visit.frame(ladder)?, &standings))
    });
    page.await.map(Html)
}

fn season_report(ladder: &Ladder, visit: &Visit, season: u32) -> Result<SeasonReport> {
    let is_over = season != ladder.store.season()?;
    let settings = if is_over { ladder.past_settings(season)? } else { ladder.settings()? };
    let standings = seen_by(visit.viewer, &ladder.standings(Some(season))?);
    Ok(SeasonReport { season, is_over, terms: shown_terms(&settings), standings })
}

async fn season_page(visit: Extension<Visit>, Path(season): Path<u32>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(move |ladder, visit| {
        Ok(pages::season_page(&visit.frame(ladder)?, &season_report(ladder, visit, season)?))
    });
    page.await.map(Html)
}

async fn season(visit: Extension<Visit>, Path(season): Path<u32>) -> RouteResult<Json<SeasonReport>> {
    visit.with_ladder(move |ladder, visit| season_report(ladder, visit, season)).await.map(Json)
}

async fn entry_page(visit: Extension<Visit>, Path(name): Path<String>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(move |ladder, visit| {
        draw_entry(ladder, visit, &ladder.entry_seen_by(visit.viewer, &name)?)
    });
    page.await.map(Html)
}

async fn games_page(
    visit: Extension<Visit>,
    Path(name): Path<String>,
    Query(query): Query<GamesQuery>,
) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(move |ladder, visit| {
        let report = ladder.games_report(&ladder.entry_seen_by(visit.viewer, &name)?, query, visit.viewer)?;
        Ok(pages::games_page(&visit.frame(ladder)?, &report))
    });
    page.await.map(Html)
}

async fn games(
    visit: Extension<Visit>,
    Path(name): Path<String>,
    Query(query): Query<GamesQuery>,
) -> RouteResult<Json<GamesReport>> {
    let report = visit.with_ladder(move |ladder, visit| {
        ladder.games_report(&ladder.entry_seen_by(visit.viewer, &name)?, query, visit.viewer)
    });
    report.await.map(Json)
}

async fn standings(visit: Extension<Visit>) -> RouteResult<Json<Vec<Standing>>> {
    visit
        .with_ladder(|ladder, visit| Ok(Json(seen_by(visit.viewer, &visit.site.table(ladder)?.standings))))
        .await
}

async fn entry(visit: Extension<Visit>, Path(name): Path<String>) -> RouteResult<Json<EntryReport>> {
    let report = visit.with_ladder(move |ladder, visit| {
        let entry = ladder.entry_seen_by(visit.viewer, &name)?;
        ladder.entry_report(&entry, &visit.site.table(ladder)?.standings, visit.viewer)
    });
    report.await.map(Json)
}

async fn own_entry(visit: Extension<Visit>) -> RouteResult<Json<EntryReport>> {
    let report = visit.with_ladder(|ladder, visit| {
        let entry = ladder.store.entry_with_key(visit.student()?)?;
        ladder.entry_report(&entry, &visit.site.table(ladder)?.standings, visit.viewer)
    });
    report.await.map(Json)
}
