//! A solution as numbered frames to print. Each shows the board before its move, and an arrow for the move.

use std::fmt::Write;

use slidebox_core::{Move, Puzzle};

use super::scene::centre;
use super::{INK, Scene, document, heading};

const WIDTH: usize = 1000;
const MARGIN: usize = 24;
const GAP: usize = 18;
const CAPTION: usize = 24;
const TOP: usize = 76;

pub fn sheet(name: &str, summary: &str, puzzle: &Puzzle, moves: &[Move]) -> String {
    let scene = Scene::new(puzzle);
    let ((board_width, board_height), room) = (scene.size(), WIDTH - 2 * MARGIN);
    let columns = (room * 2 / board_width).clamp(2, 8);
    let width = (room + GAP) / columns - GAP;
    let (scale, pitch) =
        (width as f64 / board_width as f64, board_height * width / board_width + CAPTION + GAP);

    let pieces = 0..puzzle.pieces().len();
    let shapes: String =
        pieces.clone().map(|index| scene.piece(index, &format!("id=\"p{index}\""))).collect();
    let mut body = format!(
        "<defs>\n<marker id=\"tip\" viewBox=\"0 0 10 10\" refX=\"4\" refY=\"5\" markerWidth=\"3.2\" markerHeight=\"3.2\" \
         orient=\"auto\"><path d=\"M0 0L10 5L0 10Z\" fill=\"{INK}\"/></marker>\n{shapes}</defs>\n{}{}",
        heading(name, (MARGIN, 40), 26, room),
        heading(summary, (MARGIN, 62), 14, room),
    );
    let (glides, mut offsets) = (scene.glides(moves), vec![Some((0, 0)); pieces.len()]);
    for number in 0..=moves.len() {
        let mut drawn = String::new();
        for (index, (x, y)) in pieces.clone().filter_map(|index| Some((index, offsets[index]?))) {
            let fade = if glides.get(number).is_some_and(|glide| glide.piece != index) {
                " opacity=\".55\""
            } else {
                ""
            };
            write!(drawn, "<use href=\"#p{index}\" x=\"{x}\" y=\"{y}\"{fade}/>").ok();
        }
        if let Some(glide) = glides.get(number) {
            let (x, y) = centre(puzzle.pieces()[glide.piece].cells());
            let mut stops = glide.stops.clone();
            // The arrow starts clear of the label.
            stops[0] =
                (stops[0].0 + (stops[1].0 - stops[0].0) / 3, stops[0].1 + (stops[1].1 - stops[0].1) / 3);
            let points: Vec<_> = stops.iter().map(|stop| format!("{},{}", x + stop.0, y + stop.1)).collect();
            let style = "fill=\"none\" stroke-width=\"6\" stroke-linejoin=\"round\" stroke-linecap=\"round\" marker-end=\"url(#tip)\"";
            write!(drawn, "<polyline points=\"{}\" stroke=\"{INK}\" {style}/>", points.join(" ")).ok();
            offsets[glide.piece] = glide.stops.last().copied().filter(|_| !glide.leaves);
        }
        let caption =
            moves.get(number).map_or("Solved".to_owned(), |played| format!("{}. {played}", number + 1));
        let (x, y) = (MARGIN + number % columns * (width + GAP), TOP + CAPTION + number / columns * pitch);
        body += &heading(&caption, (x, y - 7), 14, width);
        writeln!(body, "<g transform=\"translate({x} {y}) scale({scale:.4})\">{}</g>", scene.with(&drawn))
            .ok();
    }
    document(name, (WIDTH, TOP + (moves.len() + 1).div_ceil(columns) * pitch + MARGIN - GAP), &body)
}
