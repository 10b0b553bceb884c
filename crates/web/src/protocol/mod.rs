//! What the page asks and is told, as JSON. It knows nothing of HTTP.

mod advice;
mod draft;
mod film;
mod game;
mod opening;
mod picture;
mod request;
mod solver;
mod view;
mod ways;

use serde_json::{Value, json};
use slidebox_core::builtin;

pub use self::film::film;
pub use self::game::Game;
pub use self::solver::{Question, Solver};
#[cfg(target_family = "wasm")]
pub use self::{
    game::{verdict, words},
    request::parse,
    solver::{Inquiry, Limits},
};

/// Answers the body of a request without a search.
pub type Quick = fn(&[u8]) -> Result<Value, String>;

/// Those answers, by route. The routes under `/page/` change with the page.
pub const QUICK: [(&str, Quick); 8] = [
    ("/api/show", |body| Ok(Game::read(body)?.show())),
    ("/api/play", |body| Ok(Game::read(body)?.play())),
    ("/api/verify", game::verify),
    ("/page/levels", opening::levels),
    ("/page/open", opening::open),
    ("/page/view", view::derive),
    ("/page/build", draft::build),
    ("/page/picture", picture::read),
];

pub fn boards() -> Value {
    let name = |id| builtin::puzzle(id)?.name().map(str::to_owned);
    builtin::names().map(|id| json!({"id": id, "name": name(id), "text": builtin::text(id)})).collect()
}

pub fn error(message: &str) -> Value {
    json!({"status": "error", "message": message})
}

pub fn text(error: impl std::fmt::Display) -> String {
    format!("{error}")
}
