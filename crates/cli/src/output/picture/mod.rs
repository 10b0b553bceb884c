//! Pictures in SVG, and a page that plays one. One [`Scene`] draws the board for them all.

mod animation;
mod outline;
mod plot;
mod scene;
mod sheet;

use slidebox_core::{Move, Puzzle};

pub use self::animation::animation;
pub use self::plot::plot;
pub use self::scene::Scene;
pub use self::sheet::sheet;

const FONT: &str = "font-family=\"system-ui,'Segoe UI',Helvetica,Arial,sans-serif\"";
const INK: &str = "#22262e";
const PAPER: &str = "#fbfaf7";

/// `text` as the content of an element or a quoted attribute, in HTML or XML.
pub fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    entities.iter().fold(text, |text, (mark, entity)| text.replace(mark, entity))
}

/// A whole file, on paper of its own so that it reads on any page.
fn document(title: &str, (width, height): (usize, usize), body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         {FONT} fill=\"{INK}\" role=\"img\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{PAPER}\"/>\n{body}</svg>\n",
        escaped(title)
    )
}

/// A line of text that shrinks until it fits `room`.
fn heading(text: &str, (x, y): (usize, usize), size: usize, room: usize) -> String {
    let size = size.min(room * 5 / (3 * unicode_width::UnicodeWidthStr::width(text).max(1))).max(4);
    format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" font-weight=\"600\">{}</text>\n", escaped(text))
}

/// One file that plays the solution offline.
pub fn player(name: &str, summary: &str, puzzle: &Puzzle, moves: &[Move]) -> String {
    let scene = Scene::new(puzzle);
    let (name, summary) = (escaped(name), escaped(summary));
    let (film, board) = (escaped(&scene.film(moves).to_string()), scene.standalone());
    let (style, script) = (include_str!("../../../web/player.css"), include_str!("../../../web/player.js"));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{name}</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n{style}</style>\n\
         <main class=\"solo\">\n<h1>{name}</h1>\n<p>{summary}</p>\n<div id=\"stage\" class=\"stage\" data-film=\"{film}\">{board}</div>\n\
         <div id=\"controls\"></div>\n</main>\n<script type=\"module\">\n{script}\n\
         const stage = document.getElementById(\"stage\");\n\
         new Player(stage, document.getElementById(\"controls\"), JSON.parse(stage.dataset.film));\n</script>\n</html>\n"
    )
}
