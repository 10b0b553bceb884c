//! Checks each request, and routes it. Everything that it can send is compiled in.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use slidebox_core::MAX_BOARD_BYTES;
use slidebox_search::Cancel;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::PATIENCE;
use super::api::{self, Game};
use super::searches::{Question, Searches};

const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const POLICY: &str =
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const ASSETS: [(&str, &str, &str); 8] = [
    ("/", "text/html; charset=utf-8", include_str!("../../web/index.html")),
    ("/player.css", STYLE, include_str!("../../web/player.css")),
    ("/app.css", STYLE, include_str!("../../web/app.css")),
    ("/player.js", SCRIPT, include_str!("../../web/player.js")),
    ("/app.js", SCRIPT, include_str!("../../web/app.js")),
    ("/api.js", SCRIPT, include_str!("../../web/api.js")),
    ("/editor.js", SCRIPT, include_str!("../../web/editor.js")),
    ("/game.js", SCRIPT, include_str!("../../web/game.js")),
];

type Body = UnsyncBoxBody<Bytes, Infallible>;
type Refusal = (StatusCode, String);

/// The other end of one connection.
pub struct Visitor {
    pub searches: Arc<Searches>,
    pub own_address: IpAddr,
    pub has_gone: Cancel,
}

impl Visitor {
    pub async fn respond(&self, request: Request<Incoming>) -> Result<Response<Body>, Infallible> {
        let (status, (kind, body)) = match self.route(request).await {
            Ok(content) => (StatusCode::OK, content),
            Err((status, message)) => (status, as_json(&json!({"status": "error", "message": message}))),
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        Ok(response)
    }

    /// Another site's page must not drive this server, whether under its own origin or by pointing its own
    /// name at this machine.
    fn is_from_our_page(&self, request: &Request<Incoming>) -> bool {
        let Some(host) = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()) else {
            return false;
        };
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']']);
        let is_own = |address: IpAddr| address.is_loopback() || address == self.own_address.to_canonical();
        (name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(is_own))
            && request
                .headers()
                .get_all(header::ORIGIN)
                .iter()
                .all(|origin| *origin == format!("http://{host}"))
    }

    async fn route(&self, request: Request<Incoming>) -> Result<(&'static str, Body), Refusal> {
        if !self.is_from_our_page(&request) {
            return Err((StatusCode::FORBIDDEN, "the Host or the Origin is not this server's".to_owned()));
        }
        let (method, path) = (request.method().clone(), request.uri().path().to_owned());
        let question = match (method, &*path) {
            (Method::GET, "/api/boards") => return Ok(as_json(&api::boards())),
            (Method::POST, "/api/show") => return Ok(as_json(&game(request).await?.show())),
            (Method::POST, "/api/play") => return Ok(as_json(&game(request).await?.state())),
            (Method::POST, "/api/solve") => Question::Solve,
            (Method::POST, "/api/hint") => Question::Hint,
            (method, path) => {
                let asset = ASSETS.iter().find(|(known, ..)| *known == path && method == Method::GET);
                let (_, kind, content) =
                    asset.ok_or((StatusCode::NOT_FOUND, "there is nothing here".to_owned()))?;
                return Ok((kind, Full::from(*content).boxed_unsync()));
            }
        };
        let lines = self.searches.start(question, game(request).await?, self.has_gone.clone());
        let lines = lines.ok_or((
            StatusCode::TOO_MANY_REQUESTS,
            "other searches are running; try again when they end".to_owned(),
        ))?;
        let frames = ReceiverStream::new(lines).map(|line| Ok(Frame::data(format!("{line}\n").into())));
        Ok(("application/x-ndjson", StreamBody::new(frames).boxed_unsync()))
    }
}

async fn game(request: Request<Incoming>) -> Result<Game, Refusal> {
    let body = timeout(PATIENCE, Limited::new(request.into_body(), 2 * MAX_BOARD_BYTES).collect()).await;
    let bytes =
        match body.map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the request came too slowly".to_owned()))? {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                return Err((StatusCode::PAYLOAD_TOO_LARGE, "the request is over 2 MiB".to_owned()));
            }
            Err(error) => return Err((StatusCode::BAD_REQUEST, error.to_string())),
        };
    let game = spawn_blocking(move || Game::read(&bytes)).await;
    game.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
        .map_err(|cause| (StatusCode::BAD_REQUEST, cause))
}

fn as_json(value: &Value) -> (&'static str, Body) {
    (JSON, Full::from(value.to_string()).boxed_unsync())
}
