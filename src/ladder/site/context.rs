//! What the routes share.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::Markup;
use serde::de::DeserializeOwned;

use super::background::JobTroubles;
use super::error::RouteResult;
use super::limits::HourlyLimit;
use super::setups::Setups;
use crate::ladder::backlog::OpenRequests;
use crate::ladder::store::EntryKey;
use crate::ladder::viewer::Viewer;
use crate::ladder::{Ladder, UserError};
use crate::pages::ladder::{self as pages, LadderState, QueueReport, Standing};
use crate::text::lock;

/// How long the standings are cached.
const STANDINGS_CACHE_TIME: Duration = Duration::from_millis(500);
const UNRATED_GAMES_PER_HOUR: usize = 60;

pub struct SiteOptions {
    pub address: SocketAddr,
    pub max_upload: u64,
    pub max_storage: u64,
    pub uploads_per_hour: usize,
}

pub struct SiteState {
    folder: PathBuf,
    /// Whether the site's public address begins with `https`.
    pub is_encrypted: bool,
    pub setups: Setups,
    pub options: SiteOptions,
    pub uploads: HourlyLimit,
    pub challenges: HourlyLimit,
    /// Limits how many uploads are unpacked or replays are made at once, because each may need much memory or disk.
    pub heavy_work: tokio::sync::Semaphore,
    pub backlog: OpenRequests,
    pub job_troubles: JobTroubles,
    idle_connections: Mutex<Vec<Ladder>>,
    standings: Mutex<Option<(Instant, Arc<CachedStandings>)>>,
}

pub struct CachedStandings {
    pub standings: Vec<Standing>,
    /// The table as a visitor sees it.
    pub markup: Markup,
}

/// One request's viewer, with the site.
#[derive(Clone)]
pub struct Visit {
    pub site: Arc<SiteState>,
    pub viewer: Viewer,
    /// The prefix of every address on the viewer's pages. It is empty for a visitor, and never holds a secret.
    pub base: String,
}

impl SiteState {
    pub fn new(ladder: &Ladder, setups: Setups, options: SiteOptions) -> Result<SiteState> {
        Ok(SiteState {
            folder: ladder.folder.clone(),
            is_encrypted: ladder.url()?.is_some_and(|url| url.starts_with("https://")),
            uploads: HourlyLimit::new("upload", options.uploads_per_hour),
            challenges: HourlyLimit::new("unrated game", UNRATED_GAMES_PER_HOUR),
            setups,
            heavy_work: tokio::sync::Semaphore::new(2),
            options,
            backlog: OpenRequests::default(),
            job_troubles: JobTroubles::default(),
            idle_connections: Mutex::default(),
            standings: Mutex::default(),
        })
    }

    pub fn state(&self, ladder: &Ladder) -> Result<LadderState> {
        Ok(LadderState { stopped: !self.job_troubles.list().is_empty(), ..ladder.store.state()? })
    }

    pub fn queue(&self, ladder: &Ladder) -> Result<QueueReport> {
        ladder.queue_report(self.job_troubles.list())
    }

    /// The standings, which are made again only if they are older than [`STANDINGS_CACHE_TIME`].
    pub fn table(&self, ladder: &Ladder) -> Result<Arc<CachedStandings>> {
        let mut kept = lock(&self.standings);
        if let Some((_, table)) = kept.as_ref().filter(|(made, _)| made.elapsed() < STANDINGS_CACHE_TIME) {
            return Ok(Arc::clone(table));
        }
        let standings = ladder.standings(None)?;
        let markup = pages::standings_table(&seen_by(Viewer::Visitor, &standings), "", None);
        let table = Arc::new(CachedStandings { markup, standings });
        *kept = Some((Instant::now(), Arc::clone(&table)));
        Ok(table)
    }
}

/// The standings, with only the names that `viewer` may know.
pub fn seen_by(viewer: Viewer, standings: &[Standing]) -> Vec<Standing> {
    let mut standings = standings.to_vec();
    standings.iter_mut().for_each(|standing| viewer.conceal(&mut standing.name));
    standings
}

impl Visit {
    /// Runs `work` with a connection to the ladder, on a thread that may block.
    pub async fn with_ladder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Ladder, &Visit) -> Result<T> + Send + 'static,
    ) -> RouteResult<T> {
        let (visit, _waiting) = (self.clone(), self.site.backlog.clone());
        let done = tokio::task::spawn_blocking(move || {
            let idle = lock(&visit.site.idle_connections).pop();
            let ladder = idle.map_or_else(|| Ladder::open(&visit.site.folder), Ok)?;
            let done = work(&ladder, &visit);
            lock(&visit.site.idle_connections).push(ladder);
            done
        });
        Ok(done.await??)
    }

    pub fn student(&self) -> Result<EntryKey, UserError> {
        match self.viewer {
            Viewer::Student(entry) => Ok(entry),
            _ => Err(UserError::NotAllowed("This needs a student's own link.".to_owned())),
        }
    }

    pub fn require_teacher(&self) -> Result<(), UserError> {
        match self.viewer {
            Viewer::Teacher => Ok(()),
            _ => Err(UserError::NotAllowed("This needs the teacher's link.".to_owned())),
        }
    }

    pub fn frame(&self, ladder: &Ladder) -> Result<pages::Frame<'_>> {
        let mut state = self.site.state(ladder)?;
        let home = match self.viewer {
            Viewer::Visitor => None,
            Viewer::Student(entry) => {
                let entry = ladder.store.entry_with_key(entry)?;
                (state.deadline, state.closed) = (entry.deadline, entry.is_past_deadline);
                Some("Your page")
            }
            Viewer::Teacher => Some("Teacher"),
        };
        Ok(pages::Frame { base: &self.base, home, state })
    }
}

/// A response that a browser saves as the file `name`, which must be plain ASCII.
pub fn download<T: IntoResponse>(kind: &str, name: &str, body: T) -> Response {
    ([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &format!("attachment; filename={name}"))], body)
        .into_response()
}

/// The most bytes in any request but an upload.
pub const MAX_BODY: usize = 4096;

/// A request's body, unless it was too long or cut off.
pub type Body = Result<Bytes, BytesRejection>;

/// Parses a request's body as JSON. The Content-Type is ignored, so that a plain `curl -d` works. That is safe because
/// the check of the Origin header keeps other sites out.
pub fn read_json<T: DeserializeOwned>(body: Body, example: &str) -> Result<T, UserError> {
    if body.as_ref().is_err_and(|rejection| rejection.status() == StatusCode::PAYLOAD_TOO_LARGE) {
        return Err(UserError::TooLarge(format!(
            "Send at most {MAX_BODY} bytes of JSON, such as {example}."
        )));
    }
    serde_json::from_slice(&body.unwrap_or_default())
        .map_err(|_| UserError::Wrong(format!("Send JSON such as {example}.")))
}
