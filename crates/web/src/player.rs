//! A solution as one HTML file.

use slidebox_core::{Move, Puzzle};
use slidebox_draw::{Scene, escaped};

use crate::protocol::film;

/// One file that plays the solution offline.
pub fn player(name: &str, summary: &str, puzzle: &Puzzle, moves: &[Move]) -> String {
    let name = escaped(name);
    let summary = escaped(summary);
    let film = escaped(&film(puzzle, moves).to_string());
    let board = Scene::new(puzzle).standalone();
    let style = include_str!("../page/player.css");
    let script = include_str!("../page/player.js");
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

/// One file to print, in parts: any pages of levels, and from a new page on those of solutions.
pub fn booklet(
    name: &str,
    levels: impl Iterator<Item = String>,
    solutions: impl Iterator<Item = String>,
) -> impl Iterator<Item = String> {
    let head = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n\
         <style>svg{{display:block;margin:0 auto 1em;max-width:100%;height:auto;break-inside:avoid}}\
         svg+section{{break-before:page}}@media print{{svg{{margin:0 auto;max-height:96vh}}}}</style>\n",
        escaped(name)
    );
    let solutions = ["<section>\n".to_owned()].into_iter().chain(solutions);
    [head].into_iter().chain(levels).chain(solutions).chain(["</section>\n</html>\n".to_owned()])
}
