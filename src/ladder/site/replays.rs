//! Serves a game's replay and its log. A player's private output is shown only to its owner and the teacher.

use anyhow::{Result, bail};
use axum::extract::Path;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};

use super::context::Visit;
use super::error::RouteResult;
use crate::ladder::store::GameKey;
use crate::ladder::{Ladder, UserError};
use crate::log::{JsonLines, Reader, Redaction};
use crate::visualizer::Timeline;
use crate::visualizer::web::page;

pub fn routes() -> Router {
    Router::new().route("/games/{game}", get(replay)).route("/games/{game}/log", get(download))
}

fn open(ladder: &Ladder, visit: &Visit, game: GameKey) -> Result<(Reader, Redaction)> {
    let Some((line, reader)) =
        ladder.store.game_line(game)?.zip(Reader::open(&ladder.log_path(game), &visit.site.games).ok())
    else {
        bail!(UserError::Missing("There is no such game, or its log is not kept.".to_owned()))
    };
    let hides =
        line.players.seats().filter(|&seat| !visit.viewer.may_look_into(&line.players[seat])).collect();
    Ok((reader, Redaction { hides, ..Redaction::default() }))
}

async fn replay(visit: Extension<Visit>, Path(game): Path<GameKey>) -> RouteResult<Html<String>> {
    let _turn = visit.site.heavy_work.acquire().await?;
    let page = visit.with_ladder(move |ladder, visit| {
        let (reader, redaction) = open(ladder, visit, game)?;
        let base = &visit.base;
        let home = if base.is_empty() { "Standings" } else { "Your page" };
        let links = [
            (home.to_owned(), format!("{base}/")),
            ("Save the log".to_owned(), format!("{base}/games/{game}/log")),
        ];
        Ok(page::on_a_site(&Timeline::read_as(reader, &redaction)?.0, &links, &format!("/games/{game}")))
    });
    page.await.map(Html)
}

async fn download(visit: Extension<Visit>, Path(game): Path<GameKey>) -> RouteResult<impl IntoResponse> {
    let _turn = visit.site.heavy_work.acquire().await?;
    let log = visit.with_ladder(move |ladder, visit| {
        let (reader, redaction) = open(ladder, visit, game)?;
        let mut bytes = Vec::new();
        redaction.play_back(reader, &mut JsonLines::new(&mut bytes))?;
        Ok(bytes)
    });
    let file = format!("attachment; filename=game-{game}.jsonl");
    Ok(([(CONTENT_TYPE, "application/jsonl".to_owned()), (CONTENT_DISPOSITION, file)], log.await?))
}
