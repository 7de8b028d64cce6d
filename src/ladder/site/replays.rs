//! Serves a game's replay and its log. A player's private output is shown only to its owner and the teacher.

use anyhow::{Result, bail};
use axum::extract::Path;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};

use super::context::{Visit, download};
use super::error::RouteResult;
use crate::ladder::store::GameKey;
use crate::ladder::{Ladder, UserError};
use crate::log::{JsonLines, Reader, Redaction};
use crate::visualizer::Timeline;
use crate::visualizer::web::page;

pub fn routes() -> Router {
    Router::new().route("/games/{game}", get(replay)).route("/games/{game}/log", get(log))
}

fn open(ladder: &Ladder, visit: &Visit, game: GameKey) -> Result<(Reader, Redaction)> {
    let games = visit.site.setups.present(ladder)?.template.registry();
    let Some((line, reader)) =
        ladder.store.game_line(game)?.zip(Reader::open(&ladder.log_path(game), &games).ok())
    else {
        bail!(UserError::Missing("There is no such game, or its log is not kept.".to_owned()))
    };
    let hides =
        line.players.seats().filter(|&seat| !visit.viewer.may_look_into(&line.players[seat])).collect();
    // The log has the ids that the entries had when they played. Those may be private, or have been changed since.
    let name = |seat| {
        let mut name = line.players[seat].clone();
        visit.viewer.conceal(&mut name);
        if name.is_builtin() { name.id } else { format!("{} v{}", name.id, line.versions[seat]) }
    };
    Ok((reader, Redaction { names: line.players.seats().map(name).collect(), hides, shortens_paths: true }))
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

async fn log(visit: Extension<Visit>, Path(game): Path<GameKey>) -> RouteResult<impl IntoResponse> {
    let _turn = visit.site.heavy_work.acquire().await?;
    let log = visit.with_ladder(move |ladder, visit| {
        let (reader, redaction) = open(ladder, visit, game)?;
        let mut bytes = Vec::new();
        redaction.play_back(reader, &mut JsonLines::new(&mut bytes))?;
        Ok(bytes)
    });
    Ok(download("application/jsonl", &format!("game-{game}.jsonl"), log.await?))
}
