//! Many levels to a page, to print.

use std::fmt::Write;

use slidebox_core::Puzzle;

use super::Scene;
use super::document::{caption, document};
use super::sheet::{CAPTION, GAP, ROOM};

const COLUMNS: usize = 3;
const ROWS: usize = 4;
/// The square that each level fits, with any picture of its goal.
const SIDE: usize = (ROOM + GAP) / COLUMNS - GAP;
const PITCH: usize = CAPTION + SIDE + GAP;

/// The pages, each an SVG file that is made when it is asked for. Each level has a caption.
pub fn gallery<'a>(title: &'a str, levels: &'a [(&str, &Puzzle)]) -> impl Iterator<Item = String> + 'a {
    let pages = levels.len().div_ceil(COLUMNS * ROWS);
    (1..).zip(levels.chunks(COLUMNS * ROWS)).map(move |(page, levels)| {
        let mut body = String::new();
        for (place, (name, puzzle)) in levels.iter().enumerate() {
            let x = place % COLUMNS * (SIDE + GAP);
            let y = CAPTION + place / COLUMNS * PITCH;
            body += &caption(name, (x, y - 7), SIDE);
            writeln!(body, "<g transform=\"translate({x} {y})\">{}</g>", level(puzzle)).ok();
        }
        let height = levels.len().div_ceil(COLUMNS) * PITCH - GAP;
        document(title, &format!("Levels · page {page} of {pages}"), (ROOM, height), &body)
    })
}

/// The board shows a goal of one piece itself. Any other is drawn beside it.
fn level(puzzle: &Puzzle) -> String {
    let scene = Scene::new(puzzle);
    let (width, height) = scene.size();
    let beside = puzzle.goals().first().filter(|targets| targets.len() > 1);
    let room = if beside.is_some() { SIDE * 3 / 5 } else { SIDE };
    let scale = (room as f64 / width as f64).min(SIDE as f64 / height as f64);
    // The labels go over the outline of the goal.
    let pieces = 0..puzzle.pieces().len();
    let shapes: String = pieces.clone().map(|index| scene.shape(index)).collect();
    let labels: String = pieces.map(|index| scene.lettering(index)).collect();
    let mut drawn = format!("<g transform=\"scale({scale:.4})\">{}</g>", scene.with_on_top(&shapes, &labels));
    if let Some(targets) = beside {
        let x = room + GAP / 2;
        let goal = scene.with(&scene.pieces_at(targets));
        let text = if puzzle.goals().len() > 1 { "One goal of several" } else { "Goal" };
        drawn += &caption(text, (x, 14), SIDE - x);
        write!(drawn, "<g transform=\"translate({x} {CAPTION}) scale({:.4})\">{goal}</g>", 0.6 * scale).ok();
    }
    drawn
}
