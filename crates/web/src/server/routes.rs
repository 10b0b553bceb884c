//! The routes, and the checks on each request. Everything that they can send is compiled in.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde_json::Value;
use slidebox_core::MAX_BOARD_BYTES;
use slidebox_search::Cancel;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::REQUEST_TIME;
use crate::protocol::{self, Game, Question, Quick, Solver};

pub const MOST_SEARCHES: usize = 2;
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const POLICY: &str =
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! assets {
    ($($kind:ident: $($name:literal),*;)*) => {
        &[$($((concat!("/", $name), $kind, include_str!(concat!("../../page/", $name)))),*),*]
    };
}

const ASSETS: &[(&str, &str, &str)] = assets! {
    STYLE: "app.css", "player.css";
    SCRIPT: "address.js", "api.js", "app.js", "canvas.js", "dom.js", "draft.js", "editor.js", "files.js", "game.js",
        "hand.js", "history.js", "link.js", "picture.js", "player.js", "search.js", "templates.js", "tools.js", "transport.js", "wording.js";
};
const INDEX: (&str, &str, &str) = ("/", "text/html; charset=utf-8", include_str!("../../page/index.html"));

/// The other end of one connection.
#[derive(Clone)]
pub struct Client {
    pub server_address: IpAddr,
    pub has_gone: Cancel,
}

pub fn router(solver: Solver) -> Router {
    let missing = async || refuse(StatusCode::NOT_FOUND, "there is nothing here");
    let with_asset = |router: Router<_>, (path, kind, content)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], content)))
    };
    let with_quick = |router: Router<_>, (path, answer): (&str, Quick)| {
        router
            .route(path, post(async move |request: Request| read(request, answer).await.map(|it| json(&it))))
    };
    let files = ASSETS.iter().copied().chain([INDEX]).fold(Router::new(), with_asset);
    (protocol::QUICK.into_iter().fold(files, with_quick))
        .route("/api/boards", get(async || json(&protocol::boards())))
        .route("/api/solve", post(search).layer(Extension(Question::Solve)))
        .route("/api/hint", post(search).layer(Extension(Question::Hint)))
        .fallback(missing)
        .method_not_allowed_fallback(missing)
        .layer(DefaultBodyLimit::max(2 * MAX_BOARD_BYTES))
        .layer(from_fn(guard))
        .with_state((Arc::new(solver), Arc::new(Semaphore::new(MOST_SEARCHES))))
}

async fn guard(Extension(client): Extension<Client>, request: Request, next: Next) -> impl IntoResponse {
    let response = if is_from_our_page(request.headers(), client.server_address) {
        next.run(request).await
    } else {
        refuse(StatusCode::FORBIDDEN, "the Host or the Origin is not this server's")
    };
    (
        [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ],
        response,
    )
}

/// Another site's page must not drive this server, whether under its own origin or by pointing its own name at
/// this machine.
fn is_from_our_page(headers: &HeaderMap, server_address: IpAddr) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    let is_own = |address: IpAddr| address.is_loopback() || address == server_address.to_canonical();
    (name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_own))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

/// What `reader` makes of a request's body, or the refusal.
async fn read<T: Send + 'static>(
    request: Request,
    reader: fn(&[u8]) -> Result<T, String>,
) -> Result<T, Response> {
    if request.uri().query().is_some_and(|query| !query.is_empty()) {
        return Err(refuse(StatusCode::BAD_REQUEST, "give the fields in the JSON body, and none after `?`"));
    }
    let body = timeout(REQUEST_TIME, Bytes::from_request(request, &())).await;
    let body = body.map_err(|_| refuse(StatusCode::REQUEST_TIMEOUT, "the request came too slowly"))?;
    let body = body.map_err(|error| match error.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => refuse(status, "the request is over 2 MiB"),
        status => refuse(status, &error.body_text()),
    })?;
    let read = spawn_blocking(move || reader(&body)).await;
    read.map_err(|error| refuse(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()))?
        .map_err(|cause| refuse(StatusCode::BAD_REQUEST, &cause))
}

/// Streams lines of progress, and then the result.
async fn search(
    State((solver, slots)): State<(Arc<Solver>, Arc<Semaphore>)>,
    Extension(question): Extension<Question>,
    Extension(client): Extension<Client>,
    request: Request,
) -> Response {
    let game = match read(request, Game::read_to_solve).await {
        Ok(game) => game,
        Err(refusal) => return refusal,
    };
    let Ok(slot) = slots.try_acquire_owned() else {
        return refuse(StatusCode::TOO_MANY_REQUESTS, "other searches are running; try again when they end");
    };
    let (lines, mut receiver) = mpsc::channel(8);
    spawn_blocking(move || {
        // A report that a slow reader has no room for is not worth waiting to send.
        let report = |progress| drop(lines.try_send(Ok(progress)));
        let result = solver.inquiry(solver.limits, client.has_gone, &report).answer(question, &game);
        drop(slot);
        lines.blocking_send(result).ok();
    });
    // The status waits for the first line. A failure after that breaks the stream, so that it is no success either.
    let first = receiver.recv().await.unwrap_or_else(|| Err("the search failed".to_owned()));
    if let Err(cause) = &first {
        return refuse(StatusCode::INTERNAL_SERVER_ERROR, cause);
    }
    let lines = tokio_stream::once(first).chain(ReceiverStream::new(receiver));
    let lines = lines.map(|line| line.map(|line| format!("{line}\n")));
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

fn json(value: &Value) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}

fn refuse(status: StatusCode, message: &str) -> Response {
    (status, json(&protocol::error(message))).into_response()
}
