//! What a student does: uploading, asking for a game, and getting their own source back.

use std::fs::File;
use std::io::Write;
use std::path::{Path as FilePath, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use axum::extract::multipart::MultipartRejection;
use axum::extract::{DefaultBodyLimit, Multipart, Path};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use bytesize::ByteSize;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{Body, SiteOptions, Visit, read_json};
use super::error::RouteResult;
use crate::ladder::entries::{Delivery, Receipt};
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
        .route("/challenge", post(challenge))
        .route("/entries/{id}/versions/{number}", get(source))
}

fn check_open(ladder: &Ladder, id: &str) -> Result<()> {
    if ladder.store.state()?.closed {
        bail!(UserError::NotAllowed(
            "The deadline has passed. Your last good version stays in the ladder.".to_owned()
        ));
    }
    if ladder.store.entry(id)?.is_some_and(|entry| entry.is_retired) {
        bail!(UserError::NotAllowed("Your entry has been retired. Ask your teacher.".to_owned()));
    }
    Ok(())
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
    let (id, limit) = (visit.student()?, visit.site.options.max_upload);
    let length = headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if length > Some(limit.saturating_add(WRAPPING)) {
        return Err(too_large(limit).into());
    }
    let form = form.map_err(|_| UserError::Wrong(HOW_TO_UPLOAD.to_owned()))?;
    visit.with_ladder(|ladder, visit| check_open(ladder, &visit.student()?)).await?;
    visit.site.uploads.count(&id)?;
    let scratch = Scratch::new()?;
    let file = tokio::time::timeout(LONGEST_UPLOAD, receive(form, scratch.path(), limit)).await;
    let file = file.map_err(|_| UserError::Wrong("The upload took too long. Try again.".to_owned()))??;
    let _turn = visit.site.heavy_work.acquire().await?;
    let receipt = visit.with_ladder(move |ladder, visit| {
        // Move the folder into this closure, so that it lasts even if the student's browser disconnects.
        let _scratch = scratch;
        ladder.hand_in(&id, Delivery::of_upload(&file)?, visit.site.options.max_storage)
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
struct Challenge {
    opponent: String,
}

async fn challenge(visit: Extension<Visit>, body: Body) -> RouteResult<Json<Value>> {
    let id = visit.student()?;
    let asked: Challenge = read_json(body, r#"{"opponent": "builtin:random"}"#)?;
    let queued = visit.with_ladder(move |ladder, visit| {
        let playing = |id: &str| -> Result<_> {
            Ok(ladder.store.entry(id)?.filter(|entry| !entry.is_retired).and_then(|entry| entry.current))
        };
        if visit.site.state(ladder)?.seats == 1 {
            return Err(UserError::NotAllowed(
                "This is a solo game, so it has no opponent to challenge.".to_owned(),
            )
            .into());
        }
        let own =
            playing(&id)?.ok_or(UserError::NotAllowed("You have no version that plays yet.".to_owned()))?;
        let opponent =
            playing(&asked.opponent)?.ok_or(UserError::Missing("No such entry is playing.".to_owned()))?;
        visit.site.challenges.count(&id)?;
        ladder.store.insert_challenge(own, opponent)
    });
    queued.await.map(|()| Json(json!({"queued": true})))
}

async fn source(
    visit: Extension<Visit>,
    Path((id, number)): Path<(String, u32)>,
) -> RouteResult<impl IntoResponse> {
    if !visit.viewer.may_look_into(&id) {
        return Err(UserError::NotAllowed(
            "A version's files are only for its owner and the teacher.".to_owned(),
        )
        .into());
    }
    let archive = visit.with_ladder(move |ladder, _| {
        let content = ladder.store.archived_content(&id, number)?;
        let content = content.ok_or(UserError::Missing("There are no files for that version.".to_owned()))?;
        Ok(std::fs::read(ladder.archive_path(&content))?)
    });
    let file = format!("attachment; filename=version-{number}.tar.gz");
    Ok(([(CONTENT_TYPE, "application/gzip".to_owned()), (CONTENT_DISPOSITION, file)], archive.await?))
}
