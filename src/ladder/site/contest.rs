//! The contest's home: the game, its terms, its protocol, and the files to start from.

use anyhow::{Result, bail};
use axum::extract::Path;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Json, Router};

use super::context::{Visit, download};
use super::error::RouteResult;
use super::setups::GameFiles;
use crate::games::Seat;
use crate::ladder::contest::zip_of_starter;
use crate::ladder::viewer::Viewer;
use crate::ladder::{GameSetup, Ladder, UserError};
use crate::pages::ladder::{self as pages, GameIntroduction, LadderReport, NeededAtHome, PresentTerms};
use crate::workshop::starters;

pub fn routes() -> Router {
    Router::new()
        .route("/api/ladder", get(ladder_report))
        .route("/game", get(game_page))
        .route("/protocol", get(protocol_page))
        .route("/notes", get(notes_page))
        .route("/starters/{file}", get(starter))
        .route("/game-files.zip", get(game_files))
}

fn present_terms(ladder: &Ladder, visit: &Visit, setup: &GameSetup) -> Result<PresentTerms> {
    Ok(PresentTerms {
        terms: setup.shown_terms(),
        machine: visit.site.setups.machine(setup)?,
        course_packages: ladder.store.course_packages()?,
        check_command: setup.check_command(),
        starters: setup.template.game.starters.iter().map(|starter| starter.language.clone()).collect(),
    })
}

async fn ladder_report(visit: Extension<Visit>) -> RouteResult<Json<LadderReport>> {
    let report = visit.with_ladder(|ladder, visit| {
        let terms = present_terms(ladder, visit, &*visit.site.setups.present(ladder)?)?;
        Ok(LadderReport {
            state: visit.site.state(ladder)?,
            terms,
            past_seasons: ladder.store.past_seasons()?,
        })
    });
    report.await.map(Json)
}

async fn game_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(|ladder, visit| {
        let setup = visit.site.setups.present(ladder)?;
        let first = setup.new_lineup()?.first_position(&setup.template)?;
        let at_home = match visit.site.setups.game_files(ladder, &setup)? {
            GameFiles::NoneNeeded => NeededAtHome::NoFiles,
            GameFiles::Zip(_) => NeededAtHome::GameFiles,
            GameFiles::Withheld => NeededAtHome::PrivateRules,
        };
        let game = GameIntroduction {
            about: &setup.template.game.info().about,
            guide: first.game.view(Seat::One).guide().unwrap_or_default(),
            terms: present_terms(ladder, visit, &setup)?,
            at_home,
        };
        Ok(pages::game_page(&visit.frame(ladder)?, &game))
    });
    page.await.map(Html)
}

async fn protocol_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(|ladder, visit| {
        let setup = visit.site.setups.present(ladder)?;
        Ok(pages::protocol_page(&visit.frame(ladder)?, setup.template.game.rules.description()))
    });
    page.await.map(Html)
}

async fn notes_page(visit: Extension<Visit>) -> RouteResult<Html<String>> {
    let page = visit.with_ladder(|ladder, visit| match ladder.page()? {
        Some(markdown) => Ok(pages::notes_page(&visit.frame(ladder)?, &markdown)),
        None => bail!(UserError::Missing("The teacher has not added a page.".to_owned())),
    });
    page.await.map(Html)
}

async fn starter(visit: Extension<Visit>, Path(file): Path<String>) -> RouteResult<impl IntoResponse> {
    let zip = visit.with_ladder(move |ladder, visit| {
        let game = &visit.site.setups.present(ladder)?.template.game;
        let starter = starters::find(&game.starters, game.name(), file.trim_end_matches(".zip"));
        zip_of_starter(starter.map_err(|error| UserError::Missing(error.to_string()))?)
    });
    Ok(download("application/zip", "mybot.zip", zip.await?))
}

async fn game_files(visit: Extension<Visit>) -> RouteResult<impl IntoResponse> {
    if visit.viewer == Viewer::Visitor {
        return Err(UserError::NotAllowed("The game's files need a personal link.".to_owned()).into());
    }
    let zip = visit.with_ladder(|ladder, visit| {
        match visit.site.setups.game_files(ladder, &*visit.site.setups.present(ladder)?)? {
            GameFiles::Zip(zip) => Ok(zip.to_vec()),
            _ => bail!(UserError::Missing("This ladder has no files to download.".to_owned())),
        }
    });
    Ok(download("application/zip", "game-files.zip", zip.await?))
}
