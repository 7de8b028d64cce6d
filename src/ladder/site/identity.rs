//! Finds out who sent a request. A personal link is exchanged for a cookie, because proxies write addresses to their
//! logs.
//!
//! A browser that opens `/s/SECRET/page` is redirected to `/u/HANDLE/page`, with a cookie that holds the secret. The
//! handle is not secret. It separates the cookies of a teacher who has several links open, and it keeps the root page
//! public.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{ACCEPT, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::context::{SiteState, Visit};
use super::error::{ErrorText, RouteResult, in_our_words};
use crate::ladder::UserError;
use crate::ladder::links::LINK_PREFIX;
use crate::ladder::viewer::Viewer;
use crate::pages::ladder::error_page;
use crate::text::sha256;

const HANDLE_PREFIX: &str = "/u/";
const HANDLE_DIGITS: usize = 16;
const COOKIE_START: &str = "gridref_link=";
/// How long the cookie lasts, which is enough for a school term. A bookmarked page works this long after the link was
/// opened.
const COOKIE_SECONDS: u32 = 120 * 24 * 60 * 60;

/// Identifies the viewer, and removes any link or handle from the front of the path. The routes are then the same for
/// everyone.
pub async fn identify(State(site): State<Arc<SiteState>>, request: Request, next: Next) -> Response {
    let accepted = request.headers().get(ACCEPT).and_then(|kinds| kinds.to_str().ok());
    let wants_page = accepted.is_some_and(|kinds| kinds.contains("text/html"));
    let response = answer(site, request, next, wants_page).await.into_response();
    match response.extensions().get::<ErrorText>() {
        Some(ErrorText(text)) if wants_page => {
            let base = response.extensions().get::<Visit>().map_or("", |visit| &visit.base);
            (response.status(), Html(error_page(text, base))).into_response()
        }
        _ => response,
    }
}

async fn answer(
    site: Arc<SiteState>,
    request: Request,
    next: Next,
    wants_page: bool,
) -> RouteResult<Response> {
    let visitor = Visit { site, viewer: Viewer::Visitor, base: String::new() };
    let path = request.uri().path().to_owned();
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    if let Some((secret, page)) = split_after(LINK_PREFIX, &path) {
        let visit = sign_in(visitor, secret).await?;
        let cookie = [(SET_COOKIE, cookie_for(&visit, secret))];
        if wants_page && request.method() == Method::GET {
            return Ok((cookie, Redirect::to(&format!("{}/{page}{query}", visit.base))).into_response());
        }
        return Ok((cookie, route(visit, page, request, next).await?).into_response());
    }
    if let Some((handle, page)) = split_after(HANDLE_PREFIX, &path) {
        let no_cookie = "This address works only in a browser that has opened your personal link. Use that link itself, which has /s/ in it.";
        let secret =
            secret_in_cookie(request.headers(), handle).ok_or(UserError::NotAllowed(no_cookie.to_owned()))?;
        return route(sign_in(visitor, &secret).await?, page, request, next).await;
    }
    route(visitor, path.strip_prefix('/').unwrap_or(&path), request, next).await
}

/// The two parts of a path that has the form `PREFIX` `NAME/PAGE`.
fn split_after<'a>(prefix: &str, path: &'a str) -> Option<(&'a str, &'a str)> {
    let rest = path.strip_prefix(prefix)?;
    Some(rest.split_once('/').unwrap_or((rest, "")))
}

async fn sign_in(visitor: Visit, secret: &str) -> RouteResult<Visit> {
    let (base, secret) = (format!("{HANDLE_PREFIX}{}", handle_of(secret)), secret.to_owned());
    let viewer = visitor.with_ladder(move |ladder, _| ladder.viewer(&secret)).await?;
    let unknown = "This link is incomplete, or has been revoked. Ask your teacher for a new one.";
    Ok(Visit { viewer: viewer.ok_or(UserError::Missing(unknown.to_owned()))?, base, ..visitor })
}

async fn route(visit: Visit, page: &str, mut request: Request, next: Next) -> RouteResult<Response> {
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    *request.uri_mut() = format!("/{page}{query}").parse()?;
    request.extensions_mut().insert(visit.clone());
    let mut response = in_our_words(next.run(request).await);
    response.extensions_mut().insert(visit);
    Ok(response)
}

fn handle_of(secret: &str) -> String {
    sha256(secret)[..HANDLE_DIGITS].to_owned()
}

/// Builds the cookie that holds a link's secret. With `SameSite=Lax`, it is sent when a link is followed from an email,
/// but not with another site's POST.
fn cookie_for(visit: &Visit, secret: &str) -> String {
    let secure = if visit.site.is_encrypted { "; Secure" } else { "" };
    format!(
        "{COOKIE_START}{secret}; Path={}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}",
        visit.base
    )
}

/// Finds the secret for `handle` among the request's cookies. Other sites of the same school may have set cookies too,
/// and those may not be ASCII.
fn secret_in_cookie(headers: &HeaderMap, handle: &str) -> Option<String> {
    headers.get_all(COOKIE).iter().find_map(|header| {
        let cookies = String::from_utf8_lossy(header.as_bytes());
        let mut secrets = cookies.split(';').filter_map(|cookie| cookie.trim().strip_prefix(COOKIE_START));
        secrets.find(|secret| handle_of(secret) == handle).map(str::to_owned)
    })
}
