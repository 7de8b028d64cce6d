//! What a student does: uploading, going back to an earlier version, asking for a game, and getting their own source back.

use std::fs::File;
use std::io::Write;
use std::path::{Path as FilePath, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use axum::extract::multipart::MultipartRejection;
use axum::extract::{DefaultBodyLimit, Multipart, Path};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_LENGTH;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use bytesize::ByteSize;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{Body, SiteOptions, Visit, download, read_json};
use super::error::RouteResult;
use crate::ladder::entries::{Delivery, Receipt};
use crate::ladder::store::EntryKey;
use crate::ladder::{Ladder, UserError};
use crate::process::os::Scratch;

const LONGEST_UPLOAD: Duration = Duration::from_secs(300);
/// The bytes allowed for the multipart lines around an uploaded file.
const WRAPPING: u64 = 16 << 10;
const LONGEST_FILE_NAME: usize = 200;
const HOW_TO_UPLOAD: &str =
    "Send the file as the multipart field `file`, as in: curl -F file=@bot.zip LINK/submit";

pub fn routes(options: &SiteOptions) -> Router {
    let body_limit = DefaultBodyLimit::max(options.max_upload.saturating_add(WRAPPING) as usize);
    Router::new()
        .route("/submit", post(submit).layer(body_limit))
        .route("/go-back", post(go_back))
        .route("/challenge", post(challenge))
        .route("/entries/{id}/versions/{number}", get(source))
}

fn check_not_retired(ladder: &Ladder, entry: EntryKey) -> Result<EntryKey> {
    if ladder.store.entry_with_key(entry)?.name.is_retired {
        bail!(UserError::NotAllowed("Your entry has been retired. Ask your teacher.".to_owned()));
    }
    Ok(entry)
}

fn check_open(ladder: &Ladder, entry: EntryKey) -> Result<EntryKey> {
    if ladder.store.entry_with_key(entry)?.is_past_deadline {
        bail!(UserError::NotAllowed(
            "The deadline has passed. Your last good version stays in the ladder.".to_owned()
        ));
    }
    check_not_retired(ladder, entry)
}

fn too_large(limit: u64) -> UserError {
    UserError::TooLarge(format!(
        "An upload may have {}. Leave out what a build makes, such as target or node_modules.",
        ByteSize(limit)
    ))
}

/// Receives an upload and hands it in. Every check that does not need the file is made before the file is read.
async fn submit(
    visit: Extension<Visit>,
    headers: HeaderMap,
    form: Result<Multipart, MultipartRejection>,
) -> RouteResult<Json<Receipt>> {
    let (entry, limit) = (visit.student()?, visit.site.options.max_upload);
    let length = headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if length > Some(limit.saturating_add(WRAPPING)) {
        return Err(too_large(limit).into());
    }
    let form = form.map_err(|_| UserError::Wrong(HOW_TO_UPLOAD.to_owned()))?;
    visit.with_ladder(move |ladder, _| check_open(ladder, entry)).await?;
    visit.site.uploads.count(entry)?;
    let scratch = Scratch::new()?;
    let file = tokio::time::timeout(LONGEST_UPLOAD, receive(form, scratch.path(), limit)).await;
    let file = file.map_err(|_| UserError::Wrong("The upload took too long. Try again.".to_owned()))??;
    let _turn = visit.site.heavy_work.acquire().await?;
    let receipt = visit.with_ladder(move |ladder, visit| {
        // Move the folder into this closure, so that it lasts even if the student's browser disconnects.
        let _scratch = scratch;
        // An upload that began before the deadline counts, however long it took.
        ladder.hand_in(Delivery::of_upload(&file)?, visit.site.options.max_storage, || {
            check_not_retired(ladder, entry)
        })
    });
    receipt.await.map(Json)
}

async fn receive(mut form: Multipart, folder: &FilePath, limit: u64) -> Result<PathBuf> {
    let cut_off = |error: axum::extract::multipart::MultipartError| match error.status().as_u16() {
        413 => too_large(limit),
        _ => UserError::Wrong(format!("The upload was cut off or malformed. {HOW_TO_UPLOAD}")),
    };
    while let Some(mut field) = form.next_field().await.map_err(cut_off)? {
        if field.name() != Some("file") {
            continue;
        }
        // Keep the file's name, because the extension tells what kind of file it is. Drop the sender's folders.
        let name = field.file_name().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default();
        if name.trim_matches('.').is_empty()
            || name.len() > LONGEST_FILE_NAME
            || name.contains(char::is_control)
        {
            bail!(UserError::Wrong(format!("The file needs a plain name. {HOW_TO_UPLOAD}")));
        }
        let path = folder.join(name);
        let (mut file, mut bytes) = (File::create(&path)?, 0);
        while let Some(chunk) = field.chunk().await.map_err(cut_off)? {
            bytes += chunk.len() as u64;
            if bytes > limit {
                bail!(too_large(limit));
            }
            file.write_all(&chunk)?;
        }
        if bytes == 0 {
            bail!(UserError::Wrong("That file is empty. Save it, and send it again.".to_owned()));
        }
        return Ok(path);
    }
    bail!(UserError::Wrong(HOW_TO_UPLOAD.to_owned()))
}

#[derive(Deserialize)]
struct GoBack {
    version: u32,
}

async fn go_back(visit: Extension<Visit>, body: Body) -> RouteResult<Json<Receipt>> {
    let entry = visit.student()?;
    let asked: GoBack = read_json(body, r#"{"version": 2}"#)?;
    let receipt = visit.with_ladder(move |ladder, visit| {
        visit.site.uploads.count(check_open(ladder, entry)?)?;
        ladder.go_back(entry, asked.version)
    });
    receipt.await.map(Json)
}

#[derive(Deserialize)]
struct Challenge {
    opponent: String,
}

async fn challenge(visit: Extension<Visit>, body: Body) -> RouteResult<Json<Value>> {
    let entry = visit.student()?;
    let asked: Challenge = read_json(body, r#"{"opponent": "builtin:random"}"#)?;
    let queued = visit.with_ladder(move |ladder, visit| {
        if visit.site.state(ladder)?.seats == 1 {
            bail!(UserError::NotAllowed(
                "This is a solo game, so it has no opponent to challenge.".to_owned()
            ));
        }
        let own = ladder.store.entry_with_key(check_not_retired(ladder, entry)?)?.current;
        let own = own.ok_or(UserError::NotAllowed("You have no version that plays yet.".to_owned()))?;
        let opponent = ladder.entry_seen_by(visit.viewer, &asked.opponent)?.current;
        let opponent = opponent.ok_or(UserError::Missing("That entry has no version in play.".to_owned()))?;
        if opponent == own {
            bail!(UserError::Wrong("Choose another entry than your own.".to_owned()));
        }
        visit.site.challenges.count(entry)?;
        ladder.store.insert_challenge(own, opponent)
    });
    queued.await.map(|()| Json(json!({"queued": true})))
}

async fn source(
    visit: Extension<Visit>,
    Path((name, number)): Path<(String, u32)>,
) -> RouteResult<impl IntoResponse> {
    let archive = visit.with_ladder(move |ladder, visit| {
        let entry =
            ladder.entry_seen_by(visit.viewer, &name).ok().filter(|it| visit.viewer.may_look_into(&it.name));
        let entry = entry.ok_or(UserError::NotAllowed(
            "A version's files are only for its owner and the teacher.".to_owned(),
        ))?;
        let version = ladder.store.archived_version(entry.key, number)?;
        let version = version.ok_or(UserError::Missing("There are no files for that version.".to_owned()))?;
        Ok(std::fs::read(ladder.archive_path(&ladder.store.version(version)?.content))?)
    });
    Ok(download("application/gzip", &format!("version-{number}.tar.gz"), archive.await?))
}
