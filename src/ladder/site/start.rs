//! Sets up the site and starts it.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::DefaultBodyLimit;
use axum::{Router, middleware};

use super::context::{MAX_BODY, SiteOptions, SiteState};
use super::identity::identify;
use super::setups::{LoadSetup, Setups};
use super::{background, contest, public, replays, student, teacher};
use crate::ladder::{GameScheduler, Ladder, RunLength};
use crate::process::os;
use crate::series::Machines;
use crate::visualizer::web::Listener;

/// The limit on open files to ask for. Every open page holds a connection, and enough descriptors must be left for
/// games.
const OPEN_FILES: u64 = 16_384;

/// Serves the site until the process is stopped. `announce` is called with the site's address once the site answers.
pub fn serve(
    ladder: Ladder,
    load_setup: LoadSetup,
    options: SiteOptions,
    machines: Machines,
    announce: impl FnOnce(&str),
) -> Result<Infallible> {
    os::allow_open_files(OPEN_FILES);
    let setups = Setups::new(&ladder, load_setup, machines.cores_for_a_game())?;
    let games = GameScheduler::open(
        Ladder::open(&ladder.folder)?,
        &*setups.present(&ladder)?,
        machines,
        RunLength::UntilSettled,
    )?;
    let listener = Listener::bind(options.address)?;
    let routes = Router::new()
        .merge(public::routes())
        .merge(contest::routes())
        .merge(replays::routes())
        .merge(student::routes(&options))
        .merge(teacher::routes())
        .layer(DefaultBodyLimit::max(MAX_BODY));
    let site = Arc::new(SiteState::new(&ladder, setups, options)?);
    let games = games.behind_a_site(site.backlog.clone());
    // The outer router is there so that `identify` can change the path before the inner one reads it.
    let routes = Router::new()
        .fallback_service(routes)
        .layer(middleware::from_fn_with_state(Arc::clone(&site), identify));
    let url = listener.url();
    listener.serve(routes, ladder.url()?)?;
    let (for_checks, shared) = (Ladder::open(&ladder.folder)?, Arc::clone(&site));
    std::thread::Builder::new()
        .name("checks".to_owned())
        .spawn(move || background::check_uploads(&for_checks, &shared.setups, &shared.job_troubles))?;
    if ladder.store.is_paused()? {
        logging::info!("Play is paused, until it is resumed on the teacher's page.");
    }
    announce(&url);
    background::play_games(games, &ladder, &site.setups, &site.job_troubles)
}
