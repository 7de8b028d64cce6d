//! The one error type of the routes, and the status that each kind gets.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::ladder::UserError;
use crate::ladder::entries::is_disk_full;

pub struct SiteError(anyhow::Error);
pub type RouteResult<T> = Result<T, SiteError>;

/// An error's message. It is attached to the response, so that a browser can be given a page instead of JSON.
#[derive(Clone)]
pub struct ErrorText(pub String);

impl<E: Into<anyhow::Error>> From<E> for SiteError {
    fn from(error: E) -> SiteError {
        SiteError(error.into())
    }
}

impl IntoResponse for SiteError {
    fn into_response(self) -> Response {
        let (status, text) = match self.0.downcast_ref::<UserError>() {
            Some(UserError::Wrong(text)) => (StatusCode::BAD_REQUEST, &**text),
            Some(UserError::Missing(text)) => (StatusCode::NOT_FOUND, &**text),
            Some(UserError::NotAllowed(text)) => (StatusCode::FORBIDDEN, &**text),
            Some(UserError::TooLarge(text)) => (StatusCode::PAYLOAD_TOO_LARGE, &**text),
            Some(UserError::TooOften(text)) => (StatusCode::TOO_MANY_REQUESTS, &**text),
            // Any other error may name a file or quote a player's output, so its text goes only to the server's own
            // log.
            None => {
                logging::error!("{:#}", self.0);
                match is_disk_full(&self.0) {
                    true => (
                        StatusCode::INSUFFICIENT_STORAGE,
                        "The server's disk is full, so nothing was stored. Tell your teacher.",
                    ),
                    false => (
                        StatusCode::INTERNAL_SERVER_ERROR,
                        "The server failed, and nothing was stored. Its own output says why.",
                    ),
                }
            }
        };
        refusal(status, text)
    }
}

fn refusal(status: StatusCode, text: &str) -> Response {
    let mut response = (status, Json(json!({"error": text}))).into_response();
    response.extensions_mut().insert(ErrorText(text.to_owned()));
    response
}

/// Replaces a refusal that the router made, such as that of an address with a word in place of a number.
pub fn in_our_words(response: Response) -> Response {
    match response.status() {
        status if !status.is_client_error() || response.extensions().get::<ErrorText>().is_some() => response,
        status @ StatusCode::METHOD_NOT_ALLOWED => {
            refusal(status, "That address does not take this kind of request.")
        }
        _ => refusal(StatusCode::NOT_FOUND, "There is no such page."),
    }
}
