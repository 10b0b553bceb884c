//! A solution as numbered frames to print. Each shows the board before its move, and an arrow for the move.

use std::fmt::Write;

use slidebox_core::{Move, Puzzle};

use super::document::{caption, document};
use super::scene::{Glide, centre};
use super::{INK, Scene};

pub const ROOM: usize = 960;
pub const GAP: usize = 18;
pub const CAPTION: usize = 24;
/// The height of the frames on a page, which then has the proportions of A4.
const PAGE: usize = 1300;
/// Frames up to this height stay together, since they still read when shrunk to one page.
const LONGEST_PAGE: usize = 2000;

/// The pages, each an SVG file that is made when it is asked for.
pub fn sheet<'a>(
    name: &'a str,
    summary: &'a str,
    puzzle: &'a Puzzle,
    moves: &'a [Move],
) -> impl Iterator<Item = String> + 'a {
    let scene = Scene::new(puzzle);
    let (board_width, board_height) = scene.size();
    let columns = (ROOM * 2 / board_width).clamp(2, 8);
    let width = ((ROOM + GAP) / columns - GAP).min((PAGE - CAPTION - GAP) * board_width / board_height);
    let scale = width as f64 / board_width as f64;
    let pitch = board_height * width / board_width + CAPTION + GAP;
    let frames = moves.len() + 1;
    let rows = (moves.len() + 1).div_ceil(columns);
    let per_page = columns * if rows * pitch <= LONGEST_PAGE { rows } else { PAGE / pitch };

    let pieces = 0..puzzle.pieces().len();
    let prefix = scene.prefix(moves);
    let parts = |index: usize| {
        format!(
            "<g id=\"{prefix}p{index}\">{}</g><g id=\"{prefix}l{index}\">{}</g>\n",
            scene.shape(index),
            scene.lettering(index)
        )
    };
    let shapes: String = pieces.clone().map(parts).collect();
    let definitions = format!(
        "<defs>\n<marker id=\"{prefix}tip\" viewBox=\"0 0 10 10\" refX=\"4\" refY=\"5\" markerWidth=\"3.2\" markerHeight=\"3.2\" \
         orient=\"auto\"><path d=\"M0 0L10 5L0 10Z\" fill=\"{INK}\"/></marker>\n{shapes}</defs>\n"
    );
    let glides = scene.glides(moves);
    let mut offsets = vec![Some((0, 0)); pieces.len()];
    let pages = frames.div_ceil(per_page);
    (0..pages).map(move |page| {
        let numbers = page * per_page..frames.min((page + 1) * per_page);
        let mut body = definitions.clone();
        for (place, number) in numbers.clone().enumerate() {
            let drawn = frame(&scene, &prefix, &mut offsets, glides.get(number));
            let text =
                moves.get(number).map_or("Solved".to_owned(), |played| format!("{}. {played}", number + 1));
            let (x, y) = (place % columns * (width + GAP), CAPTION + place / columns * pitch);
            body += &caption(&text, (x, y - 7), width);
            writeln!(body, "<g transform=\"translate({x} {y}) scale({scale:.4})\">{drawn}</g>").ok();
        }
        let summary =
            if pages > 1 { format!("{summary} · page {} of {pages}", page + 1) } else { summary.to_owned() };
        document(name, &summary, (ROOM, numbers.len().div_ceil(columns) * pitch - GAP), &body)
    })
}

/// The pieces at `offsets` from their starts, and an arrow for `glide`, which it then applies to them. The labels go
/// over all else.
fn frame(scene: &Scene, prefix: &str, offsets: &mut [Option<(i64, i64)>], glide: Option<&Glide>) -> String {
    let mut shapes = String::new();
    let mut labels = String::new();
    for (index, (x, y)) in offsets.iter().enumerate().filter_map(|(index, offset)| Some((index, (*offset)?)))
    {
        let line = if glide.is_some_and(|glide| glide.piece == index) { 5 } else { 2 };
        write!(shapes, "<use href=\"#{prefix}p{index}\" x=\"{x}\" y=\"{y}\" stroke-width=\"{line}\"/>").ok();
        write!(labels, "<use href=\"#{prefix}l{index}\" x=\"{x}\" y=\"{y}\"/>").ok();
    }
    let Some(glide) = glide else { return scene.with_on_top(&shapes, &labels) };
    offsets[glide.piece] = glide.stops.last().copied().filter(|_| glide.out.is_none());
    scene.with_on_top(&shapes, &(arrow(scene.puzzle, prefix, glide) + &labels))
}

fn arrow(puzzle: &Puzzle, prefix: &str, glide: &Glide) -> String {
    let (x, y) = centre(puzzle.pieces()[glide.piece].cells());
    let mut stops = glide.stops.clone();
    // It starts clear of the label.
    stops[0] = (stops[0].0 + (stops[1].0 - stops[0].0) / 3, stops[0].1 + (stops[1].1 - stops[0].1) / 3);
    let points: Vec<_> = stops.iter().map(|stop| format!("{},{}", x + stop.0, y + stop.1)).collect();
    let style = "fill=\"none\" stroke-width=\"6\" stroke-linejoin=\"round\" stroke-linecap=\"round\"";
    format!(
        "<polyline points=\"{}\" stroke=\"{INK}\" {style} marker-end=\"url(#{prefix}tip)\"/>",
        points.join(" ")
    )
}
